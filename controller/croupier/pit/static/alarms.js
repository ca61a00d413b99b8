// The view of alarms: those that are open, and past ones by table, cause and time.

import { el, put } from "/web/dom.js";
import { pgettext, say, t } from "/web/language.js";
import { byName } from "./asking.js";
import { gapsNotice } from "./gaps.js";
import { OpenAlarms } from "./open-alarms.js";
import { PeriodBar } from "./period-bar.js";
import { htmlTable } from "./report-tables.js";
import { sheetLinks } from "./sheet-links.js";
import { clock, day, lasting, moment, name, number, roundName } from "./words.js";

/** @typedef {Record<string, any>} Values */

const WORDS = { class: "words" };

/** @param {Values} alarm */
const roundLink = ({ table, journal, round }) =>
  round > 0 && el("a", { href: `#rounds?${new URLSearchParams({ table, journal, round })}` }, roundName(round));

/** @param {Values} alarm */
function answer({ ended_ms: endedMs, by, reason }) {
  if (endedMs == null) return el("b", { class: "differs" }, pgettext("alarm", "Open"));
  return by ? [by, reason].filter(Boolean).join(" · ") : t("Ended by itself");
}

/** @param {any[]} alarms */
function listed(alarms) {
  /** @type {import("./report-tables.js").Column[]} */
  const columns = [
    { title: "Table", text: (row) => row.table ?? t("The whole floor") },
    { title: t("Cause"), text: (row) => name(row.code), attributes: { "data-column": "cause" } },
    { title: t("What happened"), text: (row) => say(row.text), attributes: WORDS },
    { title: t("Round"), text: roundLink },
    { title: t("Dealer"), text: (row) => row.dealer, attributes: WORDS },
    { title: t("Lasted"), text: (row) => row.ended_ms != null && lasting(row.ended_ms - row.at_ms) },
    { title: pgettext("to an alarm", "Answer"), text: answer, attributes: WORDS },
  ];
  return htmlTable(t("Raised"), (row) => `${day(row.at_ms)} ${clock(row.at_ms)}`, columns, alarms);
}

export class Alarms {
  /** @type {string[][]} */
  #causes = [];
  /** @type {PeriodBar} */
  #bar = new PeriodBar("alarms", [24, 168, 720], {
    further: () => ({
      key: "code",
      label: t("Cause"),
      options: /** @type {[string, string][]} */ ([["", pgettext("causes", "All")], ...this.#causes]),
      sendsForm: true,
    }),
  });
  #titles = [el("h2"), el("h2")];
  #past = el("div", { id: "past-alarms", class: "report" });
  #open;
  #tiles;

  /** @param {Element} node  @param {(message: Values) => Promise<Values>} ask  @param {() => Values[]} tiles */
  constructor(node, ask, tiles) {
    this.#open = new OpenAlarms(ask);
    this.#tiles = tiles;
    put(node, this.#titles[0], this.#open.node, this.#titles[1], this.#bar.form.node, this.#bar.problem, this.#past);
  }

  floorChanged() {
    this.#open.draw(this.#tiles());
    put(this.#titles[0], this.#open.node.children.length ? t("Open alarms") : t("No table has an open alarm."));
  }

  /** @param {Record<string, string>} query */
  async show(query) {
    this.floorChanged();
    put(this.#titles[1], t("Past alarms"));
    const found = await this.#bar.fetch("alarms", query);
    if (!found) return;
    put(this.#past, found.ok && this.#drawn(found));
    if (!found.ok) return;
    const counts = { ...(found.code && { [found.code]: 0 }), ...found.counts };
    const causes = Object.entries(counts).map(([code, count]) => [code, `${name(code)} (${number(count)})`]);
    this.#causes = causes.sort((a, b) => byName(a[1], b[1]));
    this.#bar.form.fields.type("code", found.code ?? "");
    this.#bar.form.draw();
  }

  /** @param {Values} found */
  #drawn({ from_ms: from, to_ms: to, as_of_ms: asOf, table, code, record, counts, alarms, gaps }) {
    const count = code ? (counts[code] ?? 0) : Object.values(counts).reduce((sum, each) => sum + each, 0);
    const times = t("From {from} to {to}, as of {now}.", { from: moment(from), to: moment(to), now: moment(asOf) });
    const shown = { shown: number(alarms.length), count: number(count) };
    const cut = count > alarms.length && t("The latest {shown} of {count} are shown. The export has them all.", shown);
    const query = { from, to, table, code, record, as_of: asOf };
    const exports = sheetLinks({ alarms: t("Alarms") }, query, this.#bar.problem);
    return [
      el("div", { class: "bar heading" }, el("p", { class: "quiet" }, times, " ", cut), exports),
      gapsNotice(gaps),
      count ? el("div", { class: "box" }, listed(alarms)) : el("p", { class: "empty" }, t("No such alarm was raised.")),
    ];
  }
}
