// Every word on the page comes from a catalogue in messages/. English fills any gaps.

import { byIdAs, findAll, html } from "./dom.js";
import { recall, remember } from "./remembered.js";

const FALLBACK = "en";
const CHOICE = "language";

/** @type {Record<string, string | Record<string, string>>} */
let catalogue = {};
/** @type {typeof catalogue} */
let english = {};
let language = FALLBACK;
let formats = formatsFor(FALLBACK);

/**
 * @param {string} code
 * @returns {Promise<typeof catalogue>}
 */
const fetchCatalogue = async (code) => (await fetch(`messages/${code}.json`)).json();

/** @param {string} code */
const base = (code) => code.toLowerCase().split("-")[0];

const chosenLanguage = () => recall("localStorage", CHOICE);

/** @param {Record<string, string>} languages */
export function offerLanguages(languages) {
  const select = byIdAs("language", HTMLSelectElement);
  select.append(
    html("option", { value: "" }, say("settings.automatic")),
    ...Object.entries(languages).map(([value, name]) =>
      html("option", { value, lang: value }, name),
    ),
  );
  select.value = chosenLanguage() in languages ? chosenLanguage() : "";
  select.addEventListener("change", () => remember("localStorage", CHOICE, select.value) && location.reload());
}

// The board's own messages are in English.
export const readsEnglish = () => base(language) === FALLBACK;

/** @param {string[]} available */
function bestLanguage(available) {
  const matches = [chosenLanguage(), ...navigator.languages].map(
    (wanted) =>
      available.find((code) => code.toLowerCase() === wanted.toLowerCase()) ??
      available.find((code) => base(code) === base(wanted)),
  );
  return matches.find(Boolean) ?? FALLBACK;
}

/** @param {string[]} available */
export async function loadWords(available) {
  language = document.documentElement.lang = bestLanguage(available);
  // Dates and numbers follow the reader's own region: en-GB, say, under the catalogue en.
  const isRegion = (/** @type {string} */ code) =>
    base(code) === base(language) && /^[a-z]+-[A-Z]{2}$/.test(code);
  formats = formatsFor(navigator.languages.find(isRegion) ?? language);
  const codes = [...new Set([FALLBACK, language])];
  const catalogues = await Promise.all(codes.map(fetchCatalogue));
  [english, catalogue] = [catalogues[0], Object.assign({}, ...catalogues)];
  for (const node of findAll("[data-text]")) node.textContent = say(String(node.dataset.text));
  for (const node of findAll("[data-label]")) {
    node.setAttribute("aria-label", say(String(node.dataset.label)));
  }
}

/** @param {number} count */
const pluralOf = (count) => new Intl.PluralRules(language).select(count);

/**
 * A catalogue's entry, with its blanks filled in.
 *
 * An entry may be an object with one form for each of the language's plurals of `count`, and
 * for any number that those get wrong: Intl gives Portuguese a singular zero.
 * @param {string} key
 * @param {Record<string, unknown>} values
 * @returns {string}
 */
export function say(key, values = {}) {
  const entry = catalogue[key];
  const count = Number(values.count);
  const text =
    typeof entry === "string" ? entry : (entry[count] ?? entry[pluralOf(count)] ?? entry.other);
  return text.replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? number(value) : String(value);
  });
}

/** @param {string} key */
export const canSay = (key) => key in catalogue;

/** @param {string} prefix */
export const keysUnder = (prefix) => Object.keys(catalogue).filter((key) => key.startsWith(prefix));

/**
 * English words in the reader's language, if some entry under this prefix has them.
 * @param {string} prefix
 * @param {string} text
 */
export function translated(prefix, text) {
  const key = text && keysUnder(prefix).find((each) => english[each] === text);
  return key ? say(key) : text;
}

/**
 * @param {string[]} items
 * @param {"conjunction" | "disjunction"} type
 */
export const listed = (items, type = "conjunction") => formats[type].format(items);

/** @param {number} value */
export const number = (value) => formats.number.format(value);

/** @param {number} share */
export const percent = (share) => formats.percent.format(share);

/** @param {string} time */
export function when(time) {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? "" : formats.time.format(date);
}

/** @param {string} locale */
function formatsFor(locale) {
  return {
    conjunction: new Intl.ListFormat(locale, { type: "conjunction" }),
    disjunction: new Intl.ListFormat(locale, { type: "disjunction" }),
    number: new Intl.NumberFormat(locale),
    percent: new Intl.NumberFormat(locale, { style: "percent" }),
    time: new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" }),
  };
}
