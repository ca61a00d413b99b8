// Whose chips are whose. Beside a seat's own player, a table may let people bet behind the seat or for the dealer.

import { pgettext, say, seatName, t } from "./language.js";
import { byName } from "./spec.js";

/** @import {Spec} from "./spec.js" */

/** The seat's own player. Older records name no bettor, and mean this one. */
export const OWN = "seat";
const FOR_THE_DEALER = "dealer";

/** @type {(spec: Spec, bet: string) => string} */
export const bettorOf = (spec, bet) => byName([...spec.spots, ...spec.stacks], bet)?.bettor ?? OWN;

/** Everyone who can have chips at a seat, with its own player first. @type {(spec: Spec) => string[]} */
export const bettorsOf = (spec) => [...new Set([OWN, ...spec.spots.map(({ bettor }) => bettor ?? OWN)])];

/** Those who are people at the table, and so can be seated, rated and sold chips. @type {(spec: Spec) => string[]} */
export const playersOf = (spec) => bettorsOf(spec).filter((bettor) => bettor !== FOR_THE_DEALER);

/** @type {(spec: Spec, bettor?: string | null) => boolean} */
export const isBehind = (spec, bettor) => playersOf(spec).indexOf(bettor ?? OWN) > 0;

/** @type {(spec: Spec, bettor: string) => string} */
export const bettorName = (spec, bettor) =>
  bettor === OWN ? t("The seat’s player") : say(spec.spots.find((spot) => spot.bettor === bettor)?.label) || bettor;

/** A name for another bettor that is short enough for a crowded seat. @type {(spec: Spec, bettor: string) => string} */
export const bettorMark = (spec, bettor) =>
  bettor === FOR_THE_DEALER
    ? pgettext("a bet for the dealer, in brief", "Tip")
    : pgettext("a bet behind, in brief", "B{number}", { number: playersOf(spec).indexOf(bettor) });

/** As "Seat 3" or "Seat 3 · Behind". @type {(spec: Spec, at: {seat: number, bettor?: string | null}) => string} */
export const placeName = (spec, { seat, bettor }) =>
  (bettor ?? OWN) === OWN ? seatName(seat) : `${seatName(seat)} · ${bettorName(spec, String(bettor))}`;

/** A seat's number for a sentence, with the bettor if it is not the seat's own. @type {typeof placeName} */
export const seatAndBettor = (spec, { seat, bettor }) =>
  (bettor ?? OWN) === OWN ? String(seat) : `${seat} (${bettorName(spec, String(bettor))})`;
