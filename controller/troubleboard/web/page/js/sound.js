// The board's effects and recorded sentences, played by this browser. The board decides what and when.

import { Choices, textButton } from "./choices.js";
import { byId } from "./dom.js";
import { recall, remember } from "./remembered.js";
import { say } from "./words.js";

/** @import { Board, Cue, State } from "./state.js" */

const CHOICE = "sound";

export class Sound {
  isOn;
  #isChosen = recall("localStorage", CHOICE) !== "";
  #board;
  /** @type {AudioContext | null} */
  #context = null;
  /** @type {Map<string, Promise<AudioBuffer | null>>} */
  #effects = new Map();
  /** @type {Set<number> | null} Null until a state has come, since its effects are long past. */
  #seen = null;
  /** @type {Pick<State, "cues"> | null} */
  #state = null;
  /** @type {{id: number, sources: AudioBufferSourceNode[]} | null} */
  #speaking = null;
  #lastSpoken = 0;

  /**
   * @param {Board} board
   * @param {boolean} isOnAtFirst
   */
  constructor(board, isOnAtFirst) {
    this.#board = board;
    this.isOn = (recall("localStorage", CHOICE) || (isOnAtFirst ? "on" : "off")) === "on";
    // Browsers keep a page silent until somebody has touched it.
    for (const type of ["pointerup", "keydown"]) addEventListener(type, () => this.#wake());
    addEventListener("pagehide", () => this.update(null));
  }

  offerSwitch() {
    const choices = new Choices();
    for (const isOn of [true, false]) {
      const button = textButton(say(isOn ? "sound.on" : "sound.off"));
      choices.add(byId("sound-here"), button, { isOn: () => this.isOn === isOn, choose: () => this.#turn(isOn) });
    }
    choices.refresh();
  }

  /** @param {boolean} isOn */
  #turn(isOn) {
    [this.isOn, this.#isChosen] = [isOn, true];
    remember("localStorage", CHOICE, isOn ? "on" : "off");
    this.#wake();
    this.#speak();
  }

  /** @param {Pick<State, "cues"> | null} state */
  update(state) {
    const seen = this.#seen;
    this.#state = state;
    if (!state) this.#lastSpoken = 0; // The board's clock may start again.
    this.#seen = state && new Set(state.cues?.map(({ id }) => id));
    for (const { id, effect, volume } of state?.cues ?? []) {
      if (effect && seen && !seen.has(id)) this.#playEffect(effect, volume);
    }
    this.#speak();
  }

  get #running() {
    return this.isOn && this.#context?.state === "running" ? this.#context : null;
  }

  #wake() {
    // An iPhone's silent switch mutes a page, unless its sound counts as something that was put on.
    const isAskedFor = this.isOn && this.#isChosen;
    if ("audioSession" in navigator) Object.assign(Object(navigator.audioSession), { type: isAskedFor ? "playback" : "auto" });
    if (!this.isOn || !("AudioContext" in window)) return;
    if (!this.#context) {
      this.#context = new AudioContext();
      for (const effect of this.#board.effects) this.#effect(effect);
    }
    if (this.#context.state !== "running") this.#context.resume().then(() => this.#speak(), () => {});
  }

  /** @param {string} path */
  async #load(path) {
    try {
      const file = await (await fetch(`sounds/${path}`)).arrayBuffer();
      return (await this.#context?.decodeAudioData(file)) ?? null;
    } catch {
      return null;
    }
  }

  /** @param {string} name */
  async #effect(name) {
    const loading = this.#effects.get(name) ?? this.#load(`${name}.wav`);
    this.#effects.set(name, loading);
    if (!(await loading)) this.#effects.delete(name);
    return loading;
  }

  /**
   * @param {string} name
   * @param {number} volume
   */
  async #playEffect(name, volume) {
    const context = this.#running;
    const buffer = context && (await this.#effect(name));
    if (context && buffer) play(context, buffer, volume, 0);
  }

  // The newest sentence takes the place of any other, as it does in a speaker.
  #speak() {
    const cue = this.#running && this.#state?.cues?.findLast(({ sentence }) => sentence);
    const speaking = this.#speaking;
    if (speaking && speaking.id !== cue?.id) {
      for (const source of speaking.sources) source.stop();
      this.#speaking = null;
    }
    if (cue && cue.id > this.#lastSpoken) this.#begin(cue);
  }

  /** @param {Cue} cue */
  async #begin({ id, recordings = [], volume }) {
    /** @type {AudioBufferSourceNode[]} */
    const sources = [];
    this.#speaking = { id, sources };
    this.#lastSpoken = id;
    const buffers = await Promise.all(recordings.map((path) => this.#load(path)));
    const context = this.#running;
    if (!context || this.#speaking?.id !== id) return;
    let at = context.currentTime;
    for (const buffer of buffers.filter((each) => each !== null)) {
      sources.push(play(context, buffer, volume, at));
      at += buffer.duration + this.#board.pauseMs / 1000;
    }
  }
}

/**
 * @param {AudioContext} context
 * @param {AudioBuffer} buffer
 * @param {number} volume
 * @param {number} at
 */
function play(context, buffer, volume, at) {
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(new GainNode(context, { gain: volume ** 2 })).connect(context.destination);
  source.start(at);
  return source;
}
