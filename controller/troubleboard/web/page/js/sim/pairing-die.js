// While another browser pairs, the simulated die is shown to those who control the board.

import { access } from "../access.js";
import { get } from "../api.js";
import { dieIcon } from "../die-face.js";
import { byId, html } from "../dom.js";
import { say } from "../words.js";

/** @import { Board, State } from "../state.js" */

const LOOKING_MS = 150;

export class PairingDie {
  #board;
  #wasChoosing = false;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /** @param {State} state Pairing begins by closing the chooser. */
  update(state) {
    const isChoosing = Object.keys(state.choices).length > 0;
    if (this.#wasChoosing && !isChoosing && access.network && access.control) this.#look();
    this.#wasChoosing = isChoosing;
  }

  async #look() {
    /** @type {{face: number | null} | null} */
    const answer = await get("sim/face");
    const face = answer?.face ?? null;
    byId("pairing-die").hidden = face === null;
    if (face === null) return;
    const words = html("span", {}, say("pairing.simulator"), html("span", { class: "spoken" }, String(face || "")));
    byId("pairing-die").replaceChildren(words, dieIcon(this.#board, face));
    setTimeout(() => this.#look(), LOOKING_MS);
  }
}
