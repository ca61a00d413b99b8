// Draws a seat's rows. Only an order has a number and an arrow on the dealer's page, so nothing else is read as one.

import { bettorMark, bettorOf, OWN } from "./bettors.js";
import { el } from "./dom.js";
import { pgettext, say, t } from "./language.js";
import { money } from "./money.js";
import { betLabel } from "./spec.js";
import { together } from "./seat-rows.js";

/** @import {View} from "./felt.js" */
/** @import {Row} from "./seat-rows.js" */

export const MARKS = { win: "▲", lose: "▼", push: "=", mixed: "◆" };

/** @type {(row: Row) => boolean} */
const hasMoved = ({ status, cage }) => !cage && (status === "moved" || status === "checked");

/** Another bettor has the odds of the seat's hand, so a mark and an amount say it all. @type {(row: Row, view: View) => boolean} */
const isBrief = (row, { spec, roomy }) => !roomy && bettorOf(spec, row.spot) !== OWN;

/** @type {(row: Row) => boolean} */
const losesHalf = ({ outcome, odds, verb }) => outcome === "lose" && odds === "1:2" && !verb;

/** On a loss, odds would read as a win's. @type {(row: Row) => string} */
const oddsOf = (row) => (losesHalf(row) ? "½" : (row.odds ?? ""));

/** @type {(row: Row, view: View) => string} */
function figureOf(row, { limits, staff }) {
  const { outcome, net, order, kind } = row;
  const push = pgettext("line", "Push");
  if (outcome === "push") return kind === "revised" ? "0" : `${MARKS.push}\u00a0${push}`;
  const isDone = hasMoved(row) && outcome !== "mixed";
  const signed = !order && !isDone;
  const amount = net === null ? oddsOf(row) : money(signed ? net : Math.abs(net), limits, { signed });
  if (isDone) {
    const done = outcome === "win" ? pgettext("line", "paid") : pgettext("line", "taken");
    return `${row.status === "checked" ? "✓" : done} ${amount}`.trim();
  }
  const results = { win: t("Wins"), lose: t("Loses"), mixed: "?" };
  if (staff && !order) return net === null ? `${results[outcome]} ${amount}`.trim() : amount;
  const unknown = order && !row.verb ? { win: t("Pay"), lose: t("Take"), mixed: "?" }[outcome] : row.verb && "?";
  return `${MARKS[outcome]}\u00a0${amount || unknown || results[outcome]}`;
}

/** As on a full row, only an order has an arrow on the dealer's page. @type {(row: Row, view: View) => string} */
function briefFigureOf(row, view) {
  const { outcome, net, order, status } = row;
  if (outcome === "push") return MARKS.push;
  if (net === null) return figureOf(row, view);
  if (order) return MARKS[outcome] + money(Math.abs(net), view.limits);
  return status === "checked" ? `✓${money(Math.abs(net), view.limits)}` : money(net, view.limits, { signed: true });
}

/** @type {(row: Row, view: View) => string} */
function nameOf(row, view) {
  const { spec } = view;
  if (isBrief(row, view)) return bettorMark(spec, bettorOf(spec, row.spot));
  if (row.kind === "revised") return row.hasKeyedWin ? pgettext("payout", "In all") : pgettext("payout", "Revised, in all");
  if (row.kind === "refund") return row.outcome === "win" ? t("Refund") : t("Taken back");
  const bets = row.hand === null && row.bets.length > 1 ? [row.spot] : row.bets;
  return bets.map((bet) => say(betLabel(spec, bet)) || bet).join(" + ");
}

/** Why the amount is not the stake at its odds, and what else is to be said of it. @type {(row: Row, view: View) => string[]} */
const remarksOn = (row, { limits }) =>
  [
    losesHalf(row) && row.order ? t("Take half") : "",
    row.rounding ? t("rounded {by}", { by: money(row.rounding, limits, { signed: true }) }) : "",
    row.capped ? t("capped {by}", { by: money(-row.capped, limits) }) : "",
    row.cage ? t("from the cage") : "",
    row.remark ?? "",
    row.status === "unchecked" && row.outcome === "win" ? t("not checked") : "",
  ].filter(Boolean);

/** @type {(row: Row, view: View, compact?: boolean) => Element} `compact` leaves out the bet's name. */
export function rowView(row, view, compact = false) {
  const { outcome, order, status, kind } = row;
  const isQuiet = view.staff && !order;
  const brief = isBrief(row, view);
  const about = [!compact && nameOf(row, view), row.net && !isQuiet && !brief && oddsOf(row)];
  // A brief row has no room to say how its amount came about.
  const remarks = (compact && view.staff) || brief ? [] : remarksOn(row, view);
  const looks = ["line", outcome, isQuiet && (hasMoved(row) ? "has-moved" : "result"), row.putsRight && "puts-right", brief && "brief", kind];
  return el(
    "div",
    { class: looks.filter(Boolean).join(" "), "data-order": order, "data-spot": row.spot, "data-status": status },
    order && el("i", {}, order),
    el("span", {}, about.filter(Boolean).join(" ")),
    el("b", {}, (brief ? briefFigureOf : figureOf)(row, view)),
    view.staff && row.verb && !(brief && row.net) && el("small", { class: "verb" }, row.verb),
    remarks.map((remark) => el("small", {}, remark)),
  );
}

/** @type {(rows: Row[], view: View) => Element} It sums a seat that has nothing to move, when room is short. */
export function sumView(rows, view) {
  const moving = rows.filter(({ outcome }) => outcome !== "push");
  /** @type {Row["status"]} */
  const status = moving.every((row) => row.status === "checked") ? "checked" : "moved";
  const sum = { ...rows[0], ...together(rows), odds: null, rounding: 0, capped: 0, spot: "" };
  return rowView({ ...sum, status: moving.every(hasMoved) ? status : undefined }, view, true);
}
