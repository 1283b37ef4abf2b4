// The settings for sound: the board's own, and whether this browser plays too.

import { Choices, textButton } from "./choices.js";
import { byId, html, setAttributes, setText, setValue } from "./dom.js";
import { percent, say } from "./words.js";

const VOICES = ["all", "help", "off"];

export class SoundSettings {
  #preferences;
  #sound;
  #choices = new Choices();
  #volume = /** @type {HTMLInputElement} */ (byId("volume"));
  #language = /** @type {HTMLSelectElement} */ (byId("voice-language"));

  /**
   * @param {import("./state.js").Board} board
   * @param {import("./preferences.js").Preferences} preferences
   * @param {import("./sound.js").Sound} sound
   */
  constructor(board, preferences, sound) {
    this.#preferences = preferences;
    this.#sound = sound;
    for (const word of VOICES) {
      this.#choices.add(byId("voice"), textButton(say(`voice.${word}`)), {
        isOn: () => preferences.get("sound.voice") === word,
        choose: () => preferences.set({ "sound.voice": word }),
      });
    }
    for (const isOn of [true, false]) {
      this.#choices.add(byId("sound-here"), textButton(say(isOn ? "sound.on" : "sound.off")), {
        isOn: () => sound.isOn === isOn,
        choose: () => sound.turn(isOn),
      });
    }
    this.#volume.addEventListener("input", () => this.#showVolume());
    this.#volume.addEventListener("change", () =>
      preferences.set({ "sound.volume": String(this.#volume.valueAsNumber / 100) }),
    );
    this.#language.append(
      ...board.spoken.map((value) => html("option", { value, lang: value }, board.languages[value])),
    );
    this.#language.addEventListener("change", () =>
      preferences.set({ "sound.language": this.#language.value }),
    );
  }

  show() {
    setValue(this.#volume, Math.round(100 * Number(this.#preferences.get("sound.volume"))));
    setValue(this.#language, this.#preferences.get("sound.language"));
    this.#showVolume();
    byId("no-voice").hidden = !(this.#sound.isOn && this.#sound.hasNoVoice);
    this.#choices.refresh();
  }

  #showVolume() {
    const shown = percent(this.#volume.valueAsNumber / 100);
    setText(byId("volume-shown"), shown);
    setAttributes(this.#volume, { "aria-valuetext": shown });
  }
}
