// What each seat's rows say: for the dealer, which chips must move and which have; for the players, what each bet came to.

import { bettorOf, bettorsOf, OWN } from "./bettors.js";
import { t } from "./language.js";
import { atPlace, spotOfBet, verbOf } from "./orders.js";

/** @import {Account, Order, State as Accounts, Status} from "./orders.js" */
/** @typedef {"win" | "lose" | "push" | "mixed"} Outcome */
/**
 * @typedef {object} Result
 * @property {string[]} bets
 * @property {Outcome} outcome
 * @property {string | null} odds
 * @property {number | null} net
 * @property {number} rounding
 * @property {number} capped
 * @property {number} [cage]  The part of `net` that the cage pays, and so is in no order.
 */
/** @typedef {Omit<Result, "bets"> & {seat: number, hand: number, bet: string, due: boolean, row?: string | null}} Line */
/**
 * A row with an `order`, its place in the paying order, tells the dealer to move `net`. One with a `status` says what
 * became of the chips. Any other only states a result. It lies with its `hand`, or with none below the seat's hands.
 * @typedef {Result & {seat: number, spot: string, hand: number | null, order?: number, verb?: string, status?: Status,
 *   putsRight?: boolean, kind?: "refund" | "revised", remark?: string, hasKeyedWin?: boolean}} Row
 */
/**
 * @typedef {Accounts & {seats: {seat: number, hands: unknown[]}[], payouts: Line[], undo: Line[],
 *   adjustments: {seat: number, bettor?: string}[], voided: boolean}} State
 */

/** @type {(net: number | null) => Outcome} */
const outcomeOf = (net) => (net === null ? "mixed" : net > 0 ? "win" : net < 0 ? "lose" : "push");

/** @type {(parts: Result[]) => Result} */
export function together(parts) {
  /** @type {(field: "net" | "rounding" | "capped" | "cage") => number} */
  const sum = (field) => parts.reduce((all, each) => all + (each[field] ?? 0), 0);
  const [{ outcome, odds }] = parts;
  const net = parts.some((each) => each.net === null) ? null : sum("net");
  const areAlike = parts.every((each) => each.outcome === outcome && each.odds === odds);
  return {
    bets: [...new Set(parts.flatMap(({ bets }) => bets))],
    ...(areAlike ? { outcome, odds } : { outcome: outcomeOf(net), odds: null }),
    net,
    rounding: sum("rounding"),
    capped: sum("capped"),
    cage: sum("cage"),
  };
}

/** @type {(lines: Line[]) => Result} */
const resultOf = (lines) => together(lines.map((line) => ({ ...line, bets: [line.bet] })));

/** @type {(spot: string, net: number | null) => Result} */
const bareAmount = (spot, net) => ({ bets: [spot], outcome: outcomeOf(net), odds: null, net, rounding: 0, capped: 0 });

/**
 * A seat's lines. A stake that is given up is lost before its line is published, so its account stands in for that.
 * @type {(state: State, seat: number) => Line[]}
 */
export function linesAt({ spec, payouts, accounts }, seat) {
  const lines = payouts.filter((line) => line.seat === seat);
  const givenUp = accounts
    .filter((each) => each.seat === seat && (each.owed ?? -1) < 0)
    .filter(({ spot }) => !lines.some(({ bet }) => spotOfBet(spec, bet) === spot))
    .map(({ spot, owed, status }) => ({ ...bareAmount(spot, owed), seat, hand: 1, bet: spot, due: status === "due" }));
  return [...lines, ...givenUp.map((line) => /** @type {Line} */ ({ ...line, outcome: "lose" }))];
}

/** @type {(state: State, seat: number, bettor: string) => boolean} */
const isRevised = ({ adjustments }, seat, bettor) =>
  adjustments.some((each) => each.seat === seat && (each.bettor ?? OWN) === bettor);

/** One spot of a seat, with all that the state says of it. */
class Spot {
  /** @param {State} state  @param {number} seat  @param {string} spot */
  constructor(state, seat, spot) {
    const { spec, seats, to_move: orders } = state;
    /** @type {(line: Line) => boolean} */
    const isOwn = (line) => line.seat === seat && spotOfBet(spec, line.bet) === spot;
    this.lines = linesAt(state, seat).filter(isOwn);
    this.undone = state.undo.filter((line) => isOwn(line) && line.due && line.outcome !== "push");
    this.order = atPlace(orders, { seat, spot });
    this.number = this.order && orders.indexOf(this.order) + 1;
    this.account = atPlace(state.accounts, { seat, spot });
    this.bettor = bettorOf(spec, spot);
    this.isRevised = isRevised(state, seat, this.bettor);
    const hands = seats[seat - 1].hands.length;
    this.isSplit = hands > 1 && spot === spec.spots[0].name;
    this.place = { seat, spot, hand: hands === 1 ? 1 : null };
  }

  /** @returns {Row[]} */
  results() {
    if (!this.isSplit) return this.lines.length ? [{ ...resultOf(this.lines), ...this.place }] : [];
    const hands = [...new Set(this.lines.map(({ hand }) => hand))];
    return hands.map((hand) => ({ ...resultOf(this.lines.filter((line) => line.hand === hand)), ...this.place, hand }));
  }

  /** @returns {Row[]} */
  forDealer() {
    const { lines, order, place, isSplit } = this;
    const beside = isSplit ? this.results() : [];
    if (!order) return lines.length ? [...beside, { ...resultOf(lines), ...place, status: this.account?.status }] : [];
    const asItStands = this.#orderAsLines(order);
    if (asItStands) return [...beside, { ...asItStands, ...place, order: this.number }];
    // After a split, a hand that went bust is collected first. What is left is then an ordinary order.
    const putsRight = !isSplit || !lines.length || this.isRevised || this.undone.length > 0;
    const results = this.bettor === OWN ? this.results() : []; // A seat has room for one row for each other bettor.
    return [...results, { ...this.#difference(order), ...place, order: this.number, putsRight }];
  }

  /** Gives the lines that the order pays, or null if chips that have moved make it differ from them. @param {Order} order */
  #orderAsLines({ amount }) {
    const { lines, undone, account } = this;
    if (!lines.length) return null;
    if (amount !== null) return resultOf(lines).net === amount ? resultOf(lines) : null;
    if (account?.moved === 0) return resultOf(lines);
    const due = lines.filter((line) => line.due);
    return due.length && !undone.length && !this.isRevised ? resultOf(due) : null;
  }

  /** Gives what is left to move. If the amount is unknown, it still says which way a reversed line goes. @param {Order} order */
  #difference(order) {
    const [only] = order.amount === null && !this.lines.length && this.undone.length === 1 ? this.undone : [];
    const sign = only && (only.outcome === "win" ? -1 : 1);
    const told = order.amount === null ? t("Undo, then settle") : verbOf(order, this.account);
    if (!sign) return { ...bareAmount(order.spot, order.amount), verb: told };
    /** @type {Account} */
    const asIfKnown = { ...order, owed: 0, moved: -sign, status: "due" };
    const verb = verbOf({ ...order, amount: sign }, asIfKnown);
    return { ...bareAmount(order.spot, null), outcome: outcomeOf(sign), odds: only.odds, verb };
  }

  /** @returns {Row[]} */
  forPlayers() {
    const { order, place } = this;
    return order && !this.lines.length ? [{ ...this.#difference(order), ...place, kind: "refund" }] : this.results();
  }
}

/** @type {(state: State, seat: number) => Spot[]} They are in the order of their lines. */
function spotsOf(state, seat) {
  const ofLines = linesAt(state, seat).map(({ bet }) => spotOfBet(state.spec, bet));
  const ofOrders = state.to_move.filter((order) => order.seat === seat).map(({ spot }) => spot);
  return [...new Set([...ofLines, ...ofOrders])].map((spot) => new Spot(state, seat, spot));
}

/** The spots that have orders take their places in the paying order. @type {(state: State, seat: number) => Row[]} */
export function dealersRows(state, seat) {
  const spots = spotsOf(state, seat);
  const ordered = spots.filter(({ number }) => number).sort((a, b) => Number(a.number) - Number(b.number));
  return spots.flatMap((spot) => ((spot.number && ordered.shift()) || spot).forDealer());
}

/** After a revision a bettor has one figure, since two would be added up. @type {(state: State, seat: number) => Row[]} */
export function playersRows(state, seat) {
  const [all, { spec }] = [spotsOf(state, seat), state];
  return bettorsOf(spec).flatMap((bettor) => {
    const spots = all.filter((spot) => spot.bettor === bettor);
    if (!isRevised(state, seat, bettor)) return spots.flatMap((spot) => spot.forPlayers());
    const lines = spots.flatMap((spot) => spot.lines);
    const { net, cage } = lines.length ? resultOf(lines) : { net: 0, cage: 0 };
    const spot = spec.spots.find(({ name }) => bettorOf(spec, name) === bettor)?.name ?? "";
    const hasKeyedWin = lines.some(({ row }) => row);
    return [{ ...bareAmount(spot, net), cage, hasKeyedWin, bets: [], seat, spot, hand: null, kind: /** @type {const} */ ("revised") }];
  });
}
