// Deleting past games, and renaming or merging a player.

import { longCommand, toast } from "../api.js";
import { byId, byIdAs, html, setChildren } from "../dom.js";
import { confirmed } from "../question.js";
import { say } from "../words.js";

/**
 * Says whether it was deleted.
 * @param {{game: number, started?: string, current?: boolean}} game
 */
export async function deleteGame({ game, started, current }) {
  if (!(await confirmed(current ? "deleteCurrent" : "deleteGame", { game }))) return false;
  return (await longCommand(`games/${game}/delete`, { started: started ?? null })) !== null;
}

export class Forgetting {
  #player = byIdAs("rename-from", HTMLSelectElement);
  #newName = byIdAs("rename-to", HTMLInputElement);
  /** @type {string[]} */
  #names = [];
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    byId("rename").addEventListener("click", () => this.#rename());
    this.#newName.addEventListener("keydown", ({ key }) => key === "Enter" && setTimeout(() => this.#rename()));
    byId("delete-all").addEventListener("click", async () => {
      if ((await confirmed("deleteAll")) && (await longCommand("games/delete", { confirm: true }))) onChange();
    });
  }

  /** @param {{name?: string | null}[]} players */
  show(players) {
    const chosen = this.#player.value;
    this.#names = players.flatMap(({ name }) => (name ? [name] : [])).sort(new Intl.Collator().compare);
    for (const list of [this.#player, byId("rename-names")]) {
      setChildren(list, this.#names, (name) => html("option", { value: name }, name));
    }
    if (this.#names.includes(chosen)) this.#player.value = chosen;
    byId("forgetting").hidden = !players.length;
    byId("renaming").hidden = !this.#names.length;
  }

  async #rename() {
    const names = { from: this.#player.value, to: this.#newName.value.trim() };
    if (!names.to) return this.#newName.focus();
    const isMerger = this.#names.some((name) => name !== names.from && name.toLowerCase() === names.to.toLowerCase());
    if (isMerger && !(await confirmed("merge", names))) return;
    if (!(await longCommand("players/rename", names))) return;
    this.#newName.value = "";
    toast(say("forgetting.renamed", names));
    this.#onChange();
  }
}
