// A new board speaks English. The first page that reads another language of the voice's changes that.

import { access } from "./access.js";
import { get } from "./api.js";
import { recall, remember } from "./remembered.js";

/** @import { Preferences } from "./preferences.js" */
/** @import { Board } from "./state.js" */

let hasLooked = false;

/**
 * Only once for each board, so that a choice made afterwards stands.
 * @param {Board} board
 * @param {Preferences} preferences
 */
export async function offerLanguageToVoice(board, preferences) {
  if (hasLooked || !access.control) return;
  hasLooked = true;
  const [language, [usual]] = [document.documentElement.lang, board.spoken];
  const isOffered = recall("localStorage", "voiceOffered") === access.board;
  if (isOffered || language === usual || !board.spoken.includes(language)) return;
  // The simulator has no speaker but its page, and its tour begins games before that has opened.
  /** @type {{total: number} | null} */
  const games = board.simulator ? { total: 0 } : await get("games");
  if (games?.total !== 0) return;
  remember("localStorage", "voiceOffered", access.board);
  if (preferences.get("sound.language") === usual) preferences.set({ "sound.language": language });
}
