// The panel for the next game: who plays, and by which house rules. It also starts afresh.

import { command, play, toast } from "./api.js";
import { Choices, textButton, toggled } from "./choices.js";
import { byId, byIdAs, setAttributes, setText } from "./dom.js";
import { HouseRulesPicker } from "./house-rules.js";
import { LineUp } from "./line-up.js";
import { colourName, pegCount } from "./names.js";
import { markInLight, pegButton } from "./pegs.js";
import { Preferences } from "./preferences.js";
import { confirmed } from "./question.js";
import { SeatRow } from "./seats.js";
import { isPlaying } from "./state.js";
import { say } from "./words.js";

/** @import { Board, State } from "./state.js" */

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
    for (const colour of colours) this.#addSeat(colour, colours);
    this.#rules = new HouseRulesPicker(board, this.#preferences, ({ partners }) => {
      if (partners === "yes" && this.#setsUpPegs) this.#seat(colours);
    });
    this.#lightPegs.checked = this.#lineUp.wantsLightPegs;
    this.#lightPegs.addEventListener("change", () => {
      this.#lineUp.wantLightPegs(this.#lightPegs.checked);
      redraw();
    });
    byId("set-up").addEventListener("click", () => this.#startAfresh());
  }

  /** @param {State} state */
  show(state) {
    const lineUp = this.#lineUp;
    this.#preferences.update(state);
    lineUp.update(state);
    const playing = (this.#isPlaying = isPlaying(state));
    const place = this.#setsUpPegs ? "simulator" : "board";
    setText(byId("set-up"), say(`setup.${place}.${playing ? "abandon" : "begin"}`));
    byId("set-up").classList.toggle("primary", !playing && !state.ready.length);
    byId("player-counts").hidden = lineUp.isUpToTheHomes;
    byId("empty-homes").hidden = !lineUp.isUpToTheHomes;
    byId("computers-pegs").hidden = !this.#setsUpPegs || !lineUp.computers.length;
    markInLight(byId("seats"), lineUp.inLight);
    for (const [seat, row] of this.#rows) {
      setAttributes(row.node, { "data-unused": this.#sitsOut(seat) });
      row.refresh(seat === lineUp.standIn);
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

  async #startAfresh() {
    if (this.#isPlaying && !(await confirmed("abandon"))) return;
    const { playing, inLight, computers, hasSensors } = this.#lineUp;
    this.#afterSetUp();
    this.#lineUp.invite(computers.filter((seat) => !this.#sitsOut(seat)));
    if (this.#setsUpPegs) play(`setup ${playing.filter((seat) => !inLight.includes(seat)).join(" ")}`);
    else if (await command("new-game")) toast(say(hasSensors ? "setup.board.done" : "noSensors.setup.done"));
    scrollTo(0, 0);
  }

  /** @param {string[]} players */
  #seat(players) {
    this.#lineUp.seat(players);
    this.#redraw();
  }

  /** @param {string[]} colours */
  #addCounts(colours) {
    for (const [count, seats] of Object.entries(USUAL_SEATS)) {
      this.#choices.add(byId("player-counts"), textButton(say("setup.count", { count })), {
        isOn: () => this.#lineUp.chosen.length === seats.length,
        choose: () => this.#seat(seats.map((seat) => colours[seat])),
      });
    }
  }

  /**
   * @param {string} seat
   * @param {string[]} colours
   */
  #addSeat(seat, colours) {
    const [lineUp, peg] = [this.#lineUp, pegButton(seat)];
    const row = new SeatRow(seat, peg, this.#preferences, "setup");
    const needsPegs = () => lineUp.isUpToTheHomes && !lineUp.computers.includes(seat);
    const explain = (/** @type {string} */ key) =>
      toast(say(key, { colour: colourName(seat), pegs: pegCount(this.#preferences.get("rules.pegs")) }));
    this.#choices.keep(peg, {
      isOn: () => !this.#sitsOut(seat),
      choose: () => {
        if (!lineUp.isUpToTheHomes) this.#seat(toggled(colours, lineUp.chosen, seat, 1));
        else if (this.#sitsOut(seat) && !needsPegs()) lineUp.invite([seat]);
        else explain("setup.board.whoPlays");
      },
    });
    row.node.addEventListener("change", ({ target }) => {
      // To choose a seat's player is to bring it in.
      const isPlayer = target instanceof HTMLSelectElement;
      const isHomeEmpty = this.#sitsOut(seat) || lineUp.inLight.includes(seat);
      if (isPlayer && !lineUp.isUpToTheHomes) this.#seat([...lineUp.chosen, seat]);
      else if (needsPegs() && isHomeEmpty) explain("setup.board.unused");
      else if (!isPlayer && this.#sitsOut(seat)) explain("setup.unused");
    });
    this.#rows.set(seat, row);
    byId("seats").append(row.node);
  }
}
