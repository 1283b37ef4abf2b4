// What a guest sees and presses. Their state has no lights, so the die and the hints are drawn here.

import { advise } from "../advice.js";
import { command } from "../api.js";
import { BoardView } from "../board.js";
import { byId, byIdAs, findAll, setAttributes, setText } from "../dom.js";
import { showFinale } from "../finale.js";
import { MovePicker, optionsFor } from "../move-picker.js";
import { colourName, paint } from "../names.js";
import { standingPegs } from "../pegs.js";
import { showAdvice, showPlayers } from "../status.js";
import { say } from "../words.js";

/** @import { Board, GuestState } from "../state.js" */

const WHITE = [255, 255, 255];
const GONE = [{ key: "afar.gone", values: {} }];

export class GuestView {
  #board;
  #view;
  #picker;
  /** @type {GuestState | null} */
  #state = null;
  /** @type {number | null} The `events` of the state that this page has already answered. */
  #answered = null;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    this.#view = new BoardView(byIdAs("board", SVGSVGElement), board);
    this.#picker = new MovePicker(board, this.#view, (from) => this.#play("choose", { from }));
    for (const dome of [byId("dome"), this.#view.dome]) {
      dome.addEventListener("click", () => this.#mayPop && this.#play("pop"));
    }
    for (const button of findAll("[data-cheer]")) {
      button.addEventListener("click", () => this.#state?.may_cheer && send("cheer", { cheer: button.dataset.cheer }));
    }
  }

  /** @param {GuestState | null} state */
  show(state) {
    const board = this.#board;
    this.#state = state;
    if (state?.events !== this.#answered) this.#answered = null;
    const advice = advise(state?.prompts ?? GONE, state, board);
    showAdvice({ ...advice, colour: (state?.phase === "over" ? state.winners[0] : state?.turn) ?? undefined });
    showFinale(advice.key === "afar.over" && state?.places.length ? state : null, board);
    setAttributes(byId("dome"), { "aria-disabled": !this.#mayPop });
    for (const button of findAll("[data-cheer]")) setAttributes(button, { "aria-disabled": !state?.may_cheer });
    if (!state) return this.#picker.show([]);
    setAttributes(byId("dome"), { class: paint(state.seat), "data-rolling": state.rolling });
    setText(byId("own-seat"), say("guest.seat", { colour: colourName(state.seat) }));
    showPlayers(byId("players"), state, board);
    this.#showBoard(state);
  }

  get #mayPlay() {
    return Boolean(this.#state?.may_play) && this.#answered === null;
  }

  get #mayPop() {
    return this.#mayPlay && this.#state?.phase !== "move";
  }

  /** @param {GuestState} state */
  #showBoard(state) {
    const { turn, die, moves, rolling, light_pegs: lightPegs } = state;
    const inLight = new Set(/** @type {string[]} */ (state.in_light));
    const real = Object.entries(state.pegs).filter(([colour]) => !inLight.has(colour));
    const pegs = standingPegs(Object.fromEntries(real), this.#board);
    const options = this.#mayPlay ? optionsFor(moves, { ...pegs, ...lightPegs }, this.#board) : [];
    const lit = [...(die && !rolling ? this.#board.faces[die] : []), ...options.flatMap(({ holes }) => holes)];
    const isDecided = moves.length === 1 && !rolling;
    this.#picker.show(options);
    this.#view.show({
      pegs,
      light: { pegs: lightPegs, walker: isDecided && turn && inLight.has(turn) ? turn : null, isLive: true },
      glow: Object.fromEntries(lit.map((name) => [name, WHITE])),
      arrows: isDecided ? moves : options,
    });
  }

  /**
   * With the count of events, a request that comes late or twice does nothing.
   * @param {"pop" | "choose"} route
   */
  async #play(route, body = {}) {
    const events = (this.#answered = this.#state?.events ?? 0);
    this.show(this.#state);
    const answer = await send(route, { ...body, events });
    if (!answer && this.#answered === events) this.#answered = null;
    this.show(this.#state);
    return answer;
  }
}

/**
 * @param {string} route
 * @param {object} body
 */
const send = (route, body) =>
  command(route, body, (status, usual) => {
    if (usual === say("refusal.game_has_moved_on")) return say("guest.movedOn");
    return status === 403 ? "" : status >= 500 ? say("refusal.unsent") : null;
  });
