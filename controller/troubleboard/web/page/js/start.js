// What every page fetches before it can draw: the board, the shapes of its pegs, and the words.

import { loadWords } from "./words.js";

/** @import { Board } from "./state.js" */

/** @returns {Promise<Board>} */
export const fetchBoard = async () => (await fetch("board.json")).json();

export async function loadBoard() {
  const [board, shapes] = await Promise.all([fetchBoard(), fetch("definitions.svg").then((file) => file.text())]);
  document.body.prepend(new DOMParser().parseFromString(shapes, "image/svg+xml").documentElement);
  await loadWords(Object.keys(board.languages));
  return board;
}
