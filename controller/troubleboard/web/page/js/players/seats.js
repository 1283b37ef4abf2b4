// A name and a player for each colour: the rows of fields, and the panel for the game under way.

import { byId, html, setAttributes, setText, setValue } from "../dom.js";
import { colourName, computerName, seatName } from "../names.js";
import { markInLight, pegIcon } from "../pegs.js";
import { Preferences } from "../preferences.js";
import { say } from "../words.js";

/** @import { Board, State } from "../state.js" */

const LEVELS = ["easy", "normal", "strong"];
const LONGEST_NAME = 24;

export class SeatRow {
  #preferences;
  #seat;
  #name;
  #player;
  // A maker's own player is shown while it has the seat, but cannot be chosen here.
  #ownPlayer = html("option", { disabled: true });

  /**
   * @param {string} seat
   * @param {Preferences} preferences
   * @param {"setup" | "seats"} labels Where in the catalogue its labels are.
   * @param {(player: string) => void} onPlayer Given "human", a level, or for the next game "nobody".
   */
  constructor(seat, preferences, labels, onPlayer) {
    this.#seat = seat;
    this.#preferences = preferences;
    const colour = colourName(seat);
    const name = (this.#name = html("input", {
      "aria-label": say(`${labels}.name`, { colour }),
      placeholder: seatName(seat),
      maxlength: LONGEST_NAME,
      autocomplete: "off",
      spellcheck: false,
    }));
    const player = (this.#player = html(
      "select",
      { "aria-label": say(`${labels}.level`, { colour }) },
      html("option", { value: "human" }, say("level.human")),
      ...LEVELS.map((value) => html("option", { value }, computerName(value))),
      labels === "setup" ? html("option", { value: "nobody" }, say("level.nobody")) : "",
    ));
    // So that each goes back if its choice comes to nothing.
    for (const field of [name, player]) field.addEventListener("change", () => setValue(field, field.value));
    name.addEventListener("change", () => preferences.set({ [`names.${seat}`]: name.value }));
    player.addEventListener("change", () => onPlayer(player.value));
    this.node = html("div", { class: "seat", "data-seat": seat }, pegIcon(seat), name, player);
  }

  /** @param {string | null} name Null if no guest has the seat. */
  showGuest(name) {
    setAttributes(this.#name, { placeholder: name || seatName(this.#seat) });
    setText(this.#player.options[0], say(name === null ? "level.human" : "level.guest"));
  }

  /** @param {string} player */
  refresh(player = this.#preferences.get(`computers.${this.#seat}`) ?? "") {
    setText(this.#ownPlayer, player);
    if (!player.includes(":")) this.#ownPlayer.remove();
    else if (!this.#ownPlayer.parentNode) this.#player.append(this.#ownPlayer);
    setAttributes(this.node, { "data-unused": player === "nobody" });
    setValue(this.#name, this.#preferences.get(`names.${this.#seat}`));
    setValue(this.#player, player);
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
      seats.map((seat) => {
        const onPlayer = (/** @type {string} */ player) => preferences.set({ [`computers.${seat}`]: player });
        return [seat, new SeatRow(seat, preferences, "seats", onPlayer)];
      }),
    );
    byId("seats-now").append(...[...this.#rows.values()].map((row) => row.node));
  }

  /** @param {State} state */
  show(state) {
    this.#preferences.update(state);
    markInLight(byId("seats-now"), state.in_light);
    /** @type {string[]} */
    const done = [...state.places, ...state.finished];
    for (const [seat, row] of this.#rows) {
      row.node.hidden = !(seat in state.pegs);
      for (const field of row.node.querySelectorAll("input, select")) {
        field.toggleAttribute("disabled", done.includes(seat));
      }
      row.refresh();
      row.showGuest(state.guests[seat]?.seated ? "" : null);
    }
  }
}
