// The list of paired phones, in Settings.

import { access } from "./access.js";
import { command, get } from "./api.js";
import { byId, html, setChildren } from "./dom.js";
import { confirmed } from "./question.js";
import { say, when } from "./words.js";

/** @typedef {{id: string, device: string | null, paired_at: string, this: boolean}} Phone */

export async function showPhones() {
  draw(access.network && access.control ? await get("phones") : null);
}

/** @param {{phones: Phone[]} | null} answer */
function draw(answer) {
  byId("phones-card").hidden = !answer;
  setChildren(byId("phones"), answer?.phones ?? [], (phone) => {
    const device = phone.device ?? say("phones.other");
    const name = phone.this ? say("phones.this", { device }) : device;
    const since = say("phones.since", { time: when(phone.paired_at) });
    const button = html("button", { "aria-label": `${say("phones.remove")}: ${name}, ${since}` }, say("phones.remove"));
    button.addEventListener("click", () => remove(phone));
    return html("li", {}, html("span", {}, name, html("small", {}, since)), button);
  });
}

/** @param {Phone} phone */
async function remove(phone) {
  if (!(await confirmed(phone.this ? "unpairThis" : "unpair"))) return;
  /** @type {{phones: Phone[]} | null} */
  const answer = await command("phones/remove", { id: phone.id });
  if (answer && phone.this) location.reload();
  else if (answer) draw(answer);
}
