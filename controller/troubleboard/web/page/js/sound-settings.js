// The settings for sound of the board itself.

import { Choices } from "./choices.js";
import { byIdAs, html, setValue } from "./dom.js";
import { PercentSlider } from "./slider.js";

/** @import { Preferences } from "./preferences.js" */
/** @import { Board } from "./state.js" */

const VOICES = ["off", "help", "all", "counting"];

export class SoundSettings {
  #preferences;
  #choices = new Choices();
  #sliders;
  #language = byIdAs("voice-language", HTMLSelectElement);

  /**
   * @param {Board} board
   * @param {Preferences} preferences
   */
  constructor(board, preferences) {
    this.#preferences = preferences;
    this.#choices.addSetting(preferences, "sound.voice", VOICES);
    this.#sliders = [
      new PercentSlider("volume", "sound.volume", preferences),
      new PercentSlider("max-volume", "sound.max_volume", preferences),
    ];
    this.#language.append(
      ...board.spoken.map((value) => html("option", { value, lang: value }, board.languages[value])),
    );
    this.#language.addEventListener("change", () =>
      preferences.set({ "sound.language": this.#language.value }),
    );
  }

  show() {
    setValue(this.#language, this.#preferences.get("sound.language"));
    for (const slider of this.#sliders) slider.show();
    this.#choices.refresh();
  }
}
