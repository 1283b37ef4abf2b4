// How a peg looks, and which peg stands in which hole.

import { html, setAttributes, svg } from "./dom.js";
import { paint, seatName } from "./names.js";

/** @import { Board, State, Words } from "./state.js" */

/** @param {string | null} colour */
export const pegShape = (colour) =>
  svg("use", { href: `#peg-${paint(colour)}`, class: `peg ${paint(colour)}` });

/** @param {string | null} colour */
export const pegIcon = (colour) =>
  svg("svg", { viewBox: "-8 -8 16 16", class: "peg-icon", "aria-hidden": true }, pegShape(colour));

/**
 * Has the pegs of these colours drawn as lights, anywhere within an element.
 * @param {Element} node
 * @param {string[]} colours
 */
export const markInLight = (node, colours) =>
  setAttributes(node, { "data-in-light": colours.map(paint).join(" ") });

/** @param {string} colour */
export function pegButton(colour) {
  const attributes = { type: "button", class: "peg-button", "data-colour": colour };
  return html("button", { ...attributes, "aria-label": seatName(colour) }, pegIcon(colour));
}

/**
 * From each colour's pegs, as the notation writes them. Homes fill from their first hole.
 * @param {State["pegs"]} pegs
 * @param {Board} board
 */
export function standingPegs(pegs, board) {
  /** @type {Words} */
  const owners = {};
  for (const { colour, homeHoles, lane } of board.seats) {
    const free = [...homeHoles];
    for (const peg of pegs[colour] ?? []) {
      const slot = lane.find((hole) => hole.slice(1) === peg);
      owners[(peg === "H" ? free.shift() : slot) ?? peg] = colour;
    }
  }
  return owners;
}

/**
 * The colour of the real peg that the game has in a hole, or else would have there. "" if there is none.
 * @param {string} hole
 * @param {State} state
 * @param {Board} board
 */
export function believedColour(hole, state, board) {
  const owner = board.seats.find(({ colour, homeHoles, lane }) =>
    [...homeHoles, ...lane, ...(state.pegs[colour] ?? [])].includes(hole),
  );
  // The game already has the light peg there, but its victim has yet to be lifted.
  const capture = state.prompts.find(({ key }) => key === "fix.captured")?.values;
  const victim = capture?.source === hole && capture.colour;
  const colours = [victim, owner?.colour, state.wanted[hole], isTarget(hole, state) && state.turn];
  return colours.find((colour) => colour && !state.in_light.some((each) => each === colour)) || "";
}

/**
 * @param {string} hole
 * @param {State} state
 */
export const isTarget = (hole, { moves }) => moves.some(({ to }) => to === hole);

/**
 * Sensors cannot see colour, so on a real board this is the game's belief about each full hole.
 * @param {State} state
 * @param {Board} board
 */
export const sensedPegs = (state, board) =>
  Object.fromEntries(
    state.full.map((hole) => [hole, believedColour(hole, state, board) || "unknown"]),
  );
