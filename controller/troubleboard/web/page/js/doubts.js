// What the board cannot know: how long a page has shown something, and the simulator's real pegs.

import { Lasting } from "./lasting.js";
import { isTarget } from "./pegs.js";
import { isChoosing, isFault, isFixing, promptsOf, seesItsHoles } from "./state.js";

/** @import { Prompt, Sim, State } from "./state.js" */

// Every ordinary move has its peg in a hand for a while.
const IN_HAND_MS = 8000;
// Longer than the board takes to show a fix, if it has noticed.
const SWAPPED_MS = 2000;
const ASLEEP = { key: "asleep", values: {} };

export class Doubts {
  #inHand;
  #swapped;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#inHand = new Lasting(IN_HAND_MS, redraw);
    this.#swapped = new Lasting(SWAPPED_MS, redraw);
  }

  /**
   * The board's prompts, amended by what the page knows.
   * @param {State | null} state
   * @returns {Prompt[]}
   */
  prompts(state) {
    const reading = state && mayHaveLanded(state) ? `${state.events} ${state.full}` : "";
    const isOverdue = this.#inHand.holds(reading);
    const holes = state ? swappedHoles(state) : [];
    const swapped = this.#swapped.holds(holes.length ? "swapped" : "") ? [{ key: "swapped", values: { holes } }] : [];
    const prompts = promptsOf(state).filter((prompt) => isOverdue || !isInHand(prompt));
    if (state?.asleep && !state.off && seesItsHoles(state)) return [ASLEEP, ...prompts.filter(isFault)];
    return state?.sim ? [...swapped, ...withRealPegs(prompts, state.sim)] : prompts;
  }
}

/** @param {Prompt} prompt */
const isInHand = ({ key }) => key.startsWith("inHand");

/**
 * Whether the peg that the board takes to be in a hand may have landed unseen.
 * @param {State} state
 */
const mayHaveLanded = ({ prompts, sim }) => prompts.some(isInHand) && !sim?.hand.length;

/**
 * The simulator need not ask about colours, sees when a capture lacks only its victim, and knows
 * when the pegs are not right already.
 * @param {Prompt[]} prompts
 * @param {Sim} sim
 */
function withRealPegs(prompts, sim) {
  const mayBeRight = !sim.hand.length && Object.keys(sim.sensors).length > 0;
  return prompts.flatMap((prompt) => {
    const { player, target, colour } = prompt.values;
    const hasLanded = prompt.key === "capture.begun" && target && sim.pegs[target] === player;
    if (hasLanded && colour && sim.hand.includes(colour)) return [{ key: "victim", values: { colour } }];
    const isNeedlessHold = prompt.key.startsWith("hold") && !mayBeRight;
    return prompt.key === "check" || isNeedlessHold ? [] : [prompt];
  });
}

/**
 * The simulator's holes with a peg of the wrong colour, while the board notices nothing.
 * @param {State} state
 */
function swappedHoles(state) {
  const { sim, off, turn } = state;
  if (!sim || !seesItsHoles(state) || isFixing(state) || off || isChoosing(state)) return [];
  // An attacker stands in its victim's hole before the game has accepted the capture.
  const others = sim.swapped.filter((hole) => !(sim.pegs[hole] === turn && isTarget(hole, state)));
  return others.length ? sim.swapped : [];
}
