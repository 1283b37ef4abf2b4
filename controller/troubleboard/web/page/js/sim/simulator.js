// Everything that only `trouble sim` has. It all works by sending script lines.

import { play } from "../api.js";
import { findAll } from "../dom.js";
import { BreakPanel } from "./break-panel.js";
import { wireDome } from "./dome.js";
import { Hand } from "./hand.js";
import { Keyboard } from "./keyboard.js";
import { PairingDie } from "./pairing-die.js";
import { wirePointer } from "./pointer.js";
import { showTray } from "./tray.js";

/** @import { BoardView } from "../board.js" */
/** @import { Board, State } from "../state.js" */

export class Simulator {
  #board;
  #dome;
  #hand;
  #breakPanel;
  #keyboard;
  #pairingDie;

  /**
   * @param {Board} board
   * @param {BoardView} view
   * @param {() => void} redraw
   */
  constructor(board, view, redraw) {
    this.#board = board;
    this.#dome = view.dome;
    this.#hand = new Hand(board, () => {
      showTray(this.#hand);
      redraw();
    });
    this.#breakPanel = new BreakPanel(board, redraw);
    this.#keyboard = new Keyboard(this.#hand, view.dome);
    this.#pairingDie = new PairingDie(board);
    wirePointer(view, this.#hand);
    wireDome(view.dome);
    showTray(this.#hand);
    document.body.classList.add("simulator");
    for (const node of findAll("[data-simulator]")) node.hidden = false;
  }

  get pegs() {
    return this.#hand.pegs;
  }

  get isHolding() {
    return this.#hand.held.length > 0;
  }

  get arrows() {
    return this.#breakPanel.arrows;
  }

  // After a press of a button, the space bar would press it again when a pop is what is wanted.
  focusDome() {
    this.#dome.focus({ preventScroll: true });
  }

  /**
   * For a rematch. They are carried, since `setup` makes a new board, which has no score.
   * @param {State} won
   */
  sendPegsHome({ sim, pegs: players, in_light: inLight, rules, settings }) {
    const seats = this.#board.seats.filter(({ colour }) => colour in players && !inLight.some((each) => each === colour));
    if (!sim || !seats.length) return;
    if (rules.pegs !== settings["rules.pegs"]) return void play(`setup ${seats.map((seat) => seat.colour).join(" ")}`);
    const lifts = Object.keys(sim.pegs).map((hole) => `lift ${hole}`);
    const places = seats.flatMap(({ colour, homeHoles }) =>
      homeHoles.slice(0, Number(rules.pegs)).map((hole) => `place ${hole} ${colour}`),
    );
    play("pace 0ms", ...lifts, "wait 50ms", ...places, "pace 150ms");
  }

  /** @param {State} state */
  update(state) {
    this.#hand.update(state);
    showTray(this.#hand);
    if (state.sim) this.#breakPanel.show(state.sim, state.has_sensors);
    this.#keyboard.show(state);
    this.#pairingDie.update(state);
  }
}
