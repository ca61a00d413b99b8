// The columns of a table's figures, for a day or for a period.

import { el } from "/web/dom.js";
import { pgettext, t } from "/web/language.js";
import { money } from "/web/money.js";
import { dropButton } from "./day-drop.js";
import { dayAndTime, shiftName, timeOfDay } from "./day-view.js";
import { column, signed } from "./report-tables.js";
import { number } from "./words.js";

/** @typedef {import("./report-tables.js").Row} Row */
/** @typedef {import("./report-tables.js").Column} Column */
/** @typedef {import("./day-view.js").Answer} Answer */

const small = (/** @type {unknown} */ text) => text && el("small", {}, text);

/** @param {Row} row */
export const hold = (row) => (row.hold == null ? "" : t("{percent}%", { percent: number(100 * row.hold, 1) }));

/** @param {Row} row */
export const isPartlyKnown = (row) => row.variance == null && row.unexplained !== 0;

/** @param {Row} row */
export function variance(row) {
  if (!row.stretches) return "";
  const amount = el("span", { class: row.unexplained !== 0 && "differs" }, signed(row.unexplained, row));
  return row.variance != null || row.unexplained ? amount : pgettext("variance", "Unknown");
}

/** @type {(row: Row, report: Answer) => unknown} */
function corrections(row, report) {
  const names = {
    while_closed: t("While closed"),
    fills: t("Fills"),
    credits: t("Credits"),
    drop: t("Drop"),
    win: t("Win"),
    cards: t("Cards’ result"),
    unexplained: t("Variance"),
    uncounted_cards: t("Outside counts"),
    tips: t("Tips"),
    jackpots: t("Jackpots"),
  };
  const changed = Object.entries(names).filter(([id]) => row[`corrected_${id}`]);
  const lines = changed.map(([id, name]) => el("div", {}, `${name} ${signed(row[`corrected_${id}`], row)}`));
  return lines.length > 0 && el("div", {}, lines, small(row.corrected_ms && dayAndTime(row.corrected_ms, report)));
}

/**
 * A column that few days need is left out while none of the rows has anything in it.
 * @param {Answer} report  @param {Row[]} rows  @param {(note: string) => string} letter
 * @param {import("./day-read-back.js").ReadBack} readBack  @returns {Column[]}
 */
export function columnsOf(report, rows, letter, readBack) {
  /** @type {(id: string, title: string, said?: typeof signed) => Column} */
  const counted = (id, title, said = money) => column(id, title, (row) => row.stretches > 0 && said(row[id], row));
  /** @type {(id: string, title: string) => Column} */
  const entered = (id, title) => column(id, title, (row) => row.has_entries && money(row[id], row));
  const times = (/** @type {Row} */ row) => row.first && `${timeOfDay(row.first.at_ms, report)}–${timeOfDay(row.last.at_ms, report)}`;
  const shift = (/** @type {Row} */ row) => (report.shifts.length > 1 ? el("span", {}, shiftName(row.shift), " ", small(times(row))) : times(row));
  /** @type {Record<string, string>} */
  const sources = { keyed: t("keyed"), count_room: t("count room"), both: t("partly keyed") };
  const drop = (/** @type {Row} */ row) =>
    (row.has_entries || row.now?.has_entries) && el("span", {}, dropButton(row.now ?? row, money(row.drop, row), readBack), " ", small(sources[row.drop_from]));
  const uncounted = (/** @type {Row} */ row) =>
    (row.uncounted_rounds > 0 || row.uncounted_cards !== 0) && el("span", {}, signed(row.uncounted_cards, row), " ", small(`(${number(row.uncounted_rounds)})`));
  const whileClosed = (/** @type {Row} */ row) => row.while_closed !== 0 && el("span", { class: "differs" }, signed(row.while_closed, row));
  const noted = (/** @type {string} */ note) => rows.some((row) => row.notes.includes(note));
  return [
    ...(report.days ? [] : [column("shift", t("Between counts"), shift)]),
    counted("opening", t("Opening")),
    counted("closing", t("Closing")),
    entered("fills", t("Fills")),
    entered("credits", t("Credits")),
    column("drop", t("Drop"), drop),
    counted("win", t("Win"), signed),
    column("hold", pgettext("win over drop", "Hold"), hold),
    counted("cards", t("Cards’ result"), signed),
    column("variance", t("Variance"), (row) => (isPartlyKnown(row) ? el("span", {}, variance(row), " ", small(t("where known"))) : variance(row))),
    ...(noted("reopened") ? [column("while_closed", t("While closed"), whileClosed)] : []),
    ...Object.entries({ tips: t("Tips"), jackpots: t("Jackpots") })
      .filter(([id]) => rows.some((row) => row[id]))
      .map(([id, title]) => column(id, title, (row) => row[id] !== 0 && money(row[id], row))),
    column("wrong_pays", t("Wrong payments (number)"), (row) => row.wrong_pays > 0 && el("span", {}, signed(row.mispaid, row), " ", small(`(${row.wrong_pays})`))),
    column("uncounted", t("Cards’ result outside counts (rounds)"), uncounted),
    ...(noted("corrected") ? [column("corrected", t("Corrected since closing"), (row) => corrections(row, report))] : []),
    column("notes", t("Notes"), (row) => row.notes.map(letter).join(" ")),
  ];
}
