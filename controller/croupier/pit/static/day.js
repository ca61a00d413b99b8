// The report of a day or a period: each table's figures, each game's, and who signed for them.

import { el } from "/web/dom.js";
import { pgettext, say, t } from "/web/language.js";
import { money } from "/web/money.js";
import { byName } from "./asking.js";
import { closing, incompleteNotice, signatory } from "./day-closing.js";
import { columnsOf, hold, isPartlyKnown, variance } from "./day-columns.js";
import { entries, repeatedSlips } from "./day-entries.js";
import { ReadBack } from "./day-read-back.js";
import { box, dayAndTime, DayView, shortDateName } from "./day-view.js";
import { mark, htmlTable, signed } from "./report-tables.js";
import { gameName, simulatedName } from "./words.js";

/** @typedef {import("./report-tables.js").Row} Row */
/** @typedef {import("./day-view.js").Answer} Answer */

const bookOf = (/** @type {Row} */ row) => `${row.currency} ${row.decimals} ${row.simulated}`;
const last = (/** @type {unknown} */ truth) => Number(!truth);

/** A total comes after what it adds up. @type {(a: Row, b: Row) => number} */
const inOrder = (a, b) =>
  last(a.game || a.table) - last(b.game || b.table) ||
  byName(a.game, b.game) ||
  last(a.table) - last(b.table) ||
  byName(a.table, b.table) ||
  last(a.shift) - last(b.shift) ||
  a.shift - b.shift;

/** A closed day's figures never change, so what a correction has made of one is shown under it. @param {Row} total  @param {Answer} report */
function summary(total, report) {
  const corrected = { ...total, ...total.as_corrected };
  const whileClosed = (/** @type {Row} */ row) => el("span", { class: row.while_closed !== 0 && "differs" }, signed(row.while_closed, row));
  /** @type {(id: string, key: string, text: (row: Row) => unknown, label: string) => Node} */
  const figure = (id, key, text, label) =>
    el(
      "p",
      { "data-figure": id },
      el("b", {}, text(total) || "–"),
      label,
      corrected[key] !== total[key] && el("em", { class: "corrected" }, t("now"), " ", text(corrected) || "–"),
    );
  const correctedAt = total.as_corrected && total.corrected_ms && dayAndTime(total.corrected_ms, report);
  return el(
    "div",
    { class: "summary" },
    figure("drop", "drop", (row) => money(row.drop, row), t("Drop")),
    figure("win", "win", (row) => signed(row.win, row), t("Win")),
    figure("hold", "hold", hold, pgettext("win over drop", "Hold")),
    figure("variance", "unexplained", variance, isPartlyKnown(total) ? t("Variance, where known") : t("Variance")),
    (total.while_closed !== 0 || corrected.while_closed !== 0) && figure("while_closed", "while_closed", whileClosed, t("While closed")),
    correctedAt && el("p", {}, el("em", { class: "corrected" }, t("Corrected {time}", { time: correctedAt }))),
  );
}

/** @param {Answer} report  @returns {Record<string, string>} */
function sheets(report) {
  const lists = { entries: t("Entries"), buy_ins: t("Buy-ins") };
  if (!report.days) return { day: "Tables", shifts: t("Shifts"), games: t("Games"), ...lists };
  return { period: "Tables", period_games: t("Games"), day: t("Tables by day"), shifts: t("Shifts"), ...lists };
}

export class Day extends DayView {
  #readBack;

  /** @param {Element} node  @param {(message: object) => Promise<Answer>} ask */
  constructor(node, ask) {
    const title = (/** @type {Answer} */ report) => (report.days ? t("Gaming days") : t("Gaming day"));
    super(node, { name: "day", title, draw: (report) => this.#drawn(report), sheets, periods: true });
    this.#readBack = new ReadBack(ask);
    node.append(this.#readBack.dialog);
  }

  /** @param {Answer} report */
  #drawn(report) {
    // With one shift, its figures are the day's.
    const shown = (/** @type {Row} */ row) => report.days || report.shifts.length > 1 || row.shift;
    /** @type {Row[]} */
    const rows = [...report.lines, ...report.totals].filter(shown).sort(inOrder);
    const books = [...new Set(rows.map(bookOf))].sort().map((book) => rows.filter((row) => bookOf(row) === book));
    const notes = Object.keys(report.notes).filter((note) => rows.some((row) => row.notes.includes(note)));
    const letter = (/** @type {string} */ note) => (notes.includes(note) ? String.fromCharCode(97 + notes.indexOf(note)) : "");
    const told = (/** @type {string} */ note) => el("p", { "data-note": note }, el("b", {}, letter(note)), say(report.notes[note]));
    return [
      closing(report, this.#readBack),
      incompleteNotice(report),
      repeatedSlips(report),
      !rows.length && el("p", { class: "empty" }, t("No table was open, and no round was settled.")),
      notes.length > 0 && el("div", { class: "notes" }, notes.map(told)),
      books.map((book) => this.#book(report, book, columnsOf(report, book, letter, this.#readBack))),
      report.signed?.length > 0 && box("entries", t("Entries, signatures and wrong payments"), entries(report)),
    ];
  }

  /** The rows of one currency. @param {Answer} report  @param {Row[]} book  @param {import("./report-tables.js").Column[]} columns */
  #book(report, book, columns) {
    const total = book[book.length - 1];
    // The columns' titles head every printed page, so they say what the figures are in.
    const titled = (/** @type {string} */ what) => [what, total.currency, total.simulated && simulatedName()].filter(Boolean).join(" · ");
    const oneGame = new Set(book.filter((row) => row.table).map((row) => row.game)).size === 1 && book[0].game;
    const listed = book.filter((row) => !oneGame || row.game).map((row) => ({ ...row, simulated: false }));
    const figures = el(
      "div",
      { class: "box figures-of", "data-currency": total.currency },
      el("div", { class: "bar" }, el("h3", {}, total.currency, " ", mark(total)), total.stretches > 0 && summary(total, report)),
      htmlTable(titled("Table"), (row) => this.#name(row), columns, listed),
    );
    if (!report.days) return figures;
    const closedBy = (/** @type {Row} */ row) => {
      const closed = report.closed.find((/** @type {Answer} */ each) => each.day === row.day);
      return closed && signatory(closed.signed_by);
    };
    const day = (/** @type {Row} */ row) => el("a", { href: `#day?day=${row.day}&shift=${report.number}` }, shortDateName(row.day));
    const days = report.days.filter((/** @type {Row} */ row) => bookOf(row) === bookOf(total));
    const ofDays = [...columns, { title: t("Closed by"), text: closedBy, attributes: { "data-column": "closed_by" } }];
    return [figures, box("days", t("Day by day"), htmlTable(titled(t("Gaming day")), day, ofDays, days))];
  }

  /** @param {Row} row */
  #name(row) {
    const game = row.game && gameName(row.game);
    const about = { "data-table": row.table, "data-game": row.game, "data-shift": row.shift, class: (!row.table || (row.day && !row.shift)) && "total" };
    return el("span", about, row.table || game || t("All games"));
  }
}
