// Moving pegs with a mouse or a finger: drag one, or click to lift it and click to place it.

import { byId, setChildren, targetOf } from "../dom.js";
import { pegIcon } from "../pegs.js";

/** @import { BoardView } from "../board.js" */
/** @import { Hand } from "./hand.js" */

/** @typedef {{colour: string, from: string | null, x: number, y: number, dragged: boolean}} Grip */

const DRAG_PIXELS = 6;

/** @param {Event} event */
const colourOf = (event) => targetOf(event, "[data-colour]")?.dataset.colour;

/**
 * @param {BoardView} view
 * @param {Hand} hand
 */
export function wirePointer(view, hand) {
  const board = byId("board");
  const carried = byId("carried");
  /** @type {Grip | null} */
  let grip = null;

  /**
   * @param {PointerEvent} event
   * @param {string} colour
   * @param {string | null} from
   */
  function takeHold(event, colour, from = null) {
    grip = { colour, from, x: event.clientX, y: event.clientY, dragged: false };
  }

  /**
   * The peg that would go in follows the pointer.
   * @param {PointerEvent} event
   */
  function carry(event) {
    const hovering = event.pointerType === "mouse" && targetOf(event, "#board") !== null;
    const wouldGoIn = hovering && hand.held.length > 0 && hand.pegFor(view.holeAt(event) ?? "");
    const colour = grip?.colour ?? wouldGoIn;
    carried.hidden = !colour;
    carried.classList.toggle("gripped", grip !== null);
    setChildren(carried, colour ? [colour] : [], pegIcon);
    carried.style.translate = `${event.clientX}px ${event.clientY}px`;
  }

  /**
   * A peg dropped on another takes its hole, and the other goes to the hand.
   * @param {string} hole
   * @param {Grip} grip
   */
  function drop(hole, { colour, from }) {
    // The computer may have taken that peg first, and this would be a fifth.
    if (from && !hand.held.includes(colour)) return;
    if (hand.pegs[hole]) hand.lift(hole);
    hand.place(hole, colour);
  }

  board.addEventListener("pointerdown", (event) => {
    const hole = view.holeAt(event);
    if (event.button !== 0 || !event.isPrimary || !hole) return;
    if (hand.pegs[hole]) takeHold(event, hand.pegs[hole], hole);
    hand.work(hole);
    carry(event);
  });

  for (const source of [byId("hand"), byId("box")]) {
    source.addEventListener("pointerdown", (event) => {
      const colour = colourOf(event);
      if (event.button === 0 && colour) takeHold(event, colour);
    });
    source.addEventListener("click", (event) => {
      const colour = colourOf(event);
      if (colour) hand.choose(colour);
    });
  }

  addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    if (grip && Math.hypot(event.clientX - grip.x, event.clientY - grip.y) > DRAG_PIXELS) {
      // A shaky click never leaves its hole, and so stays a click.
      grip.dragged ||= grip.from === null || view.holeAt(event) !== grip.from;
    }
    carry(event);
  });

  /** @param {PointerEvent} event */
  function letGo(event) {
    if (!event.isPrimary) return;
    const hole = event.type === "pointerup" && grip?.dragged && view.holeAt(event);
    if (hole && grip) drop(hole, grip);
    grip = null;
    carry(event);
  }
  addEventListener("pointerup", letGo);
  addEventListener("pointercancel", letGo);
}
