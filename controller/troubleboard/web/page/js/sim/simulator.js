// Everything that only `trouble sim` has. It all works by sending script lines.

import { findAll } from "../dom.js";
import { BreakPanel } from "./break-panel.js";
import { wireDome } from "./dome.js";
import { Hand } from "./hand.js";
import { Keyboard } from "./keyboard.js";
import { wirePointer } from "./pointer.js";
import { showTray } from "./tray.js";

/** @import { BoardView } from "../board.js" */
/** @import { Board, State } from "../state.js" */

export class Simulator {
  #hand;
  #breakPanel;
  #keyboard;

  /**
   * @param {Board} board
   * @param {BoardView} view
   * @param {() => void} redraw
   */
  constructor(board, view, redraw) {
    this.#hand = new Hand(board, () => {
      showTray(this.#hand);
      redraw();
    });
    this.#breakPanel = new BreakPanel(board);
    this.#keyboard = new Keyboard(this.#hand);
    wirePointer(view, this.#hand);
    wireDome(view.dome);
    showTray(this.#hand);
    document.body.classList.add("simulator");
    for (const node of findAll("[data-simulator]")) node.hidden = false;
  }

  get pegs() {
    return this.#hand.pegs;
  }

  /** @param {State} state */
  update(state) {
    this.#hand.update(state);
    showTray(this.#hand);
    if (state.sim) this.#breakPanel.show(state.sim, state.has_sensors);
    this.#keyboard.show(state);
  }
}
