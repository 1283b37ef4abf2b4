// The live board: holes, lights, pegs and the dome, over the artwork.

import { drawArrow } from "./arrows.js";
import { RIM, drawArtwork } from "./artwork.js";
import { ChooserMarks } from "./chooser-marks.js";
import { setAttributes, setChildren, svg } from "./dom.js";
import { Light } from "./light.js";
import { LightPegs } from "./light-pegs.js";
import { pegShape } from "./pegs.js";
import { distance, placed } from "./plane.js";

/** @import { Arrow } from "./arrows.js" */
/** @import { Chooser } from "./chooser-marks.js" */
/** @import { LightPicture } from "./light-pegs.js" */
/** @import { Board, State, Words } from "./state.js" */

/**
 * @typedef {object} Picture
 * @property {Words} pegs The colour in each full hole.
 * @property {LightPicture} [light]
 * @property {State["glow"]} glow
 * @property {Words} [roles]
 * @property {Chooser} [chooser]
 * @property {Arrow[]} arrows
 */

const CLOSED = { outcomes: {}, selected: null };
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
  #marks;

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
    this.#marks = new ChooserMarks(board);
    this.dome = this.#drawDome();
    root.setAttribute("viewBox", [-side / 2, -side / 2, side, side].join(" "));
    root.append(
      drawArtwork(board, root.id),
      ...holes.map((hole) => this.#drawLight(hole)),
      ...holes.map((hole) => this.#drawHole(hole)),
      this.dome,
      this.#marks.node,
      this.#arrows,
      this.#lightPegs.node,
    );
  }

  /** @param {Picture} picture */
  show({ pegs, light = { pegs: {} }, glow, roles = {}, chooser = CLOSED, arrows }) {
    for (const [name, each] of this.#lights) each.show(glow[name], roles[name]);
    this.#lightPegs.show(light, pegs);
    for (const [hole, { node, socket }] of this.#holes) {
      setAttributes(node, { "data-peg": pegs[hole] ?? "" });
      setChildren(socket, pegs[hole] ? [pegs[hole]] : [], pegShape);
    }
    this.#marks.show(chooser);
    const needed = arrows.filter(({ from, to }) => from || !arrows.some((other) => other.from && other.to === to));
    setChildren(this.#arrows, needed, (arrow) => drawArrow(arrow, this.#board));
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
}
