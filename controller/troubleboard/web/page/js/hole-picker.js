// A drawing of the board on which a maker presses a hole or a pip.

import { BoardView } from "./board.js";
import { byIdAs, setAttributes, targetOf } from "./dom.js";

/** @import { Board } from "./state.js" */

/**
 * @param {string} id Of the drawing's element.
 * @param {Board} board
 * @param {(name: string) => void} onPress
 */
export function holePicker(id, board, onPress) {
  const root = byIdAs(id, SVGSVGElement);
  const drawing = new BoardView(root, board);
  /** @param {string | null | undefined} name */
  const press = (name) => name && onPress(name);
  const nameOf = (/** @type {Event} */ event) => targetOf(event, "[data-name]")?.dataset.name;
  for (const name of Object.keys({ ...board.holes, ...board.pips })) {
    const pip = root.querySelector(`.dome [data-light="${name}"]`)?.parentElement;
    const node = pip ?? root.querySelector(`[data-hole="${name}"]`);
    const button = { "data-name": name, role: "button", "aria-label": name, tabindex: 0 };
    if (node) setAttributes(node, button);
  }
  root.addEventListener("click", (event) => press(nameOf(event) ?? drawing.holeAt(event)));
  root.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!event.repeat) press(nameOf(event));
  });
  return drawing;
}
