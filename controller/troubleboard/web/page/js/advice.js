// What to do now: one sentence for each state of the game, and notices of lesser troubles.

import {
  colourName,
  distinctName,
  holeName,
  moveName,
  pegCount,
  pegName,
  playerName,
  seatName,
} from "./names.js";
import { believedColour, hasLeft } from "./pegs.js";
import { hintsFor } from "./seat-hints.js";
import { isFixing, outageKey, outagesOf, partnerOf, seesItsHoles } from "./state.js";
import { listed, say } from "./words.js";

/** @typedef {import("./state.js").State} State */
/** @typedef {import("./state.js").Board} Board */

const NOT_SENSORS = ["button", "link", "storage"];

/**
 * Gives the sentence, the colour that it speaks to (if any), the holes that it names, and
 * perhaps an arrow.
 * @param {any} state
 * @param {Board} board
 * @param {import("./doubts.js").Doubt} doubts
 */
export function advise(state, board, { unseen }) {
  return (
    outage(state) ??
    chooser(state) ??
    tumble(state) ??
    partnersLacking(state) ??
    newGame(state) ??
    fix(state, board) ??
    (unseen && unseenLanding(state, unseen)) ??
    PHASES[state.phase](state, board)
  );
}

/**
 * @param {any} state
 * @param {Board} board
 * @param {import("./doubts.js").Doubt} doubts
 */
export function notices(state, board, { swapped }) {
  const unsaved = outagesOf(state).includes("storage") ? [say("now.storage")] : [];
  if (outage(state) || chooser(state)) return unsaved;
  const sensors = faultySensors(state).map(holeName);
  const wrong = state.ready.length || state.lacking.length ? 0 : state.lift.length + state.place.length;
  return [
    wrong > 0 && (state.lift.length > 1 || state.place.length > 1) && say("notice.moreFixes"),
    wrong === 1 && say("notice.hold"),
    needsOtherPegs(state) && say("notice.nextPegs", nextPegs(state)),
    ...safePegs(state),
    isChoosing(state) && coachsMove(state) && say("notice.coach", { move: moveName(state.best) }),
    swapped.length > 0 && say("notice.swapped", { holes: listed(swapped.map(holeName)) }),
    mayBeSwapped(state, board) && say("notice.check"),
    sensors.length > 0 && say("notice.sensors", { holes: listed(sensors) }),
    state.faults.includes("button") && say("notice.button"),
    ...unsaved,
  ].filter(Boolean);
}

/** @param {State} state */
const nextPegs = ({ settings }) => ({ pegs: pegCount(settings["rules.pegs"]) });

/**
 * Whether somebody may be setting up with the number of pegs that they are used to.
 * @param {State} state
 */
function needsOtherPegs(state) {
  const usual = state.phase === "setup" ? "4" : state.rules.pegs;
  const isTrackEmpty = !state.full.some((hole) => hole.startsWith("T"));
  const maySetUp = state.phase === "over" || (isFixing(state) && isTrackEmpty);
  return maySetUp && !state.ready.length && state.settings["rules.pegs"] !== usual;
}

/**
 * Why a peg that the roll would reach cannot be captured. With no other move, the sentence says.
 * @param {State} state
 */
function safePegs(state) {
  if (state.phase !== "move" || state.rolling || isFixing(state)) return [];
  return state.barred.flatMap(({ move }) =>
    move?.captures ? [say("notice.safe", { colour: colourName(move.captures) })] : [],
  );
}

/**
 * It takes two colours to swap. The simulator need not ask, since it knows.
 * @param {State} state
 * @param {Board} board
 */
function mayBeSwapped(state, board) {
  const pulsing = Object.keys(state.roles).filter((hole) => state.roles[hole] === "check");
  const colours = new Set(pulsing.map((hole) => believedColour(hole, state, board)));
  return colours.size > 1 && !state.sim && !isFixing(state);
}

// What the lights show, for those who cannot see them.
export function legalMoves(state) {
  if (!isChoosing(state)) return "";
  return say("notice.legal", { moves: listed(state.moves.map(moveName), "disjunction") });
}

const hasHints = (/** @type {State} */ { turn, settings }) => hintsFor(turn, settings) !== "none";
const isComputer = ({ computers }, colour) => colour in computers;
const coachsMove = ({ best, moves }) => (moves.length > 1 ? best : null);

function isChoosing(state) {
  const isSettled = !state.rolling && !isFixing(state) && seesItsHoles(state);
  return state.moves.length > 0 && isSettled && hasHints(state) && !isComputer(state, state.turn);
}

export const faultySensors = (state) => state.faults.filter((name) => !NOT_SENSORS.includes(name));

/**
 * @param {string | null} key
 * @param {string | null} colour
 * @param {string[]} holes
 */
export function advice(key, colour = null, values = {}, holes = []) {
  return { key, colour, holes, sentence: say(`now.${key}`, values) };
}

function toPlayer(key, state, values = {}, holes = []) {
  const { turn, roller, die } = state;
  const names = { player: distinctName(turn, state), roller: roller && distinctName(roller, state) };
  return advice(key, turn, { ...names, die, ...values }, holes);
}

const playerList = (colours, state) => listed(colours.map((each) => distinctName(each, state)));
const seatOfHome = (name, board) => board.seats.find((seat) => seat.home === name);

function outage(state) {
  return seesItsHoles(state) ? null : advice(outageKey(outagesOf(state)[0], state));
}

/** @param {State} state */
function chooser({ off, choices, selected }) {
  if (off) return advice("off");
  if (!selected) return Object.keys(choices).length ? advice("chooser") : null;
  const [first, player] = selected.split("=");
  const mark = say(`mark.${player ?? first}`);
  const choice = player ? `${seatName(first)}: ${mark}` : mark;
  return advice("selected", player ? first : null, { choice });
}

function tumble(state) {
  return state.rolling ? advice("rolling", state.roller) : null;
}

/** @param {State} state */
function partnersLacking({ lacking }) {
  const colours = listed(lacking.map(colourName));
  return lacking.length ? advice("partnersLacking", lacking[0], { colours }) : null;
}

function newGame(state) {
  const { ready } = state;
  if (!ready.length) return null;
  const values = { players: playerList(ready, state), first: distinctName(ready[0], state) };
  if (isFixing(state)) return advice("fixOrNewGame", null, values);
  return advice(isComputer(state, ready[0]) ? "readyComputer" : "ready", ready[0], values);
}

function fix(state, board) {
  const { lift, place, wanted } = state;
  const vacant = place.filter((name) => !lift.includes(name));
  const to = vacant[0] ?? place[0];
  const source = vacant.length ? pegThatFits(vacant, state, board) : null;
  const from = source ?? (lift.includes(to) ? to : lift[0]);
  if (!from && !to) return null;
  const colour = wanted[to] ?? null;
  const values = { from: from && holeName(from), to: to && holeName(to), peg: pegName(colour) };
  const key = from && to ? "fixMove" : from ? "fixLift" : "fixPlace";
  const now = advice(key, colour, values, [...new Set([from, to])].filter(Boolean));
  if (source) return { ...now, arrow: { from, to } };
  if (from && vacant.length) return { ...now, holes: [to], sentence: say("fix.byColour", values) };
  return now;
}

// Sensors cannot see colour, and an arrow from the wrong peg would swap two for good. So a peg
// to lift is named only if it must have the colour that the vacant holes want.
function pegThatFits(vacant, { lift, wanted }, board) {
  const colour = wanted[vacant[0]];
  const pegs = lift.filter((name) => (seatOfHome(name, board)?.colour ?? colour) === colour);
  const isOneColour = vacant.every((name) => wanted[name] === colour);
  return isOneColour && pegs.length <= vacant.length ? pegs[0] : null;
}

/**
 * @param {State} state
 * @param {import("./state.js").Move} move
 */
function unseenLanding(state, { to }) {
  return toPlayer(state.faults.includes(to) ? "landedOnFaulty" : "unseen", state);
}

function setup(state, board) {
  if (state.full.length) return advice("notSetUp", null, nextPegs(state));
  return advice(board.simulator ? "emptySimulator" : "empty", null, nextPegs(state));
}

function rolloff(state) {
  if (state.tied.length) return toPlayer("tie", state, { players: playerList(state.tied, state) });
  return toPlayer(state.roller && state.die ? "rollOff" : "rollOffFirst", state);
}

/** @param {any} state */
function passed(state) {
  const [barred] = state.barred;
  const again = state.roller === state.turn;
  if (again && state.die !== 6) return toPlayer("tryAgain", state, { count: state.tries_left });
  if (!barred) return toPlayer(again ? "sixPassed" : "passed", state);
  return toPlayer(again ? "barredAgain" : "barred", state, { why: say(`barred.${barred.rule}`) });
}

/**
 * @param {any} state
 * @param {Board} board
 */
function pop(state, board) {
  if (state.passed) return passed(state);
  const partner = state.finished.includes(state.roller) && partnerOf(state.roller, state, board);
  if (partner) {
    // By colour, since one person may play both.
    const colours = { finished: seatName(state.roller), partner: seatName(partner) };
    return toPlayer("halfway", state, colours);
  }
  if (isComputer(state, state.turn)) return toPlayer("computerPops", state);
  const pegs = Object.values(state.pegs).flat();
  if (pegs.every((peg) => peg === "H")) return toPlayer("starts", state);
  if (state.die === 6 && state.roller === state.turn) return toPlayer("six", state);
  if (!state.places.length) return toPlayer("pop", state);
  return toPlayer("playingOn", state, { place: say(`place.${state.places.length + 1}`) });
}

function move(state, board) {
  if (isComputer(state, state.turn)) return computersMove(state, board);
  if (!hasHints(state)) return toPlayer("moveUnaided", state);
  const best = coachsMove(state);
  const now = hintedMove(state, board);
  if (!best) return now;
  return { ...now, holes: [...now.holes, best.from, best.to], arrow: { ...best, isBetter: true } };
}

function computersMove(state, board) {
  const [chosen] = state.moves;
  if (!chosen) return toPlayer("computerThinks", state);
  const { from, to, captures } = chosen;
  const values = { from: holeName(from), to: holeName(to), move: moveName(chosen) };
  const key = board.simulator ? "computerPlays" : captures ? "computerCaptures" : "computerMoves";
  const colour = captures && colourName(captures);
  return { ...toPlayer(key, state, { ...values, colour }, [from, to]), arrow: chosen };
}

function hintedMove(state, board) {
  const captures = state.moves.filter((each) => each.captures);
  const aboutCapture = (key, { captures: victim, to }) =>
    toPlayer(key, state, { colour: colourName(victim), hole: to }, [to]);

  const landed = captures.find(({ to }) => state.sim?.pegs[to] === state.turn);
  if (landed && state.sim.hand.includes(landed.captures)) {
    return advice("victimHome", landed.captures, { colour: colourName(landed.captures) });
  }
  const begun = captures.find(
    (/** @type {import("./state.js").Move} */ { from, to }) =>
      hasLeft(to, state, board) || hasLeft(from, state, board),
  );
  if (begun) return aboutCapture("capturing", begun);
  if (captures.length) {
    return aboutCapture(state.moves.length === 1 ? "mustCapture" : "mayCapture", captures[0]);
  }
  if (!state.moves.some(({ from }) => seatOfHome(from, board))) return toPlayer("move", state);
  return toPlayer(state.moves.length === 1 ? "enter" : "enterOrMove", state);
}

function over(state) {
  const { places, winners, celebrating, can_play_on: canPlayOn } = state;
  const [winner] = winners;
  const names = [...new Set(winners.map((/** @type {string} */ each) => playerName(each, state)))];
  const values = { winner: listed(names), count: names.length, players: playerList(places, state) };
  if (!places.length) return advice("walkover", winner, values);
  if (places.length > winners.length) return advice("over", winner, values);
  if (celebrating) return advice("win", winner, values);
  return advice(canPlayOn ? "winPlayOn" : "winOver", winner, values);
}

const PHASES = { setup, rolloff, pop, move, over };
