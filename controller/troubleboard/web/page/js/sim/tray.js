// The pegs that are off the board: one button for each colour, with how many there are.

import { byId, html, setAttributes, setChildren, setText } from "../dom.js";
import { colourName } from "../names.js";
import { pegButton } from "../pegs.js";
import { say } from "../words.js";

/** @import { Hand } from "./hand.js" */

/** @param {Hand} hand */
export function showTray({ held, chosen }) {
  const colours = [...new Set(held)];
  const next = chosen ?? (colours.length === 1 ? colours[0] : "");
  setChildren(byId("hand"), colours, pegButton);
  [...byId("hand").children].forEach((button, index) => {
    const count = held.filter((colour) => colour === colours[index]).length;
    setAttributes(button, { "aria-pressed": colours[index] === next });
    setText(button.querySelector("small") ?? button.appendChild(html("small")), count > 1 ? String(count) : "");
  });
  const hint = next ? say("tray.next", { colour: colourName(next) }) : held.length ? say("tray.choose") : "";
  setText(byId("tray-hint"), hint);
  setAttributes(document.body, { "data-holding": held.length > 0 });
}
