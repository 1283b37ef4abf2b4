// The view of the settings of lights and sound, the language, and shutting down.

import { command } from "./api.js";
import { Choices, textButton } from "./choices.js";
import { byId, html, setAttributes, setText, setValue } from "./dom.js";
import { pegIcon } from "./pegs.js";
import { confirmed } from "./question.js";
import { HINTS, SeatHints } from "./seat-hints.js";
import { SoundSettings } from "./sound-settings.js";
import { chooseLanguage, chosenLanguage, percent, say } from "./words.js";

const OPTIONS = { hints: HINTS, palette: ["standard", "colour-blind"] };

export class SettingsView {
  #preferences;
  #choices = new Choices();
  #parts;
  #isSaved = true;
  #wasGone = false;

  /**
   * @param {import("./state.js").Board} board
   * @param {any} preferences
   * @param {import("./sound.js").Sound} sound
   */
  constructor(board, preferences, sound) {
    this.#preferences = preferences;
    this.#parts = [new SeatHints(board, preferences), new SoundSettings(board, preferences, sound)];
    for (const [setting, words] of Object.entries(OPTIONS)) {
      for (const word of words) {
        this.#choices.add(byId(setting), textButton(say(`${setting}.${word}`)), {
          isOn: () => preferences.get(`lights.${setting}`) === word,
          choose: () => preferences.set({ [`lights.${setting}`]: word }),
        });
      }
    }
    byId("palette-pegs").append(...board.seats.map((seat) => pegIcon(seat.colour)));
    byId("brightness").addEventListener("input", showBrightness);
    byId("brightness").addEventListener("change", ({ target }) =>
      preferences.set({ "lights.brightness": String(target.value / 100) }),
    );
    offerLanguages(board.languages);
    byId("shutdown").addEventListener("click", () => shutDown(this.#isSaved));
  }

  close() {
    setText(byId("shutdown-outcome"), "");
  }

  /** @param {import("./state.js").State | null} state */
  show(state) {
    if (state && this.#wasGone) this.close();
    this.#wasGone = state === null;
    this.#isSaved = !state?.faults.includes("storage");
    setValue(byId("brightness"), Math.round(100 * this.#preferences.get("lights.brightness")));
    showBrightness();
    setText(byId("hints-meaning"), say(`hints.${this.#preferences.get("lights.hints")}.meaning`));
    this.#choices.refresh();
    for (const part of this.#parts) part.show();
  }
}

function showBrightness() {
  const shown = percent(byId("brightness").value / 100);
  setText(byId("brightness-shown"), shown);
  setAttributes(byId("brightness"), { "aria-valuetext": shown });
}

function offerLanguages(languages) {
  const select = byId("language");
  select.append(
    html("option", { value: "" }, say("settings.automatic")),
    ...Object.entries(languages).map(([value, name]) =>
      html("option", { value, lang: value }, name),
    ),
  );
  select.value = chosenLanguage() in languages ? chosenLanguage() : "";
  select.addEventListener("change", () => chooseLanguage(select.value));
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
