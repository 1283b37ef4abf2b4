// Buttons that stay down while their choice holds.

import { byId, html, setAttributes } from "./dom.js";
import { say } from "./words.js";

/** @import { Preferences } from "./preferences.js" */

/** @param {string} text */
export const textButton = (text) => html("button", { type: "button" }, text);

/** @typedef {{isOn: () => boolean, choose: () => unknown}} Choice */

export class Choices {
  /** @type {{button: Element, isOn: () => boolean}[]} */
  #all = [];

  /**
   * @param {Element} group
   * @param {Element} button
   * @param {Choice} choice
   */
  add(group, button, { isOn, choose }) {
    group.append(button);
    button.addEventListener("click", () => {
      choose();
      this.refresh();
    });
    this.#all.push({ button, isOn });
  }

  /**
   * A button for each of a setting's words. The last part of its key names the group and its labels.
   * @param {Preferences} preferences
   * @param {string} key
   * @param {string[]} words
   */
  addSetting(preferences, key, words) {
    const [, name] = key.split(".");
    for (const word of words) {
      this.add(byId(name), textButton(say(`${name}.${word}`)), {
        isOn: () => preferences.get(key) === word,
        choose: () => preferences.set({ [key]: word }),
      });
    }
  }

  refresh() {
    for (const { button, isOn } of this.#all) setAttributes(button, { "aria-pressed": isOn() });
  }
}

/**
 * `chosen` with one of `all` added or removed, unless that would leave too few.
 * @param {string[]} all
 * @param {string[]} chosen
 * @param {string} item
 * @param {number} fewest
 */
export function toggled(all, chosen, item, fewest) {
  const result = all.filter((each) => chosen.includes(each) !== (each === item));
  return result.length < fewest ? chosen : result;
}
