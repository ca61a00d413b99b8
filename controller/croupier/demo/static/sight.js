// What the felt of a table with card sensors and chip readers shows, and the mistakes that only it can catch.

import { atPlace } from "/web/orders.js";

/** @import {Account, Order, Place} from "/web/orders.js" */
/** @typedef {import("/web/spec.js").Words} Words */
/** @typedef {Place & {now: number, due: number, isBegun: boolean}} Owed */
/** @typedef {{seat: number, spot: string, amount: number}} Chips */
/**
 * @typedef {object} State
 * @property {{signs: {name: string, label: Words}[], phases: {name: string}[]}} spec
 * @property {string} phase
 * @property {Record<string, string>} spots
 * @property {Record<string, number | null>} amounts
 * @property {{seat: number, stacks: {bet: string}[]}[]} seats
 * @property {Order[]} to_move
 * @property {Account[]} accounts
 * @property {(Place & {note: Words | null})[]} pay_checks
 * @property {{min_bet: number}} limits
 */

/** @type {(state: State) => boolean} */
export const sees = (state) => Object.keys(state.amounts).length > 0;

/**
 * The labels of a seat's card sensors that are covered.
 * @type {(state: State, seat: number) => Words[]}
 */
export const lit = (state, seat) =>
  state.spec.signs.filter(({ name }) => state.spots[`${seat}.${name}`] === "on").map(({ label }) => label);

/**
 * Each order that a reader is watching for, with what its stack comes to once it has been carried out.
 * @type {(state: State) => Owed[]}
 */
export const owed = (state) =>
  state.to_move.flatMap((order) => {
    const { seat, spot, amount, seen } = order;
    const now = state.amounts[`${seat}.${spot}`];
    if (!seen || amount === null || now === null) return [];
    return [{ seat, spot, now, due: Math.max(0, now + amount), isBegun: Boolean(atPlace(state.pay_checks, order)?.note) }];
  });

/** @type {(state: State) => {over: Chips | null, short: Chips | null}} */
export function mispaying(state) {
  const untouched = owed(state).filter(({ isBegun }) => !isBegun);
  const winner = untouched.find(({ due, now }) => due > now);
  const first = winner ?? untouched.at(0);
  const chip = state.limits.min_bet;
  return {
    over: first ? { seat: first.seat, spot: first.spot, amount: Math.max(first.due, first.now) + chip } : null,
    short: winner ? { seat: winner.seat, spot: winner.spot, amount: Math.floor((winner.due + winner.now) / 2) } : null,
  };
}

/**
 * Gives the first stack that is in play, with one more chip on it.
 * @type {(state: State) => Chips | null}
 */
export function capping(state) {
  if (!state.spec.phases.some(({ name }) => name === state.phase)) return null;
  for (const { seat, stacks } of state.seats) {
    const spot = stacks.at(0)?.bet;
    const now = state.amounts[`${seat}.${spot}`];
    if (spot && now && !atPlace(state.accounts, { seat, spot })) return { seat, spot, amount: now + state.limits.min_bet };
  }
  return null;
}
