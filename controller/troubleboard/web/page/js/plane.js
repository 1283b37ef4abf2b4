// Geometry in the plane of the board.

/** @typedef {number[]} Point [x, y], in millimetres from the middle of the board. */

/** @param {Point[]} points */
export const middleOf = (points) =>
  [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

/**
 * @param {Point} from
 * @param {Point} to
 */
export const distance = ([ax, ay], [bx, by]) => Math.hypot(bx - ax, by - ay);

/**
 * @param {Point} from
 * @param {Point} to
 */
export const heading = ([ax, ay], [bx, by]) => (Math.atan2(by - ay, bx - ax) * 180) / Math.PI;

/**
 * @param {Point} from
 * @param {number} degrees
 * @param {number} length
 */
export function stepped([x, y], degrees, length) {
  const angle = (degrees * Math.PI) / 180;
  return [x + length * Math.cos(angle), y + length * Math.sin(angle)];
}

/** @param {Point} point */
export const placed = ([x, y], degrees = 0) => `translate(${x} ${y}) rotate(${degrees})`;

/**
 * The turn, of the two along a line, at which text is not upside down.
 * @param {number} degrees
 */
export const readable = (degrees) => ((((degrees + 90) % 180) + 180) % 180) - 90;

/**
 * An SVG path that curves smoothly through every point.
 * @param {Point[]} points
 */
export function curveThrough(points, { closed = false } = {}) {
  const count = points.length;
  const at = (/** @type {number} */ index) =>
    points[closed ? (index + count) % count : Math.min(Math.max(index, 0), count - 1)];
  const handle = (/** @type {number} */ index, /** @type {number} */ direction) =>
    at(index).map(
      (value, axis) => value + (direction * (at(index + 1)[axis] - at(index - 1)[axis])) / 6,
    );
  const spans = Array.from(
    { length: closed ? count : count - 1 },
    (_, index) => `C${handle(index, 1)} ${handle(index + 1, -1)} ${at(index + 1)}`,
  );
  return `M${points[0]}${spans.join("")}${closed ? "Z" : ""}`;
}
