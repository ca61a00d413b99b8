// Pace, the house's result and each dealer's record, for a period. Each currency has its own figures.

import { el, put } from "/web/dom.js";
import { pgettext, say, t } from "/web/language.js";
import { money } from "/web/money.js";
import { byName, dataPath, field, go, latestOnly, localTime, options, submitted } from "./asking.js";
import { plot } from "./plot.js";
import { day, dealerName, minute, name, number, share, simulatedName } from "./words.js";

const HOUR_MS = 3600000;
const MAX_BARS = 72; // a longer period is plotted by day
const SUMMED = ["rounds", "stakes", "known", "staked", "house", "adjusted"];
const PRESETS = [8, 24, 168, 720]; // hours

const total = (rows) => Object.fromEntries(SUMMED.map((key) => [key, rows.reduce((sum, row) => sum + row[key], 0)]));
const bookOf = (row) => `${row.currency} ${row.decimals} ${row.simulated}`;
const signed = (value, book) => money(value, book, { signed: true });
const mark = (row) => row.simulated && el("span", { class: "simulated" }, simulatedName());
const cell = (text, attributes) => el("td", attributes, text);
const sheet = (head, rows) => el("div", { class: "scroll" }, el("table", {}, el("thead", {}, head), el("tbody", {}, rows)));
const lengthName = (hours) => (hours > 24 ? t("{days} days", { days: hours / 24 }) : `${hours} h`);
const knownText = (sum) => t("{share} of stakes known", { share: share(sum.known, sum.stakes) });

function buckets({ first, end }, rows) {
  const [daily, made] = [end - first > MAX_BARS, new Map()];
  const keyOf = (hour) => (daily ? new Date(hour * HOUR_MS).toDateString() : hour);
  for (let hour = first; hour < end; hour++) {
    if (!made.has(keyOf(hour))) made.set(keyOf(hour), { label: (daily ? day : minute)(hour * HOUR_MS), hours: 0, rows: [] });
    made.get(keyOf(hour)).hours++;
  }
  for (const row of rows) made.get(keyOf(row.key)).rows.push(row);
  return [...made.values()].map((bucket) => ({ ...bucket, ...total(bucket.rows) }));
}

function takings(report, rows) {
  const [book, sum, bars] = [rows[0], total(rows), buckets(report, rows)];
  const figure = (id, value, label) => el("p", { "data-figure": id }, el("b", {}, value), label);
  const pace = bars.map(({ label, rounds, hours }) => ({ label, value: rounds / hours, title: `${label} · ${number(rounds / hours)}` }));
  const result = bars.map((bar) => ({
    label: bar.label,
    value: (bar.house + bar.adjusted) / 10 ** book.decimals,
    faint: bar.known < bar.stakes,
    title: `${bar.label} · ${signed(bar.house + bar.adjusted, book)} ${book.currency} · ${knownText(bar)}`,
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
      figure("staked", money(sum.staked, book), t("Known stakes, {currency}", book)),
      figure("result", signed(sum.house + sum.adjusted, book), titles[1]),
      figure("known", share(sum.known, sum.stakes), t("of stakes had an amount")),
      mark(book),
    ),
    el("div", { class: "box pace" }, el("h3", {}, titles[0]), el("p", { class: "quiet" }, report.table ?? t("All tables together.")), plot(pace, titles[0])),
    el("div", { class: "box" }, el("h3", {}, titles[1]), el("p", { class: "quiet" }, `${knownText(sum)}. `, sum.known < sum.stakes && partial), plot(result, titles[1])),
  );
}

function dealers({ dealers: rows, kinds, decisions }) {
  const groups = [
    [kinds.mistakes, t("Mistakes")],
    [kinds.interventions, t("Dealer’s interventions")],
    [kinds.remedies, t("Supervisor’s remedies")],
  ];
  const count = (row, codes) => codes.reduce((sum, code) => sum + row.counts[code], 0);
  const rate = (row, codes) => (100 * count(row, codes)) / Math.max(1, row.rounds);
  const line = (row) =>
    el(
      "tr",
      {},
      el("th", {}, dealerName(row.dealer), " ", mark(row)),
      cell(number(row.rounds)),
      groups.map(([codes]) => [
        cell(row.rounds ? number(rate(row, codes), 1) : "–", { class: "rate" }),
        codes.map((code) => cell(row.counts[code] ? number(row.counts[code]) : "·", { "data-count": code })),
      ]),
    );
  const head = [
    el("tr", {}, el("td", { colspan: 2 }), groups.map(([codes, title]) => el("th", { colspan: codes.length + 1, class: "group" }, title))),
    el(
      "tr",
      {},
      [t("Dealer"), t("Rounds")].map((title) => el("th", {}, title)),
      groups.map(([codes]) => [el("th", { class: "rate" }, t("Per 100 rounds")), codes.map((code) => el("th", {}, name(code, decisions)))]),
    ),
  ];
  return sheet(head, rows.sort((a, b) => count(b, kinds.mistakes) - count(a, kinds.mistakes)).map(line));
}

function tables(rows) {
  const titles = ["Table", t("Rounds"), t("Stakes known"), t("Staked"), t("Adjustments"), t("The house’s result")];
  const line = (row) =>
    el(
      "tr",
      {},
      el("th", {}, el("a", { href: `#rounds?table=${row.key}` }, row.key), " ", mark(row)),
      [number(row.rounds), share(row.known, row.stakes), money(row.staked, row), signed(row.adjusted, row)].map((text) => cell(text)),
      cell(`${signed(row.house + row.adjusted, row)} ${row.currency}`),
    );
  return sheet(el("tr", {}, titles.map((title) => el("th", {}, title))), rows.sort((a, b) => byName(a.key, b.key)).map(line));
}

export class Reports {
  #ask = latestOnly();

  constructor(node) {
    this.node = node;
  }

  async show(query) {
    const given = (text, otherwise) => (/^\d{1,14}$/.test(text) ? Number(text) : otherwise);
    const to = given(query.to, Math.ceil(Date.now() / HOUR_MS) * HOUR_MS);
    const period = { from: given(query.from, Math.max(0, to - given(query.hours, 8) * HOUR_MS)), to, table: query.table };
    const known = await this.#ask("tables");
    const report = known && (await this.#ask("report", period));
    if (!report) return;
    const form = this.#form(period, known.tables ?? [], query.from ? null : given(query.hours, 8));
    if (!report.ok) return put(this.node, form, el("p", { class: "problem", role: "alert" }, say(report.text)));
    const books = [...new Set(report.hours.map(bookOf))].map((book) => report.hours.filter((row) => bookOf(row) === book));
    const box = (id, title, body) => el("div", { id, class: "box" }, el("h3", {}, title), body);
    put(
      this.node,
      form,
      !books.length && el("p", { class: "empty" }, t("No round was settled in this period.")),
      books.map((rows) => takings(report, rows)),
      report.dealers.length > 0 && box("dealers", t("By dealer"), dealers(report)),
      report.tables.length > 0 && box("tables", t("By table"), tables(report.tables)),
    );
  }

  #form(period, known, hours) {
    const onsubmit = submitted(({ from, to, table }) => go("reports", { from: new Date(from).getTime(), to: new Date(to).getTime(), table }));
    const time = (key) => el("input", { name: key, type: "datetime-local", required: true, value: localTime(period[key]).slice(0, 16) });
    const preset = (length) =>
      el("button", { type: "button", "aria-pressed": String(length === hours), onclick: () => go("reports", { hours: length, table: period.table ?? "" }) }, lengthName(length));
    const sheets = { hours: t("Hours"), tables: "Tables", dealers: t("Dealers"), rounds: t("Rounds") };
    const choices = [["", pgettext("tables", "All")], ...known.sort(byName).map((id) => [id, id])];
    return el(
      "form",
      { class: "bar", onsubmit },
      el("div", { class: "line" }, PRESETS.map(preset)),
      field(pgettext("period", "From"), time("from")),
      field(pgettext("period", "To"), time("to")),
      field("Table", el("select", { name: "table", onchange: (event) => event.target.form.requestSubmit() }, options(choices, period.table))),
      el("button", { type: "submit" }, t("Show")),
      el(
        "div",
        { class: "field exports" },
        el("span", {}, t("Export as CSV")),
        el("div", { class: "line" }, Object.entries(sheets).map(([id, label]) => el("a", { class: "button", "data-sheet": id, href: dataPath(`${id}.csv`, period) }, label))),
      ),
    );
  }
}
