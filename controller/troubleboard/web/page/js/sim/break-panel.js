// The panel that causes each fault. A button's `data-line` is the script line that it sends.

import { play } from "../api.js";
import { byId, byIdAs, html, setAttributes, setText, targetOf } from "../dom.js";
import { pegButton } from "../pegs.js";
import { listed, say } from "../words.js";

/** @import { Board, Sim } from "../state.js" */

export class BreakPanel {
  /** @param {Board} board */
  constructor(board) {
    const sensor = byIdAs("sensor", HTMLSelectElement);
    sensor.append(...Object.keys(board.holes).map((hole) => html("option", {}, hole)));
    sensor.append(html("option", { value: "button" }, say("break.button")));
    byId("box").append(...board.seats.map((seat) => pegButton(seat.colour)));
    byId("break-things").addEventListener("click", (event) => {
      const line = targetOf(event, "[data-line]")?.dataset.line;
      if (line) play(line.replace("HOLE", sensor.value));
    });
    this.show({ sensors: {}, plugged: true, powered: true });
  }

  /** @param {Pick<Sim, "sensors" | "plugged" | "powered">} sim */
  show({ sensors, plugged, powered }) {
    const failed = Object.entries(sensors).map(([hole, how]) =>
      say(hole === "button" ? "break.failed.button" : `break.failed.${how}`, { hole }),
    );
    setText(byId("failed-sensors"), listed(failed) || say("break.noneFailed"));
    offer(byId("cable"), plugged ? "unplug" : "replug", !plugged);
    offer(byId("power"), powered ? "powercut" : "poweron", !powered);
  }
}

/**
 * @param {Element} button
 * @param {string} line
 * @param {boolean} mends
 */
function offer(button, line, mends) {
  setAttributes(button, { "data-line": line, class: mends ? "primary" : "" });
  setText(button, say(`break.${line}`));
}
