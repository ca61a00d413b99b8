// A stake on its way to the table. It is for one seat, spot and round, and the page says whether it got there.

import { say, t } from "/web/language.js";
import { money } from "/web/money.js";
import { betLabel, byName } from "/web/spec.js";
import { receipt, refuse, reportDropped, reportLoss, reviewNotices } from "./notices.js";
import { command, table } from "./table.js";

/** @import {Named, Spec, Words} from "/web/spec.js" */
/** @typedef {{bet: string, amount: number | null, stake_from: string | null}} Stack */
/** @typedef {{can_bet: string[], can_clear: string[], stacks: Stack[]}} Offer */
/** @typedef {Offer & {can_bet_next: string[], next_stacks: Stack[]}} Seat */
/** @typedef {Spec & {decisions: (Named & {amount: Words | null})[]}} Game */
/** @typedef {{round: number, showing: number | null, hold: unknown, spots: Record<string, string>}} Play */
/** @typedef {Play & {seats: Seat[], spec: Game, limits: {decimals: number}}} State */
/** @typedef {{seat: number, round: number, purpose: string}} Target `purpose` is a spot, or a decision with a stake. */

/**
 * Gives the round that a stake would be for. While a round is being paid, that is the next one.
 * @type {(state: State, seat: number) => number}
 */
export const roundToStake = (state, seat) => state.round + Number(state.seats[seat - 1].can_bet_next.length > 0);

/** @type {(state: State, target: {seat: number, round: number}) => Offer | null} */
export function offerFor(state, { seat, round }) {
  const found = state.seats[seat - 1];
  if (!found || round !== roundToStake(state, seat)) return null;
  if (round === state.round) return found;
  return { can_bet: found.can_bet_next, can_clear: found.next_stacks.map(({ bet }) => bet), stacks: found.next_stacks };
}

/** @type {(spec: Game, purpose: string) => string} */
export const purposeName = (spec, purpose) => say(betLabel(spec, purpose) ?? byName(spec.decisions, purpose)?.label);

/** @type {(spec: Game, purpose: string) => string} */
export const blankName = (spec, purpose) =>
  say(byName(spec.spots, purpose)?.blank ?? byName(spec.decisions, purpose)?.amount) || t("No amount");

/** @type {(spec: Game, target: Target, amount: string) => string} */
export const notRecorded = (spec, { seat, purpose }, amount) =>
  amount
    ? t("Seat {seat}, {spot}: {amount} was not recorded.", { seat, spot: purposeName(spec, purpose), amount })
    : t("Seat {seat}: nothing was recorded.", { seat });

/** @type {(target: Target) => string} */
const nameOf = ({ seat, purpose }) => `${seat}.${purpose}`;

/** @type {() => State} */
const now = () => /** @type {any} */ (table.state);

/** A notice about a stake that was lost stands until another is keyed in its place. @param {Omit<Target, "round">} target */
export function untilKeyedAgain({ seat, purpose }) {
  const name = `${seat}.${purpose}`;
  const before = recorded.get(name);
  return () => recorded.get(name) === before;
}

/** How many stakes of this page the table has taken, by seat and spot. */
const /** @type {Map<string, number>} */ recorded = new Map();

/** What this page has keyed, by seat and spot, and whether it was last seen waiting for its chips. */
const /** @type {Map<string, Target & {waiting?: boolean}>} */ keyed = new Map();

/** @param {State} state Where a sensor decides, a keyed bet is dropped if its spot closes bare. */
export function reportDroppedBets(state) {
  if (state.hold) return;
  for (const [name, bet] of keyed) {
    const seat = state.seats[bet.seat - 1];
    if (!seat || bet.round < state.round) keyed.delete(name);
    if (!seat || bet.round !== state.round) continue;
    const isBare = !seat.stacks.some((stack) => stack.bet === bet.purpose);
    if (bet.waiting && isBare && !seat.can_bet.includes(bet.purpose)) {
      const values = { seat: bet.seat, spot: purposeName(state.spec, bet.purpose) };
      const text = t("Seat {seat}, {spot}: keyed, but no chips were sensed. It is not in play.", values);
      reportLoss(text, untilKeyedAgain(bet));
    }
    bet.waiting = isBare && seat.can_clear.includes(bet.purpose);
  }
}

/** @type {(state: State, dropped: {seat: number, spot: string, amount: number}) => void} */
export function reportDroppedAmount({ spec, limits }, { seat, spot, amount }) {
  const values = { seat, spot: purposeName(spec, spot), amount: money(amount, limits) };
  const stands = untilKeyedAgain({ seat, purpose: spot });
  reportDropped(t("Dropped, so check the stake:"), t("Seat {seat}, {spot}: {amount}", values), stands);
}

/** @type {(state: State, target: Target) => object} */
const spotFields = (state, { seat, purpose, round }) => ({
  seat,
  spot: purpose,
  ...(round > state.round && { next_round: true }),
});

/** @type {(state: State, target: Target, answer: {ok: boolean, text?: object}, amount: string) => void} */
function tell(state, target, answer, amount) {
  const lost = `${notRecorded(state.spec, target, amount)} ${say(answer.text)}`;
  if (!answer.ok) return reportLoss(lost, untilKeyedAgain(target));
  recorded.set(nameOf(target), (recorded.get(nameOf(target)) ?? 0) + 1);
  reviewNotices();
  const values = { seat: target.seat, spot: purposeName(state.spec, target.purpose), amount };
  const isBare = () => now().spots[nameOf(target)] === "off";
  // Before the deal, an amount often comes before its chips.
  if (isBare() && state.showing === target.round && keyed.has(nameOf(target)))
    return refuse(t("Seat {seat}, {spot}: {amount} is keyed, but no chips are sensed yet.", values), isBare);
  receipt(
    target.round > state.round
      ? t("✓ Seat {seat}, {spot}, next round: {amount}", values)
      : t("✓ Seat {seat}, {spot}: {amount}", values),
  );
}

/** @type {(state: State, target: Target, amount: number | null) => string} */
const amountText = (state, { purpose }, amount) =>
  amount === null ? blankName(state.spec, purpose) : money(amount, state.limits);

/**
 * A stake stays true while cards are dealt, so it names no turn.
 * @type {(state: State, target: Target, amount: number | null) => Promise<void>}
 */
export async function sendStake(state, target, amount) {
  const [spot, offer] = [spotFields(state, target), offerFor(state, target)];
  keyed.set(nameOf(target), { ...target });
  // To the table, a bet with no amount leaves an earlier amount standing.
  const replaces =
    amount === null &&
    offer?.can_clear.includes(target.purpose) &&
    offer.stacks.find(({ bet }) => bet === target.purpose)?.amount !== null;
  const cleared = replaces ? await command({ do: "clear_bet", ...spot }, null) : { ok: true };
  const answer = cleared.ok ? await command({ do: "bet", ...spot, round: target.round, amount }, null) : cleared;
  tell(state, target, answer, amountText(state, target, amount));
}

/** @type {(state: State, target: Target, amount: number | null, turn: number) => Promise<void>} */
export async function sendDecision(state, target, amount, turn) {
  const answer = await command({ do: target.purpose, seat: target.seat, amount }, turn);
  tell(state, target, answer, amountText(state, target, amount));
}

/** @type {(state: State, target: Target) => Promise<void>} */
export async function takeBack(state, target) {
  const answer = await command({ do: "clear_bet", ...spotFields(state, target) }, null);
  if (answer.ok) keyed.delete(nameOf(target));
  tell(state, target, answer, answer.ok ? t("taken back") : "");
}
