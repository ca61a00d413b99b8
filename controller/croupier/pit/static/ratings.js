// Player ratings: a row for each visit.

import { OWN } from "/web/bettors.js";
import { el, put } from "/web/dom.js";
import { pgettext, say, t } from "/web/language.js";
import { money } from "/web/money.js";
import { box, DayView, timeOfDay } from "./day-view.js";
import { column, htmlTable, signed } from "./report-tables.js";
import { number, placeOf, share } from "./words.js";

/** @typedef {import("./report-tables.js").Row} Row */
/** @typedef {import("./report-tables.js").Column} Column */
/** @typedef {import("./day-view.js").Answer} Answer */
/** @typedef {import("./day-view.js").Query} Query */

/** @type {(amount: number | null, row: Row) => string} */
export const known = (amount, row) => (amount == null ? "" : money(amount, row));

/** @param {Row} row */
const theoretical = (row) =>
  row.theoretical == null ? t("Not known") : `${row.assumed.length ? "≈ " : ""}${signed(row.theoretical, row)}`;

/** @returns {Column[]} */
export const ratingColumns = () => [
  column("rounds", t("Rounds"), (row) => number(row.rounds)),
  column("unknown", t("With a stake unknown"), (row) => row.unknown_rounds > 0 && number(row.unknown_rounds)),
  column("average", t("Average bet"), (row) => known(row.average_bet, row)),
  column("theoretical", t("Theoretical win"), (row) => row.rounds > 0 && theoretical(row)),
  column("win", t("The house’s result"), (row) => row.rounds > 0 && `${signed(row.win, row)} ${row.currency}`),
  column("strategy", t("Basic strategy (decisions)"), (row) => row.decisions > 0 && `${share(row.followed, row.decisions)} (${number(row.decisions)})`),
];

/** @param {Row[]} rows */
export function assumptions(rows) {
  const assumed = new Set(rows.flatMap((row) => row.assumed.map((/** @type {object} */ words) => say(words))));
  const told = (/** @type {string} */ text) => el("p", {}, el("b", {}, "≈"), text);
  return assumed.size > 0 && el("div", { class: "notes" }, [...assumed].map(told));
}

/** @type {(view: string, query: object, label: string) => Node} */
const link = (view, query, label) => el("a", { href: `#${view}?${new URLSearchParams({ ...query })}` }, label);

/**
 * No player's number goes in an address, so a search is described by one visit that it found,
 * and by where the typed text lies in that visit's number.
 * @type {(wanted: string, found: Row | undefined) => string}
 */
function searchTold(wanted, found) {
  if (!wanted) return "";
  if (!found) return "nobody";
  const start = [...found.player.toLowerCase().split(wanted)[0]].length;
  return `${found.visit}-${start}-${start + [...wanted].length}`;
}

/** @param {Answer} answer  @param {Query} query  @param {Query} exported */
function drawn(answer, query, exported) {
  const when = { day: answer.day, shift: answer.number };
  const left = (/** @type {Row} */ row) => (row.to_ms ? timeOfDay(row.to_ms, answer) : t("still seated"));
  const columns = [
    column("table", "Table", (row) => link("ratings", { ...when, table: row.table }, row.table)),
    column("seat", t("Seat"), (row) => (row.bettor === OWN ? String(row.seat) : placeOf(row))),
    column("time", t("Time"), (row) => [`${timeOfDay(row.from_ms, answer)} – ${left(row)}`, row.began_earlier && [" ", el("small", {}, t("began earlier"))]]),
    column("minutes", t("Minutes"), (row) => number(row.minutes)),
    ...ratingColumns(),
    ...(answer.visits.some((/** @type {Row} */ row) => row.jackpots) ? [column("jackpots", t("Jackpots"), (row) => row.jackpots > 0 && known(row.jackpots, row))] : []),
  ];
  const player = (/** @type {Row} */ row) => link("ratings", { ...when, visit: row.visit }, row.player);
  const list = el("div", {});
  const show = (typed = "") => {
    const wanted = typed.trim().toLowerCase();
    const rows = answer.visits.filter((/** @type {Row} */ row) => row.player.toLowerCase().includes(wanted));
    exported.like = searchTold(wanted, rows[0]);
    put(list, rows.length ? htmlTable(t("Player"), player, columns, rows) : el("p", { class: "empty" }, t("No such player was at a table in this time.")));
  };
  const label = t("Find a player’s number");
  const search = el("input", { type: "search", placeholder: label, "aria-label": label, oninput: () => show(search.value) });
  const further = [link("surveillance", query, t("This player’s bets against the count")), link("ratings", when, t("All players"))];
  show();
  return [
    el("div", { class: "bar" }, answer.player ? further : search),
    !answer.judged && el("p", { class: "quiet" }, t("Choose a table or a player to see the share of basic strategy.")),
    box("visits", t("Visits in this time, each whole"), list),
    assumptions(answer.visits),
  ];
}

/** @param {Element} node */
export const ratings = (node) =>
  new DayView(node, {
    name: "ratings",
    title: () => t("Ratings"),
    draw: drawn,
    sheets: () => ({ visits: t("Visits") }),
    noTable: () => pgettext("tables", "All"),
  });
