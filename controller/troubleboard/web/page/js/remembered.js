// What the browser keeps across a reload. One that blocks storage throws as soon as it is touched.

/** @typedef {"localStorage" | "sessionStorage"} Place The second is for this tab alone. */

/**
 * @param {Place} place
 * @param {string} key
 */
export function recall(place, key) {
  try {
    return window[place].getItem(key) ?? "";
  } catch {
    return "";
  }
}

/**
 * Says whether it could.
 * @param {Place} place
 * @param {string} key
 * @param {string} value
 */
export function remember(place, key, value) {
  try {
    window[place].setItem(key, value);
    return true;
  } catch {
    return false;
  }
}
