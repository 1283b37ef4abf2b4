// Which version the board runs, and whether an upgrade was undone.

import { get, toast } from "./api.js";
import { byId, setText } from "./dom.js";
import { recall, remember } from "./remembered.js";
import { say } from "./words.js";

export async function showVersion() {
  /** @type {{version: string, build: string, failed_upgrade: string | null} | null} */
  const answer = await get("version");
  if (!answer) return;
  const failure = answer.failed_upgrade === null ? "" : say("version.undone", answer);
  setText(byId("version"), say("version.running", answer));
  setText(byId("failed-upgrade"), failure);
  if (failure && failure !== recall("localStorage", "failedUpgrade")) toast(failure);
  remember("localStorage", "failedUpgrade", failure);
}
