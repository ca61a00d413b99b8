// The seats and the shared hands, as both pages draw them.

import { fan } from "/web/cards.js";
import { el, put, redraw } from "/web/dom.js";
import { ngettext, say, t } from "/web/language.js";
import { money } from "/web/money.js";
import { betLabel, byName, sharedHands } from "/web/spec.js";
import { lineView, sumView } from "./lines.js";
import { dealersRows, linesAt, playersRows } from "./rows.js";

/** The seats whose hands have been ruled dead, in the last round that had one. */
let dead = { round: null, seats: [] };

export function noteDeadHand({ round, seat }) {
  dead = { round, seats: [...(dead.round === round ? dead.seats : []), seat] };
}

const lookOf = (spec, hand) => byName(spec.statuses, hand.status)?.look;

/** Whether the cards on show are those of a round that is over. */
const isPast = (state) => state.showing !== null && state.showing !== state.round;

/** Whether the dealer is asked to count the cards. */
const isCounting = (state) => state.hold?.code === "deal_doubtful";

/** Backs are counted at a glance, and faces are read. */
const faceDown = (cards) => cards.map((each) => ({ ...each, card: null }));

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

/** The next round's stakes need the room, and a seat that has been paid needs only the sum. */
function lineViews(lines, view, past) {
  const summed = past && lines.length > 1 && !lines.some((line) => line.order || line.kind);
  return summed ? sumView(lines, view) : lines.map((line) => lineView(line, view));
}

function handView(hand, lines, facts, view) {
  const { spec } = view;
  const several = facts.hands.length > 1;
  const oneRow = several || facts.lines.length > 2 || (facts.past && hand.cards.length === 5);
  const cards = fan(view.counting ? faceDown(hand.cards) : hand.cards, {
    perRow: oneRow ? Infinity : Math.max(3, Math.ceil(hand.cards.length / 2)),
    numbered: view.numbered,
  });
  const attributes = {
    class: `hand ${several && facts.turn === hand.hand ? "in-turn" : ""}`,
    "data-look": lookOf(spec, hand),
  };
  if (view.counting) return el("div", attributes, cards, countView(hand));
  if (!several) return el("div", attributes, cards, summary(spec, hand), lineViews(lines, view, facts.past));
  const sums = lines.map((line) => lineView(line, view, true));
  const beside = el("div", { class: "beside" }, summary(spec, hand, { labelled: !sums.length }), sums);
  return el("div", attributes, cards, beside);
}

function stackViews(facts, view) {
  const unpaid = facts.stacks.filter((stack) => facts.past || !facts.paid.includes(`${stack.hand} ${stack.bet}`));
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

function seatView(facts, view) {
  const several = facts.hands.length > 1;
  const apart = facts.lines.filter((line) => line.hand === null);
  const handless = !view.spec.hands.some((hand) => hand.per_seat);
  const ofHand = ({ hand }) => facts.lines.filter((line) => line.hand === hand);
  const coming = facts.coming.map(({ amount }) => (amount == null ? "?" : money(amount, view.limits))).join("+");
  return [
    el(
      "div",
      { class: "name" },
      facts.turn !== null && "▶\ufe0e ",
      el("b", {}, facts.seat),
      coming && el("span", { class: "coming", title: t("Next round") }, `→\u00a0${coming}`),
      facts.flag && !coming && el("em", {}, facts.flag),
    ),
    el(
      "div",
      { class: `hands ${several ? "several" : ""} ${facts.past ? "past" : ""}` },
      facts.hands.map((hand) => handView(hand, ofHand(hand), facts, view)),
      lineViews(apart, view, handless && facts.past),
      !facts.hands.length &&
        !apart.length &&
        el(
          "div",
          { class: `circle ${facts.stacks.length ? "covered" : ""}` },
          facts.open && !facts.stacks.length && "+",
        ),
    ),
    facts.returned && el("div", { class: "line refund" }, el("span", {}, t("Stakes returned"))),
    facts.isDead && el("div", { class: "line refund" }, el("span", {}, t("Dead hand: stakes returned"))),
    el(
      "div",
      { class: "stacks" },
      stackViews(facts, view),
      facts.awaitingChips.map((spot) =>
        el("small", {}, t("{spot}: keyed, no chips", { spot: say(betLabel(view.spec, spot)) })),
      ),
    ),
  ];
}

function flagOf(state, seat) {
  if (state.alarms?.some((alarm) => alarm.seat === seat)) return "⚠\ufe0e";
  return state.spec.spots.some(({ name }) => state.spots?.[`${seat}.${name}`] === "unknown") ? t("by key") : null;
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
  if (dead.round !== state.showing) dead = { round: null, seats: [] };
  const view = {
    spec: state.spec,
    limits: state.limits,
    staff: Boolean(onSeat),
    numbered,
    counting: isCounting(state),
  };
  state.seats.forEach(({ seat, hands, stacks, can_clear = [], next_stacks: coming = [] }, index) => {
    const node = parent.children[index];
    const open = canOpen(state.seats[index]);
    // Where a sensor decides, an amount that is keyed before its chips is no bet yet.
    const awaitingChips = can_clear.filter((spot) => !stacks.some(({ bet }) => bet === spot));
    const turn = state.prompt.seat === seat ? (state.prompt.hand ?? 1) : null;
    const own = (view.staff ? dealersRows : playersRows)(state, seat);
    const facts = {
      seat,
      hands,
      stacks,
      open,
      awaitingChips,
      coming,
      paid: linesAt(state, seat).map(({ hand, bet }) => `${hand} ${bet}`),
      turn,
      past: isPast(state),
      lines: own,
      isDead: dead.seats.includes(seat) && !hands.length && !state.voided,
      returned: !view.staff && state.voided && !own.length && hands.length > 0,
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
      fan(counting ? faceDown(hand.cards) : hand.cards, { numbered }),
      el(
        "div",
        { class: "about" },
        el("span", { class: "quiet" }, hand.cards.length > 0 && say(label)),
        voided && el("b", { class: "void" }, t("Round void")),
        !voided && (counting ? countView(hand) : summary(spec, hand, { total: totalText(hand, draws) })),
      ),
    );
  const burnt = state.shoe.burn_card;
  const burnView = () =>
    el("div", { class: "shared burnt" }, fan([{ card: burnt }]), el("div", { class: "about quiet" }, t("First card, burnt")));
  node.classList.toggle("past", isPast(state) && !burnt);
  redraw(node, [shared, voided, draws, numbered, counting, burnt], () => (burnt ? burnView() : shared.map(view)));
}
