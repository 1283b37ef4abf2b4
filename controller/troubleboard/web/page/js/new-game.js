// The panel for the next game: who plays, and by which house rules. It also starts afresh.

import { command, play, toast } from "./api.js";
import { Choices, textButton, toggled } from "./choices.js";
import { byId, setAttributes, setText } from "./dom.js";
import { HouseRulesPicker } from "./house-rules.js";
import { colourName, pegCount } from "./names.js";
import { pegButton, pegIcon } from "./pegs.js";
import { Preferences } from "./preferences.js";
import { confirmed } from "./question.js";
import { recall, remember } from "./remembered.js";
import { SeatRow } from "./seats.js";
import { isPlaying } from "./state.js";
import { say } from "./words.js";

/** @import { Board, State } from "./state.js" */

// Two players sit opposite each other.
const USUAL_SEATS = { 2: [0, 2], 3: [0, 1, 2], 4: [0, 1, 2, 3] };

export class NewGamePanel {
  #board;
  #preferences;
  #choices = new Choices();
  /** @type {Map<string, SeatRow>} */
  #rows = new Map();
  #rules;
  #redraw;
  #afterSetUp;
  /** @type {string[]} The colours that the simulator will set up. */
  #players;
  #isPlaying = false;

  /**
   * @param {Board} board
   * @param {() => void} redraw
   * @param {() => void} afterSetUp
   */
  constructor(board, redraw, afterSetUp) {
    this.#board = board;
    this.#redraw = redraw;
    this.#afterSetUp = afterSetUp;
    this.#preferences = new Preferences("next-game", redraw);
    const colours = board.seats.map((seat) => seat.colour);
    const earlier = colours.filter((colour) => recall("localStorage", "players").includes(colour));
    this.#players = earlier.length > 1 ? earlier : colours;
    if (board.simulator) this.#addCounts(colours);
    for (const colour of colours) this.#addSeat(colour, colours);
    this.#rules = new HouseRulesPicker(board, this.#preferences, ({ partners }) => {
      if (partners === "yes") this.#seat(colours);
    });
    byId("set-up").addEventListener("click", () => this.#startAfresh());
  }

  /** @param {State} state */
  show(state) {
    this.#preferences.update(state);
    const playing = (this.#isPlaying = isPlaying(state));
    const place = this.#board.simulator ? "simulator" : "board";
    setText(byId("set-up"), say(`setup.${place}.${playing ? "abandon" : "begin"}`));
    byId("set-up").classList.toggle("primary", !playing && !state.ready.length);
    // On a real board the pegs say who plays, once they stand ready.
    /** @type {string[]} */
    const players = this.#board.simulator ? this.#players : state.ready;
    for (const [seat, row] of this.#rows) {
      setAttributes(row.node, { "data-unused": players.length > 0 && !players.includes(seat) });
      row.refresh();
    }
    this.#rules.show(players.length);
    this.#choices.refresh();
  }

  async #startAfresh() {
    if (this.#isPlaying && !(await confirmed("abandon"))) return;
    this.#afterSetUp();
    if (this.#board.simulator) play(`setup ${this.#players.join(" ")}`);
    else if (await command("new-game")) toast(say("setup.board.done"));
    scrollTo(0, 0);
  }

  /** @param {string[]} players */
  #seat(players) {
    this.#players = players;
    remember("localStorage", "players", players.join());
    this.#redraw();
  }

  /** @param {string[]} colours */
  #addCounts(colours) {
    for (const [count, seats] of Object.entries(USUAL_SEATS)) {
      this.#choices.add(byId("player-counts"), textButton(say("setup.count", { count })), {
        isOn: () => this.#players.length === seats.length,
        choose: () => this.#seat(seats.map((seat) => colours[seat])),
      });
    }
  }

  /**
   * @param {string} seat
   * @param {string[]} colours
   */
  #addSeat(seat, colours) {
    const { simulator } = this.#board;
    const peg = simulator ? pegButton(seat) : pegIcon(seat);
    const row = new SeatRow(seat, peg, this.#preferences, "setup");
    if (simulator) {
      this.#choices.keep(peg, {
        isOn: () => this.#players.includes(seat),
        choose: () => this.#seat(toggled(colours, this.#players, seat, 2)),
      });
    }
    row.node.addEventListener("change", () => {
      const key = `setup.${simulator ? "simulator" : "board"}.unused`;
      const values = { colour: colourName(seat), pegs: pegCount(this.#preferences.get("rules.pegs")) };
      if (row.node.dataset.unused === "true") toast(say(key, values));
    });
    this.#rows.set(seat, row);
    byId("seats").append(row.node);
  }
}
