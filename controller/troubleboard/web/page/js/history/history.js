// The view of past games: each player's record, the die's faces, and the list.

import { get } from "../api.js";
import { byId, html, setText } from "../dom.js";
import { playerName, seatName } from "../names.js";
import { pegIcon } from "../pegs.js";
import { listed, number, say, when } from "../words.js";
import { DieChart } from "./die-chart.js";

export class HistoryView {
  #chart = new DieChart();
  #visit = 0;
  #oldest = null;

  constructor() {
    byId("older").addEventListener("click", async () => (await this.#addGames())?.focus());
  }

  async open() {
    const visit = this.#visit;
    this.#oldest = null;
    await this.#addGames();
    while (visit === this.#visit && (await this.#count()));
  }

  close() {
    this.#visit += 1;
  }

  // Gives the link to the first game added.
  async #addGames() {
    const oldest = this.#oldest;
    const page = await get(oldest ? `games?before=${oldest}` : "games");
    if (oldest !== this.#oldest) return null;
    setText(
      byId("games-note"),
      !page ? say("games.unreadable") : page.total ? "" : say("games.none"),
    );
    if (!page) return null;
    const rows = page.games.map(drawGame);
    if (oldest) byId("games").append(...rows);
    else byId("games").replaceChildren(...rows);
    this.#oldest = page.games.at(-1)?.game ?? oldest;
    byId("older").hidden = !(this.#oldest > 1);
    return rows[0]?.querySelector("a");
  }

  // A long history is counted a part at a time. Says whether there is more.
  async #count() {
    const tally = await get("statistics");
    if (!tally) {
      setText(byId("counting"), say("games.unreadable"));
      return false;
    }
    const players = tally.players.map((player) => ({ ...player, name: recordName(player) }));
    const isDone = tally.counted >= tally.games;
    const note = !isDone ? say("record.counting", tally) : players.length ? "" : say("games.none");
    setText(byId("counting"), note);
    byId("record").hidden = !players.length;
    byId("record").tBodies[0].replaceChildren(...players.map(drawRecord));
    this.#chart.show(players);
    return !isDone;
  }
}

const recordName = ({ name, computer, colour }) =>
  name ?? (computer ? say(`computer.${computer}`) : seatName(colour));

function drawRecord({ name, games, wins, captures }) {
  const cells = [games, wins, captures].map((count) => html("td", {}, number(count)));
  return html("tr", {}, html("th", { scope: "row" }, name), ...cells);
}

function drawGame(game) {
  if (game.damaged) return html("li", { class: "hint" }, say("games.damaged", game));
  const [winner] = game.places;
  const outcome = winner
    ? say("games.won", { winner: playerName(winner, game) })
    : say("games.unfinished");
  const players = listed(game.players.map((colour) => playerName(colour, game)));
  const details = [when(game.started), say("games.rolls", { count: game.rolls })];
  if (game.damaged_from) details.push(say("games.cutShort"));
  return html(
    "li",
    {},
    html(
      "a",
      { href: `#history/${game.game}` },
      pegIcon(winner),
      html(
        "span",
        {},
        html("b", {}, say("games.line", { game: game.game, outcome })),
        html("small", {}, players),
        html("small", {}, details.join(" · ")),
      ),
    ),
  );
}
