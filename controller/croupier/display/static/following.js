// The dialog in which a bet behind or for the dealer follows the seat's insurance, double or split.

import { bettorsOf } from "/web/bettors.js";
import { el, redraw } from "/web/dom.js";
import { pgettext, say, t } from "/web/language.js";
import { money } from "/web/money.js";
import { betLabel } from "/web/spec.js";
import { keyButton } from "./keys.js";
import { receipt, reportLoss } from "./notices.js";
import { closingSheet, openSheet } from "./sheet.js";
import { command, table } from "./table.js";

/** @typedef {{spot: string, bet: string, amount: number | null, open: boolean}} Match */
/**
 * @typedef {{spec: import("/web/spec.js").Spec, limits: {decimals: number}, turn: number,
 *   seats: {can_follow: string[], matches: Match[]}[]}} State
 */

/** @type {() => State} */
const now = () => /** @type {any} */ (table.state);

/** Whether the table asks who followed a double or a split that an answer has just added. @type {(state: any) => boolean} */
export const asksWhoFollowed = ({ phase, seats }) =>
  phase === "asking" && seats.some((/** @type {State["seats"][0]} */ seat) => seat.can_follow.length > 0);

/** Gives a match for each spot that can follow. Under a question the state marks none as open, so only its spot is known. @type {(seat: number) => Match[]} */
function openMatches(seat) {
  const { can_follow: spots, matches } = now().seats[seat - 1];
  const openOn = (/** @type {string} */ spot) => matches.find((each) => each.open && each.spot === spot);
  return spots.map((spot) => openOn(spot) ?? { spot, bet: spot, amount: null, open: true });
}

/** @type {(match: Match, amount: number | null) => string} */
function amountText(match, amount) {
  const stake = amount ?? match.amount;
  return stake === null ? t("in full") : money(stake, now().limits);
}

/** @param {number} seat  @param {Match[]} matches  @param {number | null} amount  @param {number} turn */
async function sendFollows(seat, matches, amount, turn) {
  const made = [];
  for (const match of matches) {
    const answer = await command({ do: "follow", seat, spot: match.spot, amount }, turn);
    const spot = say(betLabel(now().spec, match.spot));
    const lost = t("Seat {seat}, {spot}: the follow was not recorded.", { seat, spot });
    if (answer.ok) made.push(`${spot} +\u00a0${amountText(match, amount)}`);
    else reportLoss(`${lost} ${say(answer.text)}`);
  }
  if (made.length) receipt(t("✓ Seat {seat} is followed: {bets}", { seat, bets: made.join(" · ") }));
}

/**
 * Each bettor always has the same key, whoever else may follow, so that a dealer need not look.
 * @param {number} seat  @param {number | null} amount  What each follows for, or null for as much as the rules say.
 * @param {{name: string, label: string, make: () => void}} [decision]  The seat's own, which a second `*` makes.
 */
export function openFollowing(seat, amount = null, decision = undefined) {
  const body = el("div", { class: "answers" });
  const { spec, turn } = now();
  const spots = bettorsOf(spec).slice(1).map((bettor) => spec.spots.find((spot) => spot.bettor === bettor)?.name);
  /** @type {(key: string | number, label: unknown, matches: Match[], name: string) => Element} */
  const answer = (key, label, matches, name) =>
    keyButton(key, label, closingSheet(() => sendFollows(seat, matches, amount, turn)), { "data-follow": name });
  const place = (/** @type {string | undefined} */ spot, /** @type {number} */ index) => {
    const match = openMatches(seat).find((each) => each.spot === spot);
    if (!match) return el("div");
    return answer(index + 1, [say(betLabel(spec, match.bet)), el("b", {}, amountText(match, amount))], [match], match.spot);
  };
  const follow = () => {
    const matches = openMatches(seat);
    const all = matches.length > 1 && amount === null && answer("0", pgettext("bettors", "All of them"), matches, "all");
    const own = decision && keyButton("*", decision.label, closingSheet(decision.make), { "data-do": decision.name });
    redraw(body, matches, () => [matches.length ? spots.map(place) : el("p", {}, t("No bet can follow now.")), all, own]);
    return now().turn === turn && (matches.length > 0 || Boolean(decision));
  };
  const unsent = () => t("Seat {seat}: no follow was recorded.", { seat });
  openSheet("following", t("Seat {seat}: who follows?", { seat }), body, { follow, unsent });
}
