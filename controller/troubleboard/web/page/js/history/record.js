// Each player's record over all the games, and the die's faces.

import { get } from "../api.js";
import { byId, html, setText } from "../dom.js";
import { recordName } from "../names.js";
import { number, say } from "../words.js";
import { DieChart } from "./die-chart.js";

/** @import { Player } from "../names.js" */

/** @typedef {Player & {games: number, wins: number, captures: number, faces: number[]}} Totals */

export class RecordTable {
  #chart = new DieChart();
  #drawn = "";
  #onDrawn;

  /** @param {(players: Totals[]) => void} onDrawn */
  constructor(onDrawn) {
    this.#onDrawn = onDrawn;
  }

  /**
   * A long history is counted a part at a time. Says whether it could be read.
   * @param {() => boolean} isStillWanted
   * @returns {Promise<boolean>}
   */
  async load(isStillWanted) {
    /** @type {{games: number, counted: number, players: Totals[]} | null} */
    const tally = await get("statistics");
    if (!tally) {
      setText(byId("counting"), say("games.unreadable"));
      return false;
    }
    const isDone = tally.counted >= tally.games;
    const isEmpty = !tally.players.length;
    const note = !isDone ? say("record.counting", tally) : isEmpty ? say("games.none") : "";
    setText(byId("counting"), note);
    this.#draw(tally.players);
    return isDone || !isStillWanted() || this.load(isStillWanted);
  }

  /** @param {Totals[]} players */
  #draw(players) {
    if (this.#drawn === JSON.stringify(players)) return;
    this.#drawn = JSON.stringify(players);
    const named = players.map((player) => ({ ...player, name: recordName(player) }));
    const rows = named.map(({ name, games, wins, captures }) => {
      const cells = [games, wins, captures].map((count) => html("td", {}, number(count)));
      return html("tr", {}, html("th", { scope: "row" }, name), ...cells);
    });
    byId("record").hidden = !rows.length;
    byId("records").replaceChildren(...rows);
    this.#chart.show(named);
    this.#onDrawn(players);
  }
}
