// What is worth saying only once it has lasted, since every ordinary move passes through it.

import { Lasting } from "./lasting.js";
import { hasLeft, isTarget } from "./pegs.js";
import { isFixing, seesItsHoles } from "./state.js";

/** @typedef {import("./state.js").State} State */

/**
 * @typedef {object} Doubt
 * @property {import("./state.js").Move} [unseen] A move whose peg has left, and never landed.
 * @property {string[]} swapped The simulator's holes with a peg of the wrong colour.
 */

const UNSEEN_MS = 8000;
// Longer than the board takes to show a fix, if it has noticed.
const SWAPPED_MS = 2000;

export class Doubts {
  #board;
  #unseen;
  #swapped;

  /**
   * @param {import("./state.js").Board} board
   * @param {() => void} redraw
   */
  constructor(board, redraw) {
    this.#board = board;
    this.#unseen = new Lasting(UNSEEN_MS, redraw);
    this.#swapped = new Lasting(SWAPPED_MS, redraw);
  }

  /**
   * @param {State | null} state
   * @returns {Doubt}
   */
  about(state) {
    const isQuiet = state !== null && seesItsHoles(state) && !isFixing(state);
    const begun = isQuiet ? this.#begunMove(state) : undefined;
    const swapped = isQuiet ? swappedHoles(state) : [];
    return {
      unseen: this.#unseen.holds(begun ? `${state?.events} ${state?.full}` : "") ? begun : undefined,
      swapped: this.#swapped.holds(swapped.join()) ? swapped : [],
    };
  }

  /** @param {State} state */
  #begunMove(state) {
    if (state.sim?.hand.includes(state.turn)) return undefined;
    return state.moves.find(({ from }) => hasLeft(from, state, this.#board));
  }
}

/**
 * An attacker stands in its victim's hole before the game has accepted the capture.
 * @param {State} state
 */
function swappedHoles(state) {
  const isAttacker = (/** @type {string} */ hole) =>
    state.sim?.pegs[hole] === state.turn && isTarget(hole, state);
  return (state.sim?.swapped ?? []).filter((hole) => !isAttacker(hole));
}
