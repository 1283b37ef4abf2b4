// The words beside the board: what to do now, and how each player stands.

import { byId, html, setAttributes, setChildren, setText, spoken } from "./dom.js";
import { computerName, paint, playerName, seatName, shortName } from "./names.js";
import { markInLight, pegIcon } from "./pegs.js";
import { isFixing, isSetUp, partnerOf } from "./state.js";
import { listed, percent, say, translated } from "./words.js";

/** @import { Advice } from "./advice.js" */
/** @import { Board, State, Words } from "./state.js" */

/**
 * @typedef {object} Standing Of the game on the board, or of a past one at some step.
 * @property {Record<string, string[]>} pegs
 * @property {Words} rules
 * @property {Words} names
 * @property {Words} computers
 * @property {string[]} in_light
 * @property {string[]} places
 * @property {string | null} turn
 * @property {Record<string, number>} [chances]
 * @property {State["guests"]} [guests]
 */

/**
 * @typedef {object} Row One player's line.
 * @property {string} colour
 * @property {string[]} pegs
 * @property {string} name
 * @property {string} note
 * @property {number} place 0 for none.
 * @property {number | undefined} chance
 * @property {boolean} toPlay
 */

/** @param {Advice} advice */
export function showAdvice({ key, colour, news, sentence, notices, described }) {
  setAttributes(byId("now"), {
    class: `card ${colour ? paint(colour) : ""}`,
    "data-situation": key,
  });
  setText(byId("news"), news);
  setText(byId("sentence"), sentence.text);
  setText(byId("where"), sentence.where);
  setChildren(byId("notices"), notices, ({ text, where }) => html("li", {}, text, spoken(where)));
  setText(byId("legal-moves"), described);
}

/** @param {string} caption */
export function showCaption(caption) {
  byId("caption").hidden = !caption;
  setText(byId("caption"), translated("caption.", caption));
}

/**
 * @param {State} state
 * @param {Board} board
 */
export function showLivePlayers(state, board) {
  const isFresh = isSetUp(state) && !isFixing(state);
  const atHome = Array.from({ length: Number(state.settings["rules.pegs"]) }, () => "H");
  const rules = { partners: state.settings["rules.partners"] };
  const pegs = Object.fromEntries(state.ready.map((colour) => [colour, atHome]));
  const game = isFresh ? { ...state, rules, pegs, places: [], turn: null, chances: {} } : state;
  const isCoached = Object.keys(game.chances).length > 0;
  setText(byId("players-heading"), say(isCoached ? "heading.chances" : "heading.players"));
  byId("players-card").hidden = !Object.keys(game.pegs).length;
  showPlayers(byId("players"), game, board);
}

/**
 * @param {Element} list
 * @param {Standing} game
 * @param {Board} board
 */
export function showPlayers(list, game, board) {
  const players = Object.entries(game.pegs).map(([colour, pegs]) => {
    const [partner, level] = [partnerOf(colour, game, board), game.computers[colour]];
    const guest = game.guests?.[colour];
    const notes = [
      level ? computerName(level) : (guest?.seated || guest?.expected) && say(guest.here ? "players.guest" : "players.guestAway"),
      game.in_light.includes(colour) && say("players.inLight"),
      partner && say("players.partner", { partner: seatName(partner) }),
    ];
    const place = game.places.indexOf(colour) + 1;
    return {
      colour,
      pegs,
      name: playerName(colour, game),
      note: notes.filter(Boolean).join(" · "),
      place: place && partner ? 1 : place,
      chance: game.chances?.[colour] ?? (partner ? game.chances?.[partner] : undefined),
      toPlay: colour === game.turn,
    };
  });
  markInLight(list, game.in_light);
  setChildren(list, players, drawPlayer);
}

/** @param {string} peg */
const zoneOf = (peg) => (peg === "H" ? "home" : peg.startsWith("T") ? "track" : "finish");

/** @param {Row} row */
function drawPlayer({ colour, pegs, name, note, place, chance, toPlay }) {
  const where = say("players.pegs", { pegs: listed(pegs.map(shortName)) });
  return html(
    "li",
    { class: `player ${paint(colour)}`, "aria-current": toPlay },
    pegIcon(colour),
    html("span", { class: "name" }, name, " ", note ? html("small", {}, note) : ""),
    place ? html("span", { class: "place" }, say(`place.${place}`)) : drawChance(chance),
    html(
      "span",
      { class: "progress", role: "img", "aria-label": where },
      ...pegs.map((peg) => html("i", { class: `in-${zoneOf(peg)}` })),
    ),
  );
}

/** @param {number | undefined} chance */
const drawChance = (chance) => (chance === undefined ? "" : html("span", { class: "chance" }, percent(chance)));
