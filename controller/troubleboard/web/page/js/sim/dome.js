// The dome, by pointer or keyboard. It stays down for as long as it is held, like the real one.

import { play } from "../api.js";
import { byId, setAttributes, targetOf } from "../dom.js";
import { say } from "../words.js";

/** @param {SVGGElement} dome */
export function wireDome(dome) {
  let down = false;

  /** @param {boolean} wanted */
  function setDown(wanted) {
    if (wanted === down) return;
    down = wanted;
    dome.classList.toggle("down", down);
    play(down ? "press" : "release");
  }

  setAttributes(dome, { role: "button", tabindex: 0, "aria-label": say("board.dome") });
  // A click that no pointer made comes from a screen reader or a switch.
  dome.addEventListener("click", ({ detail }) => detail === 0 && play("pop"));
  // A finger that holds the dome down is not asking for a menu.
  dome.addEventListener("contextmenu", (event) => event.preventDefault());
  dome.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    dome.setPointerCapture(event.pointerId);
    setDown(true);
  });
  dome.addEventListener("lostpointercapture", () => setDown(false));
  addEventListener("blur", () => setDown(false));

  // A control that was clicked keeps the focus, but only one reached with Tab keeps the space bar.
  let tabbing = false;
  addEventListener("pointerdown", () => (tabbing = false));
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Tab") tabbing = true;
    const { key, target } = event;
    const isPop = key === " " || (key === "Enter" && target === dome);
    const forControl =
      targetOf(event, ".seat input, select") ||
      (tabbing && targetOf(event, "button, input, summary"));
    if (!isPop || ((forControl || byId("view-game").hidden) && !down)) return;
    event.preventDefault();
    setDown(event.type === "keydown");
  };
  addEventListener("keydown", onKey);
  addEventListener("keyup", onKey);
}
