// Working the holes from the keyboard, or with a screen reader. The board is one stop for Tab.

import { byId, findAll, setAttributes } from "../dom.js";
import { colourName, holeName, pegName } from "../names.js";
import { say } from "../words.js";

/** @import { State, Words } from "../state.js" */
/** @import { Hand } from "./hand.js" */

const LIT_IF_FULL = ["lift", "capture", "movable"];
const LIT_TO_ACT = [...LIT_IF_FULL, "place", "target", "choice"];

/** @param {HTMLElement} node */
const holeOf = (node) => node.dataset.hole ?? "";

export class Keyboard {
  #holes;
  #hand;
  /** @type {Words} */
  #roles = {};
  /** @type {Words} By hole, while the chooser is open. */
  #outcomes = {};

  /**
   * @param {Hand} hand
   * @param {SVGGElement} dome
   */
  constructor(hand, dome) {
    this.#hand = hand;
    this.#holes = findAll("#board .hole");
    setAttributes(byId("board"), { "aria-describedby": "keys-hint" });
    this.#holes.forEach((node, index) => {
      setAttributes(node, { role: "button", tabindex: index ? -1 : 0 });
      node.addEventListener("keydown", (event) => this.#onKey(event, index));
      // A click that no pointer made comes from a screen reader or a switch.
      node.addEventListener("click", ({ detail }) => detail === 0 && hand.work(holeOf(node)));
    });
    // From the dome, the arrows go on from the hole that was last reached.
    dome.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") this.#onKey(event, this.#holes.findIndex((node) => node.tabIndex === 0));
    });
  }

  /** @param {State} state */
  show({ roles, choices, outcomes, light_pegs: lights }) {
    this.#roles = roles;
    this.#outcomes = Object.fromEntries(Object.entries(choices).map(([choice, hole]) => [hole, outcomes[choice]]));
    const { pegs } = this.#hand;
    for (const node of this.#holes) {
      const hole = holeOf(node);
      const light = lights[hole] && say("peg.light", { colour: colourName(lights[hole]) });
      const standing = [pegs[hole] && pegName(pegs[hole]), light].filter(Boolean);
      const words = [holeName(hole), ...(standing.length ? standing : [say("service.empty")])];
      const role = roles[hole];
      const isStillTrue = LIT_IF_FULL.includes(role) === standing.length > 0 || role === "choice";
      if (LIT_TO_ACT.includes(role) && isStillTrue) words.push(this.#meaning(hole, role));
      setAttributes(node, { "aria-label": words.join(", ") });
    }
  }

  /**
   * @param {string} hole
   * @param {string} role
   */
  #meaning(hole, role) {
    return say(role === "choice" ? `mark.${this.#outcomes[hole]}` : `role.${role}`);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {number} index
   */
  #onKey(event, index) {
    const action = {
      Enter: () => event.repeat || this.#hand.work(holeOf(this.#holes[index])),
      ArrowRight: () => this.#focusNext(index, 1, () => true),
      ArrowLeft: () => this.#focusNext(index, -1, () => true),
      ArrowDown: () => this.#focusNext(index, 1, this.#worthVisiting()),
      ArrowUp: () => this.#focusNext(index, -1, this.#worthVisiting()),
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  #worthVisiting() {
    const { pegs } = this.#hand;
    const isAnyLit = Object.values(this.#roles).some((role) => LIT_TO_ACT.includes(role));
    return (/** @type {string} */ hole) =>
      isAnyLit ? LIT_TO_ACT.includes(this.#roles[hole]) : hole in pegs;
  }

  /**
   * @param {number} index
   * @param {1 | -1} direction
   * @param {(hole: string) => boolean} isWanted
   */
  #focusNext(index, direction, isWanted) {
    const others = [...this.#holes.slice(index + 1), ...this.#holes.slice(0, index)];
    const inTurn = [...(direction > 0 ? others : others.reverse()), this.#holes[index]];
    const next = inTurn.find((node) => isWanted(holeOf(node)));
    if (!next) return;
    for (const node of this.#holes) setAttributes(node, { tabindex: node === next ? 0 : -1 });
    next.focus();
  }
}
