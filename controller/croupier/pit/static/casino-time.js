// The casino's time zone. Every view reads and writes times in it, wherever the browser happens to be.

const PARTS = /** @type {const} */ ({ dateStyle: "short", timeStyle: "medium" });

// Swedish writes a date and a time in the order that an input of type datetime-local has them.
let wallClock = new Intl.DateTimeFormat("sv", { ...PARTS, timeZone: "UTC" });

export let zone = "UTC";

/** @param {string} name */
export function learnZone(name) {
  zone = name;
  wallClock = new Intl.DateTimeFormat("sv", { ...PARTS, timeZone: zone });
}

/** The casino's time at that moment, as an input of type datetime-local holds it. @param {number} ms */
export const wallTime = (ms) => wallClock.format(ms).replace(" ", "T");

/** The moment at which the casino's clocks show this. @param {string} text */
export function momentOf(text) {
  const asIfUtc = Date.parse(`${text}Z`);
  const offsetAt = (/** @type {number} */ ms) => Date.parse(`${wallTime(ms)}Z`) - ms;
  // The offset is taken twice, since the first guess may lie on the other side of a change of the clocks.
  return asIfUtc - offsetAt(asIfUtc - offsetAt(asIfUtc));
}
