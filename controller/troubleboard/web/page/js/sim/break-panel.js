// The panel that causes each fault. A button's `data-line` is the script line that it sends.

import { play } from "../api.js";
import { byId, html, setAttributes, setText } from "../dom.js";
import { pegButton } from "../pegs.js";
import { listed, say } from "../words.js";

export class BreakPanel {
  constructor(board) {
    const sensor = byId("sensor");
    sensor.append(...Object.keys(board.holes).map((hole) => html("option", {}, hole)));
    sensor.append(html("option", { value: "button" }, say("break.button")));
    byId("box").append(...board.seats.map((seat) => pegButton(seat.colour)));
    byId("break-things").addEventListener("click", ({ target }) => {
      if (target.dataset.line) play(target.dataset.line.replace("HOLE", sensor.value));
    });
    this.show({ sensors: {}, plugged: true, powered: true });
  }

  show({ sensors, plugged, powered }) {
    const failed = Object.entries(sensors).map(([hole, how]) =>
      say(hole === "button" ? "break.failed.button" : `break.failed.${how}`, { hole }),
    );
    setText(byId("failed-sensors"), listed(failed) || say("break.noneFailed"));
    offer(byId("cable"), plugged ? "unplug" : "replug", !plugged);
    offer(byId("power"), powered ? "powercut" : "poweron", !powered);
  }
}

function offer(button, line, mends) {
  setAttributes(button, { "data-line": line, class: mends ? "primary" : "" });
  setText(button, say(`break.${line}`));
}
