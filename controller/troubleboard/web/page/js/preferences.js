// Settings that one route changes. A change shows at once, and is withdrawn if it is refused.

import { command } from "./api.js";

/** @import { State, Words } from "./state.js" */

export class Preferences {
  /** @type {Words} */
  #confirmed = {};
  #lastSeen = "";
  /** @type {Words[]} */
  #unconfirmed = [];
  #route;
  #onChange;
  #wordsIn;

  /**
   * @param {string} route
   * @param {() => void} onChange
   * @param {(state: State) => Words} wordsIn
   */
  constructor(route, onChange, wordsIn = (state) => state.settings) {
    this.#route = route;
    this.#onChange = onChange;
    this.#wordsIn = wordsIn;
  }

  /** @param {string} key */
  get(key) {
    return this.#unconfirmed.findLast((words) => key in words)?.[key] ?? this.#confirmed[key];
  }

  /**
   * A frame that was already on its way must not undo a change that has just been confirmed.
   * @param {State} state
   */
  update(state) {
    const words = this.#wordsIn(state);
    const seen = JSON.stringify(words);
    if (seen !== this.#lastSeen) this.#confirmed = words;
    this.#lastSeen = seen;
  }

  /** @param {Words} words */
  async set(words) {
    this.#unconfirmed.push(words);
    this.#onChange();
    const state = await command(this.#route, words);
    if (state) this.#confirmed = this.#wordsIn(state);
    this.#unconfirmed.shift();
    this.#onChange();
  }
}
