// The view of the settings of lights and sound, the language, phones, backups and shutting down.

import { access } from "./access.js";
import { command } from "./api.js";
import { Backups } from "./backups.js";
import { Choices } from "./choices.js";
import { byId, setText } from "./dom.js";
import { pegIcon } from "./pegs.js";
import { showPhones } from "./phones.js";
import { confirmed } from "./question.js";
import { PercentSlider } from "./slider.js";
import { SoundSettings } from "./sound-settings.js";
import { offerLanguages, say } from "./words.js";

/** @import { Preferences } from "./preferences.js" */
/** @import { Board, State } from "./state.js" */

const PALETTES = ["standard", "colour-blind"];

export class SettingsView {
  #choices = new Choices();
  #sound;
  #brightness;
  #backups = new Backups();
  // What only the paired may fetch is fetched again when that changes.
  /** @type {boolean | null} */
  #wasInControl = null;
  #isSaved = true;
  #wasGone = false;

  /**
   * @param {Board} board
   * @param {Preferences} preferences
   */
  constructor(board, preferences) {
    this.#sound = new SoundSettings(board, preferences);
    this.#choices.addSetting(preferences, "lights.palette", PALETTES);
    this.#choices.addSetting(preferences, "lights.theme", board.themes);
    // A family's own theme is a folder, which a page cannot name, and so could not come back to.
    byId("themes").hidden = !board.themes.includes(board.theme);
    byId("palette-pegs").append(...board.seats.map((seat) => pegIcon(seat.colour)));
    this.#brightness = new PercentSlider("brightness", "lights.brightness", preferences);
    offerLanguages(board.languages);
    byId("shutdown").addEventListener("click", () => shutDown(this.#isSaved));
  }

  close() {
    setText(byId("shutdown-outcome"), "");
    this.#backups.close();
    this.#wasInControl = null;
  }

  /** @param {State | null} state */
  show(state) {
    if (state && this.#wasGone) this.close();
    this.#wasGone = state === null;
    if (state && access.control !== this.#wasInControl) {
      this.#wasInControl = access.control;
      this.#backups.open();
      showPhones();
    }
    this.#isSaved = !state?.faults.includes("storage");
    this.#brightness.show();
    this.#choices.refresh();
    this.#sound.show();
  }
}

/** @param {boolean} isSaved */
async function shutDown(isSaved) {
  if (!(await confirmed(isSaved ? "shutdown" : "shutdownUnsaved"))) return;
  let outcome = say("shutdown.begun");
  await command("shutdown", { confirm: true }, (status, usual) => {
    // With no answer at all, the Pi may have gone down before it could give one.
    outcome = status ? `${usual} ${say("shutdown.failed")}` : say("shutdown.unsure");
    return "";
  });
  setText(byId("shutdown-outcome"), outcome);
}
