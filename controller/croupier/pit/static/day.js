// The day's report: each table's figures by shift, each game's, and who signed for them.

import { el } from "/web/dom.js";
import { pgettext, say, t } from "/web/language.js";
import { money } from "/web/money.js";
import { byName as specNamed } from "/web/spec.js";
import { byName } from "./asking.js";
import { DropForm } from "./day-drop.js";
import { entries, repeatedSlips } from "./day-entries.js";
import { box, DayView, shiftName, timeOfDay } from "./day-view.js";
import { mark, sheet, signed } from "./report-tables.js";
import { number, simulatedName } from "./words.js";

/** @typedef {import("./report-tables.js").Row} Row */
/** @typedef {import("./day-view.js").Answer} Answer */

const bookOf = (/** @type {Row} */ row) => `${row.currency} ${row.decimals} ${row.simulated}`;
const small = (/** @type {unknown} */ text) => text && el("small", {}, text);
const hold = (/** @type {Row} */ row) => (row.hold == null ? "" : t("{percent}%", { percent: number(100 * row.hold, 1) }));
const last = (/** @type {unknown} */ truth) => Number(!truth);

/** A total comes after what it adds up. @type {(a: Row, b: Row) => number} */
const inOrder = (a, b) =>
  last(a.game || a.table) - last(b.game || b.table) ||
  byName(a.game, b.game) ||
  last(a.table) - last(b.table) ||
  byName(a.table, b.table) ||
  a.stream - b.stream ||
  last(a.shift) - last(b.shift) ||
  a.shift - b.shift;

const isPartlyKnown = (/** @type {Row} */ row) => row.variance == null && row.known_variance !== 0;

/** @param {Row} row */
function variance(row) {
  if (!row.stretches) return "";
  const known = row.variance ?? row.known_variance;
  const amount = el("span", { class: known !== 0 && "differs" }, signed(known, row));
  return row.variance != null || known ? amount : pgettext("variance", "Unknown");
}

/** @param {Row} total */
function summary(total) {
  /** @type {(id: string, value: unknown, label: string) => Node} */
  const figure = (id, value, label) => el("p", { "data-figure": id }, el("b", {}, value || "–"), label);
  return el(
    "div",
    { class: "summary" },
    figure("drop", money(total.drop, total), t("Drop")),
    figure("win", signed(total.win, total), t("Win")),
    figure("hold", hold(total), pgettext("win over drop", "Hold")),
    figure("variance", variance(total), isPartlyKnown(total) ? t("Variance, where known") : t("Variance")),
  );
}

export class Day extends DayView {
  /** @type {{name: string, title: object}[]} */
  specs = [];
  drops;

  /** @param {Element} node  @param {(message: object) => Promise<Answer>} ask */
  constructor(node, ask) {
    const sheets = () => ({ day: "Tables", shifts: t("Shifts"), games: t("Games"), entries: t("Entries") });
    super(node, { name: "day", title: () => t("Gaming day"), draw: (report) => this.#drawn(report), sheets });
    this.drops = new DropForm(ask);
    node.append(this.drops.dialog);
  }

  /** @param {Answer} report */
  #drawn(report) {
    // With one shift, its figures are the day's.
    const shown = (/** @type {Row} */ row) => report.shifts.length > 1 || row.shift;
    /** @type {Row[]} */
    const rows = [...report.lines, ...report.totals].filter(shown).sort(inOrder);
    const books = [...new Set(rows.map(bookOf))].sort().map((book) => rows.filter((row) => bookOf(row) === book));
    const notes = Object.keys(report.notes).filter((note) => rows.some((row) => row.notes.includes(note)));
    const letter = (/** @type {string} */ note) => String.fromCharCode(97 + notes.indexOf(note));
    const told = (/** @type {string} */ note) => el("p", { "data-note": note }, el("b", {}, letter(note)), say(report.notes[note]));
    return [
      repeatedSlips(report),
      !rows.length && el("p", { class: "empty" }, t("No table was open, and no round was settled.")),
      notes.length > 0 && el("div", { class: "notes" }, notes.map(told)),
      books.map((book) => {
        const total = book[book.length - 1];
        // The columns' titles head every printed page, so they say what the figures are in.
        const title = ["Table", total.currency, total.simulated && simulatedName()].filter(Boolean).join(" · ");
        const oneGame = new Set(book.filter((row) => row.table).map((row) => row.game)).size === 1 && book[0].game;
        const listed = book.filter((row) => !oneGame || row.game).map((row) => ({ ...row, simulated: false }));
        const table = sheet(title, (row) => this.#name(row), this.#columns(report, letter), listed);
        return el(
          "div",
          { class: "box figures-of", "data-currency": total.currency },
          el("div", { class: "bar" }, el("h3", {}, total.currency, " ", mark(total)), total.stretches > 0 && summary(total)),
          table,
        );
      }),
      report.signed.length > 0 && box("entries", t("Entries, signatures and wrong payments"), entries(report)),
    ];
  }

  /** @param {Row} row */
  #name(row) {
    const game = row.game && (say(specNamed(this.specs, row.game)?.title) || row.game);
    const about = { "data-table": row.table, "data-game": row.game, "data-shift": row.shift, class: (!row.table || !row.shift) && "total" };
    return el("span", about, row.table || game || t("All games"));
  }

  /** @param {Answer} report  @param {(note: string) => string} letter  @returns {import("./report-tables.js").Column[]} */
  #columns(report, letter) {
    /** @type {(id: string, title: string, text: (row: Row) => unknown) => import("./report-tables.js").Column} */
    const column = (id, title, text) => ({ title, text, attributes: { "data-column": id } });
    /** @type {(id: string, title: string, said?: typeof signed) => import("./report-tables.js").Column} */
    const amount = (id, title, said = money) => column(id, title, (row) => row.stretches > 0 && said(row[id], row));
    const counted = (/** @type {Row} */ row) => row.first && `${timeOfDay(row.first.at_ms, report)}–${timeOfDay(row.last.at_ms, report)}`;
    const shift = (/** @type {Row} */ row) => (report.shifts.length > 1 ? el("span", {}, shiftName(row.shift), " ", small(counted(row))) : counted(row));
    /** @type {Record<string, string>} */
    const sources = { keyed: t("keyed"), count_room: t("count room"), both: t("partly keyed") };
    const drop = (/** @type {Row} */ row) =>
      row.stretches > 0 && el("span", {}, this.drops.offer(row, money(row.drop, row)), " ", small(sources[row.drop_from]));
    const uncounted = (/** @type {Row} */ row) =>
      (row.uncounted_rounds > 0 || row.uncounted_cards !== 0) && el("span", {}, signed(row.uncounted_cards, row), " ", small(`(${number(row.uncounted_rounds)})`));
    return [
      column("shift", t("Between counts"), shift),
      amount("opening", t("Opening")),
      amount("closing", t("Closing")),
      amount("fills", t("Fills")),
      amount("credits", t("Credits")),
      column("drop", t("Drop"), drop),
      amount("win", t("Win"), signed),
      column("hold", pgettext("win over drop", "Hold"), hold),
      amount("cards", t("Cards’ result"), signed),
      column("variance", t("Variance"), (row) => (isPartlyKnown(row) ? el("span", {}, variance(row), " ", small(t("where known"))) : variance(row))),
      column("wrong_pays", t("Wrong payments (number)"), (row) => row.wrong_pays > 0 && el("span", {}, signed(row.mispaid, row), " ", small(`(${row.wrong_pays})`))),
      column("uncounted", t("Cards’ result outside counts (rounds)"), uncounted),
      column("notes", t("Notes"), (row) => row.notes.map(letter).join(" ")),
    ];
  }
}
