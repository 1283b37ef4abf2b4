// Making and changing elements. Strings always become text, never markup.

/** @typedef {Record<string, string | number | boolean>} Attributes */

/** @param {string} id Of an element that index.html has. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * As `byId`, for an element whose own kind matters.
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byIdAs(id, kind) {
  const node = document.getElementById(id);
  if (node instanceof kind) return node;
  throw new TypeError(`#${id} is no ${kind.name}`);
}

/**
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export const findAll = (selector) => Array.from(document.querySelectorAll(selector));

/**
 * The innermost element that matches, of those that an event passed through.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export const targetOf = ({ target }, selector) =>
  target instanceof Element ? target.closest(selector) : null;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {string} text For screen readers only. */
export const spoken = (text) => html("span", { class: "spoken" }, text && ` ${text}`);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} Kind
 * @param {Kind} node
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(node, attributes, children) {
  setAttributes(node, attributes);
  node.append(...children);
  return node;
}

// The state arrives thirty times a second. The functions below touch only what has changed, so
// that nothing is repainted, or read aloud, for nothing.

/**
 * @param {Element} node
 * @param {Attributes} attributes
 */
export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value));
  }
}

/**
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * @template Item
 * @param {Element} node
 * @param {Item[]} items
 * @param {(item: Item, index: number) => Node} draw
 */
export function setChildren(node, items, draw) {
  const key = JSON.stringify(items);
  if (drawnFrom.get(node) === key) return;
  drawnFrom.set(node, key);
  node.replaceChildren(...items.map(draw));
}

/** @type {WeakMap<Element, string | number>} */
const givenValue = new WeakMap();

/**
 * A field is left alone while its setting stands, so that nobody's typing is wiped out.
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @param {string | number} value
 */
export function setValue(field, value) {
  if (givenValue.get(field) === value) return;
  givenValue.set(field, value);
  field.value = String(value);
}
