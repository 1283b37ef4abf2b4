// The arrows by which the words point at the board: from one hole to another, or at a single one.

import { CENTRE, edged, homeMiddle } from "./artwork.js";
import { heading, middleOf, stepped } from "./plane.js";

/** @import { Point } from "./plane.js" */
/** @import { Board } from "./state.js" */

/** @typedef {{from?: string, to: string, isGold?: boolean}} Arrow Each end is a hole or a Home. */

const POINTER_LENGTH = 34;

/**
 * @param {Arrow} arrow
 * @param {Board} board
 */
export function drawArrow({ from, to, isGold }, board) {
  const end = pointOf(to, board);
  // A move bows to one side, so that an arrow between neighbours is still long enough to see.
  const node = from
    ? arrowBetween(pointOf(from, board), end, isGold ? 36 : 26)
    : arrowBetween(stepped(end, openSideOf(to, end), POINTER_LENGTH), end, 0);
  node.classList.toggle("gold", Boolean(isGold));
  node.dataset.arrow = from ? `${from} ${to}` : to;
  return node;
}

/**
 * It stops short of a peg at either end.
 * @param {Point} start
 * @param {Point} end
 * @param {number} bow
 */
export function arrowBetween(start, end, bow) {
  const bend = stepped(middleOf([start, end]), heading(start, end) + 90, bow);
  const tail = stepped(start, heading(start, bend), 8);
  const tip = stepped(end, heading(end, bend), 9);
  const [left, right] = [-28, 28].map((turn) => stepped(tip, heading(end, bend) + turn, 7));
  return edged(`M${tail}Q${bend} ${tip}M${left}L${tip}L${right}`, "pointing");
}

/**
 * @param {string} name
 * @param {Board} board
 */
function pointOf(name, board) {
  const seat = board.seats.find(({ home }) => home === name);
  return seat ? homeMiddle(board, seat) : board.holes[name];
}

/**
 * The heading from a hole on which there are no others.
 * @param {string} name
 * @param {Point} point
 */
function openSideOf(name, point) {
  const inwards = heading(point, CENTRE);
  if (name[1] === "H") return 45 + 90 * Math.floor(heading(CENTRE, point) / 90);
  return name[1] === "F" ? inwards + 90 : inwards + 25;
}
