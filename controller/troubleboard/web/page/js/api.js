// Talking to the board. Commands go one at a time, so that they cannot overtake each other.

import { byId, html } from "./dom.js";
import { canSay, readsEnglish, say } from "./words.js";

/** @import { State } from "./state.js" */

const TOAST_MS = 6000;
const PATIENCE_MS = 30_000;
// For work on the whole of History, which may be large.
export const LONG_PATIENCE_MS = 30 * 60_000;
const DOWNLOAD_MS = 60_000;
/** @type {Record<number, string>} */
const REFUSALS = { 400: "invalid", 403: "unpaired", 429: "tooFast", 503: "unavailable" };

/**
 * Puts a refusal in other words, or gives null for the usual ones. Status 0 is no answer.
 * @typedef {(status: number, usual: string) => string | null} Explain
 */

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let toastTimer = 0;

/** @param {string} message */
export function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MS);
}

/**
 * Resolves to the status, which is 0 if no answer came, and to the body of a good answer.
 * @template [Body=unknown]
 * @param {string} path
 * @param {"json" | "blob"} shape
 * @param {number} patienceMs
 * @returns {Promise<{status: number, body?: Body}>}
 */
export async function ask(path, shape = "json", patienceMs = PATIENCE_MS) {
  try {
    const response = await fetch(`api/${path}`, { signal: AbortSignal.timeout?.(patienceMs) });
    if (response.status === 403) dispatchEvent(new Event("refused"));
    return { status: response.status, body: response.ok ? await response[shape]() : undefined };
  } catch {
    return { status: 0 };
  }
}

/**
 * Resolves to the answer, or to null.
 * @template [Body=unknown]
 * @param {string} path
 * @returns {Promise<Body | null>}
 */
export async function get(path) {
  /** @type {{body?: Body}} */
  const { body } = await ask(path);
  return body ?? null;
}

/**
 * Resolves to the answer, or to null after a refusal.
 * @template [Answer=State]
 * @param {string} path
 * @param {Explain} explain
 * @returns {Promise<Answer | null>}
 */
export function command(path, body = {}, explain = () => null) {
  return enqueue(() => post(path, "application/json", JSON.stringify(body), explain));
}

/**
 * As `command`, for one that may take minutes. Its body may be a backup.
 * @template [Answer=object]
 * @param {string} path
 * @param {object} body
 * @param {Explain} explain
 * @returns {Promise<Answer | null>}
 */
export function longCommand(path, body, explain = () => null) {
  const [type, sent] = body instanceof Blob ? ["application/x-trouble-backup", body] : ["application/json", JSON.stringify(body)];
  return enqueue(() => post(path, type, sent, explain, LONG_PATIENCE_MS));
}

/**
 * Saves an answer as a file, and says whether it came.
 * @param {string} path
 * @param {string} name
 */
export async function download(path, name, patienceMs = PATIENCE_MS) {
  /** @type {{body?: Blob}} */
  const { body } = await ask(path, "blob", patienceMs);
  if (!body) return false;
  const href = URL.createObjectURL(body);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  return true;
}

/**
 * Plays script lines in the simulator.
 * @param {string[]} lines
 * @returns {Promise<State | null>}
 */
export function play(...lines) {
  return enqueue(() => post("sim", "application/x-trouble-script", lines.join("\n"), () => null));
}

export const allAnswered = () => queue;

/**
 * @template Answer
 * @param {() => Promise<Answer>} send
 */
function enqueue(send) {
  const answer = queue.then(send);
  queue = answer;
  return answer;
}

/**
 * @template Answer
 * @param {string} path
 * @param {string} type
 * @param {string | Blob} body
 * @param {Explain} explain
 * @returns {Promise<Answer | null>}
 */
async function post(path, type, body, explain, patienceMs = PATIENCE_MS) {
  let [status, usual] = [0, say("refusal.unsent")];
  try {
    const headers = { "Content-Type": type };
    const signal = AbortSignal.timeout?.(patienceMs);
    const response = await fetch(`api/${path}`, { method: "POST", headers, body, signal });
    if (response.ok) return await response.json();
    [status, usual] = [response.status, await inWords(response)];
  } catch {
    // No answer came.
  }
  toast(explain(status, usual) ?? usual);
  if (status === 403) dispatchEvent(new Event("refused"));
  return null;
}

/** @param {Response} refusal */
async function inWords(refusal) {
  const name = refusal.headers.get("Trouble-Refusal") ?? REFUSALS[refusal.status];
  const kind = canSay(`refusal.${name}`) ? name : "other";
  const isVague = kind === "other" || kind === "invalid";
  const reason = isVague && readsEnglish() ? ` (${(await refusal.text()).trim()})` : "";
  return say(`refusal.${kind}`) + reason;
}
