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

/** Makes these a node's children. Only what is out of place is moved, so the rest keep their focus and any press. */
export function arrange(node, wanted) {
  const kept = new Set(wanted);
  for (const child of [...node.children]) if (!kept.has(child)) child.remove();
  wanted.forEach((child, at) => node.children[at] === child || node.insertBefore(child, node.children[at] ?? null));
}

const drawn = new WeakMap();

/** Fills a node with `draw()` if `facts` (any JSON) have changed, and says so. No button is replaced under a finger. */
export function redraw(node, facts, draw) {
  const signature = document.documentElement.lang + JSON.stringify(facts);
  if (drawn.get(node) === signature) return false;
  drawn.set(node, signature);
  put(node, draw());
  return true;
}

const SCALES = [1, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6];

/** Lowers a node's --fit, by which its font size is multiplied, until it lies within its parent's padding. */
export function fit(node) {
  const box = node.parentElement;
  const style = getComputedStyle(box);
  const width = box.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  for (const scale of SCALES) {
    node.style.setProperty("--fit", scale);
    if (node.offsetWidth <= width + 1 && node.offsetHeight <= box.clientHeight) return;
  }
}

addEventListener("resize", () => document.querySelectorAll("[style*='--fit']").forEach(fit));

export const byId = (id) => document.getElementById(id);

/** An id for a command. `crypto.randomUUID` is missing from a page served over plain HTTP on a network. */
export const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0")).join("");
