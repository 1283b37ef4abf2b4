// A small picture for each rule, in the pieces of the board itself.

import { arrowBetween } from "../arrows.js";
import { edged } from "../artwork.js";
import { dieShape } from "../die-face.js";
import { svg } from "../dom.js";
import { paint } from "../names.js";
import { pegShape } from "../pegs.js";
import { placed } from "../plane.js";
import { say } from "../words.js";

/** @import { Board, Words } from "../state.js" */

const PITCH = 24;
/** @param {number} column */
const at = (column) => [PITCH * column, 0];

/**
 * @param {string} rule
 * @param {Words} rules
 * @param {Board} board
 */
export function drawPicture(rule, rules, board) {
  const [own, , other] = board.seats.map((seat) => seat.colour);
  const die = (/** @type {number} */ face, column = 0) => drawDie(board, face, column);
  const pegs = Number(rules.pegs);
  const parts = {
    enter: () => [
      die(Number(rules.enter_on.split(",").at(-1))),
      ...holes(2, [own], own, "board.home"),
      ...holes(4, [""], own, "board.start"),
      arrow(2, 4),
    ],
    move: () => [die(3), ...holes(1.5, [own, "1", "2", "3"]), arrow(1.5, 4.5)],
    capture: () => [
      die(2),
      ...holes(1.5, [own, "", other]),
      ...holes(5.3, [""], other, "board.home"),
      arrow(1.5, 3.5),
      arrow(3.5, 5.3),
    ],
    again: () => [die(6), arrow(0.2, 2.3), die(6, 2.5), arrow(2.7, 4.8), die(2, 5)],
    finish: () => [die(4), ...holes(1.4, [own]), ...holes(2.4, ["1", "2", "3", "4"], own, "board.finish"), arrow(1.4, 5.4)],
    win: () => [
      svg("use", { href: "#trophy", class: "trophy", x: -13, y: -13, width: 26, height: 26 }),
      ...holes(1.5, ["1", "2", "3", "4"].map((slot) => (Number(slot) > 4 - pegs ? own : slot)), own, "board.finish"),
    ],
  }[rule];
  return svg("svg", { class: "board picture", viewBox: "-14 -25 158 48", "aria-hidden": true }, ...(parts?.() ?? []));
}

/**
 * @param {number} from
 * @param {number} to
 */
const arrow = (from, to) => arrowBetween(at(from), at(to), -20 - 4 * (to - from));

/**
 * A row of holes, on the track or on a colour's paint.
 * @param {number} column Of the first.
 * @param {string[]} contents For each, a peg's colour, a number or nothing.
 */
function holes(column, contents, colour = "", label = "") {
  const [first, last] = [at(column), at(column + contents.length - 1)];
  const band = edged(`M${first}L${last}h.01`, colour ? `artwork band painted ${paint(colour)}` : "band track");
  band.append(svg("text", { x: (first[0] + last[0]) / 2, y: 18 }, label && say(label)));
  const bores = contents.map((content, index) =>
    svg(
      "g",
      { transform: placed(at(column + index)) },
      svg("circle", { class: "bore", r: 7.2 }),
      /^\d?$/.test(content) ? svg("text", { class: "depth" }, content) : pegShape(content),
    ),
  );
  return [band, ...bores];
}

/**
 * @param {Board} board
 * @param {number} face
 * @param {number} column
 */
function drawDie(board, face, column) {
  return svg("g", { transform: placed(at(column)) }, dieShape(board, face));
}
