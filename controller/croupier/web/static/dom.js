// Building pages. A string always becomes a text node, so what people typed stays text.

function fill(node, { vars = {}, ...attributes }, children) {
  for (const [name, value] of Object.entries(vars)) node.style.setProperty(`--${name}`, value);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      if (value) node.addEventListener(name.slice(2), value);
    } else if (value !== false && value != null) {
      node.setAttribute(name, value === true ? "" : value);
    }
  }
  return put(node, children);
}

/** el("button", {class: "key", onclick, disabled: false, vars: {n: 3}}, "text", child, [more]). `vars` sets --n. */
export const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** The same for an SVG element. */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replaces a node's children. Null, undefined, false and "" are left out. */
export function put(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false && child !== ""));
  return node;
}

const drawn = new WeakMap();

/** Fills a node with `draw()` only if `facts` (any JSON) have changed, so a button is not replaced under a finger. */
export function redraw(node, facts, draw) {
  const signature = document.documentElement.lang + JSON.stringify(facts);
  if (drawn.get(node) === signature) return;
  drawn.set(node, signature);
  put(node, draw());
}

export const byId = (id) => document.getElementById(id);

/** An id for a command. `crypto.randomUUID` is missing from a page served over plain HTTP on a network. */
export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");
