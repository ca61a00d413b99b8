// A seat's rows, drawn. Only an order has a number and an arrow on the dealer's page, so nothing else is read as one.

import { el } from "/web/dom.js";
import { pgettext, say, t } from "/web/language.js";
import { money } from "/web/money.js";
import { betLabel } from "/web/spec.js";
import { together } from "./rows.js";

/** @import {Spec} from "/web/spec.js" */
/** @import {Row} from "./rows.js" */
/** @typedef {{spec: Spec, limits: {decimals: number}, staff: boolean}} View */

export const MARKS = { win: "▲", lose: "▼", push: "=", mixed: "◆" };

/** @type {(row: Row) => boolean} */
const hasMoved = ({ status }) => status === "moved" || status === "checked";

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

/** @type {(row: Row, view: View) => string} */
function nameOf(row, { spec }) {
  if (row.kind === "revised") return pgettext("payout", "Revised, in all");
  if (row.kind === "refund") return row.outcome === "win" ? t("Refund") : t("Taken back");
  const bets = row.hand === null && row.bets.length > 1 ? [row.spot] : row.bets;
  return bets.map((bet) => say(betLabel(spec, bet))).join(" + ");
}

/** Why the amount is not the stake at its odds, and what else is to be said of it. @type {(row: Row, view: View) => string[]} */
const remarksOn = (row, { limits }) =>
  [
    losesHalf(row) && row.order ? t("Take half") : "",
    row.rounding ? t("rounded {by}", { by: money(row.rounding, limits, { signed: true }) }) : "",
    row.capped ? t("capped {by}", { by: money(-row.capped, limits) }) : "",
    row.status === "unchecked" && row.outcome === "win" ? t("not checked") : "",
  ].filter(Boolean);

/** @type {(row: Row, view: View, compact?: boolean) => Element} `compact` leaves out the bet's name. */
export function lineView(row, view, compact = false) {
  const { outcome, order, status, kind } = row;
  const isQuiet = view.staff && !order;
  const about = [!compact && nameOf(row, view), row.net && !isQuiet && oddsOf(row)];
  const looks = ["line", outcome, isQuiet && (hasMoved(row) ? "done" : "result"), row.putsRight && "puts-right", kind];
  return el(
    "div",
    { class: looks.filter(Boolean).join(" "), "data-order": order, "data-spot": row.spot, "data-status": status },
    order && el("i", {}, order),
    el("span", {}, about.filter(Boolean).join(" ")),
    el("b", {}, figureOf(row, view)),
    view.staff && row.verb && el("small", { class: "verb" }, row.verb),
    !(compact && view.staff) && remarksOn(row, view).map((remark) => el("small", {}, remark)),
  );
}

/** @type {(rows: Row[], view: View) => Element} For a seat with nothing to move, when the room is needed. */
export function sumView(rows, view) {
  const moving = rows.filter(({ outcome }) => outcome !== "push");
  /** @type {Row["status"]} */
  const status = moving.every((row) => row.status === "checked") ? "checked" : "moved";
  const sum = { ...rows[0], ...together(rows), odds: null, rounding: 0, capped: 0, spot: "" };
  return lineView({ ...sum, status: moving.every(hasMoved) ? status : undefined }, view, true);
}
