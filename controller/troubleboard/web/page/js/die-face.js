// A die, drawn with one face up.

import { svg } from "./dom.js";

/** @import { Board } from "./state.js" */

/**
 * It is 22 wide, about the origin.
 * @param {Board} board
 * @param {number} face 0 for a blank one.
 */
export function dieShape(board, face) {
  const pips = (board.faces[face] ?? []).map((pip) => {
    const [cx, cy] = board.pips[pip].map((length) => 5.5 * Math.sign(Math.round(length)));
    return svg("circle", { cx, cy, r: 2.1 });
  });
  return svg("g", { class: "die" }, svg("rect", { x: -11, y: -11, width: 22, height: 22, rx: 5 }), ...pips);
}

/**
 * @param {Board} board
 * @param {number} face
 */
export const dieIcon = (board, face) =>
  svg("svg", { class: "die-icon", viewBox: "-11 -11 22 22", "data-face": face, "aria-hidden": true }, dieShape(board, face));
