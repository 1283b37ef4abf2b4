// Joins the parts of the page.

import { access, checkAccess, keepCheckingAccess, showAccess } from "./access.js";
import { outageSentences } from "./advice.js";
import { watch } from "./connection.js";
import { byId, setAttributes, setText } from "./dom.js";
import { DomePairing } from "./dome-pairing.js";
import { GameView } from "./game.js";
import { HistoryView } from "./history/history.js";
import { ReplayView } from "./history/replay.js";
import { setPaints, withSeating } from "./names.js";
import { PlayersView } from "./players/players.js";
import { Preferences } from "./preferences.js";
import { Router } from "./router.js";
import { RulesView } from "./rules/rules.js";
import { ServiceView } from "./service.js";
import { SettingsView } from "./settings.js";
import { Sound } from "./sound.js";
import { fetchBoard, loadBoard } from "./start.js";
import { outagesOf } from "./state.js";
import { guardAgainstSecondTaps } from "./taps.js";
import { showVersion } from "./version.js";
import { offerLanguageToVoice } from "./voice-language.js";

/** @import { State } from "./state.js" */

const followInvitation = () => location.hash.startsWith("#seat=") && location.replace(`guest/${location.hash}`);
followInvitation();
addEventListener("hashchange", followInvitation);

const board = await loadBoard();
await checkAccess();
const Simulator = board.simulator ? (await import("./sim/simulator.js")).Simulator : null;
const sound = new Sound(board, board.simulator);
const preferences = new Preferences("settings", draw);
/** @type {Router | null} */
let router = null;
/** @type {GameView | null} */
let game = null;
let paintOrder = "";
/** @type {State | null} */
let state = null;

// Nothing can be drawn or named until the first state has said how the board is painted.
/** @param {State} first */
function build(first) {
  paintOrder = first.settings["lights.colours"];
  setPaints(board, paintOrder);
  game = new GameView(board, Simulator, draw);
  const views = {
    game,
    players: new PlayersView(board, preferences, draw, () => game?.simulator?.focusDome()),
    history: new HistoryView(),
    replay: new ReplayView(board),
    rules: new RulesView(board),
    settings: new SettingsView(board, preferences),
    service: new ServiceView(board),
  };
  router = new Router(views, draw);
}

function draw() {
  const [gravest = ""] = outagesOf(state);
  setAttributes(document.body, { "data-connected": state !== null, "data-outage": gravest });
  const isToldInView = router?.name === "game" && game?.isSentenceInSight;
  setText(byId("outage"), isToldInView ? "" : outageSentences(state).join(" "));
  showAccess(state);
  if (state) {
    const palette = preferences.get("lights.palette");
    setAttributes(document.body, { "data-palette": palette, "data-has-sensors": state.has_sensors });
    offerLanguageToVoice(board, preferences);
  }
  router?.view.show(state);
}

// The program that comes back may be another one: `trouble run` in place of `trouble sim`.
async function onReconnect() {
  if (JSON.stringify(await fetchBoard()) !== JSON.stringify(board)) location.reload();
  else await Promise.all([showVersion(), checkAccess().then(() => state && draw())]);
}

/** @param {State | null} latest */
function onState(latest) {
  if (latest) {
    if (router && latest.settings["lights.colours"] !== paintOrder) return location.reload();
    if (latest.settings["lights.theme"] !== board.theme) return location.reload();
    preferences.update(latest);
    if (!router) build(latest);
  }
  sound.update(latest);
  state = latest && withSeating(latest);
  draw();
}

guardAgainstSecondTaps();
sound.offerSwitch();
keepCheckingAccess(draw);
const pairing = new DomePairing(board);
showAccess(null);
if (access.watch) {
  watch(onState, onReconnect);
  showVersion();
} else pairing.lockOut();
