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

/** `shared` maps names to hands. `hands` are {seat, hand, cards, total, stakes, payouts}. A paid stake is shown as its payout. */
export function felt({ shared, hands, aside, burnt = [] }, limits, spec) {
  const declared = spec.hands.filter((hand) => !hand.per_seat).map((hand) => [hand.name, { cards: [] }]);
  const sharedHand = ([to, { cards, total }]) => box([label(to, spec.hands), total != null && el("b", {}, total)], cards);
  const seat = ({ seat, hand, cards, total, stakes, payouts }) =>
    box([seatName(seat), hand > 1 && ` / ${hand}`, total != null && el("b", {}, total)], cards, [
      stakes
        .filter(({ bet }) => payouts.every((line) => line.bet !== bet))
        .map((stake) => el("p", {}, `${betName(stake.bet, spec)} ${stake.amount == null ? "?" : amount(stake.amount, limits)}`)),
      payouts.map((line) => el("p", { "data-outcome": line.outcome }, outcome(line, limits, spec))),
    ]);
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
