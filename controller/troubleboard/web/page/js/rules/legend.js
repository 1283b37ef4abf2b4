// What each light means, beside that light. The colours and rhythms are the board's own.

import { byId, html } from "../dom.js";
import { REDUCED_MOTION } from "../light.js";
import { paint } from "../names.js";
import { markInLight, pegIcon } from "../pegs.js";
import { canSay, keysUnder, say } from "../words.js";

/** @import { Board, Style } from "../state.js" */

const HINTS = ["movable", "target", "path", "capture"];
const FOR_REAL_PEGS = ["peg", "lift", "place", "check", "fault", "long_hold"];
const LIGHT_PEGS = ["light", "travelling"];
const ASKING = ["turn", "not_best", "light", "choice", ...HINTS, "peg", "lift", "place", "check", "fault"];
const [FAST_MS, SLOW_MS, DIM] = [700, 2000, 0.6];
const LIGHTS_IN_A_WAVE = 4;

export class Legend {
  /** @type {Map<string, HTMLElement>} */
  #items = new Map();
  /** @type {Animation[]} */
  #rhythms = [];
  #colour;

  /** @param {Board} board */
  constructor(board) {
    this.#colour = board.seats[0].colour;
    markInLight(byId("legend"), [this.#colour]);
    const { movable } = board.holeLights;
    const notBest = { ...movable, levels: movable.levels.map((level) => level * board.notBest) };
    for (const item of this.#drawAll({ ...board.holeLights, not_best: notBest })) {
      byId(ASKING.includes(String(item.dataset.legend)) ? "hole-lights" : "other-lights").append(item);
    }
    byId("die-lights").append(...this.#drawAll(board.dieLights));
    REDUCED_MOTION.addEventListener("change", () => this.#obeyMotionSetting());
    this.#obeyMotionSetting();
  }

  /**
   * @param {string} hints
   * @param {boolean} hasSensors
   */
  show(hints, hasSensors) {
    for (const [name, item] of this.#items) {
      const isOff = HINTS.includes(name) ? hints === "none" : FOR_REAL_PEGS.includes(name) && !hasSensors;
      item.hidden = isOff || (name === "not_best" && hints !== "coach");
    }
  }

  /** @param {Record<string, Style>} styles */
  #drawAll(styles) {
    // The catalogue has them in the order in which a game brings them.
    const names = keysUnder("light.").map((key) => key.slice("light.".length));
    return names.flatMap((name) => {
      const style = styles[name];
      if (!style) return [];
      const count = style.stagger ? LIGHTS_IN_A_WAVE : 1;
      const lights = LIGHT_PEGS.includes(name)
        ? [pegIcon(this.#colour)]
        : Array.from({ length: count }, (_, order) => this.#drawLight(style, order));
      const sample = html("span", { class: `sample ${paint(this.#colour)}` }, ...lights);
      const words = html("span", {}, say(`light.${name}`), " ", html("small", {}, rhythmWords(style)));
      const item = html("li", { "data-legend": name }, sample, words);
      this.#items.set(name, item);
      return item;
    });
  }

  /**
   * @param {Style} style
   * @param {number} order
   */
  #drawLight({ tint, period, stagger, levels }, order) {
    const light = html("i");
    if (tint) light.style.color = `rgb(${tint.map((channel) => Math.round(255 * channel))})`;
    light.style.opacity = String(Math.max(...levels));
    const timing = { duration: period, iterations: Infinity, delay: period * (order * stagger - 1) };
    this.#rhythms.push(light.animate({ opacity: levels }, timing));
    return light;
  }

  #obeyMotionSetting() {
    for (const rhythm of this.#rhythms) rhythm[REDUCED_MOTION.matches ? "cancel" : "play"]();
  }
}

/** @param {Style} style A rhythm that a family's theme has made up has no words. */
function rhythmWords({ rhythm, period, levels }) {
  if (!canSay(`rhythm.${rhythm}`)) return "";
  const pace = rhythm === "steady" ? "" : period <= FAST_MS ? "fast" : period >= SLOW_MS ? "slow" : "";
  const manners = [pace, Math.max(...levels) <= DIM ? "dim" : ""].filter(Boolean);
  return manners.reduce((words, how) => say(`rhythm.how.${how}`, { rhythm: words }), say(`rhythm.${rhythm}`));
}
