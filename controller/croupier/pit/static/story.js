// A round from its recorded events: each in words, and the felt as it stood after any of them. No rule is run.

import { cardText } from "/web/cards.js";
import { seatName, t } from "/web/language.js";
import { amount, isCard, outcome } from "./felt.js";
import { name } from "./words.js";

const listed = (...parts) => parts.flat().filter(Boolean).join(" · ");
const value = (code) => (isCard(code) ? cardText(code) : t("face down"));
const owner = ({ to, seat, hand }) => (seat ? seatName(seat) + (hand > 1 ? ` / ${hand}` : "") : name(to));
const numbered = (n) => n && t("Card {n}", { n });
const signature = ({ by, reason }) => [by, reason && t("“{reason}”", { reason })];
const details = (e, limits) => [
  numbered(e.n),
  e.seat && seatName(e.seat),
  e.spot && name(e.spot),
  e.card && value(e.card),
  e.amount != null && amount(e.amount, limits),
];

const TELLERS = {
  table_started: () => t("The table starts"),
  round_started: (e) => listed(t("Bets close"), e.dealer),
  bet_keyed: (e, limits) => listed(e.do === "bet" ? t("Bet keyed") : t("Bet cleared"), details(e, limits)),
  card_drawn: (e) => listed(numbered(e.n), owner(e), value(e.card)),
  cards_shown: (e) => listed(t("Shown"), e.cards.map(({ card }) => value(card)).join(" ")),
  cards_moved: (e) => listed(e.cards.map((card) => [numbered(card.n) ?? t("A card"), owner(card)].join(" → "))),
  decision_made: (e, limits) => listed(e.seat && owner(e), name(e.do), e.amount && amount(e.amount, limits)),
  payout: (e, limits) => listed(owner(e), outcome(e, limits)),
  payout_reversed: (e) => t("Payout {id} is reversed", e),
  round_settled: () => t("Settled"),
  round_voided: (e) => listed(name(e.type), signature(e)),
  round_corrected: (e, limits) => listed(name(e.type), name(e.change), name(e.decision), details(e, limits), signature(e)),
  round_adjusted: (e) => listed(name(e.type), seatName(e.seat), amount(e.amount, e, true), signature(e)),
  ruling_made: (e) => listed(name(e.type), name(e.remedy), signature(e)),
  dealer_intervened: (e, limits) => listed(name(e.do), details(e, limits), e.by),
  play_resumed: (e) => listed(name(e.type), e.by),
  read_differed: (e) => listed(name(e.type), numbered(e.n)),
  alarm_raised: (e) => listed(t("Alarm"), name(e.code), e.seat && seatName(e.seat), e.device),
  alarm_cleared: (e) => listed(t("Alarm cleared"), name(e.code), signature(e)),
  action_refused: (e) => listed(name(e.type), e.do, e.by),
  shoe_changed: (e) => name(e.do),
  dealer_changed: (e) => (e.dealer ? t("{dealer} signs on", e) : t("The dealer signs off")),
  deck_checked: (e) =>
    listed(`${e.read} / ${e.expected}`, e.missing.map((card) => `− ${value(card)}`), e.surplus.map((card) => `+ ${value(card)}`)),
};

export const tell = (event, limits) => (Object.hasOwn(TELLERS, event.type) ? TELLERS[event.type](event, limits) : event.type);

export const isNotable = ({ type }) => /^(alarm_raised|ruling|dealer_int|payout_rev|read_diff|round_(void|corr|adj))/.test(type);

/** The currency and its decimals, from whichever event gives them. */
export function limitsOf(events) {
  const started = events.find((event) => event.type === "round_started");
  return started?.limits ?? events.find((event) => event.type === "round_settled") ?? { decimals: 2, currency: "" };
}

function correct(e, cards, stakes) {
  if (e.spot) {
    const key = `${e.seat} ${e.spot}`;
    if (e.change === "strike") stakes.delete(key);
    else stakes.set(key, { seat: e.seat, bet: e.spot, amount: e.amount });
  } else if (!e.decision && cards.has(e.n) && e.change !== "insert") {
    if (e.change === "strike") cards.delete(e.n);
    else cards.set(e.n, { ...cards.get(e.n), card: e.card });
  }
}

/** What `felt` draws, after the last of these events. */
export function layoutAfter(events) {
  const [cards, stakes] = [new Map(), new Map()];
  let lines = new Map();
  for (const e of events) {
    const latest = e === events.at(-1);
    if (e.type === "card_drawn" && e.n != null) cards.set(e.n, { ...e, latest });
    if (e.type === "cards_shown" || e.type === "cards_moved") {
      for (const card of e.cards) if (card.n != null) cards.set(card.n, { ...card, latest });
    }
    if (e.type === "round_started") {
      stakes.clear();
      for (const { seat, spot, amount } of e.bets) stakes.set(`${seat} ${spot}`, { seat, bet: spot, amount });
    }
    if (e.type === "bet_keyed" || (e.type === "dealer_intervened" && e.do === "bet")) {
      correct({ ...e, change: e.do === "bet" ? "replace" : "strike" }, cards, stakes);
    }
    if (e.type === "dealer_intervened" && e.do === "discard") {
      for (const card of cards.values()) if (card.seat === e.seat && card.card === e.card) card.counts = false;
    }
    if (e.type === "round_corrected") correct(e, cards, stakes);
    if (e.type === "payout") lines.set(e.id, e);
    if (e.type === "payout_reversed") lines.delete(e.id);
    if (e.type === "round_settled") lines = new Map(e.payouts.map((line) => [line.id, line]));
  }
  const hands = new Map();
  const handOf = ({ seat, hand }) => {
    const key = `${seat} ${hand ?? 1}`;
    if (!hands.has(key)) hands.set(key, { seat, hand: hand ?? 1, cards: [], stakes: [], payouts: [] });
    return hands.get(key);
  };
  const lying = (to) => [...cards.values()].filter((card) => card.to === to);
  for (const card of lying("seat")) handOf(card).cards.push(card);
  for (const stake of stakes.values()) handOf(stake).stakes.push(stake);
  for (const line of lines.values()) handOf(line).payouts.push(line);
  const inOrder = [...hands.values()].sort((a, b) => a.seat - b.seat || a.hand - b.hand);
  return { bank: { cards: lying("dealer") }, aside: lying("aside"), burnt: lying("burn"), hands: inOrder };
}
