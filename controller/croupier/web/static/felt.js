// The seats and the shared hands, as every page draws them. live-felt.js says what lies on a live table's felt, and
// the pit's past-felt.js says what lay on it at a step of a past round.

import { bettorMark, bettorOf, OWN } from "./bettors.js";
import { fan } from "./cards.js";
import { el, put, redraw } from "./dom.js";
import { ngettext, say, t } from "./language.js";
import { money } from "./money.js";
import { rowView, sumView } from "./row-views.js";
import { betLabel, byName } from "./spec.js";

/** @import {Row} from "./seat-rows.js" */
/** @import {Hand, Spec, Words} from "./spec.js" */
/** @typedef {Hand & {hand?: number, total?: number | null, soft?: boolean, status?: string | null, label?: Words | null}} Held */
/** @typedef {{bet: string, hand?: number, amount: number | null, isCarried?: boolean, remark?: string}} Stake */
/**
 * @typedef {object} View
 * @property {Spec} spec
 * @property {{decimals: number}} limits
 * @property {boolean} staff  Staff are given orders, and players are told results.
 * @property {boolean} [numbered]  Whether each card shows its number in the round.
 * @property {boolean} [counting]  Whether the dealer is asked to count the cards.
 * @property {boolean} [past]  Whether the cards are those of a round that is over, and the stakes are for the next.
 * @property {boolean} [roomy]  Whether there is room to name every bet in full.
 */
/**
 * @typedef {object} Seat
 * @property {number} seat
 * @property {Held[]} hands
 * @property {Row[]} rows
 * @property {Stake[]} stakes  Those that no row has settled.
 * @property {{text: string, kind: string, result?: string}[]} notes
 * @property {number | null} [turn]  The hand that is in turn, if it is one of this seat's.
 * @property {(number | null)[]} [coming]  The amounts that have been keyed for the next round.
 * @property {string | null} [flag]
 * @property {boolean} [open]  Whether a tap on it does something.
 */
/** @typedef {{name: string, label: string, hand: Held, isVoid?: boolean, isDrawing?: boolean}} Shared */

/** @type {(spec: Spec, hand: Held) => string | undefined} */
const lookOf = (spec, { status }) => byName(spec.statuses ?? [], status ?? "")?.look;

/** Backs are counted at a glance, whereas faces are read. @type {(hand: Held, view: View) => Hand["cards"]} */
const cardsOf = ({ cards }, { counting }) => (counting ? cards.map((each) => ({ ...each, card: null })) : cards);

/** @type {(hand: Held) => Element} */
const countView = ({ cards }) =>
  el("b", { class: "card-count" }, ngettext("{count} card", "{count} cards", cards.length));

/** @type {(hand: Held, isDrawing?: boolean) => string} */
function totalText({ total, soft }, isDrawing) {
  if (total == null) return "";
  return soft && total < 21 && isDrawing ? `${total - 10}/${total}` : String(total);
}

/** @type {(spec: Spec, hand: Held, how?: {labelled?: boolean, total?: string}) => Element} */
const worthView = (spec, hand, { labelled = true, total = totalText(hand, !hand.status) } = {}) =>
  el(
    "div",
    { class: "worth", "data-look": lookOf(spec, hand) },
    total && el("b", { class: "total" }, total),
    labelled && hand.label && el("span", { class: "label" }, say(hand.label)),
  );

/** The next round's stakes need the room, so a player who has been paid is shown only the sum. @type {(rows: Row[], view: View, past?: boolean) => unknown} */
function rowViews(rows, view, past) {
  const own = rows.filter((row) => bettorOf(view.spec, row.spot) === OWN);
  const isSummed = past && own.length > 1 && !own.some((row) => row.order || row.kind || row.cage);
  const apart = rows.filter((row) => !(isSummed && own.includes(row)));
  return [isSummed && sumView(own, view), apart.map((row) => rowView(row, view))];
}

/** @type {(hand: Held, seat: Seat, view: View) => Element} */
function handView(hand, { hands, rows: all, turn }, view) {
  const { spec, past, numbered, roomy } = view;
  const [several, rows] = [hands.length > 1, all.filter((row) => row.hand === hand.hand)];
  const oneRow = roomy || several || all.length > 2 || (past && hand.cards.length === 5);
  const perRow = oneRow ? Infinity : Math.max(3, Math.ceil(hand.cards.length / 2));
  const cards = fan(cardsOf(hand, view), { perRow, numbered });
  const attributes = { class: `hand ${several && turn === hand.hand ? "in-turn" : ""}`, "data-look": lookOf(spec, hand) };
  if (view.counting) return el("div", attributes, cards, countView(hand));
  if (!several || roomy) return el("div", attributes, cards, worthView(spec, hand), rowViews(rows, view, past));
  const sums = rows.map((row) => rowView(row, view, true));
  return el("div", attributes, cards, el("div", { class: "beside" }, worthView(spec, hand, { labelled: !sums.length }), sums));
}

/** @type {(stakes: Stake[], view: View) => string} */
function amountText(stakes, { limits, staff }) {
  if (stakes.some(({ amount }) => amount == null)) return staff ? "?" : "●";
  const sum = stakes.reduce((all, { amount }) => all + Number(amount), 0);
  return `${stakes[0].isCarried && staff ? "↻ " : ""}${money(sum, limits)}`;
}

/** As "hands 1, 3+": the split hands that a bettor is on, with a plus where they have doubled. @type {(stakes: Stake[], spec: Spec) => string} */
function handsText(stakes, spec) {
  // A stack that matches a spot, as insurance does, rides on no hand.
  const riding = stakes.filter(({ bet }) => !byName(spec.spots, byName(spec.stacks, bet)?.matches ?? ""));
  const byHand = [...Map.groupBy(riding, ({ hand }) => Number(hand))].sort(([a], [b]) => a - b);
  const hands = byHand.map(([hand, own]) => (own.length > 1 ? `${hand}+` : hand)).join(", ");
  return byHand.length > 1 ? t("hands {hands}", { hands }) : hands && t("hand {hand}", { hand: hands });
}

/** @type {(name: string, stakes: Stake[], view: View, onHands?: string) => Element} */
const stackView = (name, stakes, view, onHands = "") =>
  el(
    "div",
    { class: "stack", "data-bet": stakes[0].bet },
    el("span", {}, name),
    onHands && el("span", { class: "on-hands" }, onHands),
    el("b", {}, amountText(stakes, view)),
    stakes.map(({ remark }) => remark && el("small", {}, remark)),
  );

/** Each other bettor has one entry, for all their stakes. A plus says that they have followed. @type {(seat: Seat, view: View) => unknown} */
function stackViews({ stakes, hands }, view) {
  const { spec, roomy, past } = view;
  const byBettor = Map.groupBy(stakes, ({ bet }) => (roomy ? OWN : bettorOf(spec, bet)));
  const own = byBettor.get(OWN) ?? [];
  const isSplit = hands.length > 1 && !past;
  const isSummed = isSplit && own.length > 1 && !roomy;
  const others = [...byBettor]
    .filter(([bettor]) => bettor !== OWN)
    .map(([bettor, theirs]) => {
      const hasFollowed = theirs.some(({ bet }) => byName(spec.stacks, bet));
      return stackView(bettorMark(spec, bettor) + (hasFollowed ? "+" : ""), theirs, view, isSplit ? handsText(theirs, spec) : "");
    });
  return [
    isSummed ? stackView(t("Stakes"), own, view) : own.map((each) => stackView(say(betLabel(spec, each.bet)) || each.bet, [each], view)),
    others.length > 0 && el("div", { class: "others" }, others),
  ];
}

/** @type {(facts: Seat, view: View) => unknown} */
function seatView(facts, view) {
  const { seat, hands, rows, stakes, notes, turn, flag, open, coming = [] } = facts;
  const apart = rows.filter((row) => !hands.some(({ hand }) => hand === row.hand));
  const isHandless = !view.spec.hands.some((hand) => hand.per_seat);
  const next = coming.map((amount) => (amount == null ? "?" : money(amount, view.limits))).join("+");
  const circle = el("div", { class: `circle ${stakes.length ? "covered" : ""}` }, open && !stakes.length && "+");
  return [
    el(
      "div",
      { class: "name" },
      turn != null && "▶\ufe0e ",
      el("b", {}, seat),
      next && el("span", { class: "coming", title: t("Next round") }, `→\u00a0${next}`),
      flag && !next && el("em", {}, flag),
    ),
    el(
      "div",
      { class: `hands ${hands.length > 1 ? "several" : ""} ${view.past ? "past" : ""}` },
      hands.map((hand) => handView(hand, facts, view)),
      rowViews(apart, view, isHandless && view.past),
      !hands.length && !apart.length && circle,
    ),
    el(
      "div",
      { class: "stacks" },
      stackViews(facts, view),
      notes.map(({ text, kind, result }) => el("p", { class: kind, "data-result": result }, text)),
    ),
  ];
}

/** With `onSeat`, each seat is a button. @type {(parent: Element, seats: Seat[], view: View, onSeat?: (seat: number) => void) => void} */
export function drawSeats(parent, seats, view, onSeat) {
  const numbers = seats.map(({ seat }) => seat);
  if (String(numbers) !== String([...parent.children].map((node) => node.getAttribute("data-seat")))) {
    const pressed = (/** @type {number} */ seat) => onSeat && { "data-key": seat, onclick: () => onSeat(seat) };
    const tag = onSeat ? "button" : "div";
    put(parent, numbers.map((seat) => el(tag, { class: "seat", "data-seat": seat, ...pressed(seat) })));
  }
  const { spec, ...looks } = view;
  seats.forEach((facts, index) => {
    const node = parent.children[index];
    node.classList.toggle("in-turn", facts.turn != null);
    node.classList.toggle("wide", facts.hands.length > 1);
    node.classList.toggle("vacant", !facts.hands.length && !facts.stakes.length);
    const bets = [...facts.rows.map(({ spot }) => spot), ...facts.stakes.map(({ bet }) => bet)];
    node.classList.toggle("crowded", !view.roomy && bets.some((bet) => bettorOf(spec, bet) !== OWN));
    node.toggleAttribute("disabled", Boolean(onSeat) && !facts.open);
    redraw(node, [facts, looks], () => seatView(facts, view));
  });
}

/** @type {(parent: Element, hands: Shared[], view: View) => void} */
export function drawSharedHands(parent, hands, view) {
  const { spec, numbered, counting } = view;
  /** @type {(shared: Shared) => Element} */
  const sharedView = ({ name, label, hand, isVoid, isDrawing }) =>
    el(
      "div",
      { class: "shared", "data-hand": name },
      fan(cardsOf(hand, view), { numbered }),
      el(
        "div",
        { class: "about" },
        el("span", { class: "quiet" }, (hand.cards.length > 0 || view.roomy) && label),
        isVoid && el("b", { class: "void" }, t("Round void")),
        !isVoid && (counting ? countView(hand) : worthView(spec, hand, { total: totalText(hand, isDrawing) })),
      ),
    );
  parent.classList.toggle("past", Boolean(view.past) && hands.some(({ name }) => byName(spec.hands, name)));
  redraw(parent, [hands, numbered, counting], () => hands.map(sharedView));
}
