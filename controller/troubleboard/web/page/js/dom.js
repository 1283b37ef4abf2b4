// Making and changing elements. Strings always become text, never markup.

/** @param {string} id Of an element that index.html has. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(node, attributes, children) {
  setAttributes(node, attributes);
  node.append(...children);
  return node;
}

// The state arrives thirty times a second. The functions below touch only what has changed, so
// that nothing is repainted, or read aloud, for nothing.

export function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
  }
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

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

const givenValue = new WeakMap();

// A field is left alone while its setting stands, so that nobody's typing is wiped out.
export function setValue(field, value) {
  if (givenValue.get(field) === value) return;
  givenValue.set(field, value);
  field.value = value;
}
