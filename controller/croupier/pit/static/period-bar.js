// The choice of a period and a table, for the views that look back.

import { el, put } from "/web/dom.js";
import { DeclaredForm } from "/web/form.js";
import { pgettext, say, t } from "/web/language.js";
import { byName, go, latestOnly } from "./asking.js";
import { momentOf, wallTime, zone } from "./casino-time.js";

/** @typedef {Record<string, string>} Query */

const HOUR_MS = 3600000;
const TIME = { type: "datetime-local", required: true };

/** @param {number} hours */
const lengthName = (hours) => (hours > 24 ? t("{days} days", { days: hours / 24 }) : `${hours} h`);

/** @param {string} text  @param {number} otherwise */
const given = (text, otherwise) => (/^\d{1,14}$/.test(text) ? Number(text) : otherwise);

/** @type {(ids: string[], none: string) => import("/web/fields.js").Field} `none` is the label of choosing no table. */
export const tableField = (ids, none) => ({
  key: "table",
  label: "Table",
  options: [["", none], ...ids.toSorted(byName).map((id) => /** @type {[string, string]} */ ([id, id]))],
  sendsForm: true,
});

export class PeriodBar {
  problem = el("p", { class: "problem", role: "alert" });
  #ask = latestOnly();
  /** @type {string[]} */
  #tables = [];
  #shown = "";
  #view;
  #hours;
  #presets;

  /**
   * @param {string} view
   * @param {number[]} hours  The lengths to offer. The first is the default.
   * @param {{further?: () => import("/web/fields.js").Field, below?: () => unknown}} own  A field of the view's own,
   *   and what it puts after the button.
   */
  constructor(view, hours, { further, below } = {}) {
    this.#view = view;
    this.#hours = hours;
    this.#presets = hours.map((each) => el("button", { type: "button", onclick: () => this.#go({ hours: each }) }));
    this.form = new DeclaredForm({
      attributes: { class: "bar" },
      above: () => el("div", { class: "line" }, this.#presets.map((button, at) => put(button, lengthName(hours[at])))),
      fields: () => [
        { key: "from", label: t("From ({zone})", { zone }), input: TIME },
        { key: "to", label: pgettext("period", "To"), input: TIME },
        tableField(this.#tables, pgettext("tables", "All")),
        further?.(),
      ],
      button: () => t("Show"),
      isQuiet: true,
      problem: this.problem,
      below,
      send: ({ from, to }) => this.#go({ from: momentOf(from), to: momentOf(to) }),
    });
  }

  /**
   * Shows the choice, and asks for `what` over it. It gives null if a later choice has overtaken this one.
   * @param {string} what  @param {Query} query  @returns {Promise<Record<string, any> | null>}
   */
  async fetch(what, query) {
    const hours = given(query.hours, this.#hours[0]);
    const to = given(query.to, Math.ceil(Date.now() / HOUR_MS) * HOUR_MS);
    const from = given(query.from, Math.max(0, to - hours * HOUR_MS));
    const period = { from, to, table: query.table };
    this.form.draw();
    this.#presets.forEach((button, at) => (button.ariaPressed = String(!query.from && this.#hours[at] === hours)));
    // Only a new period goes into the fields, and at once, so that nothing typed is overwritten.
    if (JSON.stringify(period) !== this.#shown) {
      for (const [key, ms] of Object.entries({ from, to })) this.form.fields.type(key, wallTime(ms).slice(0, 16));
    }
    this.#shown = JSON.stringify(period);
    const known = await this.#ask("tables");
    if (!known) return null;
    this.#tables = known.tables ?? [];
    this.form.fields.type("table", query.table ?? "");
    this.form.draw();
    const answer = await this.#ask(what, { ...query, ...period });
    if (answer) put(this.problem, !answer.ok && say(answer.text));
    return answer;
  }

  /** @param {Record<string, number>} when */
  #go(when) {
    const chosen = Object.entries(this.form.given).filter(([name]) => name !== "from" && name !== "to");
    go(this.#view, { ...when, ...Object.fromEntries(chosen) });
  }
}
