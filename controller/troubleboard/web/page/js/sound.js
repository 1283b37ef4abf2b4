// The board's effects and sentences, played by this browser. The board decides what and when.

import { recall, remember } from "./remembered.js";

/** @import { Board, Cue, State } from "./state.js" */

const CHOICE = "sound";

/** @param {string} code */
const tidy = (code) => code.toLowerCase().replace("_", "-");

/**
 * Only one that speaks on this device will do: any other would send the players' names away.
 * @param {string} language
 */
function voiceFor(language) {
  const voices = speechSynthesis.getVoices().filter((voice) => voice.localService);
  const like = (/** @type {string} */ code) => voices.find(({ lang }) => tidy(lang).startsWith(code));
  const [base] = language.split("-");
  const own = tidy(navigator.language).startsWith(base) && base === language;
  return like(tidy(own ? navigator.language : language)) ?? like(base) ?? null;
}

export class Sound {
  isOn;
  hasNoVoice = !("speechSynthesis" in window);
  #effects;
  /** @type {AudioContext | null} */
  #context = null;
  /** @type {Map<string, Promise<AudioBuffer>>} */
  #clips = new Map();
  /** @type {Set<number> | null} Null until a state has come, since its effects are long past. */
  #seen = null;
  /** @type {State | null} */
  #state = null;
  /** @type {{id: number, utterance: SpeechSynthesisUtterance} | null} */
  #speaking = null;
  /** @type {Set<number>} */
  #spoken = new Set();

  /** @param {Board} board */
  constructor({ simulator, effects }) {
    this.#effects = effects;
    this.isOn = (recall("localStorage", CHOICE) || (simulator ? "on" : "off")) === "on";
    // Browsers keep a page silent until somebody has touched it.
    for (const type of ["pointerup", "keydown"]) addEventListener(type, () => this.#wake());
    // A browser may list no voices at first.
    window.speechSynthesis?.addEventListener?.("voiceschanged", () => this.#speak());
    addEventListener("pagehide", () => this.update(null));
  }

  /** @param {boolean} isOn */
  turn(isOn) {
    this.isOn = isOn;
    remember("localStorage", CHOICE, isOn ? "on" : "off");
    this.#wake();
    this.#speak();
  }

  /** @param {State | null} state */
  update(state) {
    const seen = this.#seen;
    this.#state = state;
    this.#seen = state && new Set(state.cues?.map(({ id }) => id));
    for (const { id, effect } of state?.cues ?? []) {
      if (effect && seen && !seen.has(id)) this.#play(effect);
    }
    this.#speak();
  }

  get #loudness() {
    return Number(this.#state?.settings["sound.volume"] ?? 0);
  }

  #wake() {
    if (!this.isOn || !("AudioContext" in window)) return;
    if (!this.#context) {
      this.#context = new AudioContext();
      for (const effect of this.#effects) this.#clip(effect, this.#context).catch(() => {});
      // An iPhone speaks later only if it has once been asked to during a touch.
      if ("speechSynthesis" in window) speechSynthesis.speak(new SpeechSynthesisUtterance(""));
    }
    if (this.#context.state !== "running") this.#context.resume().catch(() => {});
  }

  /**
   * @param {string} effect
   * @param {AudioContext} context
   */
  #clip(effect, context) {
    const load = async () => {
      try {
        return await context.decodeAudioData(await (await fetch(`sounds/${effect}.wav`)).arrayBuffer());
      } catch (error) {
        this.#clips.delete(effect);
        throw error;
      }
    };
    const clip = this.#clips.get(effect) ?? load();
    this.#clips.set(effect, clip);
    return clip;
  }

  /** @param {string} effect */
  async #play(effect) {
    const context = this.#context;
    if (!this.isOn || context?.state !== "running") return;
    const buffer = await this.#clip(effect, context).catch(() => null);
    if (!buffer) return;
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(new GainNode(context, { gain: this.#loudness ** 2 })).connect(context.destination);
    source.start();
  }

  // This voice may be slower than the board reckons. A sentence waits, but only while it is true.
  #speak() {
    if (!("speechSynthesis" in window)) return;
    const state = this.isOn ? this.#state : null;
    const sentences = state?.cues?.filter((cue) => cue.sentence) ?? [];
    if (this.#speaking && !sentences.some(({ id }) => id === this.#speaking?.id)) {
      this.#speaking = null;
      speechSynthesis.cancel();
    }
    this.#spoken = new Set(sentences.map(({ id }) => id).filter((id) => this.#spoken.has(id)));
    const next = sentences.find(({ id }) => !this.#spoken.has(id));
    if (state && next && !this.#speaking && this.#context) this.#begin(next, state);
  }

  /**
   * @param {Cue} cue
   * @param {State} state
   */
  #begin({ id, sentence }, { settings }) {
    const voice = voiceFor(settings["sound.language"]);
    this.hasNoVoice = !voice;
    if (!voice) return;
    const utterance = new SpeechSynthesisUtterance(sentence ?? "");
    utterance.lang = voice.lang;
    utterance.voice = voice;
    utterance.volume = this.#loudness;
    utterance.onend = utterance.onerror = (/** @type {Event & {error?: string}} */ { error }) => {
      if (this.#speaking?.utterance !== utterance) return;
      this.hasNoVoice = /^synthesis|unavailable$/.test(error ?? "");
      this.#speaking = null;
      this.#speak();
    };
    this.#speaking = { id, utterance };
    this.#spoken.add(id);
    speechSynthesis.speak(utterance);
  }
}
