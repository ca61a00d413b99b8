// An adjustment in words, beside the hand that it is about, for a supervisor to confirm.

import { OWN, seatAndBettor } from "./bettors.js";
import { el } from "./dom.js";
import { say, t } from "./language.js";
import { money } from "./money.js";
import { faceOf } from "./remedy-forms.js";
import { betLabel } from "./spec.js";

/** @typedef {import("./remedy-forms.js").State} State */
/** @typedef {import("./fields.js").Values} Values */
/** @typedef {{currency: string, decimals: number, max_bet?: number}} Limits */
/**
 * What is known of a round that has ended.
 * @typedef {{round: number, limits: Limits, spec: any, voided: boolean, payouts: Values[], adjustments: Values[],
 *   hands: {seat: number, cards: {card: string | null}[]}[]}} Ended
 */

/** @type {(state: State) => Ended} */
export const endedOnShow = ({ showing, limits, spec, voided, payouts, adjustments, seats }) => ({
  round: showing,
  limits,
  spec,
  voided,
  payouts,
  adjustments,
  hands: seats.flatMap(({ seat, hands }) => hands.map(({ cards }) => ({ seat, cards }))),
});

/** @type {(amount: number | null, limits: Limits) => string} */
export const signedAmount = (amount, limits) =>
  amount == null ? t("an unknown amount") : money(amount, limits, { signed: true });

/** @type {(command: Values, limits: Limits, spec: any) => string} */
export function adjustmentText({ round, seat, bettor, amount, cage }, limits, spec) {
  const values = { round, seat: seatAndBettor(spec, { seat, bettor }), amount: money(Math.abs(amount), limits), currency: limits.currency };
  if (cage)
    return amount > 0
      ? t("Round {round}: the cage pays a jackpot of {amount} {currency} to the player at seat {seat}.", values)
      : t("Round {round}: the cage takes back a jackpot of {amount} {currency} from the player at seat {seat}.", values);
  return amount > 0
    ? t("Round {round}: the house pays {amount} {currency} to the player at seat {seat}.", values)
    : t("Round {round}: the house takes {amount} {currency} from the player at seat {seat}.", values);
}

/** The seat's hand, and whatever makes the adjustment unlikely. @param {Values} command  @param {Limits} limits  @param {Ended} [ended] */
export function adjustmentReview({ round, seat, bettor = OWN, amount, cage }, limits, ended) {
  const hands = ended?.hands.filter((each) => each.seat === seat) ?? [];
  const [lines, earlier] = [ended?.payouts, ended?.adjustments].map(
    (all) => all?.filter((each) => each.seat === seat && (each.bettor ?? OWN) === bettor) ?? [],
  );
  const most = limits.max_bet ?? Infinity;
  const doubts = [
    !ended && t("Round {round} is not on this screen, so the seat’s hand cannot be shown.", { round }),
    ended && !hands.length && !lines.length && t("Seat {seat} did not play in round {round}.", { seat, round }),
    ended && bettor !== OWN && !lines.length && t("That bettor had no bet in round {round}.", { round }),
    ended?.voided && t("That round was voided."),
    !cage && Math.abs(amount) > most && t("That is more than the table’s maximum bet of {most}.", { most: money(most, limits) }),
    cage && lines.some((line) => line.cage) && t("That round has a jackpot for this seat already."),
    earlier.length > 0 &&
      t("This seat has been adjusted already: {amounts}.", {
        amounts: earlier.map((each) => signedAmount(each.amount, limits)).join(" · "),
      }),
  ].filter(Boolean);
  const cards = hands.map((hand) => hand.cards.map((/** @type {Values} */ each) => faceOf(each.card)).join(" "));
  const paid = lines.map(
    (line) => `${say(betLabel(ended?.spec, line.bet)) || line.bet} ${signedAmount(line.net, limits)}`,
  );
  return { doubts, hand: el("p", { class: "played" }, [cards.join(" | "), ...paid].filter(Boolean).join(" · ")) };
}
