// Calibrating the lights: the board lights one pixel, and its maker presses that hole on a drawing.

import { command, get, toast } from "./api.js";
import { byId, setText } from "./dom.js";
import { holePicker } from "./hole-picker.js";
import { say } from "./words.js";

/** @import { BoardView } from "./board.js" */
/** @import { Board } from "./state.js" */

/**
 * @typedef {object} Progress See docs/http.md.
 * @property {string[]} lights
 * @property {number | null} pixel
 * @property {number} most_pixels
 * @property {boolean} unsaved
 * @property {string | null} unavailable
 */

const SPARE = "-";
// The board goes back to its game after 20 s without a word.
const WAIT_MS = 5000;
const NAMED = [40, 150, 70];
const LAST_NAMED = [255, 255, 255];

export class Calibration {
  #board;
  #places;
  /** @type {BoardView | null} */
  #drawing = null;
  // It runs only while a calibration that this page started does.
  #timer = 0;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    this.#places = Object.keys({ ...board.holes, ...board.pips });
    const actions = {
      start: () => this.#start(false),
      "carry-on": () => this.#start(true),
      back: () => this.#send("back"),
      skip: () => this.#send("name", { name: SPARE }),
      stop: () => this.#send("stop"),
      save: async () => (await this.#send("save")) && toast(say("calibration.saved")),
    };
    for (const [name, act] of Object.entries(actions)) {
      byId(`calibration-${name}`).addEventListener("click", act);
    }
  }

  async open() {
    this.#show(await get("calibration"));
  }

  close() {
    if (this.#timer) this.#send("stop");
  }

  /** @param {boolean} carry_on */
  async #start(carry_on) {
    this.#drawing ??= holePicker("calibration-board", this.#board, (name) => this.#send("name", { name }));
    this.#timer ||= setInterval(() => this.#send("wait"), WAIT_MS);
    if (await this.#send("start", { carry_on })) byId("calibration").scrollIntoView();
  }

  /** @param {string} action */
  async #send(action, body = {}) {
    /** @type {Progress | null} */
    const progress = await command(`calibration/${action}`, body);
    this.#show(progress ?? (await get("calibration")));
    return progress;
  }

  /** @param {Progress | null} progress Null if the board did not answer. */
  #show(progress) {
    if (!progress) return;
    const { lights, pixel, most_pixels, unsaved, unavailable } = progress;
    if (pixel === null) {
      clearInterval(this.#timer);
      this.#timer = 0;
    }
    const named = lights.filter((name) => name !== SPARE);
    const [holes, pips] = [this.#board.holes, this.#board.pips].map(
      (places) => Object.keys(places).filter((name) => named.includes(name)).length,
    );
    byId("calibration").hidden = unavailable === "simulator";
    byId("calibration-idle").hidden = Boolean(this.#timer || unavailable);
    byId("calibration-running").hidden = !this.#timer;
    byId("calibration-carry-on").hidden = !unsaved && holes + pips === this.#places.length;
    byId("calibration-save").toggleAttribute("disabled", !named.length);
    const count = `calibration.${unsaved && !this.#timer ? "unsaved" : "count"}`;
    setText(byId("calibration-count"), say(count, { holes, pips }));
    const whileIdle = unavailable ? "configured" : "why";
    const step = !this.#timer ? whileIdle : pixel === most_pixels ? "end" : "ask";
    setText(byId("calibration-text"), say(`calibration.${step}`, { pixel: lights.length + 1 }));
    const glow = Object.fromEntries(named.map((name) => [name, NAMED]));
    if (named.length) glow[named[named.length - 1]] = LAST_NAMED;
    this.#drawing?.show({ pegs: {}, glow, arrows: [] });
  }
}
