// The settings for sound: the board's own, and whether this browser plays too.

import { Choices, textButton } from "./choices.js";
import { byId, byIdAs, html, setValue } from "./dom.js";
import { PercentSlider } from "./slider.js";
import { say } from "./words.js";

/** @import { Preferences } from "./preferences.js" */
/** @import { Sound } from "./sound.js" */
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
   * @param {Sound} sound
   */
  constructor(board, preferences, sound) {
    this.#preferences = preferences;
    this.#choices.addSetting(preferences, "sound.voice", VOICES);
    for (const isOn of [true, false]) {
      this.#choices.add(byId("sound-here"), textButton(say(isOn ? "sound.on" : "sound.off")), {
        isOn: () => sound.isOn === isOn,
        choose: () => sound.turn(isOn),
      });
    }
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
