// The labels that name holes on the board. Each stands where it hides the least.

import { svg } from "./dom.js";
import { shortName } from "./names.js";
import { placed } from "./plane.js";

/** @import { Point } from "./plane.js" */
/** @import { Board } from "./state.js" */

/** @typedef {{text: string, x: number, y: number, width: number, scale: number}} Tag */

const SMALL_SCREEN = matchMedia("(max-width: 520px)");
const HEIGHT = 8;
const HOLE_RADIUS = 9;
const MARGIN = 2;
// Above is best, then below, beside, and at a corner.
const SIDES = [[0, -1], [0, 1], [1, 0], [-1, 0], [1, -1], [-1, -1], [1, 1], [-1, 1]];

/**
 * @param {string[]} holes
 * @param {Board} board
 * @param {Point[]} arrowheads Their points, which no label may cover.
 */
export function placeTags(holes, board, arrowheads) {
  const scale = SMALL_SCREEN.matches ? 1.55 : 1;
  /** @type {Tag[]} */
  const tags = [];
  for (const hole of holes) {
    const text = shortName(hole);
    const width = 7 + 3.3 * text.length;
    const [across, down] = [(scale * width) / 2, (scale * HEIGHT) / 2];
    const [holeX, holeY] = board.holes[hole];
    const choices = SIDES.map(([right, below]) => {
      const x = holeX + right * (across + (below ? 2 : HOLE_RADIUS));
      const y = holeY + below * (down + HOLE_RADIUS);
      const covers = (/** @type {number[]} */ [atX, atY, wide = MARGIN, high = MARGIN]) =>
        Math.abs(atX - x) < across + wide && Math.abs(atY - y) < down + high;
      const harm =
        100 * arrowheads.filter(covers).length +
        10 * Number(Math.max(Math.abs(x) + across, Math.abs(y) + down) > board.size / 2) +
        10 * tags.filter((tag) => covers([tag.x, tag.y, (scale * tag.width) / 2, down])).length +
        holes.filter((other) => covers(board.holes[other])).length;
      return { text, x, y, width, scale, harm };
    });
    tags.push(choices.reduce((best, each) => (each.harm < best.harm ? each : best)));
  }
  return tags;
}

/** @param {Tag} tag */
export function drawTag({ text, x, y, width, scale }) {
  return svg(
    "g",
    { transform: `${placed([x, y])} scale(${scale})` },
    svg("rect", { x: -width / 2, y: -HEIGHT / 2, width, height: HEIGHT, rx: HEIGHT / 2 }),
    svg("text", {}, text),
  );
}
