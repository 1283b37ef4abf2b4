// One NeoPixel on the screen: a bright core, and a halo that spills onto the board.

import { setAttributes, svg } from "./dom.js";

/** @import { State } from "./state.js" */

export const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {Record<string, number>} */
const STEADY_LEVELS = { peg: 0.3, path: 0.45, fault: 0.45 };

/**
 * The lights as they are; or, for those who ask for less motion, each held at one level.
 * @param {State} state
 * @returns {State["glow"]}
 */
export function shownGlow({ glow, roles, rolling, phase }) {
  if (!REDUCED_MOTION.matches) return glow;
  const steady = Object.entries(glow).flatMap(([name, rgb]) => {
    const role = roles[name];
    const isPip = name.startsWith("P");
    if (isPip ? rolling : !role && phase !== "setup") return [];
    const level = STEADY_LEVELS[role] ?? (role || isPip ? 1 : STEADY_LEVELS.peg);
    const brightest = Math.max(...rgb, 1);
    return [[name, rgb.map((channel) => Math.round((255 * level * channel) / brightest))]];
  });
  return Object.fromEntries(steady);
}

export class Light {
  /**
   * @param {string} id
   * @param {string} name
   * @param {Element[]} core
   * @param {number} haloRadius
   */
  constructor(id, name, core, haloRadius) {
    const stop = (/** @type {number} */ offset, /** @type {number} */ opacity) =>
      svg("stop", { offset, "stop-color": "currentColor", "stop-opacity": opacity });
    this.node = svg(
      "g",
      { class: "light", "data-light": name, opacity: 0 },
      svg("radialGradient", { id }, stop(0.42, 0.9), stop(0.62, 0.36), stop(0.82, 0.1), stop(1, 0)),
      svg("circle", { r: haloRadius, fill: `url(#${id})` }),
      ...core,
    );
  }

  // A dim light is drawn as a faint one at full colour: dark paint would look like a shadow.
  show(rgb = [0, 0, 0], role = "") {
    const level = Math.max(...rgb);
    const full = rgb.map((channel) => Math.round((255 * channel) / (level || 1)));
    const opacity = (level / 255).toFixed(2);
    setAttributes(this.node, { color: `rgb(${full})`, opacity, "data-role": role });
  }
}
