// Who closed a day and when, or the button that closes it, and the days of a period.

import { el } from "/web/dom.js";
import { pgettext, t } from "/web/language.js";
import { money } from "/web/money.js";
import { dateName, dayAndTime } from "./day-view.js";
import { signed } from "./report-tables.js";
import { may } from "./rights.js";
import { simulatedName } from "./words.js";

/** @typedef {import("./report-tables.js").Row} Row */
/** @typedef {import("./day-view.js").Answer} Answer */
/** @typedef {import("./day-read-back.js").ReadBack} ReadBack */

const TABLES_NAMED = 12;

/** A signature without its role. @param {string} by */
export const signatory = (by) => by.replace(/^(supervisor|accountant)\//, "");

/** @param {string[]} tables */
const named = (tables) =>
  tables.slice(0, TABLES_NAMED).join(", ") + (tables.length > TABLES_NAMED ? ` + ${tables.length - TABLES_NAMED}` : "");

/** While a day is under way its open tables are all uncounted, and its heading says so. @param {Answer} report */
export const incompleteNotice = (report) =>
  report.incomplete.length > 0 &&
  report.as_of_ms >= report.to_ms &&
  el(
    "div",
    { class: "notice incomplete", "data-need": "alarm" },
    el("b", {}, t("This report is incomplete")),
    el("p", {}, t("Some play at these tables is in no win, since a count or an entry is lacking: {tables}", { tables: named(report.incomplete) })),
  );

/** @type {(report: Answer, readBack: ReadBack) => unknown} */
export function closing(report, readBack) {
  if (report.days) {
    const days = Math.round((Date.parse(report.day) - Date.parse(report.from)) / 86400000) + 1;
    return el("p", { class: "closing" }, t("Days closed: {closed} of {days}", { closed: report.closed.length, days }));
  }
  const [closed] = report.closed;
  if (closed) {
    const values = { name: signatory(closed.signed_by), time: dayAndTime(closed.at_ms, report) };
    return el("p", { class: "closing" }, t("Closed by {name}, {time}.", values));
  }
  if (report.number || report.as_of_ms < report.to_ms) return null;
  const button = el("button", { id: "close-day", onclick: () => confirm(report, readBack) }, t("Close the day"));
  return el("p", { class: "closing" }, t("This day has not been closed."), may("close_day") && button);
}

/** @type {(report: Answer, readBack: ReadBack) => void} */
function confirm(report, readBack) {
  const totals = report.totals.filter((/** @type {Row} */ row) => !row.game && !row.shift);
  const told = (/** @type {Row} */ row) => {
    const figures = [
      row.simulated ? [row.currency, simulatedName()] : [row.currency],
      [t("Drop"), money(row.drop, row)],
      [t("Win"), signed(row.win, row)],
      [t("Variance"), row.stretches ? signed(row.unexplained, row) : pgettext("variance", "Unknown")],
      ...(row.while_closed ? [[t("While closed"), signed(row.while_closed, row)]] : []),
    ];
    return el("b", {}, figures.map((words) => words.join(" ")).join(" · "));
  };
  const keyed = report.lines.filter((/** @type {Row} */ row) => !row.shift && row.drop > 0 && row.drop_from !== "count_room");
  const lacking = [...new Set([...report.incomplete, ...report.gaps.map((/** @type {Row} */ gap) => gap.table)])];
  readBack.show({
    title: dateName(report.day),
    told: [...totals.map(told), t("These figures will be kept under your name, and can never be changed. A later correction is shown beside them.")],
    doubts: [
      lacking.length > 0 && t("These tables may be incomplete: {tables}", { tables: named(lacking) }),
      keyed.length > 0 && t("These tables lack a drop from the count room: {tables}", { tables: named(keyed.map((/** @type {Row} */ row) => row.table)) }),
    ],
    label: t("Close the day"),
    message: { type: "close_day", day: report.day, seen: report.digest },
  });
}
