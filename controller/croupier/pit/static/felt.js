// The cards on a table, live or replayed: one box for each hand, with its chips beneath.

import { card } from "/web/cards.js";
import { el } from "/web/dom.js";
import { pgettext, say, seatName, t } from "/web/language.js";
import { money } from "/web/money.js";
import { betLabel } from "/web/spec.js";
import { label, name } from "./words.js";

const CARD = /^[2-9TJQKA][SHDC]$/;

const amount = (value, limits) => (value == null ? t("an unknown amount") : money(value, limits));

const betName = (bet, spec) => say(betLabel(spec, bet)) || bet;
const outcome = (line, limits, spec) =>
  [pgettext("before its outcome", "{bet}", { bet: betName(line.bet, spec) }), name(line.outcome), line.outcome !== "push" && amount(line.net && Math.abs(line.net), limits), line.odds && `(${line.odds})`]
    .filter(Boolean)
    .join(" ");

const drawn = (each) =>
  el(
    "span",
    { class: ["dealt", each.latest && "latest", each.counts === false && "given-up"].filter(Boolean).join(" ") },
    card(CARD.test(each.card) ? each.card : null),
    each.n != null && el("small", {}, each.n),
  );

function box(title, cards, chips = []) {
  return el("div", { class: "hand" }, el("h4", {}, title), el("div", { class: "cards" }, cards.map(drawn)), chips);
}

const SOURCES = { chips: () => t("read from the chips"), carried: () => t("carried from the last round") };

/** Who or what gave a stake's amount. */
const giver = ({ by, stake_from: source, amount: given }) => given != null && (by ?? SOURCES[source]?.());

/** The order that stands on a spot, or what a reader finds there and how its payment came out. */
function reading({ bet, amount: now, result, expected, seen, order }, limits, spec) {
  const verdict = {
    right: () => "✓",
    wrong: () => (expected == null ? name("wrong_pay") : t("✕ {seen} for {expected}", { seen: amount(seen, limits), expected: amount(expected, limits) })),
    moved: () => pgettext("chips", "moved"),
    unchecked: () => t("not checked"),
  }[result];
  const chips = now !== undefined && !(verdict && now === 0) && t("Chips on {spot}: {amount}", { spot: betName(bet, spec), amount: amount(now, limits) });
  return el("p", { class: "reading", "data-result": result }, [order || chips || betName(bet, spec), verdict?.()].filter(Boolean).join(" · "));
}

/** `shared` maps names to hands. `hands` are {seat, hand, cards, total, label, stakes, payouts, readings}. */
export function felt({ shared, hands, aside, burnt = [] }, limits, spec) {
  const declared = spec.hands.filter((hand) => !hand.per_seat).map((hand) => [hand.name, { cards: [] }]);
  const worth = (hand) => (hand.total != null || hand.label) && el("b", {}, hand.total ?? say(hand.label));
  const sharedHand = ([to, hand]) => box([label(to, spec.hands), worth(hand)], hand.cards);
  const seat = (hand) => {
    const { stakes, payouts, readings } = hand;
    const given = (bet) => {
      const text = stakes.filter((stake) => stake.bet === bet).map(giver)[0];
      return text && el("small", {}, text);
    };
    return box([seatName(hand.seat), hand.hand > 1 && ` / ${hand.hand}`, worth(hand)], hand.cards, [
      // A paid stake is shown as its payout.
      stakes
        .filter(({ bet }) => payouts.every((line) => line.bet !== bet))
        .map((stake) => el("p", {}, `${betName(stake.bet, spec)} ${stake.amount == null ? "?" : amount(stake.amount, limits)}`, given(stake.bet))),
      payouts.map((line) => el("p", { "data-outcome": line.outcome }, outcome(line, limits, spec), given(line.bet))),
      readings.map((each) => reading(each, limits, spec)),
    ]);
  };
  return el(
    "div",
    { class: "felt" },
    el(
      "div",
      { class: "row" },
      [...new Map([...declared, ...shared])].map(sharedHand),
      aside.length > 0 && box(name("aside"), aside),
      burnt.length > 0 && box(name("burn"), burnt),
    ),
    el("div", { class: "row" }, hands.map(seat)),
  );
}
