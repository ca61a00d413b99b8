// The notices above the tiles. They show the pit's alarms about the whole floor, and any notification service that fails.

import { arrange, el, redraw } from "/web/dom.js";
import { say, t } from "/web/language.js";
import { acknowledgementForm } from "./acknowledging.js";
import { moment, name, roundName } from "./words.js";

/** @typedef {Record<string, any>} Values */

/** @type {Record<string, () => string>} */
const ENTERED = {
  drop: () => t("The count room’s drop"),
  day_closed: () => t("The closing of a day"),
  note: () => t("A note of a dispute"),
  suspension: () => t("A suspension, or its end"),
  acknowledged: () => t("An acknowledgement"),
  floor_acknowledged: () => t("An acknowledgement"),
};

/** @param {Values} loss */
function lost({ after_ms: afterMs, entered, listed_whole: whole }) {
  const line = (/** @type {Values} */ { at_ms: atMs, kind, table, round, person, by }) =>
    el("li", {}, [moment(atMs), ENTERED[kind]?.() ?? kind, table, round && roundName(round), person, by].filter(Boolean).join(" · "));
  return [
    !whole && afterMs > 0 && el("p", {}, t("The last record that was kept is of {time}.", { time: moment(afterMs) })),
    entered.length > 0 && el("ul", { class: "lost" }, entered.map(line)),
  ];
}

/** @param {Values} trouble */
const undelivered = (trouble) =>
  el(
    "p",
    { class: "notice undelivered", "data-need": "alarm" },
    el("b", {}, t("Notifications are not getting through to {service}", trouble)),
    t("Waiting: {waiting}. Given up: {given_up}. Watch this page, and call a technician.", trouble),
  );

export class FloorNotices {
  node = el("div", { id: "floor-notices", class: "notices" });
  #services = el("div", { class: "notices" });
  /** @type {Map<number, import("/web/form.js").DeclaredForm>} */
  #forms = new Map();

  /** @param {(message: Values) => Promise<Values>} ask */
  constructor(ask) {
    this.ask = ask;
  }

  /** @param {Values} floor */
  draw({ floor_alarms: alarms, undelivered: troubles }) {
    this.#forms = new Map(alarms.map((/** @type {Values} */ each) => [each.alarm, this.#forms.get(each.alarm) ?? this.#form(each)]));
    redraw(this.#services, troubles, () => troubles.map(undelivered));
    arrange(this.node, [...[...this.#forms.values()].map((form) => form.draw()), ...(troubles.length ? [this.#services] : [])]);
  }

  /** @param {Values} alarm */
  #form({ alarm, code, text, about }) {
    const restored = code === "archive_restored";
    const told = () => [el("b", {}, name(code)), el("p", {}, say(text)), restored && lost(about)];
    return acknowledgementForm(null, restored ? "record" : "alarm", told, ({ reason }) =>
      this.ask({ type: "acknowledge", table: null, alarm, reason }),
    );
  }
}
