// The view of past games. It follows the board for as long as it is open.

import { access } from "../access.js";
import { get } from "../api.js";
import { byId, html, setText } from "../dom.js";
import { Follower } from "../follower.js";
import { colourName, recordName } from "../names.js";
import { markInLight, pegIcon } from "../pegs.js";
import { recall, remember } from "../remembered.js";
import { gameVersion, isPlaying } from "../state.js";
import { listed, say, when } from "../words.js";
import { Forgetting, deleteGame } from "./forgetting.js";
import { RecordTable } from "./record.js";
import { canResume, headline, resume } from "./summary.js";

/** @import { State } from "../state.js" */
/** @import { Summary } from "./summary.js" */

/** @typedef {{game: number, damaged: true}} Damaged */

const REST_MS = 1000;

export class HistoryView {
  #forgetting = new Forgetting(() => this.open());
  #record = new RecordTable((players) => this.#forgetting.show(players));
  #list = new Follower(() => this.#loadGames(), REST_MS);
  #tally = new Follower(() => this.#record.load(() => this.#isOpen), REST_MS);
  #pages = Number(recall("sessionStorage", "pages")) || 1;
  #pagesShown = 0;
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map();
  #isOpen = false;
  #isPlaying = false;

  constructor() {
    byId("older").addEventListener("click", () => {
      this.#pages = this.#pagesShown + 1;
      remember("sessionStorage", "pages", String(this.#pages));
      this.#list.refresh();
    });
  }

  open() {
    this.#isOpen = true;
    for (const follower of [this.#list, this.#tally]) follower.refresh();
  }

  close() {
    this.#isOpen = false;
    this.show(null);
  }

  /** @param {State | null} state */
  show(state) {
    this.#isPlaying = state !== null && isPlaying(state);
    for (const follower of [this.#list, this.#tally]) follower.follow(gameVersion(state));
  }

  async #loadGames() {
    /** @type {(Summary | Damaged)[]} */
    const games = [];
    const hasOlder = () => games.at(-1)?.game !== 1;
    let pages = 0;
    while (pages < this.#pages && hasOlder()) {
      /** @type {{total: number, games: (Summary | Damaged)[]} | null} */
      const page = await get(pages ? `games?before=${games.at(-1)?.game}` : "games");
      setText(byId("games-note"), page?.total ? "" : say(page ? "games.none" : "games.unreadable"));
      if (!page) return false;
      if (!page.games.length) break;
      games.push(...page.games);
      pages += 1;
    }
    const hasAskedForMore = document.activeElement === byId("older") && pages > this.#pagesShown;
    const firstAdded = this.#draw(games);
    this.#pagesShown = pages;
    byId("older").hidden = !games.length || !hasOlder();
    if (hasAskedForMore) firstAdded?.querySelector("a")?.focus();
    return true;
  }

  /**
   * A row that has not changed is left alone, with any finger or focus that is on it.
   * @param {(Summary | Damaged)[]} games
   */
  #draw(games) {
    const list = byId("games");
    const before = this.#rows;
    this.#rows = new Map();
    for (const game of games) {
      const key = JSON.stringify(game);
      this.#rows.set(key, before.get(key) ?? this.#drawGame(game));
    }
    for (const [key, row] of before) if (!this.#rows.has(key)) row.remove();
    [...this.#rows.values()].forEach((row, index) => {
      if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
    });
    return list.children[before.size];
  }

  /** @param {Summary | Damaged} game */
  #drawGame(game) {
    if ("damaged" in game) {
      const remove = async () => (await deleteGame(game)) && this.open();
      const words = html("span", { class: "hint" }, say("games.damaged", game));
      return html("li", {}, words, control(say("forgetting.delete"), say("games.delete", game), remove));
    }
    const details = [when(game.started), say("games.rolls", { count: game.rolls })];
    if (game.in_light.length) details.push(say("games.inLight", { colours: listed(game.in_light.map(colourName)) }));
    if (game.damaged_from) details.push(say("games.cutShort"));
    const words = html(
      "span",
      {},
      html("b", {}, headline(game)),
      html("small", {}, listed(game.played_by.map(recordName))),
      html("small", {}, details.join(" · ")),
    );
    const peg = pegIcon(game.winners[0]?.colour);
    const link = html("a", { href: `#history/${game.game}` }, peg, words);
    markInLight(link, game.in_light);
    if (!canResume(game)) return html("li", {}, link);
    return html("li", {}, link, control(say("action.resume"), say("games.resume", game), () => resume(game, this.#isPlaying)));
  }
}

/**
 * @param {string} text
 * @param {string} label
 * @param {() => void} act
 */
function control(text, label, act) {
  const button = html("button", { "aria-label": label }, text);
  button.addEventListener("click", act);
  const group = html("fieldset", { "data-control": "" }, button);
  group.disabled = !access.control;
  return group;
}
