// The one view that chooses players, names, hints and rules: #game/new, or #game/players for this game.

import { byId, findAll, setAttributes } from "../dom.js";
import { goesOn } from "../state.js";
import { GuestsPanel } from "./guests.js";
import { HintsPicker } from "./hints.js";
import { NewGamePanel } from "./new-game.js";
import { SeatsPanel } from "./seats.js";

/** @import { Preferences } from "../preferences.js" */
/** @import { Board, State } from "../state.js" */

export class PlayersView {
  #newGame;
  #seats;
  #guests;
  #hints;
  #asked = "new";

  /**
   * @param {Board} board
   * @param {Preferences} preferences
   * @param {() => void} redraw
   * @param {() => void} afterSetUp
   */
  constructor(board, preferences, redraw, afterSetUp) {
    this.#newGame = new NewGamePanel(board, redraw, afterSetUp);
    this.#seats = new SeatsPanel(board, redraw);
    this.#guests = new GuestsPanel(board);
    this.#hints = new HintsPicker(board, preferences);
  }

  /** @param {string} which */
  open(which) {
    this.#asked = which;
    this.#newGame.open();
  }

  /** @param {State | null} state */
  show(state) {
    if (state === null) return;
    const which = goesOn(state) && this.#asked === "players" ? "players" : "new";
    byId("which-game").hidden = !goesOn(state);
    for (const link of findAll("#which-game a")) {
      setAttributes(link, { "aria-current": link.getAttribute("href") === `#game/${which}` });
    }
    for (const part of findAll("[data-game]")) part.hidden = part.dataset.game !== which;
    this.#newGame.show(state);
    this.#seats.show(state);
    this.#guests.show(state);
    this.#hints.show();
  }
}
