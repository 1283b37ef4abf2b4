// A sentence for each step of a game, and for each move that mattered.

import { html, spoken } from "./dom.js";
import { colourName, seatName, wayOf } from "./names.js";
import { pegIcon } from "./pegs.js";
import { listed, say } from "./words.js";

/** @import { PastGame } from "./history/summary.js" */
/** @import { Move } from "./state.js" */

/**
 * @typedef {object} Step See docs/http.md.
 * @property {string} kind
 * @property {string} [colour]
 * @property {string} [name]
 * @property {string} [computer]
 * @property {number} [die]
 * @property {Move} [move]
 * @property {number} [place]
 * @property {string[]} [tied]
 * @property {boolean} [taken_back]
 * @property {boolean} [finished]
 * @property {string} [barred_by]
 */

/** @typedef {{step: number, best: Move, loss: number, why: string}} Mistake */

/** @param {Step} step */
export function stepSentence(step) {
  const { kind, colour, name, die, move, place, tied, taken_back: isUndone, barred_by: rule } = step;
  const values = { player: colour && (name ?? seatName(colour)), die };
  if (tied) return say("step.tied", { ...values, colours: listed(tied.map(colourName)) });
  if (isUndone) return say("step.takenBack", values);
  if (place === 1) return say("step.won", values);
  if (place) return say("step.placed", { ...values, place: say(`place.${place}`) });
  if (step.finished) return say("step.finished", values);
  if (rule) return say("step.barred", { ...values, why: say(`barred.${rule}`) });
  if (move?.captures) return say("step.captured", { ...values, colour: colourName(move.captures) });
  if (move?.from[1] === "H") return say("step.entered", values);
  if (move?.to[1] === "F" && move.from[1] !== "F") return say("step.inFinish", values);
  return say(`step.${kind}`, values);
}

/** @param {Step} step */
export function drawStep(step) {
  return html(
    "li",
    { "data-kind": step.kind },
    step.colour ? pegIcon(step.colour) : "",
    html(step.taken_back ? "s" : "span", {}, stepSentence(step), spoken(wayOf(step.move))),
  );
}

/**
 * @param {Mistake} mistake
 * @param {"better" | "other"} wording The first speaks of an arrow on the board.
 */
export const betterSentence = ({ why }, wording) => say(`mattered.${wording}`, { why: say(`why.${why}`) });

/** @param {PastGame} game */
export function drawMattered(game) {
  if (!game.mattered.length) return [html("li", { class: "hint" }, say("mattered.none"))];
  return game.mattered.map((item) => {
    const step = game.steps[item.step];
    const words = html(
      "span",
      {},
      stepSentence(step),
      " ",
      html("em", {}, betterSentence(item, "other")),
    );
    const link = html(
      "a",
      { href: `#history/${game.game}/${item.step}` },
      pegIcon(step.colour ?? null),
      words,
    );
    return html("li", {}, link);
  });
}
