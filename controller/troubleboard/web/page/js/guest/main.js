// The guest's page: taking the seat, and then following the game.

import { watch } from "../connection.js";
import { byId, setAttributes, setText } from "../dom.js";
import { setPaints } from "../names.js";
import { Sound } from "../sound.js";
import { loadBoard } from "../start.js";
import { offerLanguages, say } from "../words.js";
import { GuestView } from "./view.js";

/** @import { GuestState } from "../state.js" */

const LINK = "#seat=";
const RETRY_MS = 1000;
const PATIENCE_MS = 15_000;

// Trades the link's token for a cookie, and says whether there is a seat.
async function takeSeat() {
  const token = location.hash.startsWith(LINK) ? encodeURIComponent(location.hash.slice(LINK.length)) : "";
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  for (;;) {
    const signal = AbortSignal.timeout?.(PATIENCE_MS);
    const answer = await fetch("api/seat", { method: "POST", headers, signal }).catch(() => null);
    // Somebody may be looking on, by a shared screen.
    if (answer?.ok) history.replaceState(null, "", location.pathname);
    if (answer?.ok || answer?.status === 403) return answer.ok;
    await new Promise((retry) => setTimeout(retry, RETRY_MS));
  }
}

const board = await loadBoard();
const sound = new Sound(board, true);
/** @type {GuestView | null} */
let view = null;

/** @param {GuestState | null} state */
function onState(state) {
  if (state && !view) {
    setPaints(board, state.paints.join());
    view = new GuestView(board);
  }
  setAttributes(document.body, { "data-connected": state !== null, "data-outage": state ? "" : "serverGone" });
  if (state) setAttributes(document.body, { "data-palette": state.palette });
  sound.update(state);
  view?.show(state);
}

offerLanguages(board.languages);
sound.offerSwitch();
for (const type of ["hashchange", "refused"]) addEventListener(type, () => location.reload());
if (await takeSeat()) watch(onState, () => {}, `?language=${document.documentElement.lang}`);
else {
  setAttributes(document.body, { "data-seatless": true });
  setText(byId("sentence"), say("guest.ended"));
}
