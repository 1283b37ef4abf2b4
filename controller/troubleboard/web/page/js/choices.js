// Buttons that stay down while their choice holds.

import { html, setAttributes } from "./dom.js";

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
