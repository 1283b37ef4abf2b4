// Putting prompts into words. The board decides what is to be told: see prompts/ranking.py.

import { colourName, distinctName, holeName, moveName, pegName, playerName, seatName } from "./names.js";
import { promptsOf, wordingFor } from "./state.js";
import { canSay, listed, say } from "./words.js";

/** @import { Arrow } from "./board.js" */
/** @import { Board, Prompt, State } from "./state.js" */

/**
 * @typedef {object} Advice
 * @property {string} key Of the prompt that the sentence tells.
 * @property {string} sentence
 * @property {string | undefined} colour Whom the sentence speaks to.
 * @property {string[]} notices
 * @property {string} described What the lights show, for those who cannot see them.
 * @property {string[]} holes Those that the words name.
 * @property {Arrow[]} arrows
 */

const OUTAGES = /^(serverGone|powerOff|link|fault\.storage)/;

/**
 * @param {Prompt[]} prompts
 * @param {State | null} state
 * @param {Board} board
 * @returns {Advice}
 */
export function advise(prompts, state, board) {
  const [now] = told(prompts, board.simulator ? ["simulator", "now"] : ["now"], state);
  const notices = told(prompts, ["notice"], state);
  const shown = [now, ...notices];
  const { winners, player, seat, colour, roller, colours } = now.values;
  return {
    key: now.key,
    sentence: now.text,
    colour: winners?.[0] ?? player ?? seat ?? colour ?? roller ?? colours?.[0],
    notices: notices.map(({ text }) => text),
    described: told(prompts, ["described"], state)[0]?.text ?? "",
    holes: [...new Set(shown.flatMap(holesOf))],
    arrows: shown.flatMap(arrowsOf),
  };
}

/**
 * What is wrong with the board as a whole, for the views that show no advice.
 * @param {State | null} state
 */
export function outageSentences(state) {
  const isOutage = (/** @type {Prompt} */ { key }) => OUTAGES.test(key);
  return told(promptsOf(state).filter(isOutage), ["now", "notice"], state).map(({ text }) => text);
}

/**
 * The prompts that have words in one of these sections of the catalogue, each with its text.
 * @param {Prompt[]} prompts
 * @param {string[]} sections
 * @param {State | null} state
 */
function told(prompts, sections, state) {
  return prompts.flatMap((prompt) => {
    const keys = widerKeys(prompt.key);
    const entry = sections.flatMap((section) => keys.map((key) => `${section}.${key}`)).find(canSay);
    return entry ? [{ ...prompt, text: say(wordingFor(entry, state), state ? blanksOf(prompt, state) : {}) }] : [];
  });
}

/**
 * The key, and then each that it is a special case of: "a.b.c", "a.b", "a".
 * @param {string} key
 */
function widerKeys(key) {
  const parts = key.split(".");
  return parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join("."));
}

/**
 * The words for each blank that a prompt's values can fill.
 * @param {Prompt} prompt
 * @param {State} state
 */
function blanksOf({ values }, state) {
  const { player, roller, seat, partner, players, colour, colours, source, target } = values;
  const { die, tries, pegs, place, holes, moves, rule, choice } = values;
  const name = (/** @type {string} */ each) => distinctName(each, state);
  const winners = [...new Set(values.winners?.map((each) => playerName(each, state)))];
  const mark = choice && say(`mark.${choice}`);
  return {
    player: player && name(player),
    roller: roller && name(roller),
    seat: seat && seatName(seat),
    partner: partner && seatName(partner),
    players: players && listed(players.map(name)),
    winners: listed(winners),
    colour: colour && colourName(colour),
    colours: colours && listed(colours.map(colourName)),
    peg: colour && pegName(colour),
    die,
    count: tries ?? winners.length,
    pegs: pegs && say(`pegs.${pegs}`),
    place: place && say(`place.${place}`),
    source: source && holeName(source),
    target: target && holeName(target),
    holes: holes && listed(holes.map(holeName)),
    move: source && target && moveName({ from: source, to: target }),
    moves: moves && listed(moves.map(([from, to]) => moveName({ from, to })), "disjunction"),
    rule: rule && say(`barred.${rule}`),
    choice: seat ? `${seatName(seat)}: ${mark}` : mark,
  };
}

/** @param {Prompt} prompt */
const holesOf = ({ values: { source, target, holes = [] } }) =>
  [source, target, ...holes].filter((hole) => hole !== undefined);

/**
 * @param {Prompt} prompt
 * @returns {Arrow[]}
 */
const arrowsOf = ({ key, values: { source: from, target: to } }) =>
  from && to && from !== to ? [{ from, to, isBetter: key.startsWith("coach") }] : [];
