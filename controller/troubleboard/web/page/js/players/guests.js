// Inviting guests: the list of invitations, and the dialog that shows a new link.

import { command } from "../api.js";
import { byId, byIdAs, html, setChildren, setText, svg } from "../dom.js";
import { colourName, seatName } from "../names.js";
import { pegIcon } from "../pegs.js";
import { confirmed } from "../question.js";
import { say } from "../words.js";

/** @import { Board, State } from "../state.js" */

/** @typedef {{link: string, home_link: string, reach: string, qr: string[]}} Invitation */

export class GuestsPanel {
  #seat = byIdAs("guest-seat", HTMLSelectElement);
  #name = byIdAs("guest-name", HTMLInputElement);
  /** @type {State["guests"]} */
  #guests = {};

  /** @param {Board} board */
  constructor({ seats }) {
    this.#seat.append(...seats.map(({ colour }) => html("option", { value: colour }, seatName(colour))));
    this.#seat.value = seats[2].colour;
    this.#name.placeholder = say("guests.name");
    byId("invite").addEventListener("click", () => this.#invite());
    byId("invitation-copy").addEventListener("click", copyLink);
    byId("invitation-close").addEventListener("click", () => byIdAs("invitation", HTMLDialogElement).close());
  }

  /** @param {State} state */
  show({ guests }) {
    this.#guests = guests;
    const rows = Object.entries(guests).map(([colour, { name, here }]) => ({ colour, name, here }));
    setChildren(byId("guests"), rows, ({ colour, name, here }) => {
      const called = name || seatName(colour);
      const button = html("button", { "aria-label": `${say("guests.withdraw")}: ${called}` }, say("guests.withdraw"));
      button.addEventListener("click", async () => {
        if (await confirmed("withdraw", { name: called })) command("invite/withdraw", { colour });
      });
      const standing = html("small", {}, say(here ? "guests.here" : "guests.away"));
      return html("li", {}, pegIcon(colour), html("span", {}, called, standing), button);
    });
  }

  async #invite() {
    const colour = this.#seat.value;
    if (colour in this.#guests && !(await confirmed("reinvite", { colour: colourName(colour) }))) return;
    /** @type {Invitation | null} */
    const invitation = await command("invite", { colour, name: this.#name.value });
    if (!invitation) return;
    this.#name.value = "";
    setText(byId("invitation-heading"), say("invitation.heading", { colour: colourName(colour) }));
    setText(byId("invitation-reach"), say(`invitation.${invitation.reach}`));
    setText(byId("invitation-copy"), say("invitation.copy"));
    byIdAs("invitation-link", HTMLInputElement).value = invitation.link;
    byId("invitation-code").replaceChildren(drawCode(invitation.qr));
    byIdAs("invitation", HTMLDialogElement).showModal();
  }
}

// A page on plain HTTP has no `navigator.clipboard`.
function copyLink() {
  byIdAs("invitation-link", HTMLInputElement).select();
  if (document.execCommand("copy")) setText(byId("invitation-copy"), say("invitation.copied"));
}

/** @param {string[]} rows Of 1 for a dark square, and 0 for a light one. */
function drawCode(rows) {
  const squares = rows.flatMap((row, y) => [...row].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1z` : "")));
  const attributes = { viewBox: `0 0 ${rows.length} ${rows.length}`, role: "img", "aria-label": say("invitation.code") };
  return svg("svg", attributes, svg("path", { d: squares.join("") }));
}
