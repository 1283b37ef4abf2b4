// Keeping something that is fetched in step with the board, through failures and outages.

const RETRY_MS = 2000;
// A follower that rests leaves the board this many times as long as its answer took.
const REST_FACTOR = 5;

export class Follower {
  #load;
  #restMs;
  /** @type {string | null} */
  #version = null;
  #isStale = false;
  #isBusy = false;
  #isUrgent = false;
  #wake = () => {};

  /**
   * @param {() => Promise<boolean>} load Fetches and draws, and says whether it could.
   * @param {number} restMs The least time between two loads, if they are costly.
   */
  constructor(load, restMs = 0) {
    this.#load = load;
    this.#restMs = restMs;
  }

  /** @param {string | null} version Loads whenever this has changed, but not while it is null. */
  follow(version) {
    this.#isStale ||= version !== this.#version;
    this.#version = version;
    this.#catchUp();
  }

  // For somebody who is waiting: with no rest first.
  refresh() {
    this.#isStale = this.#isUrgent = true;
    this.#wake();
    this.#catchUp();
  }

  async #catchUp() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    while (this.#isStale && this.#version !== null) {
      this.#isStale = this.#isUrgent = false;
      const began = performance.now();
      const isLoaded = await this.#load();
      const rest = this.#restMs && Math.max(this.#restMs, REST_FACTOR * (performance.now() - began));
      this.#isStale ||= !isLoaded;
      if (!this.#isUrgent) await this.#sleep(isLoaded ? rest : RETRY_MS);
    }
    this.#isBusy = false;
  }

  /** @param {number} ms */
  #sleep(ms) {
    return new Promise((wake) => {
      this.#wake = () => wake(null);
      setTimeout(wake, ms);
    });
  }
}
