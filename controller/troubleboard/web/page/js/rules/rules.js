// The view of the rules by which the next pop will be judged: what differs, and then the game in pictures.

import { byId, html, setChildren, setText } from "../dom.js";
import { hintsFor } from "../players/hints.js";
import { goesOn } from "../state.js";
import { keysUnder, listed, say } from "../words.js";
import { Legend } from "./legend.js";
import { drawPicture } from "./pictures.js";

/** @import { Board, State, Words } from "../state.js" */

// The sentences of each picture, in order: its own, and those of the house rules that bear on it.
const OWN = "own";
const PICTURES = {
  enter: ["enter_on", OWN, "tries"],
  move: [OWN],
  capture: [OWN, "safe_start"],
  again: [OWN, "three_sixes"],
  finish: [OWN, "fill_in_order", "overshoot", "lane_jumps"],
  win: [OWN, "partners"],
};
const TOLD_ONLY_IF_CHANGED = ["tries", "three_sixes", "lane_jumps"];

/** @param {string} text */
const item = (text) => html("li", {}, text);

export class RulesView {
  #legend;
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    this.#legend = new Legend(board);
    byId("legend").toggleAttribute("open", matchMedia("(min-width: 900px)").matches);
  }

  /** @param {State | null} state */
  show(state) {
    if (state === null) return;
    const standard = this.#board.presets.default;
    const next = Object.fromEntries(Object.keys(state.rules).map((option) => [option, state.settings[`rules.${option}`]]));
    const now = goesOn(state) ? state.rules : next;
    const [special, changes] = [differences(now, standard), differences(next, now)];
    setText(byId("rules-heading"), say(goesOn(state) ? "heading.rulesNow" : "heading.rulesNext"));
    setChildren(byId("rules-in-force"), special.length ? special : [say("rules.standard")], item);
    setChildren(byId("rules-to-come"), changes, item);
    byId("rule-changes").hidden = !changes.length;
    const pictures = Object.entries(PICTURES).map(([rule, parts]) => ({ rule, parts, rules: now }));
    setChildren(byId("the-rules"), pictures, (picture) => this.#drawRule(picture));
    const guide = keysUnder(state.has_sensors ? "guide." : "noSensors.guide.");
    setChildren(byId("board-guide"), guide, (key) => item(say(key)));
    const used = this.#board.seats.map((seat) => hintsFor(seat.colour, state.settings));
    const most = ["coach", "legal"].find((hints) => used.includes(hints)) ?? "none";
    this.#legend.show(most, state.has_sensors);
    byId("hints-are-off").hidden = most !== "none";
  }

  /** @param {{rule: string, parts: string[], rules: Words}} picture */
  #drawRule({ rule, parts, rules }) {
    const sentences = parts.flatMap((part) => {
      if (part === OWN) return [`${say(`rule.${rule}`)} `];
      const differs = rules[part] !== this.#board.presets.default[part];
      if (!differs && TOLD_ONLY_IF_CHANGED.includes(part)) return [];
      return [html(differs ? "mark" : "span", {}, sentence(part, rules[part])), " "];
    });
    const title = html("h3", {}, say(`rule.${rule}.title`));
    return html("li", {}, title, drawPicture(rule, rules, this.#board), html("p", {}, ...sentences));
  }
}

/**
 * A sentence for each rule that is not as it is among the others.
 * @param {Words} rules
 * @param {Words} others
 */
const differences = (rules, others) =>
  Object.entries(rules).flatMap(([option, word]) => (word === others[option] ? [] : [sentence(option, word)]));

/**
 * @param {string} option
 * @param {string} word
 */
function sentence(option, word) {
  if (option !== "enter_on") return say(`inForce.${option}.${word}`);
  return say("inForce.enter_on", { faces: listed(word.split(","), "disjunction") });
}
