// On a phone the panels come below the sentence, which grows and shrinks as others play. The page
// scrolls by as much, so that the panels stay under the finger.

import { byId } from "./dom.js";

export function holdPanelsSteady() {
  const words = byId("game-side");
  let [height, scrolled] = [0, 0];
  // A page that shrinks at its foot is scrolled by the browser too, which must not count twice.
  addEventListener("scroll", () => (scrolled = scrollY));
  new ResizeObserver(() => {
    const growth = height && words.offsetHeight && words.offsetHeight - height;
    height = words.offsetHeight;
    // While Undo is in sight, it is the one that must not move.
    const isAtThePanels = byId("actions").getBoundingClientRect().bottom < 0;
    if (growth && isAtThePanels) scrollTo(0, (scrolled += growth));
  }).observe(words);
}
