// Payout lines. The dealer's say which chips must move now and in what order, and the players' what each bet came to.

import { el } from "/web/dom.js";
import { pgettext, say, t } from "/web/language.js";
import { money } from "/web/money.js";
import { betLabel, byName } from "/web/spec.js";

/** @import {Spec} from "/web/spec.js" */
/** @typedef {"win" | "lose" | "push"} Outcome */
/**
 * @typedef {object} Published
 * @property {string} id
 * @property {number} seat
 * @property {number | null} hand Here null, for a line that belongs to none of its seat's hands.
 * @property {string} bet
 * @property {Outcome} outcome
 * @property {string | null} odds
 * @property {number | null} net
 * @property {number} rounding
 * @property {number} capped
 * @property {boolean} due
 */
/** @typedef {Published & {order?: number, reverses?: boolean, revised?: boolean, check?: "right" | "off" | null}} Line */
/** @typedef {{lines: string[], status: string, note: object | null}} PayCheck */
/** @typedef {{spec: Spec, seats: {hands: unknown[]}[], payouts: Published[], adjustments: {seat: number}[]}} Table */
/** @typedef {Table & {undo?: Published[], pay_checks?: PayCheck[]}} State The players are given neither. */
/** @typedef {{spec: Spec, limits: {decimals: number}, staff: boolean}} View */

export const MARKS = { win: "▲", lose: "▼", push: "=", mixed: "◆" };

/** @type {(lines: Line[]) => number | null} */
const sumOf = (lines) =>
  lines.some(({ net }) => net === null) ? null : lines.reduce((sum, { net }) => sum + Number(net), 0);

/** @type {(line: Published) => Line} */
const reversal = (line) => ({
  ...line,
  hand: null,
  reverses: true,
  rounding: 0,
  capped: 0,
  outcome: line.outcome === "win" ? "lose" : "win",
  net: line.net && -line.net,
});

/** @type {(state: State, line: Published) => Line["check"]} */
function checkOf({ pay_checks: checks = [] }, { id }) {
  const check = checks.find(({ lines }) => lines.includes(id));
  if (!check) return null;
  if (check.status === "right") return "right";
  return check.note ? "off" : null;
}

/** @type {(line: Line) => boolean} A reader can see that chips are still to move, when play has gone on. */
export const isOwed = (line) => line.due || line.check === "off";

/** @type {(line: Line) => string} */
const likeness = (line) =>
  JSON.stringify([line.seat, line.hand, line.outcome, line.odds, line.due, line.reverses, line.check]);

/**
 * Every line that is drawn, with those that are due numbered from 1: first what is given or taken back.
 * @type {(state: State) => Line[]}
 */
export function linesOf(state) {
  const { spec, seats, payouts, adjustments, undo = [] } = state;
  const handless = !spec.hands.some((hand) => hand.per_seat);
  /** @type {(line: Line) => boolean} */
  const isCrowded = ({ seat }) => seats[seat - 1]?.hands.length > 1;
  const standing = payouts.map((line) => {
    // A side bet belongs to the seat, and not to one of its hands.
    const apart = handless || (isCrowded(line) && byName(spec.spots, line.bet)?.requires);
    const revised = adjustments.some(({ seat }) => seat === line.seat);
    return { ...line, hand: apart ? null : line.hand, check: checkOf(state, line), revised };
  });
  const /** @type {Line[]} */ drawn = [];
  for (const line of [...undo.filter(({ due, outcome }) => due && outcome !== "push").map(reversal), ...standing]) {
    // A seat with several hands has no room for a line to each stack, so those that fare alike are added up.
    const adds = /** @type {Line} */ (line).reverses || (isCrowded(line) && line.hand);
    const sum = adds && drawn.find((each) => likeness(each) === likeness(line));
    if (!sum) drawn.push(line);
    else {
      sum.net = sumOf([sum, line]);
      sum.rounding += line.rounding;
      sum.capped += line.capped;
    }
  }
  for (const [index, line] of drawn.filter(({ due }) => due).entries()) line.order = index + 1;
  return drawn;
}

/** @type {(line: Line, staff: boolean) => string} */
function verbOf(line, staff) {
  const { outcome, reverses } = line;
  if (outcome === "push") return pgettext("line", "Push");
  // A revised line was never paid as it stands: its adjustment moves the chips.
  if (!staff || line.revised) return outcome === "win" ? t("Wins") : t("Loses");
  if (reverses) return outcome === "win" ? t("Give back") : pgettext("payout", "Take back");
  if (isOwed(line)) return outcome === "win" ? t("Pay") : t("Take");
  return outcome === "win" ? pgettext("line", "paid") : pgettext("line", "taken");
}

/** @type {(line: Line, view: View) => string[]} Why the amount is not the stake at its odds. */
const remarksOn = ({ rounding, capped }, { limits }) => [
  rounding ? t("rounded {by}", { by: money(rounding, limits, { signed: true }) }) : "",
  capped ? t("capped {by}", { by: money(-capped, limits) }) : "",
];

/** @type {(line: Line, view: View, compact?: boolean) => Element} `compact` leaves out the bet's name. */
export function lineView(line, view, compact = false) {
  const { spec, limits, staff } = view;
  const { outcome, net, reverses } = line;
  // On a loss, odds would read as a win's.
  const losesHalf = outcome === "lose" && !reverses && line.odds === "1:2";
  const odds = losesHalf ? "½" : line.odds;
  const [verb, isDone] = [verbOf(line, staff), staff && !isOwed(line)];
  const amount = net !== null && outcome !== "push" && money(staff ? Math.abs(net) : net, limits, { signed: !staff });
  const figure = isDone ? `${verb} ${amount || (odds ?? "")}`.trim() : amount || (odds ?? (reverses ? "?" : verb));
  const mark = line.check === "right" ? "✓" : !isDone && MARKS[outcome];
  const name = reverses ? verb : !compact && say(betLabel(spec, line.bet));
  const remarks = remarksOn(line, view).filter(Boolean);
  if (losesHalf && staff && !isDone && !line.revised) remarks.unshift(t("Take half"));
  const about = [name, amount && !isDone && !reverses && odds];
  return el(
    "div",
    {
      class: `line ${outcome} ${isDone ? "done" : ""} ${reverses ? "reverses" : ""}`,
      "data-order": staff && line.order,
      "data-check": line.check,
      title: verb,
    },
    staff && line.order && el("i", {}, line.order),
    el("span", {}, about.filter(Boolean).join(" ")),
    el("b", {}, mark && `${mark}\u00a0`, figure),
    remarks.map((remark) => el("small", {}, remark)),
  );
}

/** @type {(lines: Line[], view: View) => Element} For a seat whose chips have moved, when the room is needed. */
export function sumView(lines, view) {
  const net = sumOf(lines);
  if (net === null)
    return el("div", { class: "line" }, el("b", {}, lines.map((line) => MARKS[line.outcome]).join(" ")));
  const outcome = net > 0 ? "win" : net < 0 ? "lose" : "push";
  return lineView({ ...lines[0], net, outcome, odds: null, rounding: 0, capped: 0, check: null }, view, true);
}

/** @type {(adjustment: {amount: number | null}, view: View) => Element} What a revision owes, beyond the lines. */
export function adjustmentView({ amount }, { limits, staff }) {
  const outcome = amount === null ? "mixed" : amount > 0 ? "win" : "lose";
  const orders = { win: t("Revised: pay"), lose: t("Revised: take"), mixed: t("Revised: amount unknown") };
  const figure = amount === null ? "?" : money(staff ? Math.abs(amount) : amount, limits, { signed: !staff });
  return el(
    "div",
    { class: `adjustment ${outcome}` },
    el("span", {}, staff ? orders[outcome] : pgettext("payout", "Revised")),
    el("b", {}, MARKS[outcome], "\u00a0", figure),
  );
}
