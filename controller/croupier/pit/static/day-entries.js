// What was entered in the tables' ledgers, and by whom.

import { el } from "/web/dom.js";
import { t } from "/web/language.js";
import { money } from "/web/money.js";
import { byName } from "./asking.js";
import { signatory } from "./day-closing.js";
import { dayAndTime } from "./day-view.js";
import { htmlTable, signed } from "./report-tables.js";
import { dealerName } from "./words.js";

/** @typedef {import("./report-tables.js").Row} Row */
/** @typedef {import("./day-view.js").Answer} Answer */

/** @type {Record<string, (row: Row) => string>} */
const TOLD = {
  table_opened: () => t("Opening count"),
  table_counted: () => t("Count of the tray"),
  table_closed: () => t("Closing count"),
  tray_filled: (row) => (row.concerns ? t("Fill, slip {slip}, entered late", row) : t("Fill, slip {slip}", row)),
  tray_credited: (row) => (row.concerns ? t("Credit, slip {slip}, entered late", row) : t("Credit, slip {slip}", row)),
  entry_amended: (row) => t("Entry {concerns} amended from {was}: {reason}", { ...row, was: money(row.was, row) }),
  stakes_given: (row) => t("A revision gave stakes that were unknown at entry {concerns}", row),
  drop: () => t("The count room’s drop"),
  jackpot: (row) => t("Jackpot at seat {seat}, round {round}, paid by the cage", row),
  wrong_pay: (row) => t("Wrong payment at seat {seat}, round {round}", row),
};

/** @param {Answer} report */
export function entries(report) {
  const words = { class: "words" };
  const amount = (/** @type {Row} */ row) => (["wrong_pay", "stakes_given"].includes(row.kind) ? signed : money)(row.amount, row);
  const isLate = (/** @type {Row} */ row) => row.record > (report.closed[0]?.record ?? Infinity);
  const told = (/** @type {Row} */ row) => [TOLD[row.kind](row), isLate(row) && [" ", el("b", {}, t("After the day was closed"))]];
  /** @type {import("./report-tables.js").Column[]} */
  const columns = [
    { title: t("Shift"), text: (row) => String(row.shift) },
    { title: t("Time"), text: (row) => dayAndTime(row.at_ms, report) },
    { title: t("Entry"), text: (row) => String(row.entry ?? "") },
    { title: t("What"), text: told, attributes: words },
    { title: t("Amount"), text: (row) => row.amount != null && `${amount(row)} ${row.currency}` },
    { title: t("Entered by"), text: (row) => signatory(row.by), attributes: words },
    { title: t("Dealer"), text: (row) => row.kind !== "drop" && dealerName(row.dealer), attributes: words },
  ];
  const rows = report.signed.toSorted((/** @type {Row} */ a, /** @type {Row} */ b) => byName(a.table, b.table));
  const unlisted = el("p", { class: "quiet" }, t("Buy-ins are numbered too, and have their own export. They make the keyed drop."));
  return [unlisted, htmlTable("Table", (row) => row.table, columns, rows)];
}

/** @param {Answer} report */
export function repeatedSlips(report) {
  const told = (/** @type {Answer[]} */ uses) =>
    el("p", {}, `${uses[0].slip} · `, uses.map((use) => `${use.table}, ${dayAndTime(use.at_ms, report)}`).join(" · "));
  const title = el("b", {}, t("Slips that were used more than once"));
  return (
    report.repeated_slips.length > 0 &&
    el("div", { class: "notice slips", "data-need": "alarm" }, title, report.repeated_slips.map(told))
  );
}
