// Who will play the next game, and who of them in light. The board's rule is in referee/next_game.py.
//
// On a real board with sensors the Homes decide. Anywhere else the page does, and there a seat with
// a computer always plays: to take it out is to give it back to a person.

import { recall, remember } from "../remembered.js";
import { oppositeOf } from "../state.js";

/** @import { Preferences } from "../preferences.js" */
/** @import { Board, State, Words } from "../state.js" */

export class LineUp {
  /** @type {string[]} Empty while the Homes have yet to say. */
  playing = [];
  /** @type {string[]} */
  inLight = [];
  /** @type {string | undefined} The easy computer that somebody alone is given. */
  standIn;
  /** @type {string[]} Those who are expected. */
  guests = [];
  hasSensors = true;
  wantsLightPegs = !recall("localStorage", "realPegs");
  #board;
  #preferences;
  #colours;
  /** @type {string[]} The simulator's people, while it has sensors. */
  #people;

  /**
   * @param {Board} board
   * @param {Preferences} preferences
   */
  constructor(board, preferences) {
    this.#board = board;
    this.#preferences = preferences;
    this.#colours = board.seats.map((seat) => seat.colour);
    const earlier = this.#colours.filter((seat) => recall("localStorage", "players").includes(seat));
    this.#people = earlier.length ? earlier : this.#colours;
  }

  get isUpToTheHomes() {
    return this.hasSensors && !this.#board.simulator;
  }

  get chosen() {
    return this.playing.filter((seat) => seat !== this.standIn);
  }

  get computers() {
    return this.#colours.filter((seat) => this.#levelOf(seat) !== "human");
  }

  /** @param {State} state */
  update(state) {
    this.hasSensors = state.has_sensors;
    this.guests = this.#colours.filter((seat) => state.guests[seat]?.expected);
    if (this.isUpToTheHomes) {
      this.playing = state.ready;
      this.standIn = state.stand_in ?? undefined;
      this.inLight = state.ready.length ? state.in_light : [];
      return;
    }
    const seated = this.#colours.filter((seat) => this.#isSeated(seat));
    const chosen = seated.length ? seated : this.#colours.slice(0, 1);
    this.standIn = chosen.length === 1 ? oppositeOf(chosen[0], this.#board) : undefined;
    this.playing = this.#colours.filter((seat) => chosen.includes(seat) || seat === this.standIn);
    const mayBeLit = (/** @type {string} */ seat) => this.#canInvite(seat) || this.guests.includes(seat);
    const needsPegs = (/** @type {string} */ seat) => !(this.wantsLightPegs && mayBeLit(seat));
    const real = this.hasSensors ? chosen.filter(needsPegs) : [];
    // Sensors see no set-up until some Home is full.
    if (this.hasSensors && !real.length) real.push(chosen[0]);
    this.inLight = this.playing.filter((seat) => !real.includes(seat));
  }

  /** @param {string[]} players */
  seat(players) {
    const leaving = this.computers.filter((seat) => !players.includes(seat));
    /** @type {Words} */
    const words = Object.fromEntries(leaving.map((seat) => [`computers.${seat}`, "human"]));
    if (this.hasSensors) {
      this.#people = players;
      remember("localStorage", "players", players.join());
    } else {
      for (const seat of this.#colours) words[`people.${seat}`] = players.includes(seat) ? "yes" : "no";
    }
    if (Object.keys(words).length) this.#preferences.set(words);
  }

  /** @param {boolean} isWanted */
  wantLightPegs(isWanted) {
    this.wantsLightPegs = isWanted;
    remember("localStorage", "realPegs", isWanted ? "" : "yes");
  }

  /**
   * Seats these computers afresh. Otherwise they sit out when other Homes are full than last time.
   * @param {string[]} seats
   */
  invite(seats) {
    const invited = seats.filter((seat) => this.#canInvite(seat));
    const words = invited.map((seat) => [`computers.${seat}`, this.#levelOf(seat)]);
    if (words.length) this.#preferences.set(Object.fromEntries(words));
  }

  /** @param {string} seat */
  #levelOf(seat) {
    return this.#preferences.get(`computers.${seat}`);
  }

  /** @param {string} seat */
  #isSeated(seat) {
    if ([...this.computers, ...this.guests].includes(seat)) return true;
    if (this.hasSensors) return this.#people.includes(seat);
    return [`people.${seat}`, "rules.partners"].some((key) => this.#preferences.get(key) === "yes");
  }

  /**
   * The page may not seat a maker's own player.
   * @param {string} seat
   */
  #canInvite(seat) {
    return this.computers.includes(seat) && !this.#levelOf(seat).includes(":");
  }
}
