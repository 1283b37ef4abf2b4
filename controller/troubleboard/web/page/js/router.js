// Which view is on show. The address says: #history, or #history/12/40 for a step of a past game.

import { byId, setAttributes } from "./dom.js";
import { say } from "./words.js";

/** @import { State } from "./state.js" */

/**
 * @typedef {object} View
 * @property {(...words: string[]) => void} [open] It is given the rest of the address.
 * @property {() => void} [close]
 * @property {(state: State | null) => void} show Null is no connection.
 */

// What a longer address shows, under the same tab.
/** @type {Record<string, string>} */
const WITHIN = { game: "players", history: "replay" };

/**
 * For a view that moves on by itself, so that a reload or the way back finds it there.
 * @param {string} hash
 */
export function renameAddress(hash) {
  try {
    if (hash !== location.hash) history.replaceState(history.state, "", hash);
  } catch {
    // Safari refuses more than 100 of these in 30 s, which a slider can ask for.
  }
}

export class Router {
  name = "game";
  #views;
  /** @type {Record<string, number>} */
  #scrolledTo = {};

  /**
   * @param {Record<string, View>} views
   * @param {() => void} onChange
   */
  constructor(views, onChange) {
    this.#views = views;
    history.scrollRestoration = "manual";
    addEventListener("hashchange", () => {
      this.#scrolledTo[this.name] = scrollY;
      this.#follow();
      // The list of games is long, and is left only to look at one of them.
      scrollTo(0, this.name === "history" ? (this.#scrolledTo.history ?? 0) : 0);
      this.#rescueFocus();
      onChange();
    });
    this.#follow();
  }

  get view() {
    return this.#views[this.name];
  }

  #follow() {
    const [asked, ...words] = location.hash.slice(1).split("/");
    const links = [...document.links].filter((link) => link.closest("nav"));
    const current = links.find((link) => link.hash === `#${asked}`) ?? links[0];
    const tab = current.hash.slice(1);
    this.view.close?.();
    this.name = (words[0] && WITHIN[tab]) || tab;
    for (const name of Object.keys(this.#views)) byId(`view-${name}`).hidden = name !== this.name;
    for (const link of links) {
      setAttributes(link, { "aria-current": link === current ? "page" : "false" });
    }
    document.title = tab === "game" ? "troubleboard" : `${say(`nav.${tab}`)} · troubleboard`;
    this.view.open?.(...words);
  }

  // A link inside a view vanishes with it, and would leave the keyboard nowhere.
  #rescueFocus() {
    if (document.activeElement?.closest("nav, #which-game:not([hidden] *)")) return;
    const view = byId(`view-${this.name}`);
    view.tabIndex = -1;
    view.focus({ preventScroll: true });
  }
}
