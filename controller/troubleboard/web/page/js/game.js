// The view of the game on the board.

import { advise } from "./advice.js";
import { command, toast } from "./api.js";
import { BoardView } from "./board.js";
import { byId, byIdAs, setAttributes, setText } from "./dom.js";
import { Doubts } from "./doubts.js";
import { shownGlow } from "./light.js";
import { MoveList } from "./move-list.js";
import { MovePicker } from "./move-picker.js";
import { NewGamePanel } from "./new-game.js";
import { markInLight, sensedPegs } from "./pegs.js";
import { SeatsPanel } from "./seats.js";
import { isPlaying, seesItsHoles } from "./state.js";
import { showAdvice, showCaption, showLivePlayers } from "./status.js";
import { holdPanelsSteady } from "./steady.js";
import { say } from "./words.js";

/** @import { Simulator } from "./sim/simulator.js" */
/** @import { Board, State } from "./state.js" */

const DARK = { glow: {}, named: [], arrows: [] };

export class GameView {
  #board;
  #view;
  #simulator;
  #picker;
  #newGame;
  #seats;
  #doubts;
  #moves = new MoveList();
  #panel = "";
  #eventsShown = 0;

  /**
   * @param {Board} board
   * @param {typeof Simulator | null} LoadedSimulator Only `trouble sim` loads it.
   * @param {() => void} redraw
   */
  constructor(board, LoadedSimulator, redraw) {
    this.#board = board;
    this.#view = new BoardView(byIdAs("board", SVGSVGElement), board);
    this.#simulator = LoadedSimulator && new LoadedSimulator(board, this.#view, redraw);
    this.#picker = new MovePicker(board, this.#view);
    // The space bar would otherwise press that button again, when a pop is what is wanted.
    const backToTheDome = () => this.#simulator && this.#view.dome.focus({ preventScroll: true });
    this.#newGame = new NewGamePanel(board, redraw, backToTheDome);
    this.#seats = new SeatsPanel(board, redraw);
    this.#doubts = new Doubts(redraw);
    holdPanelsSteady();
    byId("undo").addEventListener("click", () => takeBack(this.#eventsShown));
    byId("pop").addEventListener("click", () => command("pop"));
    byId("play-on").addEventListener("click", () => command("play-on"));
    for (const id of ["undo", "play-on"]) byId(id).addEventListener("click", backToTheDome);
  }

  /** @param {State | null} state */
  show(state) {
    this.#moves.show(state);
    const advice = advise(this.#doubts.prompts(state), state, this.#board);
    showAdvice(advice);
    this.#picker.show(state);
    if (state === null) return this.#view.show({ ...DARK, pegs: {} });
    this.#eventsShown = state.events;
    if (state.sim) this.#simulator?.update(state);
    showLivePlayers(state, this.#board);
    showCaption(state.sim?.caption ?? "");
    showActions(state);
    this.#newGame.show(state);
    this.#seats.show(state);
    this.#openUsefulPanel(state);
    markInLight(byId("move-list"), state.in_light);
    const { light, arrows } = inLight(state);
    const [glow, { roles }] = [shownGlow(state), state];
    const lit = { light, glow, roles, named: advice.holes, arrows: [...arrows, ...advice.arrows] };
    const isSeen = seesItsHoles(state);
    const pegs = this.#simulator?.pegs ?? (isSeen ? sensedPegs(state, this.#board) : {});
    this.#view.show({ ...(isSeen ? lit : DARK), pegs });
  }

  /**
   * Only as a game begins or is put away, and never from under somebody's hands.
   * @param {State} state
   */
  #openUsefulPanel(state) {
    const panel = isPlaying(state) || state.places.length ? "moves-panel" : "new-game";
    if (panel === this.#panel) return;
    this.#panel = panel;
    const isTyping = document.activeElement?.matches("#control-side :is(input, select)");
    const isInUse = isTyping || document.querySelector("#break-things[open]");
    if (!isInUse) byId(panel).toggleAttribute("open", true);
  }
}

/**
 * The light pegs, and an arrow for the move of theirs that is offered or being made.
 * @param {State} state
 */
function inLight({ light_pegs: pegs, in_light: colours, turn, moves, offered, roles }) {
  const walker = turn && colours.includes(turn) && moves.length === 1 ? turn : null;
  const move = walker ? moves[0] : offered;
  // The arrow gives away no more than the lights do.
  const isLit = move && ["target", "capture"].includes(roles[move.to]);
  return { light: { pegs, walker, isLive: true }, arrows: isLit ? [move] : [] };
}

/**
 * Each keeps its place. The two that share one both pop.
 * @param {State} state
 */
function showActions(state) {
  setAttributes(byId("undo"), { "aria-disabled": !state.takes_back });
  setText(byId("undo"), say(`action.undo.${state.takes_back ?? "move"}`));
  const playsOn = state.can_play_on && !state.celebrating && !state.ready.length;
  byId("play-on").hidden = !playsOn;
  byId("pop").hidden = playsOn || !state.faults.includes("button");
}

/** @param {number} events So that two people who undo the same move do not undo two. */
function takeBack(events) {
  if (byId("undo").getAttribute("aria-disabled") === "false") command("takeback", { events });
  else toast(say("refusal.nothing_to_take_back"));
}
