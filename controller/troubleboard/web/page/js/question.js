// Asking before something that cannot be undone.

import { byId } from "./dom.js";
import { say } from "./words.js";

/** @param {string} subject */
export function confirmed(subject) {
  const dialog = byId("question");
  byId("question-text").textContent = say(`question.${subject}`);
  byId("question-yes").textContent = say(`question.${subject}.yes`);
  byId("question-yes").onclick = () => dialog.close("yes");
  byId("question-no").onclick = () => dialog.close();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
