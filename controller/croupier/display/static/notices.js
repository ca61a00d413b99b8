// What the page tells the dealer of a key: a refusal is seen and heard, since the dealer may not be looking.

import { el } from "/web/dom.js";

const PASSING_MS = 6000;
const LASTING_MS = 12_000;
const RECEIPT_MS = 2500;
const MOST_LASTING = 3;
const TONE_S = 0.14;

const board = /** @type {HTMLElement} */ (document.getElementById("toast"));
/** @type {AudioContext | undefined} */
let audio;

/** @param {number[]} pitches In hertz, one after the other. */
function sound(pitches) {
  audio ??= new AudioContext();
  // A browser plays nothing before the page's first key or tap, and would play it all then.
  if (!navigator.userActivation.hasBeenActive) return;
  audio.resume();
  for (const [index, frequency] of pitches.entries()) {
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    tone.connect(audio.destination);
    tone.start(audio.currentTime + index * TONE_S);
    tone.stop(audio.currentTime + (index + 1) * TONE_S);
  }
}

export const soundRefusal = () => sound([330, 220]);
export const soundAlarm = () => sound([880, 660, 880, 660]);

/**
 * Takes the place of all but the last `kept` of its kind.
 * @param {{kind: string, kept?: number, ms?: number}} how
 * @param {string} text
 */
function post({ kind, kept = 0, ms }, text) {
  for (const old of [...board.getElementsByClassName(kind)].reverse().slice(kept)) old.remove();
  if (!text) return;
  const notice = board.appendChild(el("p", { class: kind }, text));
  if (ms) setTimeout(() => notice.remove(), ms);
}

/** @param {string} text Until the next command, or "" for none. */
export const toast = (text) => post({ kind: "passing", ms: PASSING_MS }, text);

/** @param {string} text */
export function refuse(text) {
  toast(text);
  soundRefusal();
}

/** @param {string} text Of something typed that went nowhere. It outlasts the keys that follow. */
export function reportLoss(text) {
  post({ kind: "lasting", kept: MOST_LASTING - 1, ms: LASTING_MS }, text);
  soundRefusal();
}

/** One notice for all that go at once, since a notice for each would hide the seats. @type {(lead: string, item: string) => void} */
export function reportDropped(lead, item) {
  const listed = board.querySelector(".dropped")?.textContent;
  post({ kind: "dropped", ms: LASTING_MS }, listed ? `${listed} · ${item}` : `${lead} ${item}`);
  if (!listed) soundRefusal();
}

/** @param {string} text Where something typed went. */
export const receipt = (text) => post({ kind: "receipt", ms: RECEIPT_MS }, text);

/** @param {string} text Until it is replaced, or "" for none. */
export const pin = (text) => post({ kind: "pinned" }, text);
