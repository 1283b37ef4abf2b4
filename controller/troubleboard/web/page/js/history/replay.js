// The view of one past game, step by step.

import { ask, toast } from "../api.js";
import { BoardView } from "../board.js";
import { byId, byIdAs, setAttributes, setChildren, setText, targetOf } from "../dom.js";
import { Follower } from "../follower.js";
import { paint, wayOf } from "../names.js";
import { markInLight, standingPegs } from "../pegs.js";
import { renameAddress } from "../router.js";
import { gameVersion, isPlaying } from "../state.js";
import { showPlayers } from "../status.js";
import { betterSentence, drawMattered, stepSentence } from "../steps.js";
import { say } from "../words.js";
import { deleteGame } from "./forgetting.js";
import { canResume, headline, resume } from "./summary.js";

/** @import { Board, State } from "../state.js" */
/** @import { PastGame } from "./summary.js" */

/** @type {Record<string, number>} */
const KEYS = { ArrowLeft: -1, ArrowRight: 1 };
const WHITE = [255, 255, 255];
const REST_MS = 1000;
const NOT_NOW = [0, 429];

export class ReplayView {
  #board;
  /** @type {BoardView | null} */
  #view = null;
  #follower = new Follower(() => this.#load(), REST_MS);
  /** @type {string | null} The game that the address names, while this view is open. */
  #number = null;
  /** @type {PastGame | null} */
  #game = null;
  #index = 0;
  #wantsReview = false;
  #review = byIdAs("past-mattered", HTMLDetailsElement);
  #slider = byIdAs("past-slider", HTMLInputElement);
  #isPlaying = false;

  /** @param {Board} board */
  constructor(board) {
    this.#board = { ...board, simulator: false };
    byId("stepper").addEventListener("click", (event) => {
      const by = targetOf(event, "button")?.dataset.by;
      if (by) this.#go(this.#index + Number(by));
    });
    this.#slider.addEventListener("input", () => this.#go(this.#slider.valueAsNumber));
    // A second click on the same link changes no address, so nothing else would follow it.
    this.#review.addEventListener("click", (event) => {
      const link = targetOf(event, "a")?.getAttribute("href");
      if (link === location.hash) dispatchEvent(new Event("hashchange"));
    });
    this.#review.addEventListener("toggle", () => this.#go(this.#index));
    byId("resume").addEventListener("click", () => this.#game && resume(this.#game, this.#isPlaying));
    byId("delete-game").addEventListener("click", async () => {
      if (this.#game && (await deleteGame(this.#game))) location.replace("#history");
    });
    byId("view-replay").addEventListener("keydown", (event) => {
      if (event.key in KEYS && !event.altKey && event.target !== this.#slider) {
        this.#go(this.#index + KEYS[event.key]);
      }
    });
  }

  /**
   * @param {string} number
   * @param {string} [step] Or "review", for the first move that the coach would not have made.
   */
  open(number, step) {
    this.#view ??= new BoardView(byIdAs("past-board", SVGSVGElement), this.#board);
    this.#number = number;
    this.#index = Math.trunc(Number(step)) || 0;
    this.#wantsReview = step === "review";
    const shown = this.#game;
    const isAtHand = shown && String(shown.game) === number && this.#index < shown.steps.length;
    if (!isAtHand) [this.#game, this.#review.open] = [null, this.#wantsReview];
    byId("view-replay").classList.toggle("loading", !isAtHand);
    this.#go(this.#index);
    this.#follower.refresh();
  }

  close() {
    this.#number = null;
    this.#follower.follow(null);
    // By the next visit a game may have been deleted, and another have this one's number.
    if (!location.hash.startsWith("#history/")) this.#game = null;
  }

  /** @param {State | null} state */
  show(state) {
    this.#isPlaying = state !== null && isPlaying(state);
    const isFinal = this.#game && !this.#game.unfinished && !this.#game.current;
    this.#follower.follow(isFinal ? null : gameVersion(state));
  }

  async #load() {
    const number = this.#number;
    /** @type {{status: number, body?: PastGame}} */
    const { status, body: game } = await ask(`games/${encodeURIComponent(String(number))}`);
    if (number !== this.#number) return true;
    if (!game && (this.#game || NOT_NOW.includes(status))) return false;
    if (!game) {
      toast(say("replay.missing"));
      location.replace("#history");
      return true;
    }
    this.#game = game;
    this.#number = String(game.game);
    setAttributes(this.#slider, { max: game.steps.length - 1 });
    setText(byId("past-outcome"), headline(game));
    byId("resumable").hidden = !canResume(game);
    this.#review.hidden = !game.places.length;
    markInLight(byId("past-mistakes"), game.in_light);
    const items = drawMattered(game);
    const keys = items.map((item) => `${game.game} ${item.textContent}`);
    setChildren(byId("past-mistakes"), keys, (_, index) => items[index]);
    this.#go(this.#wantsReview ? (game.mattered[0]?.step ?? Infinity) : this.#index);
    this.#wantsReview = false;
    byId("view-replay").classList.remove("loading");
    return true;
  }

  /** @param {number} wanted */
  #go(wanted) {
    const game = this.#game;
    if (!game) return;
    const last = game.steps.length - 1;
    const index = (this.#index = Math.min(Math.max(wanted, 0), last));
    const step = game.steps[index];
    const mattered = this.#review.open ? game.mattered.find((item) => item.step === index) : undefined;
    this.#slider.value = String(index);
    setAttributes(byId("past-step"), { class: `card ${step.colour ? paint(step.colour) : ""}` });
    setText(byId("past-title"), say("replay.title", { game: game.game, step: index, last }));
    setText(byId("past-sentence"), stepSentence(step));
    setText(byId("past-better"), mattered ? betterSentence(mattered, "better") : "");
    setText(byId("past-way"), wayOf(step.move));
    setText(byId("past-better-way"), wayOf(mattered?.best));
    const places = index === last ? game.places : [];
    const seating = seatingAt(game, index);
    const turn = step.colour ?? null;
    const standing = { ...seating, rules: game.rules, in_light: game.in_light, pegs: step.pegs, turn, places };
    showPlayers(byId("past-players"), standing, this.#board);
    renameAddress(`#history/${game.game}/${index}`);
    const better = mattered && { ...mattered.best, isGold: true };
    const arrows = [step.move, better].filter((move) => move !== undefined);
    const pips = step.die ? this.#board.faces[step.die] : [];
    const pegsOf = (/** @type {boolean} */ isInLight) => {
      const pegs = Object.entries(step.pegs).filter(([colour]) => game.in_light.includes(colour) === isInLight);
      return standingPegs(Object.fromEntries(pegs), this.#board);
    };
    this.#view?.show({
      pegs: pegsOf(false),
      light: { pegs: pegsOf(true) },
      glow: Object.fromEntries(pips.map((pip) => [pip, WHITE])),
      arrows,
    });
  }
}

/**
 * Each colour's player at its last step so far, or else at its first.
 * @param {PastGame} game
 * @param {number} index
 * @returns {Pick<State, "names" | "computers">}
 */
function seatingAt({ steps, played_by: players }, index) {
  const known = [...[...players].reverse(), ...steps.slice(0, index + 1)];
  return {
    names: Object.fromEntries(known.map(({ colour, name }) => [colour, name ?? ""])),
    computers: Object.fromEntries(known.map(({ colour, computer }) => [colour, computer ?? ""])),
  };
}
