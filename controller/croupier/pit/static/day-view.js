// What the views of a gaming day share: the choice of day and shift, and times by the casino's clocks.

import { el, put } from "/web/dom.js";
import { DeclaredForm } from "/web/form.js";
import { pgettext, say, t } from "/web/language.js";
import { go, latestOnly } from "./asking.js";
import { gapsNotice } from "./gaps.js";
import { tableField } from "./period-bar.js";
import { sheetLinks } from "./sheet-links.js";
import { locale } from "./words.js";

/** @typedef {Record<string, any>} Answer */
/** @typedef {Record<string, string>} Query */
/**
 * @typedef {object} Kind
 * @property {string} name  It names both the view and its data.
 * @property {(answer: Answer) => string} title
 * @property {(answer: Answer, query: Query, exported: Query) => unknown} draw  It keeps `exported` equal to what it shows.
 * @property {(answer: Answer) => Record<string, string>} [sheets]
 * @property {boolean} [periods]  Whether it offers several days at once.
 * @property {() => string} [noTable]  In a view that offers tables, this gives the label for choosing none.
 */

/** @type {Map<string, Intl.DateTimeFormat>} */
const formats = new Map(); // Making a format takes far longer than using it.

/** @type {(options: Intl.DateTimeFormatOptions) => (ms: number, answer: Answer) => string} */
const zoned = (options) => (ms, answer) => {
  const key = JSON.stringify([locale(), answer.zone, options]);
  const format = formats.get(key) ?? new Intl.DateTimeFormat(locale(), { ...options, timeZone: answer.zone });
  formats.set(key, format);
  return format.format(ms);
};

export const timeOfDay = zoned({ timeStyle: "short" });
export const dayAndTime = zoned({ day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
export const dateName = (/** @type {string} */ day) => zoned({ dateStyle: "full" })(Date.parse(day), { zone: "UTC" });
export const shortDateName = (/** @type {string} */ day) => zoned({ dateStyle: "medium" })(Date.parse(day), { zone: "UTC" });

/** @param {number} number */
export const shiftName = (number) => (number ? t("Shift {number}", { number }) : t("Whole day"));

/** @param {string} id  @param {string} title  @param {unknown[]} body */
export const box = (id, title, ...body) => el("div", { class: "box", "data-box": id }, el("h3", {}, title), body);

export class DayView {
  #ask = latestOnly();
  #problem = el("p", { class: "problem", role: "alert" });
  #body = el("div", { class: "report" });
  /** @type {string[]} */
  #tables = [];
  /** @type {[string, string][]} */
  #shifts = [];
  /** The visit whose player the view is about, if it is about one. @type {Query} */
  #player = {};
  #kind;
  #form;

  /** @param {Element} node  @param {Kind} kind */
  constructor(node, kind) {
    const { name, noTable, periods } = kind;
    const toDate = (/** @type {string} */ from, /** @type {string} */ label) =>
      el("button", { type: "button", "data-from": from, onclick: () => go(name, { from, day: this.#form.given.day }) }, label);
    this.#kind = kind;
    this.#form = new DeclaredForm({
      attributes: { class: "bar" },
      fields: () => [
        periods && { key: "from", label: t("First day, for a period"), input: { type: "date" } },
        { key: "day", label: t("Gaming day"), input: { type: "date", required: true } },
        { key: "shift", label: t("Shift"), options: [["0", shiftName(0)], ...this.#shifts], sendsForm: true },
        noTable && tableField(this.#tables, this.#player.visit ? pgettext("tables", "All") : noTable()),
      ],
      button: () => t("Show"),
      isQuiet: true,
      problem: this.#problem,
      below: () => [
        periods && [toDate("month", t("Month to date")), toDate("year", t("Year to date"))],
        el("button", { type: "button", onclick: () => print() }, t("Print")),
      ],
      send: (given) => go(name, { ...given, ...this.#player }),
    });
    put(node, this.#form.node, this.#problem, this.#body);
  }

  /** @param {Query} query */
  async show(query) {
    const { name, noTable } = this.#kind;
    this.#player = query.visit ? { visit: query.visit } : {};
    this.#form.draw();
    if (noTable) {
      const known = await this.#ask("tables");
      if (!known) return;
      this.#tables = known.tables ?? [];
      this.#form.fields.type("table", query.table ?? "");
      this.#form.draw();
    }
    const answer = await this.#ask(name, query);
    if (!answer) return;
    put(this.#problem, !answer.ok && say(answer.text));
    const gaps = () => gapsNotice(answer.gaps, (ms) => dayAndTime(ms, answer));
    const exported = { ...query, from: answer.from, day: answer.day };
    put(this.#body, answer.ok && [this.#heading(answer, exported), gaps(), this.#kind.draw(answer, query, exported)]);
    if (answer.ok) this.#showChoice(answer);
  }

  /** @param {Answer} answer */
  #showChoice(answer) {
    const label = (/** @type {Answer} */ { number, from_ms, to_ms }) =>
      `${shiftName(number)} · ${timeOfDay(from_ms, answer)}–${timeOfDay(to_ms, answer)}`;
    const shifts = answer.shifts.map((/** @type {Answer} */ shift) => [String(shift.number), label(shift)]);
    const { fields } = this.#form;
    this.#shifts = shifts.length > 1 ? shifts : [];
    fields.type("shift", String(shifts.length > 1 ? answer.number : 0));
    const days = { day: answer.day, from: answer.from === answer.day ? "" : answer.from };
    for (const [key, day] of Object.entries(days)) if (document.activeElement !== fields.control(key)) fields.type(key, day);
    this.#form.draw();
  }

  /** @param {Answer} answer  @param {Query} query */
  #heading(answer, query) {
    const [from, to, now] = [answer.from_ms, answer.to_ms, answer.as_of_ms].map((ms) => dayAndTime(ms, answer));
    const hours = ((answer.to_ms - answer.from_ms) / 3600000).toLocaleString(locale(), { maximumFractionDigits: 2 });
    const player = answer.player && t("Player {player}", answer);
    const isOneDay = answer.from === answer.day;
    const days = isOneDay ? dateName(answer.day) : `${shortDateName(answer.from)} – ${shortDateName(answer.day)}`;
    const title = [this.#kind.title(answer), days, answer.number && shiftName(answer.number), query.table, player];
    const suffix = (isOneDay ? "" : `-${answer.from}`) + `-${answer.day}` + (answer.number ? `-${answer.number}` : "");
    const sheets = this.#kind.sheets?.(answer);
    return el(
      "div",
      { class: "bar heading" },
      el(
        "div",
        {},
        el("h2", {}, title.filter(Boolean).join(" · ")),
        el(
          "p",
          { class: "quiet" },
          isOneDay
            ? t("From {from} to {to} ({hours} h, {zone}), as of {now}.", { from, to, now, hours, zone: answer.zone })
            : t("From {from} to {to} ({zone}), as of {now}.", { from, to, now, zone: answer.zone }),
          answer.as_of_ms < answer.to_ms && [" ", el("b", {}, t("It has not ended yet."))],
        ),
      ),
      sheets && sheetLinks(sheets, query, this.#problem, suffix),
    );
  }
}
