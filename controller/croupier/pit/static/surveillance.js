// Surveillance's view, by seat, player and shoe. The pit sends no count of a shoe that has not ended.

import { el, put } from "/web/dom.js";
import { t } from "/web/language.js";
import { byName } from "./asking.js";
import { box, DayView, timeOfDay } from "./day-view.js";
import { assumptions, known, ratingColumns } from "./ratings.js";
import { column, htmlTable } from "./report-tables.js";
import { number, placeOf, roundName } from "./words.js";

/** @typedef {import("./report-tables.js").Row} Row */
/** @typedef {import("./day-view.js").Answer} Answer */

/** @param {Answer} answer  @param {boolean} counted */
function columns(answer, counted) {
  const [count, spread] = [answer.high_count, (/** @type {Row} */ row) => `${known(row.least_bet, row)}–${known(row.most_bet, row)}`];
  const againstCount = [
    column("counted", t("Bets in ended shoes"), (row) => number(row.counted_rounds)),
    column("high", t("Average at a count of +{count} or more", { count }), (row) => known(row.bet_at_high_count, row)),
    column("low", t("Average below +{count}", { count }), (row) => known(row.bet_at_low_count, row)),
    column("correlation", t("Correlation with the count"), (row) => row.correlation != null && number(row.correlation, 2)),
  ];
  return [...ratingColumns(), column("spread", t("Least and most"), (row) => row.least_bet != null && spread(row)), ...(counted ? againstCount : [])];
}

/** @param {Row} shoe */
function roundsOf(shoe) {
  /** @type {Row[]} */
  const rounds = shoe.dealt.rounds;
  const seats = [...new Set(rounds.flatMap((round) => Object.keys(round.bets)))].sort(byName);
  const bets = seats.map((seat) => column(seat, placeOf({ seat: seat.split(".")[0], bettor: seat.split(".")[1] }), (round) => known(round.bets[seat], shoe)));
  const count = column("count", t("True count"), (round) => round.count != null && number(round.count, 1));
  const name = (/** @type {Row} */ { round }) =>
    el("a", { href: `#rounds?${new URLSearchParams({ table: shoe.table, round })}` }, roundName(round));
  return htmlTable(t("Round"), name, rounds.some((round) => round.count != null) ? [count, ...bets] : bets, rounds);
}

/** @param {Answer} answer  @param {import("./day-view.js").Query} query */
function drawn(answer, query) {
  /** @type {Row[]} */
  const rows = answer.watched;
  if (!query.table && !answer.player) return el("p", { class: "empty" }, t("Choose a table, or a player from the ratings."));
  if (!rows.length) return el("p", { class: "empty" }, t("No round was settled in this period."));
  const [seats, players, shoes] = ["seat", "player", "shoe"].map((by) =>
    rows.filter((row) => row[by] != null).sort((a, b) => byName(a.table, b.table) || byName(a[by], b[by]) || byName(placeOf(a), placeOf(b))),
  );
  const shown = columns(answer, rows.some((row) => row.counted_rounds));
  const ofShoes = [{ ...shown[0], title: t("Rounds of all seats") }, ...shown.slice(1)];
  const detail = el("div", { "data-box": "shoe" });
  const shoeName = (/** @type {Row} */ row) => `${row.table} · ${timeOfDay(row.dealt.from_ms, answer)}`;
  const open = (/** @type {Row} */ row) => () => put(detail, box("rounds", shoeName(row), roundsOf(row))).scrollIntoView();
  const shoe = (/** @type {Row} */ row) => [
    el("button", { class: "enter", onclick: open(row) }, shoeName(row)),
    !row.dealt.has_ended && el("b", { class: "in-play" }, t("Not ended")),
  ];
  const counting = t("Bets are set against the Hi-Lo count of the cards that were shown, and only once their shoe has ended.");
  return [
    box("seats", t("By seat"), htmlTable(t("Seat"), (row) => `${row.table} · ${placeOf(row)}`, shown, seats)),
    players.length > 0 && box("players", t("By player"), htmlTable(t("Player"), (row) => row.player, shown, players)),
    shoes.length > 0 && box("shoes", t("By shoe"), el("p", { class: "quiet" }, counting), htmlTable(t("Shoe"), shoe, ofShoes, shoes)),
    assumptions(rows),
    detail,
  ];
}

/** @param {Element} node */
export const surveillance = (node) =>
  new DayView(node, { name: "surveillance", title: () => t("Surveillance"), draw: drawn, noTable: () => "–" });
