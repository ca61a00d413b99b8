// The table's account of the chips. Every order, tick and "paid" on any page comes from `to_move` and `accounts`.

import { pgettext, say, t } from "./language.js";
import { money } from "./money.js";
import { betLabel, byName } from "./spec.js";

/** @import {Spec} from "./spec.js" */
/** @typedef {{seat: number, spot: string}} Place */
/** @typedef {Place & {amount: number | null, lines: string[], seen: boolean}} Order */
/** @typedef {"due" | "moved" | "checked" | "unchecked"} Status */
/** @typedef {Place & {owed: number | null, moved: number | null, status: Status}} Account */
/** @typedef {{spec: Spec, limits: {decimals: number}, to_move: Order[], accounts: Account[]}} State */

/** @type {<T extends Place>(all: T[], place: Place) => T | undefined} */
export const atPlace = (all, { seat, spot }) => all.find((each) => each.seat === seat && each.spot === spot);

/**
 * A stack that a decision adds, such as a second hand's, is paid on its bettor's spot.
 * @type {(spec: Spec, bet: string) => string}
 */
export const spotOfBet = (spec, bet) => byName(spec.spots, bet)?.name ?? byName(spec.stacks, bet)?.spot ?? spec.spots[0].name;

/** Gives the verb for what the dealer must do. @type {(order: Order, account?: Account) => string} */
export function verbOf({ amount }, account) {
  const [moved, owed] = [account?.moved ?? 0, account?.owed ?? 0];
  if (amount === null) return pgettext("an unknown amount", "Settle");
  if (amount > 0) return moved < 0 && owed <= 0 ? t("Give back") : t("Pay");
  return moved > 0 && owed >= 0 ? pgettext("payout", "Take back") : t("Take");
}

/** Gives a text such as "Ante: Pay 15". @type {(state: State, order: Order) => string} */
export function orderText({ spec, limits, accounts }, order) {
  const amount = order.amount === null ? "?" : money(Math.abs(order.amount), limits);
  const [spot, verb] = [say(betLabel(spec, order.spot)), verbOf(order, atPlace(accounts, order))];
  return t("{spot}: {verb} {amount}", { spot, verb, amount });
}
