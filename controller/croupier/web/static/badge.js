// A badge, typed by a scanner that passes for a keyboard. floor/badges.py writes it.
//
// It is all letters, and no letter is a key of play. So no key is ever held back to see what follows it: only the Enter
// that ends a scan must be told from the dealer's, and by then the scan is known.

import { _ } from "./language.js";

/** @typedef {{role: string, name: string, password: string}} Badge */
/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextField */

const START = "XIXO";
const NIBBLES = "BCDEFGHJKLNPRSTU";
const WHOLE = new RegExp(`^${START}((?:[${NIBBLES}]{2})+)V$`);
/** @type {Record<string, string>} */
const ROLES = { d: "dealer", s: "supervisor", o: "observer", a: "accountant" };

const LONGEST = 2000;
const STALL_MS = 1000; // A wireless scanner may pause this long.
export const BURST_MS = 50; // No hand keeps this pace.
const FEWEST_LETTERS = 3;
// A keypad's 00 or 000 key may come straight after another figure, so four figures that end so may be a stake.
const SCANNED_FIGURES = /^\d{5}|^\d\d(?!00)\d\d/;
const ENDINGS = ["Enter", "NumpadEnter", "Tab"];

export const NOT_A_BADGE = _("That was not read as a badge. Scan it again.");

/** @type {(text: string) => Badge | null} */
function badgeIn(text) {
  const pairs = WHOLE.exec(text)?.[1].match(/../g) ?? [];
  const bytes = Uint8Array.from(pairs, ([high, low]) => 16 * NIBBLES.indexOf(high) + NIBBLES.indexOf(low));
  const [, role, name, password] = /^([dsoa])([^/]+)\/(.+)$/s.exec(new TextDecoder().decode(bytes)) ?? [];
  return role ? { role: ROLES[role], name, password } : null;
}

/** @type {(target: EventTarget | null) => TextField | null} */
const textField = (target) =>
  target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement ? target : null;

/** A way to put a field back as it is now. @type {(field: TextField) => () => void} */
function undoFor(field) {
  const { value, selectionStart, selectionEnd } = field;
  return () => {
    field.value = value;
    if (selectionStart !== null) field.setSelectionRange(selectionStart, selectionEnd);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };
}

/** The letters and figures that have come with no pause. */
class Run {
  letters = "";
  at = -Infinity;
  /** How many letters, and which figures at a scanner's pace, have come with no field to take them. */
  stray = { letters: 0, figures: "" };
  /** These undo the last few letters, which may prove to be the start of a badge. @type {(null | (() => void))[]} */
  #undos = [];

  get isBadge() {
    return this.letters.startsWith(START);
  }

  get mayBeginBadge() {
    return [...START].some((_each, index) => this.letters.endsWith(START.slice(0, index + 1)));
  }

  /** Whether it is some other scan, such as a loyalty card or a badge that lost its first letters. */
  get isOtherCode() {
    return this.stray.letters >= FEWEST_LETTERS || SCANNED_FIGURES.test(this.stray.figures);
  }

  /** Notes a letter, and says whether a scanner typed it. @param {string} letter  @param {number} at  @param {EventTarget | null} target */
  addLetter(letter, at, target) {
    const [field, inList] = [textField(target), target instanceof HTMLSelectElement];
    this.#undos = [...this.#undos, field && undoFor(field)].slice(-START.length);
    [this.letters, this.at] = [(this.letters + letter).slice(-LONGEST), at];
    this.stray.letters += Number(!field && !inList);
    if (this.letters.endsWith(START)) {
      this.letters = START;
      this.#undos[0]?.();
    }
    // In a list, a letter would change the choice.
    return this.isBadge || (inList && this.mayBeginBadge);
  }

  /** Does the same for a figure. A badge has no figures. @param {string} figure  @param {number} at  @param {EventTarget | null} target */
  addFigure(figure, at, target) {
    if (this.isBadge || textField(target)) return false;
    this.stray.figures = at - this.at < BURST_MS ? (this.stray.figures + figure).slice(0, LONGEST) : figure;
    this.at = at;
    return SCANNED_FIGURES.test(this.stray.figures);
  }
}

/** @param {(badge: Badge | null) => unknown} onScan  gets null for a scan that is no badge. */
export function listenForBadges(onScan) {
  let run = new Run();
  let ending = { code: "", at: -Infinity };

  /** Whether the key was a scanner's. @param {KeyboardEvent} event */
  function take({ code, target, timeStamp: at }) {
    // Some scanners end with both CR and LF.
    if (code === ending.code && at - ending.at < BURST_MS) return true;
    if (at - run.at > STALL_MS) run = new Run();
    // Keys are read by their position, so that Caps Lock and the keyboard's language make no difference.
    if (code.startsWith("Key")) return run.addLetter(code.slice(-1), at, target);
    if (code.startsWith("Digit")) return run.addFigure(code.slice(-1), at, target);
    if (!ENDINGS.includes(code)) return false;
    const badge = badgeIn(run.letters);
    // The dealer's own Enter may come in the middle of a scan.
    if (code === "NumpadEnter" && !badge) return false;
    const isScan = run.isBadge || (code === "Enter" && run.isOtherCode);
    run = new Run();
    if (!isScan) return false;
    ending = { code, at };
    onScan(badge);
    return true;
  }

  const onKey = (/** @type {KeyboardEvent} */ event) => {
    if (event.ctrlKey || event.altKey || event.metaKey || event.repeat || !take(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("keydown", onKey, true);
}
