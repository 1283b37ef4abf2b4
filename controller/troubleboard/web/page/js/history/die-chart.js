// How often each face has come up, against what a fair die gives.

import { byId, byIdAs, html, setText } from "../dom.js";
import { number, say } from "../words.js";

const FACES = [1, 2, 3, 4, 5, 6];
// Pearson's test needs about five of each face.
const FEWEST_ROLLS = 30;
// Chi-square with five degrees of freedom, which a fair die exceeds once in a hundred tries.
const ONE_IN_A_HUNDRED = 15.086;

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

export class DieChart {
  /** @type {number[][]} For each entry of the list, how often each face came up. */
  #counts = [];
  #select = byIdAs("die-player", HTMLSelectElement);

  constructor() {
    this.#select.addEventListener("change", () => this.#draw());
  }

  /** @param {{name: string, faces: number[]}[]} players */
  show(players) {
    const select = this.#select;
    const chosen = select.selectedOptions[0]?.text;
    const everyone = FACES.map((_, index) => sum(players.map(({ faces }) => faces[index])));
    const names = [say("die.everyone"), ...players.map(({ name }) => name)];
    this.#counts = [everyone, ...players.map(({ faces }) => faces)];
    select.replaceChildren(...names.map((name) => html("option", {}, name)));
    select.selectedIndex = Math.max(names.indexOf(chosen), 0);
    byId("die-card").hidden = !sum(everyone);
    this.#draw();
  }

  #draw() {
    const counts = this.#counts[this.#select.selectedIndex];
    const rolls = sum(counts);
    const fair = rolls / FACES.length;
    const tallest = Math.max(...counts, 1);
    byId("die-chart").style.setProperty("--fair", String(fair / tallest));
    byId("die-chart").replaceChildren(...FACES.map((face) => bar(face, counts[face - 1], tallest)));
    const unevenness = sum(counts.map((count) => (count - fair) ** 2 / fair));
    const verdict =
      rolls < FEWEST_ROLLS ? "tooFew" : unevenness > ONE_IN_A_HUNDRED ? "rare" : "fair";
    setText(byId("die-verdict"), say(`die.${verdict}`, { rolls, each: Math.round(fair) }));
  }
}

/**
 * @param {number} face
 * @param {number} count
 * @param {number} tallest
 */
function bar(face, count, tallest) {
  const unspoken = { "aria-hidden": true };
  const node = html(
    "li",
    {},
    html("span", unspoken, number(count)),
    html("i"),
    html("b", unspoken, String(face)),
    html("span", { class: "spoken" }, say("die.face", { face, count })),
  );
  node.style.setProperty("--share", String(count / tallest));
  return node;
}
