// What lay on the felt at one step of a past round, in the form that /web/felt.js draws.

import { pgettext, say, t } from "/web/language.js";
import { money } from "/web/money.js";
import { spotOfBet } from "/web/orders.js";
import { betLabel, byName } from "/web/spec.js";
import { label, name } from "./words.js";

/** @import {Held, Seat, View} from "/web/felt.js" */
/** @import {Hand} from "/web/spec.js" */
/** @typedef {Record<string, any>} Values */
/** @typedef {Held & {seat: number, hand: number, stakes: Values[], payouts: Values[], readings: Values[]}} PastHand */
/** @typedef {{shared: [string, Held][], hands: PastHand[], aside: Hand["cards"], burnt: Hand["cards"]}} Layout */

const CARD = /^[2-9TJQKA][SHDC]$/;

/** @type {Record<string, () => string>} */
const SOURCES = { chips: () => t("read from the chips"), carried: () => t("carried from the last round") };

/** An archive may hold anything that a table sent, so what is no card is drawn as a back. @type {(cards: Hand["cards"]) => Hand["cards"]} */
const drawable = (cards) => cards.map((each) => ({ ...each, card: CARD.test(each.card ?? "") ? each.card : null }));

/** Who or what gave a stake's amount. @type {(stake?: Values) => string} */
const giverOf = (stake) => (stake?.amount == null ? "" : (stake.by ?? SOURCES[stake.stake_from]?.() ?? ""));

/** What a reader found on a spot, and how its payment came out. @type {(reading: Values, view: View) => Seat["notes"][0]} */
function readingNote({ bet, amount: now, result, expected, seen }, { spec, limits }) {
  const amount = (/** @type {number | null} */ value) => (value == null ? t("an unknown amount") : money(value, limits));
  /** @type {Record<string, () => string>} */
  const verdicts = {
    right: () => "✓",
    wrong: () => (expected == null ? name("wrong_pay") : t("✕ {seen} for {expected}", { seen: amount(seen), expected: amount(expected) })),
    moved: () => pgettext("chips", "moved"),
    unchecked: () => t("not checked"),
  };
  const [spot, verdict] = [say(betLabel(spec, bet)) || bet, verdicts[result]?.()];
  const chips = now !== undefined && !(verdict && now === 0) && t("Chips on {spot}: {amount}", { spot, amount: amount(now) });
  return { kind: "reading", result, text: [chips || spot, verdict].filter(Boolean).join(" · ") };
}

/** @type {(seat: number, hands: PastHand[], view: View) => Seat} */
function seatOf(seat, hands, view) {
  const { spec } = view;
  /** @type {(line: any, stakes: Values[]) => Seat["rows"][0]} */
  const rowOf = (line, stakes) => {
    const row = byName(byName(spec.spots, line.bet)?.pays ?? [], line.row);
    const remark = [say(row?.label), giverOf(stakes.find(({ bet }) => bet === line.bet))].filter(Boolean).join(" · ");
    return { ...line, bets: [line.bet], spot: spotOfBet(spec, line.bet), remark };
  };
  const unsettled = hands.flatMap(({ stakes, payouts }) => stakes.filter(({ bet }) => payouts.every((line) => line.bet !== bet)));
  return {
    seat,
    hands: hands.filter(({ cards }) => cards.length).map(({ hand, cards, total, label }) => ({ hand, total, label, cards: drawable(cards) })),
    rows: hands.flatMap(({ payouts, stakes }) => payouts.map((line) => rowOf(line, stakes))),
    stakes: unsettled.map((stake) => ({ bet: stake.bet, amount: stake.amount, remark: giverOf(stake) })),
    notes: hands.flatMap(({ readings }) => readings.map((reading) => readingNote(reading, view))),
  };
}

/** @type {(layout: Layout, view: View) => import("./cloth.js").Lying} */
export function pastFelt({ shared, hands, aside, burnt }, view) {
  const { hands: declared } = view.spec;
  /** @type {Map<string, Held>} */
  const byOwner = new Map(declared.filter((hand) => !hand.per_seat).map((hand) => [hand.name, { cards: [] }]));
  for (const [owner, hand] of shared) byOwner.set(owner, { ...hand, cards: drawable(hand.cards) });
  return {
    shared: [...byOwner].map(([owner, hand]) => ({ name: owner, label: label(owner, declared), hand })),
    seats: [...Map.groupBy(hands, ({ seat }) => seat)].map(([seat, own]) => seatOf(seat, own, view)),
    aside: drawable(aside),
    burnt: drawable(burnt),
  };
}
