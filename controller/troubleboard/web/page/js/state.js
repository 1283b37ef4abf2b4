// The board's state, and the questions that several views ask of it. See docs/scripts.md.

/**
 * @typedef {{from: string, to: string, captures: string | null}} Move
 * @typedef {Record<string, string>} Words
 * @typedef {{id: number, effect?: string, sentence?: string}} Cue
 * @typedef {{colour: string, name?: string | null, computer?: string | null}} Player
 *
 * @typedef {object} State
 * @property {string} phase
 * @property {string} turn
 * @property {Record<string, string[]>} pegs
 * @property {Move[]} moves
 * @property {string[]} full
 * @property {string[]} lift
 * @property {string[]} place
 * @property {Words} wanted
 * @property {Words} roles
 * @property {string[]} faults
 * @property {string | null} link_cause
 * @property {string[]} suspects
 * @property {string[]} places
 * @property {string[]} finished
 * @property {string[]} winners
 * @property {string[]} ready
 * @property {string[]} lacking
 * @property {{rule: string, move: Move | null}[]} barred
 * @property {number} tries_left
 * @property {boolean} rolling
 * @property {boolean} can_play_on
 * @property {number} events
 * @property {Words} rules
 * @property {Words} names
 * @property {Words} computers
 * @property {Words} settings
 * @property {Words} choices
 * @property {string | null} selected
 * @property {boolean} off
 * @property {Cue[]} cues
 * @property {{pegs: Words, hand: string[], swapped?: string[], powered: boolean}} [sim]
 *
 * @typedef {{colour: string, home: string, homeHoles: string[], lane: string[]}} Seat
 * @typedef {{tint: number[] | null, period: number, stagger: number, levels: number[]}} Style
 *
 * @typedef {object} Board What board.json has.
 * @property {boolean} simulator
 * @property {Seat[]} seats
 * @property {Record<string, Words>} presets
 * @property {Record<string, string[]>} options
 * @property {Record<string, Record<number, number>>} usualMinutes By preset, then by players.
 * @property {Record<string, Style>} holeLights
 * @property {Record<string, Style>} dieLights
 * @property {number} notBest
 * @property {Words} languages Each catalogue's name for its language.
 * @property {string[]} spoken The languages of the voice.
 * @property {string[]} effects
 * @property {Record<string, [string, [number, number]]>} marks By choice: its drawing, and where it is.
 * @property {Words} drawings
 */

/** @param {State} state */
export const isPlaying = ({ phase }) => !["setup", "over"].includes(phase);

/** @param {State} state */
export const isFixing = ({ lift, place }) => lift.length > 0 || place.length > 0;

/**
 * Whether the next pop belongs to the game on the board, and not to a new one.
 * @param {State} state
 */
export const goesOn = (state) => (isPlaying(state) || state.can_play_on) && !state.ready.length;

/**
 * The colour opposite, in a game of partners; otherwise, or if it has left, undefined.
 * @param {string} colour
 * @param {{rules: Words, pegs: object}} game
 * @param {Board} board
 */
export function partnerOf(colour, { rules, pegs }, { seats }) {
  const opposite = seats[(seats.findIndex((seat) => seat.colour === colour) + 2) % seats.length];
  return rules.partners === "yes" && opposite.colour in pegs ? opposite.colour : undefined;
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
 * Where an outage's sentence is in the catalogue, under `now.`
 * @param {string} outage
 * @param {State | null} state
 */
export const outageKey = (outage, state) => (outage === "link" ? `link.${state?.link_cause}` : outage);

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
