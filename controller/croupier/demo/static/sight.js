// What the felt of a table with card sensors and chip readers shows, and the mistakes that only it can catch.

/** @typedef {import("/web/spec.js").Words} Words */
/** @typedef {{seat: number, spot: string, expected: number | null, seen: number | null, status: string, note: Words | null}} Check */
/** @typedef {{seat: number, spot: string, amount: number}} Chips */
/**
 * @typedef {object} State
 * @property {{signs: {name: string, label: Words}[], phases: {name: string}[]}} spec
 * @property {string} phase
 * @property {Record<string, string>} spots
 * @property {Record<string, number | null>} amounts
 * @property {{seat: number, stacks: {bet: string}[]}[]} seats
 * @property {Check[]} pay_checks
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
 * The stacks that are still to be paid, collected or put right.
 * @type {(state: State) => Check[]}
 */
export const owed = (state) => state.pay_checks.filter(({ status, note }) => status === "open" || note);

/** @type {(state: State) => {over: Chips | null, short: Chips | null}} */
export function mispaying(state) {
  const untouched = owed(state)
    .filter(({ note }) => !note)
    .map(({ seat, spot, expected, seen }) => ({ seat, spot, due: expected ?? 0, now: seen ?? 0 }));
  const winner = untouched.find(({ due, now }) => due > now);
  const first = winner ?? untouched.at(0);
  const chip = state.limits.min_bet;
  return {
    over: first ? { seat: first.seat, spot: first.spot, amount: Math.max(first.due, first.now) + chip } : null,
    short: winner ? { seat: winner.seat, spot: winner.spot, amount: Math.floor((winner.due + winner.now) / 2) } : null,
  };
}

/**
 * One more chip on the first stack that is in play.
 * @type {(state: State) => Chips | null}
 */
export function capping(state) {
  if (!state.spec.phases.some(({ name }) => name === state.phase)) return null;
  for (const { seat, stacks } of state.seats) {
    const spot = stacks.at(0)?.bet;
    const now = state.amounts[`${seat}.${spot}`];
    const settled = state.pay_checks.some((check) => check.seat === seat && check.spot === spot);
    if (spot && now && !settled) return { seat, spot, amount: now + state.limits.min_bet };
  }
  return null;
}
