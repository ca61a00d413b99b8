// The choice of a period and a table, for the views that look back.

import { el, put, redraw } from "/web/dom.js";
import { pgettext, say, t } from "/web/language.js";
import { byName, field, go, latestOnly, localTime, offer, submitted } from "./asking.js";

/** @typedef {Record<string, string>} Query */

const HOUR_MS = 3600000;

/** @param {number} hours */
const lengthName = (hours) => (hours > 24 ? t("{days} days", { days: hours / 24 }) : `${hours} h`);

/** @param {string} text  @param {number} otherwise */
const given = (text, otherwise) => (/^\d{1,14}$/.test(text) ? Number(text) : otherwise);

export class PeriodBar {
  form = el("form", { class: "bar" });
  problem = el("p", { class: "problem", role: "alert" });
  #ask = latestOnly();
  #times = ["from", "to"].map((name) => el("input", { name, type: "datetime-local", required: true }));
  #table = el("select", { name: "table", onchange: () => this.form.requestSubmit() });
  #shown = "";
  #view;
  #hours;
  #presets;
  #more;

  /**
   * @param {string} view
   * @param {number[]} hours  the lengths to offer, of which the first is the default
   * @param {() => unknown} [more]  further controls
   */
  constructor(view, hours, more = () => null) {
    this.#view = view;
    this.#hours = hours;
    this.#more = more;
    this.#presets = hours.map((each) => el("button", { type: "button", onclick: () => this.#go({ hours: each }) }));
    this.form.onsubmit = submitted((/** @type {Query} */ { from, to }) =>
      this.#go({ from: new Date(from).getTime(), to: new Date(to).getTime() }),
    );
  }

  /**
   * Shows the choice, and asks for `what` over it. Null if a later choice has overtaken this one.
   * @param {string} what  @param {Query} query  @returns {Promise<Record<string, any> | null>}
   */
  async fetch(what, query) {
    const hours = given(query.hours, this.#hours[0]);
    const to = given(query.to, Math.ceil(Date.now() / HOUR_MS) * HOUR_MS);
    const from = given(query.from, Math.max(0, to - hours * HOUR_MS));
    const period = { from, to, table: query.table };
    this.#draw(query.from ? null : hours);
    // Only a new period goes into the fields, and at once, so that nothing typed is overwritten.
    if (JSON.stringify(period) !== this.#shown) {
      [from, to].forEach((ms, at) => (this.#times[at].value = localTime(ms).slice(0, 16)));
    }
    this.#shown = JSON.stringify(period);
    const known = await this.#ask("tables");
    if (!known) return null;
    const tables = (known.tables ?? []).sort(byName).map((/** @type {string} */ id) => [id, id]);
    offer(this.#table, [["", pgettext("tables", "All")], ...tables]);
    this.#table.value = query.table ?? "";
    const answer = await this.#ask(what, { ...query, ...period });
    if (answer) put(this.problem, !answer.ok && say(answer.text));
    return answer;
  }

  /** @param {Record<string, number>} when */
  #go(when) {
    const chosen = [...new FormData(this.form)].filter(([name]) => name !== "from" && name !== "to");
    go(this.#view, { ...when, ...Object.fromEntries(chosen) });
  }

  /** @param {number | null} hours */
  #draw(hours) {
    const [from, to] = this.#times;
    redraw(this.form, null, () => [
      el(
        "div",
        { class: "line" },
        this.#presets.map((button, at) => put(button, lengthName(this.#hours[at]))),
      ),
      field(pgettext("period", "From"), from),
      field(pgettext("period", "To"), to),
      field("Table", this.#table),
      this.#more(),
      el("button", { type: "submit" }, t("Show")),
    ]);
    this.#presets.forEach((button, at) => (button.ariaPressed = String(this.#hours[at] === hours)));
  }
}
