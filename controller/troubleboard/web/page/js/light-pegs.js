// The pegs of the colours in light. Each travels along its route, so that the eye can follow it.

import { setAttributes, svg } from "./dom.js";
import { REDUCED_MOTION } from "./light.js";
import { markInLight, pegShape } from "./pegs.js";

/** @import { Board, Words } from "./state.js" */

/** @typedef {{colour: string, hole: string, node: SVGGElement}} Peg */

/**
 * @typedef {object} LightPicture
 * @property {Words} pegs The colour in each hole that has a light peg.
 * @property {boolean} [isLive] Whether a peg that has changed its hole is seen to travel.
 * @property {string | null} [walker] The colour that is making its move, one hole at a time.
 */

export class LightPegs {
  node = svg("g", { class: "light-pegs" });
  #board;
  /** @type {Peg[]} */
  #pegs = [];

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    markInLight(this.node, board.seats.map((seat) => seat.colour));
  }

  /**
   * @param {LightPicture} picture
   * @param {Words} realPegs A light peg perches on one of these, so that both are seen.
   */
  show({ pegs, isLive, walker }, realPegs) {
    for (const { colour } of this.#board.seats) {
      const own = this.#pegs.filter((peg) => peg.colour === colour);
      const left = own.filter(({ hole }) => pegs[hole] !== colour);
      const isNew = (/** @type {string} */ hole) => !own.some((peg) => peg.hole === hole);
      const reached = Object.keys(pegs).filter((hole) => pegs[hole] === colour && isNew(hole));
      // While a walker shares a hole with another light peg, the state has only one of the two.
      if (walker && left.length === 1 && !reached.length) continue;
      if (isLive && left.length === 1 && reached.length === 1) {
        this.#travel(left[0], reached[0], colour === walker);
      } else {
        for (const peg of left) this.#remove(peg);
        for (const hole of reached) this.#add(colour, hole);
      }
    }
    for (const { hole, node } of this.#pegs) node.classList.toggle("perched", hole in realPegs);
  }

  /**
   * @param {string} colour
   * @param {string} hole
   */
  #add(colour, hole) {
    const peg = { colour, hole, node: svg("g", { "data-light-peg": colour }, pegShape(colour)) };
    this.#pegs.push(peg);
    this.#put(peg, hole);
  }

  /** @param {Peg} peg */
  #remove(peg) {
    peg.node.remove();
    this.#pegs = this.#pegs.filter((other) => other !== peg);
  }

  /**
   * The last to arrive is on top.
   * @param {Peg} peg
   * @param {string} hole
   */
  #put(peg, hole) {
    peg.hole = hole;
    peg.node.style.transform = this.#transformTo(hole);
    setAttributes(peg.node, { "data-at": hole });
    this.node.append(peg.node);
  }

  /**
   * A peg that was captured or taken back keeps pace with its light, which runs the same way.
   * @param {Peg} peg
   * @param {string} target
   * @param {boolean} isWalking
   */
  #travel(peg, target, isWalking) {
    const holes = this.#way(peg, target);
    this.#put(peg, target);
    if (REDUCED_MOTION.matches) return;
    const { afterMs, stepMs, longestMs } = this.#board.run;
    const step = Math.min(stepMs, longestMs / holes.length);
    const timing = { delay: isWalking ? 0 : afterMs + step / 2, duration: step * (holes.length - 1) };
    const transform = holes.map((hole) => this.#transformTo(hole));
    peg.node.animate({ transform }, { ...timing, fill: "backwards" });
  }

  /**
   * The holes from a peg's own to another, forwards or backwards along its route.
   * @param {Peg} peg
   * @param {string} target
   */
  #way({ colour, hole }, target) {
    const route = this.#board.seats.find((seat) => seat.colour === colour)?.route ?? [];
    const [from, to] = [route.indexOf(hole), route.indexOf(target)]; // A Home is at -1.
    const between = route.slice(Math.min(from, to) + 1, Math.max(from, to, 0));
    return [hole, ...(from < to ? between : between.reverse()), target];
  }

  /** @param {string} hole */
  #transformTo(hole) {
    const [x, y] = this.#board.holes[hole];
    return `translate(${x}px, ${y}px)`;
  }
}
