// A slider for a setting from 0 to 1, with its percentage written beside it.

import { byId, byIdAs, setAttributes, setText, setValue } from "./dom.js";
import { percent } from "./words.js";

/** @import { Preferences } from "./preferences.js" */

export class PercentSlider {
  #field;
  #setting;
  #preferences;

  /**
   * @param {string} id
   * @param {string} setting
   * @param {Preferences} preferences
   */
  constructor(id, setting, preferences) {
    this.#field = byIdAs(id, HTMLInputElement);
    this.#setting = setting;
    this.#preferences = preferences;
    this.#field.addEventListener("input", () => this.#showPercentage());
    this.#field.addEventListener("change", () =>
      preferences.set({ [setting]: String(this.#field.valueAsNumber / 100) }),
    );
  }

  show() {
    setValue(this.#field, Math.round(100 * Number(this.#preferences.get(this.#setting))));
    this.#showPercentage();
  }

  #showPercentage() {
    const shown = percent(this.#field.valueAsNumber / 100);
    setText(byId(`${this.#field.id}-shown`), shown);
    setAttributes(this.#field, { "aria-valuetext": shown });
  }
}
