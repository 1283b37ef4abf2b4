// Backing up and restoring, in Settings.

import { access } from "./access.js";
import { LONG_PATIENCE_MS, download, get, longCommand } from "./api.js";
import { byId, byIdAs, html, setChildren, setText } from "./dom.js";
import { confirmed } from "./question.js";
import { say, when } from "./words.js";

/** @typedef {{number: number, at: string, games: number}} Replaced */

export class Backups {
  #largest = Infinity;

  constructor() {
    const picker = byIdAs("backup-file", HTMLInputElement);
    byId("back-up").addEventListener("click", backUp);
    byId("restore").addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      const [file] = picker.files ?? [];
      picker.value = "";
      if (file?.size > this.#largest) tell(say("refusal.backup_oversized"));
      else if (file) this.#restore("restore", file);
    });
  }

  async open() {
    /** @type {{replaced: Replaced[], largest: number} | null} */
    const answer = access.control ? await get("replaced") : null;
    this.#largest = answer?.largest ?? Infinity;
    setChildren(byId("replaced"), answer?.replaced ?? [], ({ number, at, games }) => {
      const name = say("backup.replaced", { time: when(at) });
      const button = html("button", { "aria-label": `${say("backup.bringBack")}: ${name}` }, say("backup.bringBack"));
      button.addEventListener("click", () => this.#restore(`replaced/${number}/restore`, {}));
      return html("li", {}, html("span", {}, name, html("small", {}, say("backup.games", { count: games }))), button);
    });
  }

  close() {
    tell("");
  }

  /**
   * @param {string} path
   * @param {object} body
   */
  async #restore(path, body) {
    if (!(await confirmed("restore"))) return;
    tell(say("backup.restoring"));
    /** @type {{games: number, calibration_left_out: boolean} | null} */
    const answer = await longCommand(path, body, (_, usual) => (tell(usual), ""));
    if (!answer) return;
    const leftOut = answer.calibration_left_out ? ` ${say("backup.calibrationLeftOut")}` : "";
    tell(say("backup.restored", { count: answer.games }) + leftOut);
    this.open();
  }
}

/** @param {string} text */
const tell = (text) => setText(byId("backup-outcome"), text);

async function backUp() {
  tell(say("backup.making"));
  const day = new Date().toLocaleDateString("sv");
  tell(say((await download("backup", `trouble-${day}.backup`, LONG_PATIENCE_MS)) ? "backup.made" : "backup.failed"));
}
