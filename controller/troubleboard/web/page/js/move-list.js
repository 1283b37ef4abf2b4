// The moves of the game on the board, newest first, and once it is won those that mattered.

import { get } from "./api.js";
import { byId, setText } from "./dom.js";
import { Follower } from "./follower.js";
import { gameVersion, isRunning } from "./state.js";
import { drawMattered, drawStep, stepSentence } from "./steps.js";

/** @import { PastGame } from "./history/summary.js" */
/** @import { State } from "./state.js" */
/** @import { Step } from "./steps.js" */

export class MoveList {
  #moves = new Follower(() => this.#loadMoves());
  #mattered = new Follower(() => this.#loadMattered());
  #isWon = false;
  /** @type {string[]} */
  #drawn = [];

  /** @param {State | null} state */
  show(state) {
    const version = isRunning(state) ? gameVersion(state) : null;
    if (state) {
      const isSaved = !state.faults.includes("storage");
      this.#isWon = state.phase === "over" && state.places.length > 0 && isSaved;
    }
    this.#moves.follow(version);
    this.#mattered.follow(this.#isWon ? version : null);
    if (!this.#isWon) byId("just-played").hidden = true;
  }

  async #loadMoves() {
    /** @type {{steps: Step[]} | null} */
    const moves = await get("moves");
    if (moves) this.#draw(moves.steps);
    return moves !== null;
  }

  async #loadMattered() {
    /** @type {PastGame | null} */
    const game = await get("games/latest");
    if (game && this.#isWon) {
      byId("mattered").replaceChildren(...drawMattered(game));
      byId("just-played").hidden = false;
    }
    return game !== null;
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
    setText(byId("last-step"), told ? stepSentence(told) : "");
    list.hidden = !steps.length;
    byId("no-moves").hidden = steps.length > 0;
  }
}
