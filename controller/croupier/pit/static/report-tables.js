// A report's tables. On a narrow screen each row becomes a card, so every cell carries its own label.

import { el } from "/web/dom.js";
import { t } from "/web/language.js";
import { money } from "/web/money.js";
import { byName } from "./asking.js";
import { dealerName, name, number, share, simulatedName } from "./words.js";

/** @typedef {Record<string, any> & {currency: string, decimals: number}} Row */
/** @typedef {{title: string, text: (row: Row) => unknown, card?: string, attributes?: object}} Column */

/** @type {(value: number, row: Row) => string} */
export const signed = (value, row) => money(value, row, { signed: true });
/** @param {Row} row */
export const mark = (row) => Boolean(row.simulated) && el("span", { class: "simulated" }, simulatedName());
/** @param {string} table */
const tableLink = (table) => el("a", { href: `#rounds?table=${table}` }, table);

/** @type {(id: string, title: string, text: (row: Row) => unknown) => Column} */
export const column = (id, title, text) => ({ title, text, attributes: { "data-column": id } });

/** @param {string} title  @param {(row: Row) => unknown} first  @param {Column[]} columns  @param {Row[]} rows  @param {Node} [above] */
export function htmlTable(title, first, columns, rows, above) {
  const cell = (/** @type {Column} */ column, /** @type {unknown} */ text) =>
    el("td", { "data-label": column.card ?? column.title, "data-none": !text, ...column.attributes }, text || "·");
  const line = (/** @type {Row} */ row) =>
    el(
      "tr",
      {},
      el("th", {}, first(row), " ", mark(row)),
      columns.map((each) => cell(each, each.text(row))),
    );
  const titles = el(
    "tr",
    {},
    el("th", {}, title),
    columns.map((each) => el("th", {}, each.title)),
  );
  return el(
    "div",
    { class: "scroll" },
    el("table", {}, el("thead", {}, above, titles), el("tbody", {}, rows.map(line))),
  );
}

/** A kind of event gets a column only if it happened to some dealer. @param {{dealers: Row[], kinds: Record<string, string[]>, decisions: any[]}} report */
export function dealers({ dealers: rows, kinds, decisions }) {
  const groups = [
    { codes: kinds.mistakes, title: t("Mistakes") },
    { codes: kinds.devices, title: t("Devices’ faults") },
    { codes: kinds.interventions, title: t("Dealer’s interventions") },
    { codes: kinds.remedies, title: t("Supervisor’s remedies") },
  ].map(({ codes, title }) => ({ title, codes: codes.filter((code) => rows.some((row) => row.counts[code])) }));
  /** @type {(row: Row, codes: string[]) => number} */
  const count = (row, codes) => codes.reduce((sum, code) => sum + row.counts[code], 0);
  /** @type {Column[]} */
  const columns = [{ title: t("Rounds"), text: (row) => number(row.rounds) }];
  for (const { title, codes } of groups) {
    columns.push({
      title: t("Per 100 rounds"),
      card: `${title} · ${t("Per 100 rounds")}`,
      text: (row) => (row.rounds ? number((100 * count(row, codes)) / row.rounds, 1) : "–"),
      attributes: { class: "rate" },
    });
    for (const code of codes) {
      const text = (/** @type {Row} */ row) => (row.counts[code] ? number(row.counts[code]) : "");
      columns.push({ title: name(code, decisions), text, attributes: { "data-count": code } });
    }
  }
  const heads = groups.map(({ codes, title }) => el("th", { colspan: codes.length + 1, class: "group" }, title));
  const sorted = rows.toSorted((a, b) => count(b, kinds.mistakes) - count(a, kinds.mistakes));
  const above = el("tr", {}, el("td", { colspan: 2 }), heads);
  return htmlTable(t("Dealer"), (row) => dealerName(row.dealer), columns, sorted, above);
}

/** @param {Row[]} rows */
export function tables(rows) {
  /** @type {Column[]} */
  const columns = [
    { title: t("Rounds"), text: (row) => number(row.rounds) },
    { title: t("Stakes known"), text: (row) => share(row.known, row.stakes) },
    { title: t("Staked"), text: (row) => money(row.staked, row) },
    { title: t("Adjustments"), text: (row) => signed(row.adjusted, row) },
    { title: t("The house’s result"), text: (row) => `${signed(row.house + row.adjusted, row)} ${row.currency}` },
  ];
  return htmlTable(
    "Table",
    (row) => tableLink(row.key),
    columns,
    rows.toSorted((a, b) => byName(a.key, b.key)),
  );
}

/** @param {Row[]} rows  There is one for each dealer at each table. */
export function tips(rows) {
  /** @type {Column[]} */
  const amounts = Object.entries({ tips: t("Tips, from the tray"), jackpots: t("Jackpots, from the cage") })
    .filter(([key]) => rows.some((row) => row[key]))
    .map(([key, title]) => ({ title, text: (row) => row[key] !== 0 && `${money(row[key], row)} ${row.currency}` }));
  const sorted = rows.toSorted((a, b) => byName(a.dealer ?? "", b.dealer ?? "") || byName(a.table, b.table));
  return htmlTable(t("Dealer"), (row) => dealerName(row.dealer), [{ title: "Table", text: (row) => tableLink(row.table) }, ...amounts], sorted);
}

/** @param {Row[]} rows  There is one for each table. */
export function pilot(rows) {
  /** @type {(ms: number) => string} */
  const minutes = (ms) => (ms ? number(ms / 60000, 1) : "");
  /** @type {(count: number) => string} */
  const times = (count) => (count ? number(count) : "");
  const [dealer, device, needless] = [t("Dealer"), t("Device"), t("Needless")];
  /** @type {[title: string, shown: (value: number) => string, keys: Record<string, string>][]} */
  const groups = [
    [t("Questions"), times, { asked: t("Asked"), asked_needless: needless }],
    [t("Holds"), times, { held_dealer: dealer, held_device: device }],
    [t("Rounds corrected"), times, { corrected_dealer: dealer, corrected_device: device }],
    [t("Minutes stopped"), minutes, { dealer_ms: dealer, device_ms: device, needless_ms: needless }],
  ];
  /** @type {Column[]} */
  const columns = groups.flatMap(([group, shown, keys]) =>
    Object.entries(keys).map(([key, title], at) => ({
      title,
      card: `${group} · ${title}`,
      text: (/** @type {Row} */ row) => shown(row[key]),
      attributes: { "data-column": key, class: at === 0 && "first" },
    })),
  );
  columns.unshift({ title: t("Rounds"), text: (row) => number(row.rounds) });
  columns.push({ title: t("Not ended"), text: (row) => times(row.unended) });
  const heads = groups.map(([title, , keys]) => el("th", { colspan: Object.keys(keys).length, class: "group" }, title));
  const above = el("tr", {}, el("td", { colspan: 2 }), heads);
  const alarmsLink = (/** @type {Row} */ row) => el("a", { href: `#alarms?table=${row.table}` }, row.table);
  const sorted = rows.toSorted((a, b) => byName(a.table, b.table));
  return htmlTable("Table", alarmsLink, columns, sorted, above);
}

/** @param {Row[]} rows  There is one for each dealer at each table.  @param {"dealer" | "table"} by */
export function payments(rows, by) {
  /** @type {Map<string, Row>} */
  const sums = new Map();
  for (const row of rows) {
    const key = JSON.stringify([row[by], row.currency, row.decimals, row.simulated]);
    const [before, sum] = [sums.get(key), { ...row }];
    for (const each of ["mispaid", "over", "short", "unchecked"]) sum[each] += before?.[each] ?? 0;
    sums.set(key, sum);
  }
  /** @type {(key: string) => Column["text"]} */
  const amount = (key) => (row) => (row[key] ? `${money(row[key], row)} ${row.currency}` : "");
  /** @type {Column[]} */
  const columns = [
    { title: t("Wrong payments"), text: (row) => number(row.mispaid) },
    { title: t("Too much to players"), text: amount("over") },
    { title: t("Too little to players"), text: amount("short") },
    { title: t("Left unchecked"), text: (row) => number(row.unchecked) },
  ];
  const sorted = [...sums.values()].sort((a, b) => b.mispaid - a.mispaid || byName(a[by], b[by]));
  return by === "dealer"
    ? htmlTable(t("Dealer"), (row) => dealerName(row.dealer), columns, sorted)
    : htmlTable("Table", (row) => tableLink(row.table), columns, sorted);
}
