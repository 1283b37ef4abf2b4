// A win: who has won, everybody's place and award, and the score of the series.

import { byId, html, setChildren, setText } from "./dom.js";
import { paint, playerName, winnerNames } from "./names.js";
import { markInLight, pegIcon } from "./pegs.js";
import { listed, number, say } from "./words.js";

/** @import { Board, Game } from "./state.js" */

/**
 * @typedef {object} Standing
 * @property {string} colour
 * @property {string} name
 * @property {number} place
 * @property {boolean} isSettled Otherwise the place is by how far its pegs have come.
 * @property {string} award
 * @property {number} wins
 */

/**
 * @param {Game | null} won Null while there is nothing to celebrate.
 * @param {Board} board
 */
export function showFinale(won, board) {
  byId("play").classList.toggle("won", won !== null);
  byId("finale").hidden = won === null;
  const winners = won ? winnerNames(won.winners, won) : [];
  setText(byId("winners"), won ? say("finale.winners", { winners: listed(winners), count: winners.length }) : "");
  if (!won) return;
  markInLight(byId("standings"), won.in_light);
  setChildren(byId("standings"), standingsOf(won, board), drawStanding);
}

/**
 * @param {Game} state
 * @param {Board} board
 * @returns {Standing[]}
 */
function standingsOf(state, board) {
  /** @type {string[][]} */
  const [places, winners] = [state.places, state.winners];
  const seats = board.seats.filter(({ colour }) => colour in state.pegs);
  const unplaced = seats.filter(({ colour }) => !places.includes(colour));
  const steps = (/** @type {Board["seats"][0]} */ { colour, route }) =>
    state.pegs[colour].reduce((sum, peg) => sum + 1 + route.findIndex((hole) => [hole, hole.slice(1)].includes(peg)), 0);
  const arePartners = state.rules.partners === "yes";
  const standings = seats.map((seat) => {
    const { colour } = seat;
    const ahead = unplaced.filter((other) => steps(other) > steps(seat)).length;
    const alone = places.indexOf(colour) + 1 || places.length + ahead + 1;
    return {
      colour,
      name: playerName(colour, state),
      place: !arePartners ? alone : winners.includes(colour) ? 1 : 2,
      isSettled: places.includes(colour) || !state.can_play_on,
      award: say(`award.${state.awards[colour]}`),
      wins: state.score[colour] ?? 0,
    };
  });
  return standings.sort((one, other) => one.place - other.place);
}

/** @param {Standing} standing */
function drawStanding({ colour, name, place, isSettled, award, wins }) {
  const ordinal = say(`place.${place}`);
  const told = { role: "img", "aria-label": isSettled ? ordinal : say("finale.soFar", { place: ordinal }) };
  return html(
    "li",
    { class: `player ${paint(colour)}`, "data-place": place },
    html("span", { class: isSettled ? "place" : "place so-far", ...told }, ordinal),
    pegIcon(colour),
    html("span", { class: "name" }, name, " ", html("small", {}, award)),
    html("span", { class: "wins", role: "img", "aria-label": say("finale.wins", { count: wins }) }, number(wins)),
  );
}
