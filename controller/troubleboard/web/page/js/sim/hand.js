// The pegs on the board and in the hand, a little ahead of the simulator.
//
// An action shows at once and waits in `#unconfirmed` until it has been played. It is laid over
// each state that arrives meanwhile, and does nothing to one that already includes it.

import { access } from "../access.js";
import { play, toast } from "../api.js";
import { believedColour, isTarget } from "../pegs.js";
import { isPlaying } from "../state.js";
import { say } from "../words.js";

/** @import { Board, Sim, State, Words } from "../state.js" */

/** @typedef {{pegs: Words, hand: string[]}} Pegs */

export class Hand {
  /** @type {Pegs} */
  #confirmed = { pegs: {}, hand: [] };
  /** @type {Sim | null} */
  #lastSeen = null;
  /** @type {((before: Pegs) => Pegs)[]} */
  #unconfirmed = [];
  /** @type {string | null} The colour that was picked from the tray or the box. */
  #chosen = null;
  #chosenIsSpare = false;
  /** @type {State | null} */
  #state = null;
  #board;
  #onChange;

  /**
   * @param {Board} board
   * @param {() => void} onChange
   */
  constructor(board, onChange) {
    this.#board = board;
    this.#onChange = onChange;
  }

  get pegs() {
    return this.#expected().pegs;
  }

  /** @returns {string[]} */
  get held() {
    const { hand } = this.#expected();
    const spare = this.#chosenIsSpare ? this.#chosen : null;
    return spare && !hand.includes(spare) ? [...hand, spare] : hand;
  }

  get chosen() {
    return this.held.find((colour) => colour === this.#chosen) ?? null;
  }

  /**
   * The peg that a press puts into a hole: the chosen one, or else the one that the hole wants.
   * @param {string} hole
   */
  pegFor(hole) {
    const { held, chosen } = this;
    const state = this.#state;
    if (chosen || !state) return chosen;
    const wanted = [
      state.wanted[hole],
      isTarget(hole, state) && state.turn,
      believedColour(hole, state, this.#board),
      state.turn,
    ];
    if (this.#isInTheBox(state.wanted[hole])) return state.wanted[hole];
    return wanted.find((colour) => colour && held.includes(colour)) || (held.at(-1) ?? null);
  }

  /**
   * A resumed game may have a colour that the last one lacked, and a new one more pegs.
   * @param {string | undefined} colour
   */
  #isInTheBox(colour) {
    const out = [...Object.values(this.pegs), ...this.held].filter((peg) => peg === colour);
    const state = this.#state;
    if (colour === undefined || !state) return false;
    const next = Number(state.settings["rules.pegs"]);
    if (state.lacking.length) return out.length < next;
    return state.place.length > 0 && out.length < (isPlaying(state) ? Number(state.rules.pegs) : next);
  }

  /**
   * Redrawing offers the same state again, which must not undo what has been confirmed since.
   * @param {State} state
   */
  update(state) {
    if (state.sim && state.sim !== this.#lastSeen) this.#confirmed = this.#lastSeen = state.sim;
    this.#state = state;
  }

  /**
   * A colour that is not in the hand is a spare from the box; choosing it again puts it back.
   * @param {string} colour
   */
  choose(colour) {
    const putBack = this.#chosenIsSpare && this.#chosen === colour;
    this.#chosen = colour;
    this.#chosenIsSpare = !putBack && !this.#expected().hand.includes(colour);
    this.#onChange();
  }

  /** @param {string} hole */
  work(hole) {
    const colour = this.pegFor(hole);
    if (this.pegs[hole]) this.lift(hole);
    else if (colour) this.place(hole, this.chosen ? colour : this.#changedBackFor(hole, colour));
  }

  /**
   * A press on a victim's hole puts the attacker there. If the next is on the attacker's own hole,
   * both were meant to go back, so the victim takes its place again. Gives the peg for this hole.
   * @param {string} hole
   * @param {string} held
   */
  #changedBackFor(hole, held) {
    const [state, { pegs }] = [this.#state, this];
    if (!state || hole in state.wanted) return held;
    const owner = believedColour(hole, state, this.#board);
    const isTaken = (/** @type {string} */ other) =>
      pegs[other] === owner && believedColour(other, state, this.#board) === held;
    const taken = owner !== held && Object.keys(pegs).find(isTaken);
    if (!taken) return held;
    this.lift(taken);
    this.place(taken, held);
    return owner;
  }

  /** @param {string} hole */
  lift(hole) {
    this.#chosen = this.#chosenIsSpare ? null : this.chosen;
    this.#act(`lift ${hole}`, ({ pegs: { [hole]: lifted, ...pegs }, hand }) => ({
      pegs,
      hand: lifted ? [...hand, lifted] : hand,
    }));
  }

  /**
   * @param {string} hole
   * @param {string} colour
   */
  place(hole, colour) {
    this.#chosen = null;
    this.#act(`place ${hole} ${colour}`, ({ pegs, hand }) => {
      if (pegs[hole]) return { pegs, hand };
      const used = hand.indexOf(colour);
      return { pegs: { ...pegs, [hole]: colour }, hand: hand.filter((_, index) => index !== used) };
    });
  }

  #expected() {
    return this.#unconfirmed.reduce((table, action) => action(table), this.#confirmed);
  }

  /**
   * @param {string} line
   * @param {(before: Pegs) => Pegs} action
   */
  async #act(line, action) {
    if (!access.control) return toast(say("refusal.unpaired"));
    this.#chosenIsSpare = false;
    this.#unconfirmed.push(action);
    this.#onChange();
    if (await play(line)) this.#confirmed = action(this.#confirmed);
    this.#unconfirmed.shift();
    this.#onChange();
  }
}
