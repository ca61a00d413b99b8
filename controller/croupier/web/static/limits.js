// New limits, as they are asked for at one table or at many.

import { el } from "./dom.js";
import { Unfit } from "./fields.js";
import { ngettext, seatName, t } from "./language.js";
import { money } from "./money.js";

/** @import {Field, Values} from "./fields.js" */
/** @typedef {{min_bet: number, max_bet: number, currency: string, decimals: number}} Limits */

/** @type {(limits: Limits) => string} */
export const rangeOf = (limits) =>
  `${money(limits.min_bet, limits)} – ${money(limits.max_bet, limits)} ${limits.currency}`;

/** @type {() => Field[]} */
export const limitFields = () => [
  { key: "min_bet", label: t("New minimum"), kind: "money", optional: true },
  { key: "max_bet", label: t("New maximum"), kind: "money", optional: true },
];

/**
 * The fields of `set_limits`, and what they come to in words. A limit that is not given stays as it is.
 * @type {(given: Values, limits: Limits) => {fields: Values, told: string}}
 */
export function newLimits({ min_bet: least, max_bet: most, keep_seats: kept }, limits) {
  if (!least && !most) throw new Unfit(t("Type a new minimum, a new maximum, or both."));
  const fields = { min_bet: least ?? limits.min_bet, max_bet: most ?? limits.max_bet, currency: limits.currency };
  const keeping = ngettext("Seat {seats} keeps its minimum", "Seats {seats} keep their minimum", kept.length, {
    seats: kept.join(", "),
  });
  const told = [t("Limits of {range}", { range: rangeOf({ ...limits, ...fields }) }), kept.length && keeping];
  return { fields: { ...fields, keep_seats: kept }, told: told.filter(Boolean).join(" · ") };
}

/** A button for each seat, which stays down if its player keeps the old minimum. */
export class KeptSeats {
  #title = el("span");

  /** @param {number} seats */
  constructor(seats) {
    this.buttons = Array.from({ length: seats }, (_each, index) => {
      const onclick = () => {
        button.ariaPressed = String(button.ariaPressed !== "true");
        button.dispatchEvent(new Event("input", { bubbles: true }));
      };
      const button = el(
        "button",
        { type: "button", "data-keep": index + 1, "aria-pressed": "false", onclick },
        index + 1,
      );
      return button;
    });
    this.node = el("div", { class: "kept-seats" }, this.#title, el("div", { class: "choices" }, this.buttons));
  }

  draw() {
    this.#title.textContent = t("Seats that keep the old minimum");
    for (const button of this.buttons) button.ariaLabel = seatName(button.dataset.keep);
  }

  clear() {
    for (const button of this.buttons) button.ariaPressed = "false";
  }

  read() {
    return { keep_seats: this.buttons.flatMap((button, index) => (button.ariaPressed === "true" ? [index + 1] : [])) };
  }
}
