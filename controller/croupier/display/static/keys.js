// Buttons that a USB keypad can press, and the rule that a double tap acts once.

import { BURST_MS } from "/web/badge.js";
import { el } from "/web/dom.js";
import { t } from "/web/language.js";
import { onFormKey } from "./form-keys.js";
import { discard, stopDiscarding } from "./leftovers.js";
import { refuse } from "./notices.js";

// The table answers in milliseconds, so by a second tap the next hand is in turn and `turn` would not refuse it.
const GUARD_MS = 350;
const LONG_GUARD_MS = 1000;
const SAME_PLACE_PX = 40;

const CAPS = { Enter: "↵", Backspace: "⌫", "-": "−", "*": "∗" };
// By position, so that Num Lock and the keyboard's language make no difference.
const KEYPAD = { Add: "+", Subtract: "-", Multiply: "*", Divide: "/", Decimal: ".", Comma: ".", Enter: "Enter" };

export const capOf = (key) => CAPS[key] ?? key;
export const isFigure = (key) => /^[\d.]$/.test(key);

let byKeypad = false;
let last = { at: -Infinity };

/** For a press after which the same key or place means something else, such as a stand after the deal's Next. */
export function guardLonger() {
  last.guardsLonger = true;
}

/** Whether the dealer's last press was a key, and not a tap. */
export const isKeying = () => byKeypad;

/** `options` are attributes. `"data-repeats"` marks a button that may be pressed twice in a row, like a digit. */
export function keyButton(key, label, onclick, options = {}) {
  const cap = key && String(key) !== label && el("kbd", {}, capOf(key));
  return el("button", { type: "button", "data-key": key, onclick, ...options }, el("span", {}, label), cap);
}

function keyOf(event) {
  const [, pad, digit] = /^(?:Numpad(.+)|Digit(\d))$/.exec(event.code) ?? [];
  if (pad) return KEYPAD[pad] ?? pad;
  if (event.key === "Escape") return "-";
  if (event.key === ",") return ".";
  return digit && !event.shiftKey && event.key !== "-" ? digit : event.key;
}

/** `layer()` gives the element whose buttons the keys press now, or null for none. `onDead` gets any other key. */
export function listenForKeys(layer, onDead) {
  const doubled = (event, press) => {
    const same = press.key
      ? press.key === last.key && (!press.repeats || last.guardsLonger)
      : Math.hypot(press.x - last.x, press.y - last.y) < SAME_PLACE_PX && !(press.repeats && last.repeats);
    if (same && event.timeStamp - last.at < GUARD_MS) return true;
    if (same && last.guardsLonger && event.timeStamp - last.at < LONG_GUARD_MS) {
      refuse(t("That press came too soon after the last, and was ignored.")); // It may have been meant.
      return true;
    }
    last = { ...press, at: event.timeStamp };
    return false;
  };

  let lastFigureAt = -Infinity;
  const isScanned = ({ code, timeStamp }) => {
    if (!code.startsWith("Digit")) return false;
    const gap = timeStamp - lastFigureAt;
    lastFigureAt = timeStamp;
    return gap < BURST_MS;
  };

  const onClick = (event) => {
    const button = event.target.closest("button");
    if (!button || !event.detail) return;
    byKeypad = false;
    stopDiscarding();
    if (doubled(event, { x: event.clientX, y: event.clientY, repeats: button.hasAttribute("data-repeats") })) {
      event.stopPropagation();
      event.preventDefault();
    }
  };

  const onKey = (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const key = keyOf(event);
    const closes = event.key === "Escape" || event.code === "NumpadSubtract";
    if (event.target.closest("form, .remedies") && !closes) return onFormKey(event);
    if (!isFigure(key) && !Object.hasOwn(CAPS, key) && key !== "+" && key !== "/") return;
    // Otherwise Enter would press whichever button was last touched.
    event.preventDefault();
    if (event.repeat) return;
    byKeypad = true;
    const button = [...(layer()?.querySelectorAll("button[data-key]:enabled") ?? [])].find(
      (b) => b.dataset.key === key && b.checkVisibility(),
    );
    // A figure is part of a sequence, which would be another without it.
    const repeats = button ? button.hasAttribute("data-repeats") : isFigure(key);
    // A barcode's figure may be typed into an amount, which its end then drops. It may not choose from a menu.
    if (isScanned(event) && !repeats) return;
    if (doubled(event, { key, repeats }) || discard(key)) return;
    // One key answers a question, so it must not be one that was on its way before the question came.
    if (button?.closest("#suggestions.shielded")) onDead(key, event);
    else if (button) button.click();
    else onDead(key, event);
  };

  document.addEventListener("click", onClick, true);
  document.addEventListener("keydown", onKey);
  document.addEventListener("contextmenu", (event) => event.pointerType === "touch" && event.preventDefault());
}
