// What lies on a live table's felt, by its state, in the form that felt.js draws.

import { say, t } from "./language.js";
import { dealersRows, linesAt, playersRows } from "./seat-rows.js";
import { betLabel, byName, sharedHands } from "./spec.js";

/** @import {Seat, Shared, View} from "./felt.js" */
/** @typedef {any} State  The players' page is sent only a part of it. messages/state.py describes the whole. */

/** @type {(state: State, how: Partial<View> & {staff: boolean}) => View} */
export const viewOf = ({ spec, limits, hold, showing, round }, how) => ({
  spec,
  limits,
  counting: hold?.code === "deal_doubtful",
  past: showing !== null && showing !== round,
  ...how,
});

/** @type {(state: State, seat: number) => string | null} */
function flagOf({ alarms = [], spec, spots = {} }, seat) {
  if (alarms.some((/** @type {{seat: number}} */ alarm) => alarm.seat === seat)) return "⚠\ufe0e";
  const isUnsensed = (/** @type {{name: string}} */ { name }) => spots[`${seat}.${name}`] === "unknown";
  return spec.spots.some(isUnsensed) ? t("by key") : null;
}

/** @typedef {{bet: string, hand: number, amount: number | null, stake_from: string | null}} Stack */
/**
 * @typedef {{seat: number, hands: Seat["hands"], stacks: Stack[], dead?: boolean, wins?: Record<string, string>,
 *   can_clear?: string[], next_stacks?: Stack[]}} SeatState
 */

/** @type {(state: State, view: View, seat: SeatState) => Seat} */
function seatOf(state, { spec, staff, past }, { seat, hands, stacks, dead, wins = {}, can_clear = [], next_stacks = [] }) {
  const [rows, lines] = [(staff ? dealersRows : playersRows)(state, seat), linesAt(state, seat)];
  const isSettled = (/** @type {Stack} */ { hand, bet }) => !past && lines.some((line) => line.hand === hand && line.bet === bet);
  const winOn = (/** @type {string} */ spot) => !past && byName(byName(spec.spots, spot)?.pays ?? [], wins[spot]);
  const stakes = stacks
    .filter((stack) => !isSettled(stack))
    .map(({ bet, hand, amount, stake_from: source }) => {
      const win = winOn(bet);
      return { bet, hand, amount, isCarried: source === "carried", remark: win ? `★ ${say(win.label)}` : "" };
    });
  const refunds = [
    !staff && state.voided && !rows.length && hands.length > 0 && t("Stakes returned"),
    dead && !state.voided && t("Dead hand: stakes returned"),
  ];
  // Where a sensor decides, an amount that is keyed before its chips is no bet yet.
  const bare = can_clear.filter((spot) => !stacks.some(({ bet }) => bet === spot));
  return {
    seat,
    hands,
    rows,
    stakes,
    notes: [
      ...refunds.flatMap((text) => (text ? [{ text, kind: "line refund" }] : [])),
      ...bare.map((spot) => ({ text: t("{spot}: keyed, no chips", { spot: say(betLabel(spec, spot)) }), kind: "bare" })),
    ],
    turn: state.prompt.seat === seat ? (state.prompt.hand ?? 1) : null,
    coming: next_stacks.map(({ amount }) => amount),
    flag: flagOf(state, seat),
  };
}

/** @type {(state: State, view: View) => Seat[]} */
export const seatsOf = (state, view) => state.seats.map((/** @type {SeatState} */ seat) => seatOf(state, view, seat));

/** Until a baccarat shoe's first round, its burnt first card lies in the hands' place. @type {(state: State) => Shared[]} */
export function sharedOf(state) {
  const { shoe, voided: isVoid, prompt } = state;
  if (shoe.burn_card) return [{ name: "burnt", label: t("First card, burnt"), hand: { cards: [{ n: null, card: shoe.burn_card }] } }];
  const isDrawing = prompt.code === "dealer_draws";
  return sharedHands(state).map(({ name, label, hand }) => ({ name, label: say(label), hand, isVoid, isDrawing }));
}
