// Every word on the page comes from a catalogue in messages/. English fills any gaps.

import { recall, remember } from "./remembered.js";

const FALLBACK = "en";
const CHOICE = "language";

/** @type {Record<string, string | Record<string, string>>} */
let catalogue = {};
let language = FALLBACK;
let locale = FALLBACK;

const fetchCatalogue = async (code) => (await fetch(`messages/${code}.json`)).json();
const base = (code) => code.toLowerCase().split("-")[0];

export const chosenLanguage = () => recall("localStorage", CHOICE);

/** @param {string} code */
export function chooseLanguage(code) {
  if (remember("localStorage", CHOICE, code)) location.reload();
}

// The board's own messages are in English.
export const readsEnglish = () => base(language) === FALLBACK;

function bestLanguage(available) {
  const matches = [chosenLanguage(), ...navigator.languages].map(
    (wanted) =>
      available.find((code) => code.toLowerCase() === wanted.toLowerCase()) ??
      available.find((code) => base(code) === base(wanted)),
  );
  return matches.find(Boolean) ?? FALLBACK;
}

export async function loadWords(available) {
  language = document.documentElement.lang = bestLanguage(available);
  // Dates and numbers follow the reader's own region: en-GB, say, under the catalogue en.
  const isRegion = (code) => base(code) === base(language) && /^[a-z]+-[A-Z]{2}$/.test(code);
  locale = navigator.languages.find(isRegion) ?? language;
  const codes = [...new Set([FALLBACK, language])];
  catalogue = Object.assign({}, ...(await Promise.all(codes.map(fetchCatalogue))));
  for (const node of document.querySelectorAll("[data-text]")) {
    node.textContent = say(node.dataset.text);
  }
  for (const node of document.querySelectorAll("[data-label]")) {
    node.setAttribute("aria-label", say(node.dataset.label));
  }
}

/** @param {number} count */
const pluralOf = (count) => new Intl.PluralRules(language).select(count);

// An entry may be an object with one form for each of the language's plurals of `count`, and
// for any number that those get wrong: Intl gives Portuguese a singular zero.
/**
 * @param {string} key
 * @param {Record<string, any>} values
 * @returns {string}
 */
export function say(key, values = {}) {
  const entry = catalogue[key];
  const text =
    typeof entry === "string"
      ? entry
      : (entry[values.count] ?? entry[pluralOf(values.count)] ?? entry.other);
  return text.replace(/\{(\w+)\}/g, (_, name) =>
    typeof values[name] === "number" ? number(values[name]) : values[name],
  );
}

/** @param {string} key */
export const canSay = (key) => key in catalogue;

/** @param {string} prefix */
export const keysUnder = (prefix) => Object.keys(catalogue).filter((key) => key.startsWith(prefix));

const formats = new Map();

function formatter(kind, options = {}) {
  const key = kind + JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Intl[kind](locale, options));
  return formats.get(key);
}

export const listed = (items, type = "conjunction") =>
  formatter("ListFormat", { type }).format(items);
export const number = (value) => formatter("NumberFormat").format(value);
export const percent = (share) => formatter("NumberFormat", { style: "percent" }).format(share);

export function when(time) {
  const date = new Date(time);
  const options = { dateStyle: "medium", timeStyle: "short" };
  return Number.isNaN(date.getTime()) ? "" : formatter("DateTimeFormat", options).format(date);
}
