// A name and a player for each colour: the rows of fields, and the panel for the game under way.

import { byId, html, setText, setValue } from "./dom.js";
import { colourName, seatName } from "./names.js";
import { markInLight, pegIcon } from "./pegs.js";
import { Preferences } from "./preferences.js";
import { goesOn } from "./state.js";
import { say } from "./words.js";

/** @import { Board, State } from "./state.js" */

const LEVELS = ["easy", "normal", "strong"];
const LONGEST_NAME = 24;

export class SeatRow {
  #preferences;
  /** @type {Map<string, HTMLInputElement | HTMLSelectElement>} */
  #fields = new Map();
  // A maker's own player is shown while it has the seat, but cannot be chosen here.
  #ownPlayer = html("option", { disabled: true });
  #computers;
  #seat;

  /**
   * @param {string} seat
   * @param {Element} peg
   * @param {Preferences} preferences
   * @param {"setup" | "seats"} labels Where in the catalogue its labels are.
   */
  constructor(seat, peg, preferences, labels) {
    this.#preferences = preferences;
    const colour = colourName(seat);
    const name = html("input", {
      "aria-label": say(`${labels}.name`, { colour }),
      placeholder: seatName(seat),
      maxlength: LONGEST_NAME,
      autocomplete: "off",
      spellcheck: false,
    });
    this.#seat = seat;
    this.#computers = html(
      "optgroup",
      { label: say("level.computer") },
      ...LEVELS.map((value) => html("option", { value }, say(`level.${value}`))),
    );
    const level = html(
      "select",
      { "aria-label": say(`${labels}.level`, { colour }) },
      html("option", { value: "human" }, say("level.human")),
      this.#computers,
    );
    this.#fields.set(`names.${seat}`, name).set(`computers.${seat}`, level);
    for (const [key, field] of this.#fields) {
      field.addEventListener("change", () => {
        setValue(field, field.value); // So that it goes back if the choice comes to nothing.
        preferences.set({ [key]: field.value });
      });
    }
    this.node = html("div", { class: "seat" }, peg, name, level);
  }

  /** @param {boolean} isStandIn Whether an easy computer plays here, though nobody chose it. */
  refresh(isStandIn = false) {
    const level = `computers.${this.#seat}`;
    const player = isStandIn ? "easy" : (this.#preferences.get(level) ?? "");
    setText(this.#ownPlayer, player);
    if (!player.includes(":")) this.#ownPlayer.remove();
    else if (!this.#ownPlayer.parentNode) this.#computers.append(this.#ownPlayer);
    for (const [key, field] of this.#fields) setValue(field, key === level ? player : this.#preferences.get(key));
  }
}

export class SeatsPanel {
  #preferences;
  #rows;

  /**
   * @param {Board} board
   * @param {() => void} redraw
   */
  constructor(board, redraw) {
    const seats = board.seats.map((seat) => seat.colour);
    const preferences = new Preferences("seats", redraw, ({ names, computers }) =>
      Object.fromEntries(
        seats.flatMap((seat) => [
          [`names.${seat}`, names[seat] ?? ""],
          [`computers.${seat}`, computers[seat] ?? "human"],
        ]),
      ),
    );
    this.#preferences = preferences;
    this.#rows = new Map(
      seats.map((seat) => [seat, new SeatRow(seat, pegIcon(seat), preferences, "seats")]),
    );
    byId("seats-now").append(...[...this.#rows.values()].map((row) => row.node));
  }

  /** @param {State} state */
  show(state) {
    this.#preferences.update(state);
    setText(byId("seats-why"), say(goesOn(state) ? "seats.why" : "moves.none"));
    markInLight(byId("seats-now"), state.in_light);
    /** @type {string[]} */
    const done = [...state.places, ...state.finished];
    for (const [seat, row] of this.#rows) {
      row.node.hidden = !goesOn(state) || !(seat in state.pegs);
      for (const field of row.node.querySelectorAll("input, select")) {
        field.toggleAttribute("disabled", done.includes(seat));
      }
      row.refresh();
    }
  }
}
