// The view of every sensor and light, for whoever looks after the board.

import { faultySensors } from "./advice.js";
import { command } from "./api.js";
import { byId, html, setAttributes, setChildren, setText } from "./dom.js";
import { shownGlow } from "./light.js";
import { holeName, seatName } from "./names.js";
import { listed, say } from "./words.js";

export class ServiceView {
  #tiles = new Map();
  #lamps = new Map();
  #faults = [];

  constructor(board) {
    this.#addGroup(
      say("service.track"),
      board.track.map((hole) => this.#tile(hole)),
    );
    for (const { colour, home, homeHoles, lane } of board.seats) {
      const tiles = [
        ...homeHoles.map((hole) => this.#tile(hole, home)),
        ...lane.map((hole) => this.#tile(hole)),
      ];
      this.#addGroup(seatName(colour), tiles);
    }
    const pips = Object.keys(board.pips).map((pip) =>
      html("span", { class: "tile" }, this.#lamp(pip), html("b", {}, pip)),
    );
    this.#addGroup(say("service.die"), pips);
  }

  show(state) {
    if (state === null) return;
    this.#faults = state.faults;
    const sensors = faultySensors(state).map(holeName);
    const health = [
      [state.faults.includes("link"), "link"],
      [state.faults.includes("button"), "button"],
      [state.faults.includes("storage"), "storage"],
      [sensors.length > 0, "sensors"],
    ].map(([isBad, part]) => [
      isBad,
      say(`health.${part}.${isBad ? "bad" : "good"}`, { holes: listed(sensors) }),
    ]);
    setChildren(byId("health"), health, ([isBad, text]) => html("li", { "data-bad": isBad }, text));
    const glow = shownGlow(state);
    for (const [name, lamp] of this.#lamps)
      lamp.style.background = `rgb(${glow[name] ?? [0, 0, 0]})`;
    for (const [hole, { tile, reading, note, home }] of this.#tiles) {
      const isFull = state.full.includes(hole);
      // Until it is known which hole of a Home is faulty, the fault bears the Home's name.
      const fault = state.faults.includes(hole)
        ? "ignored"
        : state.faults.includes(home) && "suspect";
      setAttributes(tile, { "data-full": isFull, "aria-pressed": Boolean(fault) });
      setText(reading, say(isFull ? "service.full" : "service.empty"));
      setText(note, fault ? say(`service.${fault}`) : "");
    }
  }

  #addGroup(title, tiles) {
    const group = html("div", { role: "group", "aria-label": title }, html("h3", {}, title));
    group.append(html("div", { class: "tiles" }, ...tiles));
    byId("sensors").append(group);
  }

  #lamp(name) {
    this.#lamps.set(name, html("i", { class: "lamp" }));
    return this.#lamps.get(name);
  }

  #tile(hole, home = null) {
    const [reading, note] = [html("span"), html("small")];
    const attributes = { type: "button", class: "tile", "data-sensor": hole };
    const tile = html("button", attributes, this.#lamp(hole), html("b", {}, hole), reading, note);
    tile.addEventListener("click", () => {
      const fault = [hole, home].find((name) => this.#faults.includes(name));
      command(fault ? "trust" : "ignore", { hole: fault ?? hole });
    });
    this.#tiles.set(hole, { tile, reading, note, home });
    return tile;
  }
}
