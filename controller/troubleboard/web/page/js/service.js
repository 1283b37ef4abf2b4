// The view of every sensor and light, for whoever looks after the board.

import { command, download, toast } from "./api.js";
import { Calibration } from "./calibration.js";
import { byId, html, setAttributes, setChildren, setText } from "./dom.js";
import { shownGlow } from "./light.js";
import { holeName, seatName } from "./names.js";
import { faultySensors, isRunning, seesItsHoles, wordingFor } from "./state.js";
import { Tool } from "./tool.js";
import { listed, say } from "./words.js";

/** @import { Board, State } from "./state.js" */

export class ServiceView {
  /** @type {Map<string, {tile: Element, reading: Element, note: Element}>} */
  #tiles = new Map();
  /** @type {Map<string, HTMLElement>} */
  #lamps = new Map();
  /** @type {Map<string, HTMLElement>} */
  #trustHome = new Map();
  /** @type {string[]} */
  #faults = [];
  /** @type {number | null | undefined} The dome's last press before this view was opened. */
  #earlierPress;
  #calibration;
  #tool;

  /** @param {Board} board */
  constructor(board) {
    this.#addGroup(
      say("service.track"),
      board.track.map((hole) => this.#tile(hole)),
    );
    for (const { colour, home, homeHoles, lane } of board.seats) {
      const tiles = [...homeHoles, ...lane].map((hole) => this.#tile(hole));
      const trust = html("button", { type: "button", hidden: "" }, say("service.trustHome", { home: holeName(home) }));
      trust.addEventListener("click", () => command("trust", { hole: home }));
      this.#trustHome.set(home, trust);
      this.#addGroup(seatName(colour), tiles).append(trust);
    }
    const pips = Object.keys(board.pips).map((pip) =>
      html("span", { class: "tile" }, this.#lamp(pip), html("b", {}, pip)),
    );
    this.#addGroup(say("service.die"), pips);
    byId("report").addEventListener("click", downloadReport);
    this.#calibration = new Calibration(board);
    this.#tool = new Tool(board, () => this.#calibration.open());
  }

  open() {
    this.#earlierPress = undefined;
    this.#calibration.open();
    this.#tool.open();
  }

  close() {
    this.#calibration.close();
    this.#tool.close();
  }

  /** @param {State | null} state */
  show(state) {
    const seen = seesItsHoles(state) ? state : null;
    const { faults = [], suspects = [] } = state && isRunning(state) ? state : {};
    this.#faults = faults;
    for (const [home, button] of this.#trustHome) button.hidden = !faults.includes(home);
    const lastPress = state?.pressed_at ?? null;
    if (state && this.#earlierPress === undefined) this.#earlierPress = lastPress;
    const isPressed = lastPress !== null && lastPress !== this.#earlierPress;
    setChildren(byId("health"), health(state, isPressed), ([verdict, text]) =>
      html("li", { "data-verdict": verdict }, text),
    );
    const glow = seen ? shownGlow(seen) : {};
    for (const [name, lamp] of this.#lamps)
      lamp.style.background = `rgb(${glow[name] ?? [0, 0, 0]})`;
    for (const [hole, { tile, reading, note }] of this.#tiles) {
      const isFull = seen !== null && seen.full.includes(hole);
      const standing = faults.includes(hole) ? "ignored" : suspects.includes(hole) ? "suspect" : "";
      setAttributes(tile, { "data-full": isFull, "aria-pressed": standing === "ignored" });
      tile.toggleAttribute("disabled", state?.has_sensors === false);
      setText(reading, say(`service.${!seen ? "unknown" : isFull ? "full" : "empty"}`));
      setText(note, standing && say(`service.${standing}`));
    }
  }

  /**
   * @param {string} title
   * @param {Element[]} tiles
   */
  #addGroup(title, tiles) {
    const group = html("div", { role: "group", "aria-label": title }, html("h3", {}, title));
    group.append(html("div", { class: "tiles" }, ...tiles));
    byId("sensors").append(group);
    return group;
  }

  /** @param {string} name */
  #lamp(name) {
    const lamp = html("i", { class: "lamp" });
    this.#lamps.set(name, lamp);
    return lamp;
  }

  /** @param {string} hole */
  #tile(hole) {
    const [reading, note] = [html("span", { "data-for-sensors": "" }), html("small")];
    const attributes = { type: "button", class: "tile", "data-sensor": hole };
    const tile = html("button", attributes, this.#lamp(hole), html("b", {}, hole), reading, note);
    tile.addEventListener("click", () =>
      command(this.#faults.includes(hole) ? "trust" : "ignore", { hole }),
    );
    this.#tiles.set(hole, { tile, reading, note });
    return tile;
  }
}

/**
 * A verdict and its words for each part. Nothing is good that the board cannot see just now.
 * @param {State | null} state
 * @param {boolean} isPressed A dead button reads just as an idle one does, until somebody tries it.
 */
function health(state, isPressed) {
  const holes = state ? faultySensors(state) : [];
  return ["link", "button", "storage", "sensors"].map((part) => {
    const isKnown = ["link", "storage"].includes(part) ? isRunning(state) : seesItsHoles(state);
    const isBad = part === "sensors" ? holes.length > 0 : state?.faults.includes(part);
    const verdict = !isKnown ? "unknown" : isBad ? "bad" : "good";
    if (part === "button" && verdict === "good" && !isPressed) return ["unknown", say("health.button.untried")];
    const key = wordingFor(`health.${part}.${verdict}`, state);
    return [verdict, say(key, { holes: listed(holes.map(holeName)) })];
  });
}

async function downloadReport() {
  if (!(await download("report", "trouble-report.txt"))) toast(say("service.noReport"));
}
