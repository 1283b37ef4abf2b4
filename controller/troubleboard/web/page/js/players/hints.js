// Hints for everyone, and for each seat, so that a child can have the coach and a parent none.

import { Choices } from "../choices.js";
import { byId, html, setText, setValue } from "../dom.js";
import { colourName, seatName } from "../names.js";
import { say } from "../words.js";

/** @import { Preferences } from "../preferences.js" */
/** @import { Board, Words } from "../state.js" */

const HINTS = ["none", "legal", "coach"];

/**
 * @param {string} seat
 * @param {Words} settings
 */
export const hintsFor = (seat, settings) => settings[`hints.${seat}`] || settings["lights.hints"];

export class HintsPicker {
  #preferences;
  #choices = new Choices();
  /** @type {Map<string, HTMLSelectElement>} */
  #fields = new Map();

  /**
   * @param {Board} board
   * @param {Preferences} preferences
   */
  constructor(board, preferences) {
    this.#preferences = preferences;
    this.#choices.addSetting(preferences, "lights.hints", HINTS);
    for (const { colour: seat } of board.seats) {
      const field = html(
        "select",
        { "aria-label": say("hints.for", { colour: colourName(seat) }) },
        html("option", { value: "" }, say("hints.same")),
        ...HINTS.map((value) => html("option", { value }, say(`hints.${value}`))),
      );
      field.addEventListener("change", () => preferences.set({ [`hints.${seat}`]: field.value }));
      this.#fields.set(`hints.${seat}`, field);
      byId("seat-hints").append(html("label", { class: "row" }, html("span", {}, seatName(seat)), field));
    }
  }

  show() {
    this.#choices.refresh();
    setText(byId("hints-meaning"), say(`hints.${this.#preferences.get("lights.hints")}.meaning`));
    for (const [key, field] of this.#fields) setValue(field, this.#preferences.get(key));
  }
}
