// Choosing a move by pressing its peg or its target.

import { byId, setAttributes, setChildren, svg, targetOf } from "./dom.js";
import { moveName } from "./names.js";
import { placed } from "./plane.js";
import { say } from "./words.js";

/** @import { BoardView } from "./board.js" */
/** @import { Board, Move, Words } from "./state.js" */

/** @typedef {{from: string, to: string, holes: string[]}} Option `holes` begins with its peg's. */

export class MovePicker {
  #board;
  #choose;
  #buttons = svg("g", { class: "move-buttons" });
  /** @type {Option[]} */
  #options = [];
  #isSending = false;

  /**
   * @param {Board} board
   * @param {BoardView} view
   * @param {(from: string) => Promise<unknown>} choose Resolves to null if it is refused.
   */
  constructor(board, view, choose) {
    this.#board = board;
    this.#choose = choose;
    const root = byId("board");
    root.append(this.#buttons);
    // These come before the simulator's hand, which would lift a peg that is to be captured.
    const first = { capture: true };
    /** @param {MouseEvent} event */
    const onPointer = (event) => {
      // A click that no pointer made comes from a screen reader or a switch.
      const isPointed = event.type !== "click" || event.detail > 0;
      this.#press(event, isPointed ? view.holeAt(event) : holeOf(event));
    };
    root.addEventListener("pointerdown", onPointer, first);
    root.addEventListener("click", onPointer, first);
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      const isSpace = event.key === " " && targetOf(event, "[data-move]");
      if (event.key === "Enter" || isSpace) this.#press(event, holeOf(event));
    };
    root.addEventListener("keydown", onKey, first);
  }

  /** @param {Option[]} options */
  show(options) {
    this.#options = options;
    setChildren(this.#buttons, this.#options, (option) => this.#drawButton(option));
    const hasButtons = this.#board.simulator || this.#options.length > 0;
    setAttributes(byId("board"), { role: hasButtons ? "group" : "img" });
  }

  /**
   * @param {Event} event
   * @param {string | null | undefined} hole
   */
  async #press(event, hole) {
    const option = this.#options.find(({ holes }) => hole && holes.includes(hole));
    if (!option) return;
    event.stopPropagation();
    if (event.type === "pointerdown" || this.#isSending) return;
    event.preventDefault();
    this.#isSending = true;
    if (await this.#choose(option.from)) this.#options = [];
    this.#isSending = false;
  }

  /** @param {Option} option */
  #drawButton(option) {
    const label = say("board.move", { move: moveName(option) });
    return svg(
      "g",
      { role: "button", tabindex: 0, "aria-label": label, "data-move": option.holes[0] },
      ...option.holes.map((hole) => svg("circle", { r: 12, transform: placed(this.#board.holes[hole]) })),
    );
  }
}

/** @param {Event} event */
function holeOf(event) {
  const node = targetOf(event, "[data-move], [data-hole]");
  return node?.dataset.move ?? node?.dataset.hole;
}

/**
 * @param {Move[]} moves
 * @param {Words} pegs The colour in each hole, which says where a Home's pegs stand.
 * @param {Board} board
 * @returns {Option[]}
 */
export function optionsFor(moves, pegs, board) {
  if (moves.length < 2) return [];
  return moves.map(({ from, to }) => {
    const home = board.seats.find((seat) => seat.home === from)?.homeHoles;
    return { from, to, holes: [...(home?.filter((hole) => hole in pegs) ?? [from]), to] };
  });
}
