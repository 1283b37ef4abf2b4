// The panel for the next game: who plays, and by which house rules. It also starts afresh.

import { command, play, toast } from "../api.js";
import { Choices, textButton } from "../choices.js";
import { byId, byIdAs, setText } from "../dom.js";
import { colourName, pegCount } from "../names.js";
import { markInLight } from "../pegs.js";
import { Preferences } from "../preferences.js";
import { confirmed } from "../question.js";
import { isPlaying, isSetUp } from "../state.js";
import { say } from "../words.js";
import { HouseRulesPicker } from "./house-rules.js";
import { LineUp } from "./line-up.js";
import { SeatRow } from "./seats.js";

/** @import { Board, State } from "../state.js" */

// Two players sit opposite each other.
const USUAL_SEATS = { 1: [0], 2: [0, 2], 3: [0, 1, 2], 4: [0, 1, 2, 3] };

export class NewGamePanel {
  #board;
  #preferences;
  #lineUp;
  #choices = new Choices();
  /** @type {Map<string, SeatRow>} */
  #rows = new Map();
  #lightPegs = byIdAs("light-pegs", HTMLInputElement);
  #rules;
  #redraw;
  #afterSetUp;
  #isPlaying = false;
  #arePegsSetUp = false;
  /** @type {string | null} The pegs that the choices called for, before the one being made. */
  #pegsBefore = null;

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
    this.#lineUp = new LineUp(board, this.#preferences);
    const colours = board.seats.map((seat) => seat.colour);
    this.#addCounts(colours);
    for (const colour of colours) this.#addSeat(colour);
    this.#rules = new HouseRulesPicker(board, this.#preferences, ({ partners }) => {
      if (partners === "yes" && this.#setsUpPegs) this.#lineUp.seat(colours);
      this.#afterChoosing();
    });
    this.#lightPegs.checked = this.#lineUp.wantsLightPegs;
    this.#lightPegs.addEventListener("change", () => {
      this.#lineUp.wantLightPegs(this.#lightPegs.checked);
      this.#afterChoosing();
    });
    byId("set-up").addEventListener("click", () => this.#startAfresh());
  }

  open() {
    this.#pegsBefore = null;
  }

  /** @param {State} state */
  show(state) {
    const lineUp = this.#lineUp;
    this.#preferences.update(state);
    lineUp.update(state);
    const playing = (this.#isPlaying = isPlaying(state));
    const hasPegsOut = Object.keys(state.sim?.pegs ?? {}).length > 0;
    this.#arePegsSetUp = !playing && (state.phase === "setup" ? hasPegsOut : isSetUp(state));
    this.#pegsBefore ??= this.#pegsCalledFor;
    const place = this.#setsUpPegs ? "simulator" : "board";
    setText(byId("set-up"), say(`setup.${place}.${playing ? "abandon" : "begin"}`));
    byId("player-counts").hidden = lineUp.isUpToTheHomes;
    byId("empty-homes").hidden = !lineUp.isUpToTheHomes;
    byId("computers-pegs").hidden = !this.#setsUpPegs || !(lineUp.computers.length || lineUp.guests.length);
    markInLight(byId("seats"), lineUp.inLight);
    for (const [seat, row] of this.#rows) {
      row.refresh(seat === lineUp.standIn ? "easy" : this.#sitsOut(seat) ? "nobody" : undefined);
      row.showGuest(lineUp.guests.includes(seat) ? state.guests[seat].name : null);
    }
    this.#rules.show(lineUp.playing.length);
    this.#choices.refresh();
  }

  get #setsUpPegs() {
    return this.#board.simulator && this.#lineUp.hasSensors;
  }

  /** @param {string} seat */
  #sitsOut(seat) {
    const { playing } = this.#lineUp;
    return playing.length > 0 && !playing.includes(seat);
  }

  get #realColours() {
    return this.#lineUp.playing.filter((seat) => !this.#lineUp.inLight.includes(seat));
  }

  get #pegsCalledFor() {
    return `${this.#realColours} ${this.#preferences.get("rules.pegs")}`;
  }

  // The simulator's pegs must not go on showing a game that is no longer the one chosen.
  #afterChoosing() {
    this.#redraw();
    if (this.#setsUpPegs && this.#arePegsSetUp && this.#pegsCalledFor !== this.#pegsBefore) this.#setUp();
    this.#pegsBefore = this.#pegsCalledFor;
  }

  async #startAfresh() {
    if (this.#isPlaying && !(await confirmed("abandon"))) return;
    this.#setUp();
    addEventListener("hashchange", this.#afterSetUp, { once: true });
    location.hash = "#game";
  }

  #setUp() {
    this.#lineUp.invite(this.#lineUp.computers.filter((seat) => !this.#sitsOut(seat)));
    if (this.#setsUpPegs) play(`setup ${this.#realColours.join(" ")}`);
    else command("new-game");
  }

  /** @param {string[]} colours */
  #addCounts(colours) {
    for (const [count, seats] of Object.entries(USUAL_SEATS)) {
      this.#choices.add(byId("player-counts"), textButton(say("setup.count", { count })), {
        isOn: () => this.#lineUp.chosen.length === seats.length,
        choose: () => {
          this.#lineUp.seat(seats.map((seat) => colours[seat]));
          this.#afterChoosing();
        },
      });
    }
  }

  /** @param {string} seat */
  #addSeat(seat) {
    const row = new SeatRow(seat, this.#preferences, "setup", (player) => this.#choosePlayer(seat, player));
    row.node.querySelector("input")?.addEventListener("change", () => {
      if (this.#sitsOut(seat)) this.#explain("setup.unused", seat);
    });
    this.#rows.set(seat, row);
    byId("seats").append(row.node);
  }

  /**
   * @param {string} seat
   * @param {string} player
   */
  #choosePlayer(seat, player) {
    const lineUp = this.#lineUp;
    const others = lineUp.chosen.filter((other) => other !== seat);
    const isHomeEmpty = this.#sitsOut(seat) || lineUp.inLight.includes(seat);
    this.#preferences.set({ [`computers.${seat}`]: player === "nobody" ? "human" : player });
    if (!lineUp.isUpToTheHomes) lineUp.seat(player === "nobody" && others.length ? others : [...others, seat]);
    else if (player === "human" && isHomeEmpty) this.#explain("setup.board.unused", seat);
    else if (player === "nobody" && !isHomeEmpty) this.#explain("setup.board.whoPlays", seat);
    this.#afterChoosing();
  }

  /**
   * @param {string} key
   * @param {string} seat
   */
  #explain(key, seat) {
    toast(say(key, { colour: colourName(seat), pegs: pegCount(this.#preferences.get("rules.pegs")) }));
  }
}
