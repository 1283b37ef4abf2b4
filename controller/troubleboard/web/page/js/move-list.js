// The moves of the game on the board, newest first.

import { get } from "./api.js";
import { byId, setText } from "./dom.js";
import { Follower } from "./follower.js";
import { wayOf } from "./names.js";
import { gameVersion, isRunning } from "./state.js";
import { drawStep, stepSentence } from "./steps.js";

/** @import { State } from "./state.js" */
/** @import { Step } from "./steps.js" */

export class MoveList {
  #moves = new Follower(() => this.#loadMoves());
  /** @type {string[]} */
  #drawn = [];

  /** @param {State | null} state */
  show(state) {
    this.#moves.follow(isRunning(state) ? gameVersion(state) : null);
  }

  async #loadMoves() {
    /** @type {{steps: Step[]} | null} */
    const moves = await get("moves");
    if (moves) this.#draw(moves.steps);
    return moves !== null;
  }

  /**
   * A game has hundreds of steps, and only the last few ever change.
   * @param {Step[]} steps
   */
  #draw(steps) {
    const list = byId("moves");
    const keys = steps.map((step) => JSON.stringify(step));
    let kept = 0;
    while (kept < keys.length && keys[kept] === this.#drawn[kept]) kept += 1;
    for (let left = this.#drawn.length; left > kept; left -= 1) list.firstChild?.remove();
    for (const step of steps.slice(kept)) list.prepend(drawStep(step));
    this.#drawn = keys;
    // The main sentence tells of every roll, and so only what came of one is read out here.
    const told = steps.findLast((step) => !["rolloff", "rolled", "passed"].includes(step.kind));
    setText(byId("last-step"), told ? `${stepSentence(told)} ${wayOf(told.move)}` : "");
    list.hidden = !steps.length;
    byId("no-moves").hidden = steps.length > 0;
  }
}
