// The bar beneath the sentence. Undo and New game keep their places, around the next thing to press.

import { command, toast } from "./api.js";
import { byId, setAttributes, setText } from "./dom.js";
import { isChoosing, isFixing, seesItsHoles } from "./state.js";
import { say } from "./words.js";

/** @import { Simulator } from "./sim/simulator.js" */
/** @import { State } from "./state.js" */

export class Actions {
  #simulator;
  /** @type {State | null} */
  #shown = null;

  /** @param {Simulator | null} simulator */
  constructor(simulator) {
    this.#simulator = simulator;
    byId("undo").addEventListener("click", () => this.#takeBack());
    byId("pop").addEventListener("click", () => command("pop"));
    byId("rematch").addEventListener("click", () => this.#rematch());
    byId("play-on").addEventListener("click", () => command("play-on"));
    for (const id of ["undo", "rematch", "play-on"]) {
      byId(id).addEventListener("click", () => simulator?.focusDome());
    }
  }

  /**
   * @param {State} state
   * @param {boolean} isWon
   */
  show(state, isWon) {
    this.#shown = state;
    const undoes = say(`action.undo.${state.takes_back ?? "move"}`);
    setAttributes(byId("undo"), { "aria-disabled": !state.takes_back, "aria-description": undoes, title: undoes });
    const isBare = this.#simulator && state.has_sensors && state.phase === "setup" && !state.full.length;
    const isMoving = this.#simulator?.isHolding && !state.selected && !state.asleep;
    const next = isMoving ? "tray" : isBare ? "begin" : isWon ? "rematch" : "pop";
    for (const id of ["tray", "begin", "rematch", "pop"]) byId(id).hidden = id !== next;
    setText(byId("pop"), say(state.asleep ? "action.wake" : "action.pop"));
    byId("pop").classList.toggle("primary", seesItsHoles(state) && wantsAPop(state));
    byId("afterwards").hidden = !isWon;
    byId("play-on").hidden = !state.can_play_on || state.ready.length > 0;
    // The latest game in the store would be another.
    byId("review").hidden = state.faults.includes("storage");
  }

  #takeBack() {
    // With the count of events, two people who undo the same move do not undo two.
    if (this.#shown?.takes_back) command("takeback", { events: this.#shown.events });
    else toast(say("refusal.nothing_to_take_back"));
  }

  async #rematch() {
    const won = this.#shown;
    if (won && (await command("new-game"))) this.#simulator?.sendPegsHome(won);
  }
}

/** @param {State} state */
function wantsAPop(state) {
  const { phase, turn, computers, ready, offered, selected, asleep, rolling } = state;
  if (asleep || ready.length || offered || selected) return true;
  const isBusy = rolling || isFixing(state) || isChoosing(state);
  return ["rolloff", "pop"].includes(phase) && !isBusy && !(turn && turn in computers);
}
