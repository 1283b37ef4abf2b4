// Telling what has lasted from what hands only pass through.

export class Lasting {
  #ms;
  #onLasted;
  #key = "";
  #hasLasted = false;
  #timer = 0;

  /**
   * @param {number} ms
   * @param {() => void} onLasted
   */
  constructor(ms, onLasted) {
    this.#ms = ms;
    this.#onLasted = onLasted;
  }

  /** @param {string} key Whether this has stayed the same for long enough. "" never has. */
  holds(key) {
    if (key !== this.#key) {
      clearTimeout(this.#timer);
      this.#key = key;
      this.#hasLasted = false;
      if (key) this.#timer = setTimeout(() => this.#lasted(), this.#ms);
    }
    return this.#hasLasted;
  }

  #lasted() {
    this.#hasLasted = true;
    this.#onLasted();
  }
}
