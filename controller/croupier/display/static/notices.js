// What the page tells the dealer of a key: a refusal is seen and heard, since the dealer may not be looking.

import { el } from "/web/dom.js";

const PASSING_MS = 6000;
const LASTING_MS = 12_000;
const RECEIPT_MS = 2500;
const GLANCE_MS = 1000;
const MOST_LASTING = 2;
const TONE_S = 0.14;

const board = /** @type {HTMLElement} */ (document.getElementById("toast"));
/** @type {AudioContext | undefined} */
let audio;
let lastDroppedAt = -Infinity;

/** @param {number[]} pitches They are in hertz, and sound one after the other. */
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
export const soundQuestion = () => sound([523, 659, 784]);

/** @typedef {() => boolean} Stands Whether a notice's cause is still there. */

/** The notices that have had their moment to be read, and now last only as long as their cause. @type {Map<Element, Stands>} */
const causes = new Map();

/** Takes down each notice whose cause has gone. */
export function reviewNotices() {
  for (const [notice, stands] of causes) {
    if (notice.isConnected && stands()) continue;
    const list = notice.parentElement;
    notice.remove();
    causes.delete(notice);
    if (list !== board && !list?.children.length) list?.remove();
  }
}

/** @type {(notice: Element, stands: Stands) => void} */
function follow(notice, stands) {
  setTimeout(() => {
    causes.set(notice, stands);
    reviewNotices();
  }, GLANCE_MS);
}

/**
 * Shows a notice, and removes the older ones of its kind except for the last `kept`.
 * @param {{kind: string, kept?: number, ms?: number, stands?: Stands}} how
 * @param {string} text
 */
function post({ kind, kept = 0, ms, stands }, text) {
  for (const old of [...board.getElementsByClassName(kind)].reverse().slice(kept)) old.remove();
  if (!text) return null;
  const notice = board.appendChild(el("p", { class: kind }, text));
  if (ms) setTimeout(() => notice.remove(), ms);
  if (stands) follow(notice, stands);
  return notice;
}

/** Shows a notice until the next command. An empty text takes it down. @type {(text: string, stands?: Stands) => void} */
export const toast = (text, stands) => post({ kind: "passing", ms: PASSING_MS, stands }, text);

/** @type {(text: string, stands?: Stands) => void} */
export function refuse(text, stands) {
  toast(text, stands);
  soundRefusal();
}

/** Says that something typed was not recorded. The notice outlasts the keys that follow. @type {(text: string, stands?: Stands) => void} */
export function reportLoss(text, stands) {
  post({ kind: "lasting", kept: MOST_LASTING - 1, ms: LASTING_MS, stands }, text);
  soundRefusal();
}

/**
 * One notice lists all that were dropped, since a notice for each would leave the seats no room.
 * @type {(lead: string, text: string, stands: Stands) => void}
 */
export function reportDropped(lead, text, stands) {
  receipt(""); // It may be for the very amount that has gone.
  const list = board.querySelector(".dropped") ?? post({ kind: "dropped" }, lead);
  const item = list.appendChild(el("span", {}, ` ${text}`));
  follow(item, stands);
  setTimeout(() => follow(item, () => false), LASTING_MS);
  // Several that are dropped together make one sound.
  if (performance.now() - lastDroppedAt > GLANCE_MS) soundRefusal();
  lastDroppedAt = performance.now();
}

/** Says what was recorded. An empty text takes the notice down. @type {(text: string) => void} */
export const receipt = (text) => post({ kind: "receipt", ms: RECEIPT_MS }, text);

/** Shows a notice until another replaces it. An empty text takes it down. @type {(text: string) => void} */
export const pin = (text) => post({ kind: "pinned" }, text);
