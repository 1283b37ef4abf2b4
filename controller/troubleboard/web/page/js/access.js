// Whether this browser may control the game, and pairing it from a link.

import { command, get, toast } from "./api.js";
import { byId, byIdAs, setAttributes, setText } from "./dom.js";
import { recall, remember } from "./remembered.js";
import { isRunning } from "./state.js";
import { say } from "./words.js";

/** @import { State } from "./state.js" */

const PAIRING_LINK = "#pair=";
// Another tab may pair this browser, and `trouble pair --revoke` unpairs it, with no word to it.
const CHECK_MS = 3000;
const REFUSED = [400, 403, 413];

export const access = { control: false, watch: true, network: false, shutdown: false, board: "", pair_command: "trouble pair" };

export async function checkAccess() {
  Object.assign(access, (await pairFromLink()) ?? (await get("access")));
}

/** @param {() => void} onChecked */
export function keepCheckingAccess(onChecked) {
  const mayWatch = access.watch;
  // To start afresh also wipes the family's games from a page that may no longer show them.
  const check = () => checkAccess().then(() => (access.watch === mayWatch ? onChecked() : location.reload()));
  addEventListener("refused", check);
  addEventListener("hashchange", () => isPairingLink() && check());
  setInterval(() => {
    const mayChange = access.network || !access.control;
    const isHeard = !mayWatch || document.body.dataset.connected === "true";
    if (mayChange && isHeard && !document.hidden) check();
  }, CHECK_MS);
}

/** @param {State | null} state */
export function showAccess(state) {
  setAttributes(document.body, { "data-may-control": access.control });
  for (const group of document.querySelectorAll("[data-control]")) {
    const isHeard = group.matches("[data-needs-no-power]") ? state !== null : isRunning(state);
    group.toggleAttribute("disabled", !access.control || !isHeard);
  }
  for (const note of document.querySelectorAll(".unpaired")) note.toggleAttribute("hidden", access.control);
  if (access.control) byIdAs("pairing", HTMLDialogElement).close();
  setText(byId("pairing-command"), say("pairing.command", { command: access.pair_command }));
  const standing = !access.network ? "local" : access.control ? "paired" : "watching";
  setText(byId("access"), say(`access.${standing}`));
  byId("shutdown-card").toggleAttribute("hidden", !access.shutdown);
}

const isPairingLink = () => location.hash.startsWith(PAIRING_LINK);

// The key comes after the #, which no request carries, and leaves the address bar at once. It waits
// in the tab until the board has answered.
let waitingKey = recall("sessionStorage", "pairing");

/** @param {string} key */
function keepKey(key) {
  waitingKey = key;
  remember("sessionStorage", "pairing", key);
}

async function pairFromLink() {
  const isNew = isPairingLink();
  if (isNew) {
    keepKey(location.hash.slice(PAIRING_LINK.length));
    history.replaceState(null, "", location.pathname);
  }
  const key = waitingKey;
  if (!key) return null;
  keepKey("");
  /** @type {typeof access | null} */
  const paired = await command("pair", { key }, (status) => {
    if (REFUSED.includes(status)) return say("access.staleLink");
    keepKey(key);
    return isNew ? say("access.later") : "";
  });
  if (paired) toast(say("access.paired"));
  return paired;
}
