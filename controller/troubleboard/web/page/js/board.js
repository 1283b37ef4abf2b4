// The live board: holes, lights, pegs and the dome, over the artwork.

import { RIM, drawArtwork, homeMiddle } from "./artwork.js";
import { setAttributes, setChildren, svg } from "./dom.js";
import { Light } from "./light.js";
import { LightPegs } from "./light-pegs.js";
import { pegShape } from "./pegs.js";
import { distance, heading, middleOf, placed, stepped } from "./plane.js";
import { drawTag, placeTags } from "./tags.js";

/** @import { LightPicture } from "./light-pegs.js" */
/** @import { Board, State, Words } from "./state.js" */

/** @typedef {{from: string, to: string, isBetter?: boolean}} Arrow */

/**
 * @typedef {object} Picture
 * @property {Words} pegs The colour in each full hole.
 * @property {LightPicture} [light]
 * @property {State["glow"]} glow
 * @property {Words} [roles]
 * @property {string[]} named The holes and Homes that the words beside the board speak of.
 * @property {Arrow[]} arrows
 */

const REACH = 14;

export class BoardView {
  #root;
  #board;
  /** @type {Map<string, Light>} */
  #lights = new Map();
  /** @type {Map<string, {node: Element, socket: Element}>} */
  #holes = new Map();
  #lightPegs;
  #arrows = svg("g", { class: "arrows" });
  #tags = svg("g", { class: "tags", "aria-hidden": true });

  /**
   * @param {SVGSVGElement} root
   * @param {Board} board
   */
  constructor(root, board) {
    this.#root = root;
    this.#board = board;
    const side = board.size + 2 * RIM;
    const holes = Object.keys(board.holes);
    this.#lightPegs = new LightPegs(board);
    this.dome = this.#drawDome();
    root.setAttribute("viewBox", [-side / 2, -side / 2, side, side].join(" "));
    root.append(
      drawArtwork(board, root.id),
      ...holes.map((hole) => this.#drawLight(hole)),
      ...holes.map((hole) => this.#drawHole(hole)),
      this.dome,
      this.#arrows,
      this.#lightPegs.node,
      this.#tags,
    );
  }

  /** @param {Picture} picture */
  show({ pegs, light = { pegs: {} }, glow, roles = {}, named, arrows }) {
    for (const [name, each] of this.#lights) each.show(glow[name], roles[name]);
    this.#lightPegs.show(light, pegs);
    for (const [hole, { node, socket }] of this.#holes) {
      setAttributes(node, { "data-peg": pegs[hole] ?? "" });
      setChildren(socket, pegs[hole] ? [pegs[hole]] : [], pegShape);
    }
    setChildren(this.#arrows, arrows, (move) => this.#drawArrow(move));
    const tagged = [...new Set(named)].filter((hole) => this.#holes.has(hole));
    const inTheWay = arrows.flatMap((move) => this.#headOf(move));
    setChildren(this.#tags, placeTags(tagged, this.#board, inTheWay), drawTag);
  }

  /**
   * The nearest hole to a pointer, if one is within reach.
   * @param {MouseEvent} pointer
   */
  holeAt({ clientX, clientY }) {
    const toBoard = this.#root.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toBoard);
    const away = (/** @type {string} */ hole) => distance(this.#board.holes[hole], [x, y]);
    const nearest = [...this.#holes.keys()].reduce((a, b) => (away(b) < away(a) ? b : a));
    return away(nearest) <= REACH ? nearest : null;
  }

  /**
   * @param {string} name
   * @param {Element[]} core
   * @param {number} haloRadius
   */
  #addLight(name, core, haloRadius) {
    const light = new Light(`${this.#root.id}-halo-${name}`, name, core, haloRadius);
    this.#lights.set(name, light);
    return light.node;
  }

  /** @param {string} hole */
  #drawLight(hole) {
    const rings = ["ring", "ring-core"].map((name) => svg("circle", { class: name, r: 8.5 }));
    return svg(
      "g",
      { transform: placed(this.#board.holes[hole]) },
      svg("circle", { class: "lens", r: 9.7 }),
      this.#addLight(hole, rings, 19),
    );
  }

  /** @param {string} hole */
  #drawHole(hole) {
    const socket = svg("g");
    const depth = Math.max(...this.#board.seats.map((seat) => seat.lane.indexOf(hole) + 1));
    const node = svg(
      "g",
      { class: "hole", "data-hole": hole, transform: placed(this.#board.holes[hole]) },
      svg("title", {}, hole),
      svg("circle", { class: "reach", r: 10.4 }),
      svg("circle", { class: "bore", r: 7.2 }),
      svg("text", { class: "depth", "aria-hidden": true }, depth ? String(depth) : ""),
      socket,
    );
    this.#holes.set(hole, { node, socket });
    return node;
  }

  #drawDome() {
    const r = this.#board.domeRadius;
    const pips = Object.entries(this.#board.pips).map(([pip, point]) =>
      svg(
        "g",
        { transform: placed(point) },
        svg("circle", { class: "pip", r: 3.9 }),
        this.#addLight(
          pip,
          [
            svg("circle", { r: 3.9, fill: "currentColor" }),
            svg("circle", { class: "pip-core", r: 2.4 }),
          ],
          8,
        ),
      ),
    );
    const glint = `M${-0.8 * r} ${-0.34 * r}A${0.87 * r} ${0.87 * r} 0 0 1 ${-0.2 * r} ${-0.845 * r}`;
    return svg(
      "g",
      { class: "dome" },
      svg("circle", { class: "dome-shadow", r: r + 4.5, cy: 1.4 }),
      svg("circle", { class: "collar", r: r + 3.5 }),
      svg("circle", { class: "well", r }),
      svg(
        "g",
        { class: "bubble" },
        ...pips,
        svg("circle", { class: "glass", r }),
        svg("path", { class: "glint", d: glint }),
      ),
    );
  }

  /** @param {string} name */
  #pointOf(name) {
    const seat = this.#board.seats.find(({ home }) => home === name);
    return seat ? homeMiddle(this.#board, seat) : this.#board.holes[name];
  }

  /**
   * It bows to one side, so that an arrow between neighbours is still long enough to see.
   * @param {Arrow} move
   */
  #shapeOf({ from, to, isBetter }) {
    const [start, end] = [this.#pointOf(from), this.#pointOf(to)];
    const bend = stepped(middleOf([start, end]), heading(start, end) + 90, isBetter ? 36 : 26);
    const tail = stepped(start, heading(start, bend), 8);
    const tip = stepped(end, heading(end, bend), 9);
    const barbs = [-28, 28].map((turn) => stepped(tip, heading(end, bend) + turn, 6));
    return { tail, bend, tip, barbs };
  }

  /** @param {Arrow} move */
  #headOf(move) {
    const { tip, barbs } = this.#shapeOf(move);
    return [tip, ...barbs];
  }

  /** @param {Arrow} move */
  #drawArrow(move) {
    const { tail, bend, tip, barbs } = this.#shapeOf(move);
    const d = `M${tail}Q${bend} ${tip}M${barbs[0]}L${tip}L${barbs[1]}`;
    const strokes = ["edge", "face"].map((part) => svg("path", { d, class: part }));
    const name = `${move.from} ${move.to}`;
    return svg("g", { class: move.isBetter ? "better" : "", "data-arrow": name }, ...strokes);
  }
}
