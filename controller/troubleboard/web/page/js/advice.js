// Putting prompts into words. The board decides what is to be told: see prompts/ranking.py.

import { colourName, distinctName, holeName, moveName, pegName, seatName, wayOf, winnerNames } from "./names.js";
import { isFault, promptsOf, wordingFor } from "./state.js";
import { canSay, listed, say } from "./words.js";

/** @import { Arrow } from "./arrows.js" */
/** @import { Board, Game, Prompt, State } from "./state.js" */

/**
 * @typedef {object} Advice
 * @property {string} key Of the prompt that the sentence tells.
 * @property {string} news What has just happened, if that is worth a line.
 * @property {Line} sentence
 * @property {string | undefined} colour Whom the sentence speaks to.
 * @property {Line[]} notices
 * @property {string} described What the lights show, for those who cannot see them.
 * @property {Arrow[]} arrows
 */

/** @typedef {{text: string, where: string}} Line `where` names its holes, for a screen reader. */

const OUTAGES = /^(serverGone|powerOff|link|fault\.storage)/;

/**
 * @param {Prompt[]} prompts
 * @param {Game | null} state
 * @param {Board} board
 * @returns {Advice}
 */
export function advise(prompts, state, board) {
  const [now] = told(prompts.map(inOneHole), board.simulator ? ["simulator", "now"] : ["now"], state);
  const notices = told(prompts, ["notice"], state);
  const { winners, player, seat, colour, roller, colours } = now.values;
  return {
    key: now.key,
    news: told(prompts, ["news"], state)[0]?.text ?? "",
    sentence: lineOf(now),
    colour: winners?.[0] ?? player ?? seat ?? colour ?? roller ?? colours?.[0],
    notices: notices.map(lineOf),
    described: told(prompts, ["described"], state)[0]?.text ?? "",
    // The holes of a fault blink by themselves, and an arrow at them would muddle the sentence's.
    arrows: [now, ...notices.filter((notice) => !isFault(notice))].flatMap(arrowsOf),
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
 * @param {Game | null} state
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
 * @param {Game} state
 */
function blanksOf({ values }, state) {
  const { player, roller, seat, partner, players, colour, colours, victim } = values;
  const { die, tries, pegs, place, moves, rule, outcome } = values;
  const name = (/** @type {string} */ each) => distinctName(each, state);
  const winners = winnerNames(values.winners ?? [], state);
  const mark = outcome && say(`mark.${outcome}`);
  return {
    player: player && name(player),
    roller: roller && name(roller),
    seat: seat && seatName(seat),
    partner: partner && seatName(partner),
    players: players && listed(players.map(name)),
    winners: listed(winners),
    colour: colour && colourName(colour),
    colours: colours && listed(colours.map(colourName)),
    victim: victim && colourName(victim),
    peg: colour && pegName(colour),
    die,
    count: tries ?? winners.length,
    pegs: pegs && say(`pegs.${pegs}`),
    place: place && say(`place.${place}`),
    moves: moves && listed(moves.map(([from, to]) => moveName({ from, to })), "disjunction"),
    rule: rule && say(`barred.${rule}`),
    choice: seat ? `${seatName(seat)}: ${mark}` : mark,
  };
}

/**
 * A fix within one Home has no way to show, and is told as a change of pegs.
 * @param {Prompt} prompt
 */
const inOneHole = ({ key, values }) => ({
  key: key === "fix.move" && values.source === values.target ? "fix.lift.swap" : key,
  values,
});

/**
 * @param {Prompt} prompt
 * @returns {Arrow[]}
 */
function arrowsOf({ key, values: { source, target, holes = [] } }) {
  if (source && target && source !== target) return [{ from: source, to: target, isGold: key.startsWith("coach") }];
  const hole = source ?? target;
  return (hole ? [hole] : holes).map((to) => ({ to }));
}

/**
 * @param {Prompt & {text: string}} prompt
 * @returns {Line}
 */
function lineOf(prompt) {
  const arrows = arrowsOf(prompt);
  const [first] = arrows;
  const holes = listed(arrows.map(({ to }) => holeName(to)));
  const where = first?.from ? wayOf({ from: first.from, to: first.to }) : holes && say("spoken.holes", { holes });
  return { text: prompt.text, where };
}
