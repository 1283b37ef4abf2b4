// A past game in a few words, and putting it back on the board.

import { command } from "../api.js";
import { recordName } from "../names.js";
import { confirmed } from "../question.js";
import { listed, say } from "../words.js";

/** @import { Player } from "../names.js" */
/** @import { State, Words } from "../state.js" */
/** @import { Mistake, Step } from "../steps.js" */

/**
 * @typedef {object} Summary See docs/http.md.
 * @property {number} game
 * @property {string} started
 * @property {string} outcome
 * @property {Player[]} winners
 * @property {Player[]} played_by
 * @property {string[]} in_light
 * @property {number} rolls
 * @property {boolean} unfinished
 * @property {boolean} current
 * @property {Words} rules
 * @property {string[]} places
 * @property {number} [damaged_from]
 */

/** @typedef {Summary & {steps: (Step & {pegs: State["pegs"]})[], mattered: Mistake[]}} PastGame */

/** @param {Summary} game */
export function headline({ game, outcome, winners }) {
  const names = [...new Set(winners.map(recordName))];
  const words = say(`games.${outcome}`, { winner: listed(names), count: names.length });
  return say("games.line", { game, outcome: words });
}

/** @param {Summary} game */
export const canResume = ({ unfinished, current, outcome }) => unfinished && (!current || outcome === "walkover");

/**
 * @param {Summary} game
 * @param {boolean} isPlaying Whether another game would have to make way.
 */
export async function resume({ game }, isPlaying) {
  if (isPlaying && !(await confirmed("resume"))) return;
  if (await command(`games/${game}/resume`)) location.hash = "#game";
}
