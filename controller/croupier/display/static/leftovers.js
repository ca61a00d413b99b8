// When the table moves on in the middle of a key sequence or a tap, the rest of it must not act on something else.

import { t } from "/web/language.js";
import { pin, soundRefusal } from "./notices.js";

const REACH_MS = 600;

let discarding = false;

/** This has no time limit, since a dealer who was interrupted takes up a sequence where it stopped. */
export function discardRest() {
  discarding = true;
  pin(t("Keys are ignored until you press ↵ or −."));
}

export function stopDiscarding() {
  discarding = false;
  pin("");
}

/** @param {string} key Gives whether it was discarded. */
export function discard(key) {
  if (!discarding) return false;
  if (key !== "-") soundRefusal();
  if (key === "-" || key === "Enter") stopDiscarding();
  return true;
}

/** @type {WeakMap<Element, number>} */
const shields = new WeakMap();

/** @param {Element} node It has just come under a finger that may be on its way to something else. */
export function shield(node) {
  clearTimeout(shields.get(node));
  node.classList.add("shielded");
  shields.set(
    node,
    setTimeout(() => node.classList.remove("shielded"), REACH_MS),
  );
}
