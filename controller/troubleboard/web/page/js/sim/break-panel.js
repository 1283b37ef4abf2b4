// The panel that causes each fault. A button's `data-line` is the script line that it sends.

import { play } from "../api.js";
import { byId, byIdAs, html, setAttributes, setChildren, setText, targetOf } from "../dom.js";
import { pegButton } from "../pegs.js";
import { say } from "../words.js";

/** @import { Board, Sim } from "../state.js" */

export class BreakPanel {
  #holes;
  #part = byIdAs("sensor", HTMLSelectElement);

  /**
   * @param {Board} board
   * @param {() => void} redraw
   */
  constructor(board, redraw) {
    for (const type of ["focus", "blur", "change"]) this.#part.addEventListener(type, () => setTimeout(redraw));
    this.#holes = Object.keys(board.holes);
    byId("box").append(...board.seats.map((seat) => pegButton(seat.colour)));
    byId("break-things").addEventListener("click", (event) => {
      const line = targetOf(event, "[data-line]")?.dataset.line;
      if (line) play(line.replace("HOLE", this.#part.value));
    });
    this.show({ sensors: {}, plugged: true, powered: true }, true);
  }

  // The board prints no codes, so it shows which hole is being picked.
  get arrows() {
    const isPicking = document.activeElement === this.#part && this.#holes.includes(this.#part.value);
    return isPicking ? [{ to: this.#part.value, isGold: true }] : [];
  }

  /**
   * @param {Pick<Sim, "sensors" | "plugged" | "powered">} sim
   * @param {boolean} hasSensors
   */
  show({ sensors, plugged, powered }, hasSensors) {
    setChildren(this.#part, [...(hasSensors ? this.#holes : []), "button"], (value) =>
      html("option", { value }, value === "button" ? say("break.button") : value),
    );
    const failed = Object.entries(sensors).map(([hole, how]) =>
      say(hole === "button" ? "break.failed.button" : `break.failed.${how}`, { hole }),
    );
    const outages = [powered ? "" : say("break.powerOff"), plugged ? "" : say("break.unplugged")];
    const broken = [...outages.filter(Boolean), ...failed].join(" · ");
    setText(byId("failed-sensors"), broken || say(hasSensors ? "break.noneFailed" : "break.buttonWorks"));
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
