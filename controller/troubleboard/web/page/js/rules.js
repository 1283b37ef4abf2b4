// The view of the rules, the house rules by which the next pop will be judged, and the lights.

import { byId, html, setChildren, setText } from "./dom.js";
import { Legend } from "./legend.js";
import { hintsFor } from "./seat-hints.js";
import { goesOn } from "./state.js";
import { keysUnder, listed, say } from "./words.js";

/** @import { Board, State } from "./state.js" */

/** @param {string} text */
const item = (text) => html("li", {}, text);

export class RulesView {
  #legend;
  #seats;

  /** @param {Board} board */
  constructor(board) {
    this.#seats = board.seats.map((seat) => seat.colour);
    byId("the-rules").append(...keysUnder("rule.").map((key) => item(say(key))));
    this.#legend = new Legend(board, byId("hole-lights"), byId("die-lights"));
  }

  /** @param {State | null} state */
  show(state) {
    if (state === null) return;
    const options = Object.keys(state.rules);
    const next = options.map((option) => sentence(option, state.settings[`rules.${option}`]));
    const now = goesOn(state) ? options.map((option) => sentence(option, state.rules[option])) : next;
    const changes = next.filter((words) => !now.includes(words));
    setText(byId("rules-heading"), say(goesOn(state) ? "heading.rulesNow" : "heading.rulesNext"));
    setChildren(byId("rules-in-force"), now, item);
    setChildren(byId("rules-to-come"), changes, item);
    byId("rule-changes").hidden = !changes.length;
    const guide = keysUnder(state.has_sensors ? "guide." : "noSensors.guide.");
    setChildren(byId("board-guide"), guide, (key) => item(say(key)));
    const used = this.#seats.map((seat) => hintsFor(seat, state.settings));
    const most = ["coach", "legal"].find((hints) => used.includes(hints)) ?? "none";
    this.#legend.show(most, state.has_sensors);
    byId("hints-are-off").hidden = most !== "none";
  }
}

/**
 * @param {string} option
 * @param {string} word
 */
function sentence(option, word) {
  if (option !== "enter_on") return say(`inForce.${option}.${word}`);
  return say("inForce.enter_on", { faces: listed(word.split(","), "disjunction") });
}
