// Asking before something that is hard to undo.

import { byId, byIdAs } from "./dom.js";
import { say } from "./words.js";

/**
 * @param {string} subject
 * @param {Record<string, unknown>} values
 * @returns {Promise<boolean>}
 */
export function confirmed(subject, values = {}) {
  const dialog = byIdAs("question", HTMLDialogElement);
  byId("question-text").textContent = say(`question.${subject}`, values);
  byId("question-yes").textContent = say(`question.${subject}.yes`);
  dialog.showModal();
  return new Promise((resolve) => {
    // At the tap, and not when `close` is heard: taps.js waits only for commands already sent.
    const answer = (/** @type {boolean} */ isYes) => () => {
      dialog.close();
      resolve(isYes);
    };
    byId("question-yes").onclick = answer(true);
    byId("question-no").onclick = dialog.oncancel = answer(false);
  });
}
