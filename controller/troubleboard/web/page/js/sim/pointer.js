// Moving pegs with a mouse or a finger: drag one, or click to lift it and click to place it.

import { byId, setChildren } from "../dom.js";
import { pegIcon } from "../pegs.js";

const DRAG_PIXELS = 6;

export function wirePointer(view, hand) {
  const board = byId("board");
  const carried = byId("carried");
  /** @type {any} */
  let grip = null;

  const takeHold = (event, colour, from = null) => {
    grip = { colour, from, x: event.clientX, y: event.clientY, dragged: false };
  };

  // The peg that would go in follows the pointer.
  function carry(event) {
    const hovering = event.pointerType === "mouse" && board.contains(event.target);
    const wouldGoIn = hovering && hand.held.length > 0 && hand.pegFor(view.holeAt(event) ?? "");
    const colour = grip?.colour ?? wouldGoIn;
    carried.hidden = !colour;
    carried.classList.toggle("gripped", grip !== null);
    setChildren(carried, colour ? [colour] : [], pegIcon);
    carried.style.translate = `${event.clientX}px ${event.clientY}px`;
  }

  // A peg dropped on another takes its hole, and the other goes to the hand.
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
    const colourOf = (event) => event.target.closest("[data-colour]")?.dataset.colour;
    source.addEventListener("pointerdown", (event) => {
      if (event.button === 0 && colourOf(event)) takeHold(event, colourOf(event));
    });
    source.addEventListener("click", (event) => {
      if (colourOf(event)) hand.choose(colourOf(event));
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

  for (const ending of ["pointerup", "pointercancel"]) {
    addEventListener(ending, (event) => {
      if (!event.isPrimary) return;
      const hole = ending === "pointerup" && grip?.dragged && view.holeAt(event);
      if (hole) drop(hole, grip);
      grip = null;
      carry(event);
    });
  }
}
