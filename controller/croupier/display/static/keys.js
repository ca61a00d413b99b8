// Buttons that a USB keypad can press, and the rule that a double tap acts once.

import { el } from "/web/dom.js";

// The table answers in milliseconds, so by a second tap the next hand is in turn and `turn` would not refuse it.
const GUARD_MS = 350;
const SAME_PLACE_PX = 40;

const CAPS = { Enter: "↵", Backspace: "⌫", "-": "−", "*": "∗" };
// By position, so that Num Lock and the keyboard's language make no difference.
const KEYPAD = { Add: "+", Subtract: "-", Multiply: "*", Divide: "/", Decimal: ".", Comma: ".", Enter: "Enter" };

/** `options` are attributes. `"data-repeats"` marks a button that may be pressed twice in a row, like a digit. */
export function keyButton(key, label, onclick, options = {}) {
  const cap = key && String(key) !== label && el("kbd", {}, CAPS[key] ?? key);
  return el("button", { type: "button", "data-key": key, onclick, ...options }, el("span", {}, label), cap);
}

function keyOf(event) {
  const [, pad, digit] = /^(?:Numpad(.+)|Digit(\d))$/.exec(event.code) ?? [];
  if (pad) return KEYPAD[pad] ?? pad;
  if (event.key === "Escape") return "-";
  if (event.key === ",") return ".";
  return digit && !event.shiftKey && event.key !== "-" ? digit : event.key;
}

/** `layer()` gives the element whose buttons the keys press now, or null for none. */
export function listenForKeys(layer) {
  let last = { at: -Infinity };
  const doubled = (event, press) => {
    const same = press.key
      ? press.key === last.key && !press.repeats
      : Math.hypot(press.x - last.x, press.y - last.y) < SAME_PLACE_PX && !(press.repeats && last.repeats);
    if (same && event.timeStamp - last.at < GUARD_MS) return true;
    last = { ...press, at: event.timeStamp };
    return false;
  };

  const onClick = (event) => {
    const button = event.target.closest("button");
    if (!button || !event.detail) return;
    if (doubled(event, { x: event.clientX, y: event.clientY, repeats: button.hasAttribute("data-repeats") })) {
      event.stopPropagation();
      event.preventDefault();
    }
  };

  const onKey = (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    if (event.target.closest("form") && event.key !== "Escape") return;
    const key = keyOf(event);
    // Otherwise Enter would press whichever button was last touched.
    if (key === "Enter" && !event.target.closest(".remedies")) event.preventDefault();
    const button = [...(layer()?.querySelectorAll("button[data-key]:enabled") ?? [])].find(
      (b) => b.dataset.key === key,
    );
    if (!button) return;
    event.preventDefault();
    if (!event.repeat && !doubled(event, { key, repeats: button.hasAttribute("data-repeats") })) button.click();
  };

  document.addEventListener("click", onClick, true);
  document.addEventListener("keydown", onKey);
  document.addEventListener("contextmenu", (event) => event.pointerType === "touch" && event.preventDefault());
}
