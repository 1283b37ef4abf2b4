// What players are called, and holes too, for Service and for screen readers.
//
// The game knows the four seats as red, green, blue and yellow. A board may be painted in another
// order, so whatever people see or hear goes through `paint`.

import { isSetUp } from "./state.js";
import { say } from "./words.js";

/** @import { Board, Game, Move, State, Words } from "./state.js" */

/** @typedef {{colour: string, name?: string | null, computer?: string | null}} Player */

/** @type {Words} */
let paints = {};
/** @type {Words} */
let seatOfInitial = {};

/**
 * @param {Board} board
 * @param {string} order
 */
export function setPaints(board, order) {
  const colours = order.split(",");
  paints = Object.fromEntries(board.seats.map((seat, index) => [seat.colour, colours[index]]));
  seatOfInitial = Object.fromEntries(board.seats.map((seat) => [seat.home[0], seat.colour]));
}

/** @param {string | null} seat */
export const paint = (seat) => (seat && paints[seat]) || "unknown";

/** @param {string} seat */
export const colourName = (seat) => say(`colour.${paint(seat)}`);

/** @param {string} seat */
export const seatName = (seat) => say(`player.${paint(seat)}`);

/** @param {string | null} seat */
export const pegName = (seat) => say(`peg.${paint(seat)}`);

/** @param {string} count */
export const pegCount = (count) => say(`pegs.${count}`);

/**
 * @param {string} seat
 * @param {{names: Words}} seating The state, or a past game.
 */
export const playerName = (seat, seating) => seating.names[seat] || seatName(seat);

/**
 * One person who plays both partners is named once.
 * @param {string[]} seats
 * @param {Game} state
 */
export const winnerNames = (seats, state) => [...new Set(seats.map((seat) => playerName(seat, state)))];

/**
 * With the colour, if another in the game has the same name.
 * @param {string} seat
 * @param {Game} state
 */
export function distinctName(seat, state) {
  const name = playerName(seat, state);
  const playing = state.ready.length ? state.ready : Object.keys(state.pegs);
  const isShared = playing.some((other) => other !== seat && playerName(other, state) === name);
  return isShared ? say("say.nameAndColour", { name, colour: colourName(seat) }) : name;
}

/**
 * A maker's own player has no name but its `module:function`.
 * @param {string} player
 */
export const computerName = (player) => (player.includes(":") ? player : say(`computer.${player}`));

/**
 * Who somebody is in the history. A computer is its level there, whatever it was called.
 * @param {Player & {called?: string[]}} player
 */
export function recordName({ colour, name, computer, called = name ? [name] : [] }) {
  if (!computer) return name ?? seatName(colour);
  const level = computerName(computer);
  return called.length ? `${level} (${called.join(", ")})` : level;
}

/**
 * Between games, the players are those whom the settings would seat.
 * @param {State} state
 * @returns {State}
 */
export function withSeating(state) {
  if (state.phase !== "setup" && !isSetUp(state)) return state;
  const section = (/** @type {string} */ name, /** @type {string} */ nobody) =>
    Object.fromEntries(
      Object.keys(paints)
        .map((seat) => [seat, state.settings[`${name}.${seat}`]])
        .filter(([, word]) => word !== nobody),
    );
  const [names, computers] = [section("names", ""), section("computers", "human")];
  for (const [seat, { name, expected }] of Object.entries(state.guests)) if (name && expected) names[seat] = name;
  if (state.stand_in) [names[state.stand_in], computers[state.stand_in]] = ["", "easy"];
  return { ...state, names, computers };
}

/** @param {string} name A hole (T5, RF2, RH1) or a whole Home (RH). */
export function holeName(name) {
  if (name.startsWith("T")) return say("hole.track", { hole: name });
  const [initial, part, number] = name;
  const zone = say(`${part === "H" ? "home" : "finish"}.${paint(seatOfInitial[initial])}`);
  return number ? say(part === "H" ? "hole.home" : "hole.finish", { number, zone }) : zone;
}

/**
 * The same, where there is little room or the colour goes without saying.
 * @param {string} name
 */
export function shortName(name) {
  if (name.startsWith("T")) return name;
  const [part, number = ""] = /^[HF]/.test(name) ? name : name.slice(1);
  return `${say(part === "H" ? "short.home" : "short.finish")}\u00a0${number}`.trim();
}

/** @param {Pick<Move, "from" | "to">} move */
export const moveName = ({ from, to }) =>
  say("move.name", { from: shortName(from), to: shortName(to) });

/** @param {Pick<Move, "from" | "to">} [move] Its holes, for screen readers. */
export const wayOf = (move) =>
  move ? say("spoken.move", { source: holeName(move.from), target: holeName(move.to) }) : "";
