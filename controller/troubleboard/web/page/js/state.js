// The board's state, and the questions that several views ask of it. See docs/scripts.md.

import { canSay } from "./words.js";

/** @import { Point } from "./plane.js" */

// .ci/javascript.sh makes "python-state" from the types in api/state.py and api/guest_state.py.
/**
 * @typedef {import("python-state").State} State
 * @typedef {import("python-state").GameState} Game What both an owner's state and a guest's have.
 * @typedef {import("python-state").GuestState} GuestState
 * @typedef {import("python-state").MoveJson} Move
 * @typedef {import("python-state").Cue} Cue
 * @typedef {import("python-state").PromptState} Prompt
 * @typedef {import("python-state").ShownSim} Sim
 */

/**
 * @typedef {Record<string, string>} Words
 * @typedef {{tint: number[] | null, rhythm: string, period: number, stagger: number, levels: number[]}} Style
 */

/**
 * @typedef {object} Seat
 * @property {string} colour
 * @property {string} home
 * @property {string[]} homeHoles
 * @property {string} start
 * @property {string} lastTrackHole
 * @property {string[]} lane
 * @property {string[]} route From its START to the end of its Finish.
 */

/**
 * @typedef {object} Board What board.json has.
 * @property {boolean} simulator
 * @property {number} size
 * @property {number} domeRadius
 * @property {Record<string, Point>} holes
 * @property {Record<string, Point>} pips
 * @property {Record<number, string[]>} faces The pips of each face of the die.
 * @property {string[]} track
 * @property {Seat[]} seats
 * @property {Record<string, Words>} presets
 * @property {Record<string, string[]>} options
 * @property {Record<string, Record<number, number>>} usualMinutes By preset, then by players.
 * @property {Record<string, Style>} holeLights
 * @property {Record<string, Style>} dieLights
 * @property {number} notBest
 * @property {{afterMs: number, stepMs: number, longestMs: number}} run The pace of a displaced light peg.
 * @property {Words} languages Each catalogue's name for its language.
 * @property {string[]} spoken The languages of the voice.
 * @property {string} theme The one whose lights and effects these are.
 * @property {string[]} themes Those that are built in.
 * @property {string[]} effects
 * @property {number} pauseMs Between the recordings of one sentence.
 * @property {Record<string, [string, Point]>} marks By choice: its drawing, and where it is.
 * @property {Words} drawings
 */

/** @param {State} state */
export const isPlaying = ({ phase }) => !["setup", "over"].includes(phase);

/** @param {State} state */
export const isFixing = ({ lift, place }) => lift.length > 0 || place.length > 0;

/** @param {State} state */
export const isChoosing = ({ choices }) => Object.keys(choices).length > 0;

/**
 * Whether the next pop belongs to the game on the board, and not to a new one.
 * @param {State} state
 */
export const goesOn = (state) => (isPlaying(state) || state.can_play_on) && !state.ready.length;

/**
 * Whether the board shows the start of the next game. A rematch leaves the last one on show.
 * @param {State} state
 */
export const isSetUp = ({ ready, prompts }) =>
  ready.length > 0 && !prompts.some(({ key }) => key === "rematch.ready");

/**
 * @param {string} colour
 * @param {Board} board
 */
export const oppositeOf = (colour, { seats }) =>
  seats[(seats.findIndex((seat) => seat.colour === colour) + 2) % seats.length].colour;

/**
 * The colour opposite, in a game of partners; otherwise, or if it has left, undefined.
 * @param {string} colour
 * @param {{rules: Words, pegs: object}} game
 * @param {Board} board
 */
export function partnerOf(colour, { rules, pegs }, board) {
  const opposite = oppositeOf(colour, board);
  return rules.partners === "yes" && opposite in pegs ? opposite : undefined;
}

/**
 * What is wrong with the board as a whole, the gravest first.
 * @param {State | null} state Null while the board does not answer.
 */
export function outagesOf(state) {
  if (state === null) return ["serverGone"];
  if (state.sim && !state.sim.powered) return ["powerOff"];
  return ["link", "storage"].filter((fault) => state.faults.includes(fault));
}

/**
 * What people should be told. A board that is gone, or has no power, cannot say so itself.
 * @param {State | null} state
 * @returns {Prompt[]}
 */
export const promptsOf = (state) =>
  state && isRunning(state) ? state.prompts : outagesOf(state).map((key) => ({ key, values: {} }));

/** @param {Prompt} prompt */
export const isFault = ({ key }) => key.startsWith("fault");

/** @param {State} state */
export const faultySensors = ({ faults }) =>
  faults.filter((name) => !["button", "link", "storage"].includes(name));

/** @param {State | null} state */
export const isRunning = (state) => state !== null && !outagesOf(state).includes("powerOff");

/** @param {State | null} state */
export const seesItsHoles = (state) => isRunning(state) && !outagesOf(state).includes("link");

/**
 * It changes whenever the game or its record does. It is null when there is nothing to ask for:
 * while the die tumbles, an answer would give it away.
 * @param {State | null} state
 */
export function gameVersion(state) {
  if (state === null || state.rolling) return null;
  // `events` alone would miss a new game that happens to have had as many.
  return JSON.stringify([state.events, state.pegs, state.names, state.faults.includes("storage")]);
}

/**
 * A catalogue's key, or that of its other wording on a board with no sensors.
 * @param {string} key
 * @param {Game & {has_sensors?: boolean} | null} state
 */
export const wordingFor = (key, state) =>
  state?.has_sensors === false && canSay(`noSensors.${key}`) ? `noSensors.${key}` : key;
