// What is printed on the board. It is all placed from the holes' coordinates.

import { svg } from "./dom.js";
import { paint } from "./names.js";
import { curveThrough, heading, middleOf, placed, readable, stepped } from "./plane.js";
import { say } from "./words.js";

/** @import { Point } from "./plane.js" */
/** @import { Board, Seat } from "./state.js" */

export const CENTRE = [0, 0];
// A tile and not a ring, which would pass for a light.
const START_TILE = { x: -12, y: -10.8, width: 31, height: 21.6, rx: 4 };
export const RIM = 5;

/**
 * @param {Board} board
 * @param {string} id
 */
export function drawArtwork(board, id) {
  const track = board.track.map((hole) => board.holes[hole]);
  return svg(
    "g",
    { class: "artwork", "aria-hidden": true },
    square(board.size + 2 * RIM, "rim"),
    square(board.size, "plate"),
    ...board.seats.map((seat) => wash(board, seat, `${id}-wash-${seat.colour}`)),
    ...board.seats.map((seat) => lane(board, seat)),
    band(curveThrough(track, { closed: true }), "track"),
    ...track.map((point, index) => arrow(point, track[(index + 1) % track.length])),
    ...board.seats.map((seat) => home(board, seat)),
    ...board.seats.map((seat) => start(board, seat)),
    label(say("board.pop"), [0, board.domeRadius + 28], 0, "pop-label"),
    label(board.simulator ? say("board.spaceBar") : "", [0, board.domeRadius + 37], 0, "small for-keys"),
  );
}

/**
 * @param {number} side
 * @param {string} name
 */
function square(side, name) {
  const corner = -side / 2;
  const rx = name === "rim" ? 20 + RIM : 20;
  return svg("rect", { class: name, x: corner, y: corner, width: side, height: side, rx });
}

/**
 * A line that is drawn over a wider one, which gives it an edge.
 * @param {string} d
 * @param {string} name
 */
export function edged(d, name) {
  const strokes = ["edge", "face"].map((part) => svg("path", { d, class: part }));
  return svg("g", { class: name }, ...strokes);
}

/**
 * @param {string} d
 * @param {string} name
 */
const band = (d, name) => edged(d, `band ${name}`);

/**
 * @param {string} text
 * @param {Point} point
 * @param {number} degrees
 */
function label(text, point, degrees, name = "") {
  return svg("text", { class: name, transform: placed(point, readable(degrees)) }, text);
}

/**
 * @param {Point} from
 * @param {Point} to
 */
function arrow(from, to) {
  const transform = placed(middleOf([from, to]), heading(from, to));
  return svg("path", { class: "arrow", d: "M-1.1-2.4 1.2 0-1.1 2.4", transform });
}

/**
 * @param {Board} board
 * @param {Seat} seat
 */
export const homeMiddle = (board, seat) =>
  middleOf(seat.homeHoles.map((hole) => board.holes[hole]));

/**
 * @param {Board} board
 * @param {Seat} seat
 * @param {string} id
 */
function wash(board, seat, id) {
  const [cx, cy] = homeMiddle(board, seat);
  const gradient = svg(
    "radialGradient",
    { id, cx, cy, r: board.size * 0.42, gradientUnits: "userSpaceOnUse" },
    svg("stop", { "stop-color": "currentColor", "stop-opacity": 0.62 }),
    svg("stop", { "stop-color": "currentColor", "stop-opacity": 0.16, offset: 0.5 }),
    svg("stop", { "stop-color": "currentColor", "stop-opacity": 0, offset: 1 }),
  );
  const tint = square(board.size, "wash");
  tint.setAttribute("fill", `url(#${id})`);
  return svg("g", { class: paint(seat.colour) }, gradient, tint);
}

/**
 * @param {Board} board
 * @param {Seat} seat
 */
function home(board, seat) {
  const middle = homeMiddle(board, seat);
  const outwards = heading(CENTRE, middle);
  return svg(
    "g",
    { class: paint(seat.colour) },
    band(curveThrough(seat.homeHoles.map((hole) => board.holes[hole])), "painted"),
    label(say("board.home"), stepped(middle, outwards, 23), outwards + 90, "large"),
  );
}

/**
 * @param {Board} board
 * @param {Seat} seat
 */
function lane(board, seat) {
  const slots = seat.lane.map((hole) => board.holes[hole]);
  const inwards = heading(slots[0], slots[slots.length - 1]);
  return svg(
    "g",
    { class: paint(seat.colour) },
    band(curveThrough([board.holes[seat.lastTrackHole], ...slots]), "painted"),
    label(say("board.finish"), stepped(middleOf(slots), inwards - 90, 17), inwards),
  );
}

/**
 * @param {Board} board
 * @param {Seat} seat
 */
function start(board, seat) {
  const point = board.holes[seat.start];
  const inwards = heading(point, CENTRE);
  return svg(
    "g",
    { class: paint(seat.colour) },
    svg("rect", { class: "start", ...START_TILE, transform: placed(point, inwards) }),
    label(say("board.start"), stepped(point, inwards, 15), inwards + 90, "on-paint"),
  );
}
