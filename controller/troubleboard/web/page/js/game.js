// The view of the game on the board.

import { advice, advise, faultySensors, legalMoves, notices } from "./advice.js";
import { command, toast } from "./api.js";
import { BoardView } from "./board.js";
import { byId, setAttributes, setText } from "./dom.js";
import { shownGlow } from "./light.js";
import { MoveList } from "./move-list.js";
import { NewGamePanel, isPlaying } from "./new-game.js";
import { sensedPegs } from "./pegs.js";
import { showAdvice, showCaption, showLivePlayers } from "./status.js";
import { say } from "./words.js";

export class GameView {
  #board;
  #view;
  #simulator;
  #newGame;
  #moves = new MoveList();
  #panel = null;

  constructor(board, preferences, Simulator, redraw) {
    this.#board = board;
    this.#view = new BoardView(byId("board"), board);
    this.#simulator = Simulator && new Simulator(board, this.#view, redraw);
    this.#newGame = new NewGamePanel(board, preferences);
    byId("undo").addEventListener("click", takeBack);
    byId("pop").addEventListener("click", () => command("pop"));
    byId("play-on").addEventListener("click", () => command("play-on"));
  }

  show(state) {
    this.#moves.show(state);
    if (state === null) return showAdvice(advice("serverGone"));
    if (state.sim) this.#simulator?.update(state);
    const now = advise(state, this.#board);
    showAdvice(now, notices(state));
    setText(byId("legal-moves"), legalMoves(state));
    showLivePlayers(state, this.#board);
    showCaption(state.sim?.caption ?? "");
    setAttributes(byId("undo"), { "aria-disabled": !state.takes_back });
    setText(byId("undo"), say(`action.undo.${state.takes_back ?? "move"}`));
    byId("in-place-of-the-dome").hidden = !state.faults.includes("button");
    byId("play-on").hidden = !state.can_play_on || state.celebrating || state.ready.length > 0;
    this.#newGame.show(state);
    this.#openUsefulPanel(state);
    this.#view.show({
      pegs: this.#simulator?.pegs ?? sensedPegs(state, this.#board),
      glow: shownGlow(state),
      named: [...now.holes, ...faultySensors(state)],
      arrows: now.arrow ? [now.arrow] : [],
    });
  }

  // Only as a game begins or is put away, and never from under somebody's hands.
  #openUsefulPanel(state) {
    const panel = isPlaying(state) || state.places.length ? "moves-panel" : "new-game";
    if (panel === this.#panel) return;
    this.#panel = panel;
    const isTyping = document.activeElement.matches("#control-side :is(input, select)");
    if (!isTyping && !byId("break-things").open) byId(panel).open = true;
  }
}

function takeBack() {
  const nothing = say("refusal.nothingToUndo");
  if (byId("undo").getAttribute("aria-disabled") === "true") toast(nothing);
  else command("takeback", {}, (status) => (status === 409 ? nothing : null));
}
