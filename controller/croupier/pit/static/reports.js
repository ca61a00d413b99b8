// Pace, the house's result and each dealer's record, for a period. Each currency has its own figures.

import { el, put } from "/web/dom.js";
import { t } from "/web/language.js";
import { money } from "/web/money.js";
import { wallTime } from "./casino-time.js";
import { gapsNotice } from "./gaps.js";
import { PeriodBar } from "./period-bar.js";
import { plot } from "./plot.js";
import { dealers, mark, payments, pilot, signed, tables, tips } from "./report-tables.js";
import { sheetLinks } from "./sheet-links.js";
import { day, minute, moment, number, share } from "./words.js";

const HOUR_MS = 3600000;
const MAX_BARS = 72; // a longer period is plotted by day
const SUMMED = ["rounds", "stakes", "known", "staked", "house", "adjusted"];
const PRESETS = [8, 24, 168, 720]; // hours

const total = (rows) => Object.fromEntries(SUMMED.map((key) => [key, rows.reduce((sum, row) => sum + row[key], 0)]));
const bookOf = (row) => `${row.currency} ${row.decimals} ${row.simulated}`;
const knownText = (sum) => t("{share} of stakes known", { share: share(sum.known, sum.stakes) });

/** How much of the period, in hours, lies in those hours in which any of these rounds was settled. */
function hoursOfPlay({ from_ms, to_ms, as_of_ms }, rows) {
  const within = ({ key }) => {
    const [start, end] = [Math.max(from_ms, key * HOUR_MS), Math.min(to_ms, (key + 1) * HOUR_MS)];
    return (as_of_ms > start ? Math.min(end, as_of_ms) : end) - start;
  };
  return rows.reduce((sum, row) => sum + (row.rounds ? within(row) : 0), 0) / HOUR_MS;
}

const paceOf = (report, rows) => total(rows).rounds / (hoursOfPlay(report, rows) || 1);

function buckets(report, rows) {
  const { first, end, from_ms } = report;
  const [daily, made] = [end - first > MAX_BARS, new Map()];
  const keyOf = (hour) => (daily ? wallTime(hour * HOUR_MS).slice(0, 10) : hour);
  for (let hour = first; hour < end; hour++) {
    if (!made.has(keyOf(hour))) made.set(keyOf(hour), { label: (daily ? day : minute)(Math.max(from_ms, hour * HOUR_MS)), rows: [] });
  }
  for (const row of rows) made.get(keyOf(row.key)).rows.push(row);
  return [...made.values()].map((bucket) => ({ ...bucket, ...total(bucket.rows), pace: paceOf(report, bucket.rows) }));
}

function takings(report, rows) {
  const [book, sum, bars] = [rows[0], total(rows), buckets(report, rows)];
  const figure = (id, value, label) => el("p", { "data-figure": id }, el("b", {}, value), label);
  const pace = bars.map(({ label, pace }) => ({ label, value: pace, text: number(pace) }));
  const result = bars.map((bar) => ({
    label: bar.label,
    value: (bar.house + bar.adjusted) / 10 ** book.decimals,
    faint: bar.known < bar.stakes,
    text: [`${signed(bar.house + bar.adjusted, book)} ${book.currency}`, bar.known < bar.stakes && knownText(bar)].filter(Boolean).join(" · "),
  }));
  const titles = [t("Rounds an hour"), t("The house’s result, {currency}", book)];
  const partial = t("A hollow bar leaves out stakes whose amount nobody gave.");
  return el(
    "div",
    { class: "book", "data-currency": book.currency },
    el(
      "div",
      { class: "summary" },
      figure("rounds", number(sum.rounds), t("Rounds settled")),
      figure("pace", number(paceOf(report, rows)), titles[0]),
      figure("staked", money(sum.staked, book), t("Known stakes, {currency}", book)),
      figure("result", signed(sum.house + sum.adjusted, book), titles[1]),
      figure("known", share(sum.known, sum.stakes), t("of stakes had an amount")),
      mark(book),
    ),
    el("div", { class: "box pace" }, el("h3", {}, titles[0]), el("p", { class: "quiet" }, report.table ? `${report.table}.` : t("All tables together."), " ", t("Hours with no play are left out.")), plot(pace, titles[0])),
    el("div", { class: "box" }, el("h3", {}, titles[1]), el("p", { class: "quiet" }, `${knownText(sum)}. `, sum.known < sum.stakes && partial), plot(result, titles[1])),
  );
}

export class Reports {
  #bar = new PeriodBar("reports", PRESETS);
  #report = el("div", { class: "report" });

  constructor(node) {
    put(node, this.#bar.form.node, this.#bar.problem, this.#report);
  }

  async show(query) {
    const report = await this.#bar.fetch("report", query);
    if (report) put(this.#report, report.ok && this.#drawn(report));
  }

  #drawn(report) {
    const books = [...new Set(report.hours.map(bookOf))].map((book) => report.hours.filter((row) => bookOf(row) === book));
    const box = (id, title, ...body) => el("div", { id, class: "box" }, el("h3", {}, title), body);
    const times = { from: moment(report.from_ms), to: moment(report.to_ms), now: moment(report.as_of_ms) };
    return [
      el("div", { class: "bar" }, el("p", { id: "as-of", class: "quiet" }, t("From {from} to {to}, as of {now}.", times)), this.#exports(report)),
      gapsNotice(report.gaps),
      !books.length && el("p", { class: "empty" }, t("No round was settled in this period.")),
      books.map((rows) => takings(report, rows)),
      report.dealers.length > 0 && box("dealers", t("By dealer"), dealers(report)),
      report.tables.length > 0 && box("tables", t("By table"), tables(report.tables)),
      report.tips.length > 0 && box("tips", t("Tips and jackpots"), tips(report.tips)),
      report.pilot.length > 0 &&
        box("pilot", t("Questions, holds and corrections"), el("p", { class: "quiet" }, t("A question is needless if the record was right. A round that is corrected after a device’s fault counts against the device.")), pilot(report.pilot)),
      report.payments.length > 0 &&
        box("payments", t("Payments"), el("p", { class: "quiet" }, t("As the chip readers saw them, even if they were then put right.")), payments(report.payments, "dealer"), payments(report.payments, "table")),
    ];
  }

  /** Of the report that is on show, as the archive stood when it was made. */
  #exports({ from_ms: from, to_ms: to, table, record, as_of_ms: as_of, tips: tipped }) {
    const sheets = { hours: t("Hours"), tables: "Tables", dealers: t("Dealers"), rounds: t("Rounds"), payments: t("Payments"), pilot: t("Stoppages"), ...(tipped.length > 0 && { tips: t("Tips and jackpots") }) };
    return sheetLinks(sheets, { from, to, table, record, as_of }, this.#bar.problem);
  }
}
