// Making a second tap harmless.
//
// A tapped control is covered until the board has answered, and for a moment more. The cover stays
// where the finger is, so it also shields whatever the first tap brought there.

import { allAnswered } from "./api.js";
import { html, targetOf } from "./dom.js";

const CONTROLS = "button, a, summary, input[type=checkbox]";
const AFTER_THE_ANSWER_MS = 500;

/** @type {Set<Element | null>} */
const covered = new Set();

/** @param {number} ms */
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

export function guardAgainstSecondTaps() {
  addEventListener("click", onClick, { capture: true });
}

/** @param {MouseEvent} event */
function onClick(event) {
  const control = targetOf(event, CONTROLS);
  if (covered.has(control)) {
    // No cover stops a key.
    event.preventDefault();
    event.stopPropagation();
  } else if (control && !control.closest("[data-repeats]")) {
    const box = (control.closest("label") ?? control).getBoundingClientRect();
    addEventListener("click", () => cover(control, box), { once: true });
  }
}

/**
 * @param {Element} control
 * @param {DOMRect} box Where it was before its own handlers ran.
 */
async function cover(control, { left, top, width, height }) {
  const lid = html("div", { class: "cover" });
  for (const [side, pixels] of Object.entries({ left, top, width, height })) {
    lid.style.setProperty(side, `${pixels}px`);
  }
  // Nothing outside an open dialog can be tapped, a cover included.
  const putOnTop = () => (document.querySelector("dialog[open]") ?? document.body).append(lid);
  putOnTop();
  covered.add(control);
  await pause(0); // A check box sends its command only after the click.
  await allAnswered();
  putOnTop(); // The answer may have opened one.
  await pause(AFTER_THE_ANSWER_MS);
  covered.delete(control);
  lid.remove();
}
