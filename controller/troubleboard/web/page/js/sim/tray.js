// The pegs that are off the board.

import { byId, setAttributes, setChildren, setText } from "../dom.js";
import { colourName } from "../names.js";
import { pegButton } from "../pegs.js";
import { say } from "../words.js";

/** @import { Hand } from "./hand.js" */

/** @param {Hand} hand */
export function showTray({ held, chosen }) {
  const tray = byId("hand");
  const next = chosen ?? (new Set(held).size === 1 ? held[0] : "");
  setChildren(tray, held, pegButton);
  [...tray.children].forEach((button, index) =>
    setAttributes(button, { "aria-pressed": index === held.lastIndexOf(next) }),
  );
  const idle = held.length ? "tray.choose" : "tray.empty";
  setText(byId("tray-hint"), next ? say("tray.next", { colour: colourName(next) }) : say(idle));
  setAttributes(document.body, { "data-holding": held.length > 0 });
}
