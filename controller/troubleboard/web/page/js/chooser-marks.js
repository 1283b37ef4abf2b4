// The marks of the chooser's choices. They are faint, until it opens and each says what it would do.

import { setAttributes, setChildren, svg } from "./dom.js";
import { placed } from "./plane.js";
import { canSay, say } from "./words.js";

/** @import { Board, State } from "./state.js" */

/** @typedef {Pick<State, "outcomes" | "selected">} Chooser */

export class ChooserMarks {
  node = svg("g", { class: "choice-marks", "aria-hidden": true });
  /** @type {Map<string, {mark: Element, label: Element}>} */
  #marks = new Map();

  /** @param {Board} board */
  constructor(board) {
    for (const [choice, [drawing, [x, y]]] of Object.entries(board.marks)) {
      // A label is wider than its mark, and so stands further from its hole.
      const across = choice.includes("=") ? 4 * Math.sign(y) : Math.abs(x) > Math.abs(y) ? -9 * Math.sign(x) : 0;
      const label = svg("text", { transform: placed([across, 0]) });
      const path = svg("path", { d: board.drawings[drawing] });
      const mark = svg("g", { "data-choice": choice, transform: placed([x, y]) }, path, label);
      this.#marks.set(choice, { mark, label });
      this.node.append(mark);
    }
  }

  /** @param {Chooser} chooser */
  show({ outcomes, selected }) {
    for (const [choice, { mark, label }] of this.#marks) {
      const lines = choice in outcomes ? labelOf(outcomes[choice]).split(" ") : [];
      setAttributes(mark, { class: choice === selected ? "selected" : lines.length ? "open" : "" });
      setChildren(label, lines, (line, index) =>
        svg("tspan", { x: 0, y: 8 * (index - (lines.length - 1) / 2) }, `${line} `),
      );
    }
  }
}

/** @param {string} outcome */
const labelOf = (outcome) => say(canSay(`mark.short.${outcome}`) ? `mark.short.${outcome}` : `mark.${outcome}`);
