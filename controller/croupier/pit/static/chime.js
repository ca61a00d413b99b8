// The sound of a new alarm, or of a table going offline. It is repeated until that ends or someone touches the page.

import { el, redraw } from "/web/dom.js";
import { t } from "/web/language.js";

/** @typedef {Record<string, any>} Values */

const REPEAT_MS = 20000;
const SOONEST_MS = 2000; // A burst of alarms makes one sound.
const NOTES_HZ = [880, 660, 880];
const NOTE_S = 0.22;
const MUTED = "croupier-pit-muted";

/** A table that has been closed may be switched off for the night. @param {Values} tile */
const causesAt = (tile) => [
  ...tile.alarms.map((/** @type {Values} */ { of, alarm, code }) => `${tile.table} ${of} ${alarm} ${code}`),
  ...(tile.link !== "online" && tile.phase !== "closed" ? [`${tile.table} away`] : []),
];

export class Chime {
  button = el("button", { id: "sound", onclick: () => this.#toggle() });
  #audio = new AudioContext();
  #muted = localStorage.getItem(MUTED) !== null;
  #blockedAtPress = false;
  /** @type {Set<string> | null} */
  #known = null;
  /** @type {string[]} */
  #unseen = [];
  #soundedAt = -Infinity;

  constructor() {
    // A browser plays nothing until someone has touched the page.
    const touched = () => {
      this.#blockedAtPress = this.#audio.state !== "running";
      this.#unseen = [];
      void this.#audio.resume();
    };
    addEventListener("pointerdown", touched, true);
    addEventListener("keydown", touched, true);
    addEventListener("pointerup", () => this.#audio.resume(), true);
    this.#audio.onstatechange = () => this.draw();
    setInterval(() => this.#unseen.length && this.#sound(REPEAT_MS), 1000);
  }

  /** What was there when the page was opened makes no sound. @param {Values[]} tiles  @param {Values} floor */
  hear(tiles, { floor_alarms: alarms, connected }) {
    const ofFloor = [...alarms.map((/** @type {Values} */ each) => String(each.alarm)), ...(connected ? [] : ["broker"])];
    const causes = new Set([...tiles.flatMap(causesAt), ...ofFloor]);
    const fresh = [...causes].filter((cause) => this.#known && !this.#known.has(cause));
    this.#known = causes;
    this.#unseen = [...this.#unseen.filter((cause) => causes.has(cause)), ...fresh];
    if (fresh.length) this.#sound(SOONEST_MS);
  }

  draw() {
    const blocked = !this.#muted && this.#audio.state !== "running";
    this.button.dataset.sound = this.#muted ? "off" : blocked ? "blocked" : "on";
    const label = this.#muted ? t("Sound off") : blocked ? t("Tap for sound") : t("Sound on");
    this.button.ariaLabel = label;
    redraw(this.button, label, () => ["♪", el("span", {}, " ", label)]);
  }

  #toggle() {
    this.#muted = !this.#muted && !this.#blockedAtPress;
    if (this.#muted) localStorage.setItem(MUTED, "");
    else localStorage.removeItem(MUTED);
    this.draw();
    this.#sound(0);
  }

  /** @param {number} afterMs  It stays silent until this long after its last sound. */
  #sound(afterMs) {
    const audio = this.#audio;
    if (this.#muted || audio.state !== "running" || performance.now() < this.#soundedAt + afterMs) return;
    this.#soundedAt = performance.now();
    NOTES_HZ.forEach((frequency, at) => {
      const [note, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
      const start = audio.currentTime + at * NOTE_S;
      volume.gain.setValueAtTime(0.4, start).exponentialRampToValueAtTime(0.01, start + NOTE_S);
      note.connect(volume).connect(audio.destination);
      note.start(start);
      note.stop(start + NOTE_S);
    });
  }
}
