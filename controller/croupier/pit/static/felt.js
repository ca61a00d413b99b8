// The cards on a table, live or replayed: one box for each hand, with its chips beneath.

import { card } from "/web/cards.js";
import { el } from "/web/dom.js";
import { pgettext, seatName, t } from "/web/language.js";
import { money } from "/web/money.js";
import { name } from "./words.js";

const CARD = /^[2-9TJQKA][SHDC]$/;

export const isCard = (code) => CARD.test(code);
export const amount = (value, limits, signed = false) =>
  value == null ? t("an unknown amount") : money(value, limits, { signed });

export const outcome = (line, limits) =>
  [pgettext("before its outcome", "{bet}", { bet: name(line.bet) }), name(line.outcome), line.outcome !== "push" && amount(line.net && Math.abs(line.net), limits), line.odds && `(${line.odds})`]
    .filter(Boolean)
    .join(" ");

const drawn = (each) =>
  el(
    "span",
    { class: ["dealt", each.latest && "latest", each.counts === false && "given-up"].filter(Boolean).join(" ") },
    card(isCard(each.card) ? each.card : null),
    each.n != null && el("small", {}, each.n),
  );

function box(title, cards, chips = []) {
  return el("div", { class: "hand" }, el("h4", {}, title), el("div", { class: "cards" }, cards.map(drawn)), chips);
}

/** `hands` are {seat, hand, cards, total, stakes, payouts}. A stake that has been paid is shown as its payout. */
export function felt({ bank, hands, aside, burnt = [] }, limits) {
  const seat = ({ seat, hand, cards, total, stakes, payouts }) =>
    box([seatName(seat), hand > 1 && ` / ${hand}`, total != null && el("b", {}, total)], cards, [
      stakes
        .filter(({ bet }) => payouts.every((line) => line.bet !== bet))
        .map((stake) => el("p", {}, `${name(stake.bet)} ${stake.amount == null ? "?" : amount(stake.amount, limits)}`)),
      payouts.map((line) => el("p", { "data-outcome": line.outcome }, outcome(line, limits))),
    ]);
  return el(
    "div",
    { class: "felt" },
    el(
      "div",
      { class: "row" },
      box([name("dealer"), bank.total != null && el("b", {}, bank.total)], bank.cards),
      aside.length > 0 && box(name("aside"), aside),
      burnt.length > 0 && box(name("burn"), burnt),
    ),
    el("div", { class: "row" }, hands.map(seat)),
  );
}
