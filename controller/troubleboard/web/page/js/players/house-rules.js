// The house rules of the next game: the presets, and behind them each single option.

import { Choices, textButton, toggled } from "../choices.js";
import { byId, html, setText } from "../dom.js";
import { say } from "../words.js";

/** @import { Preferences } from "../preferences.js" */
/** @import { Board, Words } from "../state.js" */

const FACES = ["1", "2", "3", "4", "5", "6"];

export class HouseRulesPicker {
  #board;
  #preferences;
  #afterChoosing;
  #choices = new Choices();
  /** @type {Map<string, HTMLElement>} Where each preset's length is written. */
  #lengths = new Map();

  /**
   * @param {Board} board
   * @param {Preferences} preferences
   * @param {(rules: Words) => void} afterChoosing
   */
  constructor(board, preferences, afterChoosing) {
    this.#board = board;
    this.#preferences = preferences;
    this.#afterChoosing = afterChoosing;
    for (const [name, rules] of Object.entries(board.presets)) this.#addPreset(name, rules);
    this.#addFaces();
    for (const [option, words] of Object.entries(board.options)) {
      if (words.length === 2) this.#addSwitch(option, words);
      else this.#addSegments(option, words);
    }
  }

  /** @param {number} players How many colours will play, or 0 if that is not yet known. */
  show(players) {
    for (const [name, node] of this.#lengths) {
      const minutes = this.#board.usualMinutes[name];
      const range = say("rules.minutesBetween", { least: minutes[2], most: minutes[4] });
      setText(node, players ? say("rules.minutes", { minutes: minutes[players] }) : range);
    }
    const isPreset = Object.values(this.#board.presets).some((rules) => this.#areChosen(rules));
    setText(byId("options-heading"), say(isPreset ? "rules.options" : "rules.optionsChanged"));
    for (const box of byId("options").querySelectorAll("input")) {
      box.checked = this.#word(box.name) === box.value;
    }
    this.#choices.refresh();
  }

  /**
   * @param {string} name
   * @param {Words} rules
   */
  #addPreset(name, rules) {
    const [button, length] = [textButton(say(`rules.preset.${name}`)), html("small")];
    button.append(" ", length);
    this.#lengths.set(name, length);
    this.#addChoice(byId("presets"), button, rules);
  }

  #addFaces() {
    const group = this.#addRow("enter_on");
    const entering = () => this.#word("enter_on").split(",");
    for (const face of FACES) {
      this.#choices.add(group, textButton(face), {
        isOn: () => entering().includes(face),
        choose: () => this.#choose({ enter_on: toggled(FACES, entering(), face, 1).join(",") }),
      });
    }
  }

  /**
   * @param {string} option
   * @param {string[]} words
   */
  #addSwitch(option, [off, on]) {
    const box = html("input", { type: "checkbox", name: option, value: on });
    box.addEventListener("change", () => this.#choose({ [option]: box.checked ? on : off }));
    const label = html("span", {}, say(`rules.${option}`));
    byId("options").append(html("label", { class: "check" }, box, label));
  }

  /**
   * @param {string} option
   * @param {string[]} words
   */
  #addSegments(option, words) {
    const group = this.#addRow(option);
    for (const word of words) this.#addChoice(group, textButton(word), { [option]: word });
  }

  /** @param {string} option */
  #addRow(option) {
    const name = say(`rules.${option}`);
    const id = option.replaceAll("_", "-");
    const group = html("div", { class: "segments", id, role: "group", "aria-label": name });
    byId("options").append(html("div", { class: "row" }, html("span", {}, name), group));
    return group;
  }

  /**
   * @param {Element} group
   * @param {Element} button
   * @param {Words} rules
   */
  #addChoice(group, button, rules) {
    this.#choices.add(group, button, {
      isOn: () => this.#areChosen(rules),
      choose: () => this.#choose(rules),
    });
  }

  /** @param {string} option */
  #word(option) {
    return this.#preferences.get(`rules.${option}`);
  }

  /** @param {Words} rules */
  #areChosen(rules) {
    return Object.entries(rules).every(([option, word]) => this.#word(option) === word);
  }

  /** @param {Words} rules */
  #choose(rules) {
    const words = Object.entries(rules).map(([option, word]) => [`rules.${option}`, word]);
    this.#preferences.set(Object.fromEntries(words));
    this.#afterChoosing(rules);
  }
}
