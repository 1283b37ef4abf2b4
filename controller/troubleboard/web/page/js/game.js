// The view of the game on the board.

import { access } from "./access.js";
import { Actions } from "./actions.js";
import { advise } from "./advice.js";
import { command } from "./api.js";
import { BoardView } from "./board.js";
import { byId, byIdAs } from "./dom.js";
import { Doubts } from "./doubts.js";
import { showFinale } from "./finale.js";
import { shownGlow } from "./light.js";
import { MoveList } from "./move-list.js";
import { MovePicker, optionsFor } from "./move-picker.js";
import { markInLight, sensedPegs } from "./pegs.js";
import { seesItsHoles } from "./state.js";
import { showAdvice, showCaption, showLivePlayers } from "./status.js";

/** @import { Simulator } from "./sim/simulator.js" */
/** @import { Board, State } from "./state.js" */

const DARK = { glow: {}, arrows: [] };
const AFTER_A_WIN = /^(win|playOn|rematch)/;

export class GameView {
  simulator;
  isSentenceInSight = true;
  #board;
  #view;
  #picker;
  #actions;
  #doubts;
  #moves = new MoveList();

  /**
   * @param {Board} board
   * @param {typeof Simulator | null} LoadedSimulator Only `trouble sim` loads it.
   * @param {() => void} redraw
   */
  constructor(board, LoadedSimulator, redraw) {
    this.#board = board;
    this.#view = new BoardView(byIdAs("board", SVGSVGElement), board);
    this.simulator = LoadedSimulator && new LoadedSimulator(board, this.#view, redraw);
    this.#picker = new MovePicker(board, this.#view, (from) => command("choose", { from }));
    this.#actions = new Actions(this.simulator);
    this.#doubts = new Doubts(redraw);
    /** @param {IntersectionObserverEntry[]} changes */
    const onScrolled = (changes) => {
      this.isSentenceInSight = changes[changes.length - 1].intersectionRatio > 0.9;
      redraw();
    };
    new IntersectionObserver(onScrolled, { threshold: 0.9 }).observe(byId("now"));
  }

  /** @param {State | null} state */
  show(state) {
    this.#moves.show(state);
    const advice = advise(this.#doubts.prompts(state), state, this.#board);
    const isWon = AFTER_A_WIN.test(advice.key);
    showAdvice(advice);
    showFinale(isWon ? state : null, this.#board);
    this.#picker.show(state && mayChoose(state) ? optionsFor(state.moves, state.light_pegs, this.#board) : []);
    if (state === null) {
      byId("afterwards").hidden = true;
      return this.#view.show({ ...DARK, pegs: {} });
    }
    this.simulator?.update(state);
    showLivePlayers(state, this.#board);
    showCaption(state.sim?.caption ?? "");
    this.#actions.show(state, isWon);
    markInLight(byId("move-list"), state.in_light);
    const { light, arrows } = inLight(state);
    const pointing = [...arrows, ...advice.arrows, ...(this.simulator?.arrows ?? [])];
    const lit = { light, glow: shownGlow(state), roles: state.roles, chooser: state, arrows: pointing };
    const isSeen = seesItsHoles(state);
    const pegs = this.simulator?.pegs ?? (isSeen ? sensedPegs(state, this.#board) : {});
    this.#view.show({ ...(isSeen ? lit : DARK), pegs });
  }
}

/**
 * Real pegs are chosen by moving them.
 * @param {State} state
 */
function mayChoose(state) {
  const { turn, in_light: colours, computers, rolling } = state;
  const isPersonInLight = turn !== null && colours.includes(turn) && !(turn in computers);
  return isPersonInLight && access.control && seesItsHoles(state) && !rolling;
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
