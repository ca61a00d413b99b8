// The seats and the shared hands, as both pages draw them.

import { fan } from "/web/cards.js";
import { el, put, redraw } from "/web/dom.js";
import { ngettext, pgettext, say, t } from "/web/language.js";
import { money } from "/web/money.js";
import { betLabel, byName, sharedHands } from "/web/spec.js";

export const MARKS = { win: "▲", lose: "▼", push: "=", mixed: "◆" };

const lookOf = (spec, hand) => byName(spec.statuses, hand.status)?.look;

/** Whether the cards on show are those of a round that is over. */
const isPast = (state) => state.showing !== null && state.showing !== state.round;

/** Whether the dealer is asked to count the cards. */
const isCounting = (state) => state.hold?.code === "deal_doubtful";

const countView = ({ cards }) => el("b", { class: "count" }, ngettext("{count} card", "{count} cards", cards.length));

function totalText({ total, soft }, stillDrawing) {
  if (total == null) return "";
  return soft && total < 21 && stillDrawing ? `${total - 10}/${total}` : String(total);
}

function summary(spec, hand, { labelled = true, total = totalText(hand, !hand.status) } = {}) {
  return el(
    "div",
    { class: "summary", "data-look": lookOf(spec, hand) },
    total && el("b", { class: "total" }, total),
    labelled && hand.label && el("span", { class: "label" }, say(hand.label)),
  );
}

function lineView(line, view, compact) {
  const { spec, limits, staff } = view;
  const words = staff
    ? { win: t("Pay"), lose: t("Take"), push: t("Push") }
    : { win: t("Wins"), lose: t("Loses"), push: t("Push") };
  const known = line.net != null && line.outcome !== "push";
  const amount = known && money(staff ? Math.abs(line.net) : line.net, limits, { signed: !staff });
  const figure = el("b", {}, MARKS[line.outcome], "\u00a0", amount || (line.odds ?? words[line.outcome]));
  const what = [!compact && say(betLabel(spec, line.bet)), known && line.odds, line.capped > 0 && "max"];
  return el(
    "div",
    { class: `line ${line.outcome}`, "data-order": line.order, title: words[line.outcome] },
    staff && line.order && el("i", {}, line.order),
    el("span", {}, what.filter(Boolean).join(" ")),
    figure,
  );
}

/** A seat with several hands has no room for a line to each stack, so the stacks of a hand that fare alike are added up. */
function merged(lines) {
  const sums = [];
  for (const line of lines) {
    const same = sums.find((sum) => sum.outcome === line.outcome && sum.odds === line.odds);
    if (!same) sums.push({ ...line });
    else same.net = same.net == null || line.net == null ? null : same.net + line.net;
  }
  return sums;
}

function sumView(lines, view) {
  if (lines.some((line) => line.net == null)) {
    return el("div", { class: "line" }, el("b", {}, lines.map((line) => MARKS[line.outcome]).join(" ")));
  }
  const net = lines.reduce((sum, line) => sum + line.net, 0);
  return lineView({ net, outcome: net > 0 ? "win" : net < 0 ? "lose" : "push" }, view, true);
}

/** The next round's stakes need the room, and a player who has been paid needs only the sum. */
const lineViews = (lines, view, summed) =>
  summed && lines.length > 1 ? sumView(lines, view) : lines.map((line) => lineView(line, view));

function handView(hand, lines, facts, view) {
  const { spec } = view;
  const several = facts.hands.length > 1;
  const oneRow = several || facts.lines.length > 2 || (facts.past && hand.cards.length === 5);
  const cards = fan(hand.cards, {
    perRow: oneRow ? Infinity : Math.max(3, Math.ceil(hand.cards.length / 2)),
    numbered: view.numbered,
  });
  const attributes = {
    class: `hand ${several && facts.turn === hand.hand ? "in-turn" : ""}`,
    "data-look": lookOf(spec, hand),
  };
  if (view.counting) return el("div", attributes, cards, countView(hand));
  if (!several)
    return el("div", attributes, cards, summary(spec, hand), lineViews(lines, view, facts.past && !view.staff));
  const sums = merged(lines).map((line) => lineView(line, view, true));
  const beside = el("div", { class: "beside" }, summary(spec, hand, { labelled: !sums.length }), sums);
  return el("div", attributes, cards, beside);
}

function stackViews(facts, view) {
  const unpaid = facts.stacks.filter(
    (stack) => facts.past || !facts.lines.some((line) => line.hand === stack.hand && line.bet === stack.bet),
  );
  const unknown = view.staff ? "?" : "●";
  const amountOf = (stacks) =>
    stacks.some((stack) => stack.amount == null)
      ? unknown
      : money(
          stacks.reduce((sum, s) => sum + s.amount, 0),
          view.limits,
        );
  const row = (name, stacks) =>
    el(
      "div",
      { class: "stack", "data-bet": stacks[0].bet },
      el("span", {}, name),
      el("b", {}, stacks[0].stake_from === "carried" && view.staff && "↻ ", amountOf(stacks)),
    );
  if (facts.hands.length > 1 && !facts.past && unpaid.length > 1) return row(t("Stakes"), unpaid);
  return unpaid.map((stack) => row(say(betLabel(view.spec, stack.bet)), [stack]));
}

/** What a revision of the settled round owes, beyond the chips that have moved. */
function adjustmentView({ amount }, { limits, staff }) {
  const outcome = amount == null ? "mixed" : amount > 0 ? "win" : "lose";
  const words = staff
    ? { win: t("Revised: pay"), lose: t("Revised: take"), mixed: t("Revised: amount unknown") }[outcome]
    : pgettext("payout", "Revised");
  const figure = amount == null ? "?" : money(staff ? Math.abs(amount) : amount, limits, { signed: !staff });
  return el(
    "div",
    { class: `adjustment ${outcome}` },
    el("span", {}, words),
    el("b", {}, MARKS[outcome], "\u00a0", figure),
  );
}

function seatView(facts, view) {
  const several = facts.hands.length > 1;
  const handless = !view.spec.hands.some((hand) => hand.per_seat);
  // A side bet belongs to the seat, and not to one of its hands.
  const apart = facts.lines.filter((line) => handless || (several && byName(view.spec.spots, line.bet)?.requires));
  const linesOf = ({ hand }) => facts.lines.filter((line) => line.hand === hand && !apart.includes(line));
  return [
    el(
      "div",
      { class: "name" },
      facts.turn !== null && "▶\ufe0e ",
      el("b", {}, facts.seat),
      facts.flag && el("em", {}, facts.flag),
    ),
    el(
      "div",
      { class: `hands ${several ? "several" : ""} ${facts.past ? "past" : ""}` },
      facts.hands.map((hand) => handView(hand, linesOf(hand), facts, view)),
      lineViews(apart, view, handless && facts.past),
      !facts.hands.length &&
        !apart.length &&
        el(
          "div",
          { class: `circle ${facts.stacks.length ? "covered" : ""}` },
          facts.open && !facts.stacks.length && "+",
        ),
    ),
    facts.adjustments.map((adjustment) => adjustmentView(adjustment, view)),
    el("div", { class: "stacks" }, stackViews(facts, view), facts.awaitsChips && el("small", {}, t("Keyed, no chips"))),
  ];
}

function flagOf(state, seat) {
  if (state.alarms?.some((alarm) => alarm.seat === seat)) return "⚠\ufe0e";
  const blind = Object.entries(state.spots ?? {}).some(([spot, on]) => on === "unknown" && spot.startsWith(`${seat}.`));
  return blind ? t("by key") : null;
}

/** With `onSeat` the page is the dealer's: a seat is a button, which works while `canOpen(seat)`. */
export function drawSeats(parent, state, { onSeat = null, canOpen = () => false, numbered = false } = {}) {
  if (parent.children.length !== state.seats.length) {
    const node = ({ seat }) =>
      el(onSeat ? "button" : "div", {
        class: "seat",
        "data-seat": seat,
        "data-key": onSeat && seat,
        onclick: onSeat && (() => onSeat(seat)),
      });
    put(parent, state.seats.map(node));
  }
  const lines = state.payouts.map((line, index) => ({ ...line, order: index + 1 }));
  const view = {
    spec: state.spec,
    limits: state.limits,
    staff: Boolean(onSeat),
    numbered,
    counting: isCounting(state),
  };
  state.seats.forEach(({ seat, hands, stacks, can_clear }, index) => {
    const node = parent.children[index];
    const open = canOpen(state.seats[index]);
    // Where a sensor decides, an amount that is keyed before its chips is no bet yet.
    const awaitsChips = !stacks.length && can_clear?.length > 0 && view.staff;
    const turn = state.prompt.seat === seat ? (state.prompt.hand ?? 1) : null;
    const own = lines.filter((line) => line.seat === seat);
    const facts = {
      seat,
      hands,
      stacks,
      open,
      awaitsChips,
      turn,
      past: isPast(state),
      lines: own,
      adjustments: state.adjustments.filter((adjustment) => adjustment.seat === seat),
      flag: flagOf(state, seat),
    };
    node.classList.toggle("in-turn", turn !== null);
    node.classList.toggle("wide", hands.length > 1);
    node.classList.toggle("empty", !hands.length && !stacks.length);
    if (view.staff) node.disabled = !open;
    redraw(node, [facts, numbered, view.counting, state.limits], () => seatView(facts, view));
  });
}

export function drawSharedHands(node, state, { numbered = false } = {}) {
  const { spec, voided } = state;
  const shared = sharedHands(state);
  const counting = isCounting(state);
  const draws = state.prompt.code === "dealer_draws";
  const view = ({ name, label, hand }) =>
    el(
      "div",
      { class: "shared", "data-hand": name },
      fan(hand.cards, { numbered }),
      el(
        "div",
        { class: "about" },
        el("span", { class: "quiet" }, hand.cards.length > 0 && say(label)),
        voided && el("b", { class: "void" }, t("Round void")),
        !voided && (counting ? countView(hand) : summary(spec, hand, { total: totalText(hand, draws) })),
      ),
    );
  node.classList.toggle("past", isPast(state));
  redraw(node, [shared, voided, draws, numbered, counting], () => shared.map(view));
}
