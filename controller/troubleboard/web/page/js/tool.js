// The selftest and the calibration, as the commands run them: the board instructs, and this answers.

import { access } from "./access.js";
import { command, get } from "./api.js";
import { byId, html, setChildren, setText } from "./dom.js";
import { holePicker } from "./hole-picker.js";

/** @import { BoardView } from "./board.js" */
/** @import { Board, Words } from "./state.js" */

/**
 * @typedef {{ask: string, heading: string, text: string, note: string, keys: Words} & Record<"holes" | "done" | "bad", string[]>} Instruction
 * @typedef {{running: boolean, step: number, instruction: Instruction | null, said: string[]}} Progress See docs/http.md.
 */

const LOOKING_MS = 100;
const MARKS = /** @type {const} */ ([["done", [40, 150, 70]], ["bad", [255, 40, 30]], ["holes", [255, 255, 255]]]);
// An instruction to type a name is worded for a terminal.
const NAMING = "follow_the_light";

export class Tool {
  #board;
  /** @type {BoardView | null} */
  #drawing = null;
  /** @type {Progress | null} */
  #progress = null;
  #isOpen = false;
  #timer = 0;
  #onEnd;

  /**
   * @param {Board} board
   * @param {() => void} onEnd
   */
  constructor(board, onEnd) {
    this.#board = board;
    this.#onEnd = onEnd;
    for (const tool of ["selftest", "calibrate"]) {
      byId(`start-${tool}`).addEventListener("click", () => this.#send("start", { tool }));
    }
    byId("tool-stop").addEventListener("click", () => this.#send("stop"));
  }

  open() {
    this.#isOpen = true;
    if (access.control) this.#look();
  }

  close() {
    this.#isOpen = false;
    if (this.#progress?.running) this.#send("stop");
  }

  async #look() {
    this.#show(await get("tool"));
  }

  /** @param {string} action */
  async #send(action, body = {}) {
    this.#show(await command(`tool/${action}`, body));
  }

  /** @param {Progress | null} latest Null if the board did not answer. */
  #show(latest) {
    const wasRunning = this.#progress?.running;
    const progress = (this.#progress = latest ?? this.#progress);
    if (!progress) return;
    const { running, instruction, said } = progress;
    clearTimeout(this.#timer);
    if (running && this.#isOpen) this.#timer = setTimeout(() => this.#look(), LOOKING_MS);
    byId("view-service").classList.toggle("in-tool", running);
    byId("tool-idle").hidden = running;
    byId("tool-running").hidden = !running;
    setChildren(byId("tool-said"), running ? [] : said, (line) => html("li", {}, line));
    if (Boolean(wasRunning) !== running) byId("tool").scrollIntoView();
    if (wasRunning && !running) this.#onEnd();
    if (!running) return;
    for (const part of /** @type {const} */ (["heading", "text", "note"])) setText(byId(`tool-${part}`), instruction?.[part] ?? "");
    byId("tool-text").hidden = !(byId("tool-naming").hidden = instruction?.ask !== NAMING);
    setChildren(byId("tool-keys"), Object.entries(instruction?.keys ?? {}), ([keys, meaning]) => {
      const button = html("button", {}, meaning);
      button.addEventListener("click", () => this.#answer(keys));
      return button;
    });
    this.#drawing ??= holePicker("tool-board", this.#board, (name) => {
      if (this.#progress?.instruction?.ask === NAMING) this.#answer(`${name}\n`);
    });
    const marked = MARKS.flatMap(([mark, colour]) => (instruction?.[mark] ?? []).map((name) => [name, colour]));
    this.#drawing.show({ pegs: {}, glow: Object.fromEntries(marked), arrows: [] });
  }

  /** @param {string} keys */
  #answer(keys) {
    this.#send("answer", { step: this.#progress?.step, keys });
  }
}
