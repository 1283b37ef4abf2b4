// The view of one past game, step by step.

import { command, get, toast } from "../api.js";
import { BoardView } from "../board.js";
import { byId, setAttributes, setText } from "../dom.js";
import { paint } from "../names.js";
import { standingPegs } from "../pegs.js";
import { showPlayers } from "../status.js";
import { betterSentence, drawMattered, stepSentence } from "../steps.js";
import { say } from "../words.js";

const KEYS = { ArrowLeft: -1, ArrowRight: 1 };
const WHITE = [255, 255, 255];

export class ReplayView {
  #board;
  #view = null;
  #game = null;
  #index = 0;
  #visit = 0;

  constructor(board) {
    this.#board = { ...board, simulator: false };
    byId("stepper").addEventListener("click", ({ target }) => {
      const by = target.closest("button")?.dataset.by;
      if (by) this.#go(this.#index + Number(by));
    });
    byId("past-slider").addEventListener("input", ({ target }) => this.#go(Number(target.value)));
    // A second click on the same link changes no address, so nothing else would follow it.
    byId("past-mattered").addEventListener("click", ({ target }) => {
      if (target.closest("a")?.hash === location.hash) dispatchEvent(new Event("hashchange"));
    });
    byId("resume").addEventListener("click", async () => {
      if (await command(`games/${this.#game.game}/resume`)) location.hash = "#game";
    });
    byId("view-replay").addEventListener("keydown", (event) => {
      if (event.key in KEYS && !event.altKey && event.target !== byId("past-slider")) {
        this.#go(this.#index + KEYS[event.key]);
      }
    });
  }

  async open(number, step) {
    const visit = this.#visit;
    this.#view ??= new BoardView(byId("past-board"), this.#board);
    const isAtHand =
      step !== undefined &&
      String(this.#game?.game) === number &&
      Number(step) < this.#game.steps.length;
    byId("view-replay").classList.toggle("loading", !isAtHand);
    const game = isAtHand ? this.#game : await get(`games/${encodeURIComponent(number)}`);
    if (visit !== this.#visit) return;
    if (!game) {
      toast(say("replay.missing"));
      return location.replace("#history");
    }
    this.#game = game;
    byId("past-slider").max = game.steps.length - 1;
    byId("resumable").hidden = !game.unfinished || game.current;
    byId("past-mattered").hidden = !game.places.length;
    byId("past-mattered").lastElementChild.replaceChildren(...drawMattered(game));
    this.#go(Math.trunc(step) || 0);
    byId("view-replay").classList.remove("loading");
  }

  close() {
    this.#visit += 1;
  }

  #go(wanted) {
    const game = this.#game;
    if (!game) return;
    const last = game.steps.length - 1;
    const index = (this.#index = Math.min(Math.max(wanted, 0), last));
    const step = game.steps[index];
    const mattered = game.mattered.find((item) => item.step === index);
    byId("past-slider").value = index;
    setAttributes(byId("past-step"), { class: `card ${step.colour ? paint(step.colour) : ""}` });
    setText(byId("past-title"), say("replay.title", { game: game.game, step: index, last }));
    setText(byId("past-sentence"), stepSentence(step, game));
    setText(byId("past-better"), mattered ? betterSentence(mattered) : "");
    const places = index === last ? game.places : [];
    showPlayers(byId("past-players"), { ...game, pegs: step.pegs, turn: step.colour, places });
    const arrows = [step.move, mattered && { ...mattered.best, isBetter: true }].filter(Boolean);
    this.#view.show({
      pegs: standingPegs(step.pegs, this.#board),
      glow: Object.fromEntries((this.#board.faces[step.die] ?? []).map((pip) => [pip, WHITE])),
      named: arrows.flatMap(({ from, to }) => [from, to]),
      arrows,
    });
  }
}
