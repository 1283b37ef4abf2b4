// Pairing this browser by the dome: the board's die shows six faces, and each is tapped here.

import { command } from "./api.js";
import { dieIcon } from "./die-face.js";
import { byId, byIdAs, findAll, html, setText } from "./dom.js";
import { say } from "./words.js";

/** @import { Board } from "./state.js" */

const FACES = 6;
const ASKING_MS = 500;
// While a page asks, it takes the chooser from whoever opens it. So it does not ask for long.
const PATIENCE_MS = 60_000;

export class DomePairing {
  #board;
  #dialog = byIdAs("pairing", HTMLDialogElement);
  #ticket = "";
  /** @type {number[]} */
  #faces = [];
  #askUntil = 0;
  #isLockedOut = false;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    for (const face of Object.keys(board.faces).map(Number)) {
      const button = html("button", { "aria-label": String(face) }, dieIcon(board, face));
      button.addEventListener("click", () => this.#tap([...this.#faces, face]));
      byId("pairing-faces").append(button);
    }
    for (const button of [byId("pairing-start"), ...findAll(".unpaired button")]) {
      button.addEventListener("click", () => this.#ask());
    }
    byId("pairing-back").addEventListener("click", () => this.#tap(this.#faces.slice(0, -1)));
    byId("pairing-close").addEventListener("click", () => this.#dialog.close());
    this.#dialog.addEventListener("close", () => {
      this.#askUntil = 0;
      if (this.#isLockedOut) this.lockOut();
    });
  }

  // On a private board, this is all that an unpaired browser gets.
  lockOut() {
    this.#isLockedOut = true;
    document.body.dataset.lockedOut = "true";
    this.#show("idle", say("pairing.private"));
  }

  async #ask() {
    const until = (this.#askUntil = Date.now() + PATIENCE_MS);
    this.#show("asking", say("pairing.hold"));
    while (this.#askUntil === until && Date.now() < until && !document.hidden) {
      /** @type {{ticket: string | null} | null} */
      const answer = await command("pair/ask");
      if (this.#askUntil !== until) return;
      if (!answer) break;
      if (answer.ticket) {
        [this.#ticket, this.#faces] = [answer.ticket, []];
        return this.#show("tapping", say("pairing.tap"));
      }
      await new Promise((resume) => setTimeout(resume, ASKING_MS));
    }
    if (this.#askUntil === until) this.#show("idle", say("pairing.noChooser"));
  }

  /** @param {number[]} faces */
  async #tap(faces) {
    if (faces.length > FACES) return;
    this.#faces = faces;
    this.#drawCode();
    /** @type {{wrong?: boolean, tries?: number, control?: boolean} | null} */
    const answer = await command("pair/faces", { ticket: this.#ticket, faces }, (status) => (status === 409 ? "" : null));
    if (!answer) return this.#show("idle", say("pairing.ended"));
    if (answer.control) return location.reload();
    if (!answer.wrong) return;
    this.#faces = [];
    this.#show("tapping", say("pairing.wrong", { count: answer.tries }));
  }

  /**
   * @param {"idle" | "asking" | "tapping"} stage
   * @param {string} text
   */
  #show(stage, text) {
    setText(byId("pairing-text"), text);
    byId("pairing-start").hidden = stage !== "idle";
    byId("pairing-taps").hidden = byId("pairing-back").hidden = stage !== "tapping";
    byId("pairing-close").hidden = this.#isLockedOut && stage === "idle";
    this.#drawCode();
    if (!this.#dialog.open) this.#dialog.showModal();
  }

  #drawCode() {
    const slots = Array.from({ length: FACES }, (_, place) => dieIcon(this.#board, this.#faces[place] ?? 0));
    byId("pairing-code").replaceChildren(...slots);
    setText(byId("pairing-place"), say("pairing.place", { place: Math.min(this.#faces.length + 1, FACES) }));
  }
}
