// A seat's sheet: its stakes by chip or by figure, and the decisions that name a seat.

import { bettorsOf, isBehind } from "/web/bettors.js";
import { el, redraw } from "/web/dom.js";
import { t } from "/web/language.js";
import { chipValues, decimalPoint, money, parseMoney } from "/web/money.js";
import { byName } from "/web/spec.js";
import { decisionsOf } from "./decisions.js";
import {
  blankName,
  notRecorded,
  offerFor,
  purposeName,
  roundToStake,
  sendDecision,
  sendStake,
  takeBack,
  untilKeyedAgain,
} from "./stake-sending.js";
import { asksWhoFollowed, openFollowing } from "./following.js";
import { openKeyedWin } from "./keyed-win.js";
import { isFigure, isKeying, keyButton } from "./keys.js";
import { abandonSheet, closeSheet, closingSheet, openSheet } from "./sheet.js";
import { table } from "./table.js";

const CHIPS = 12;
const KEY_ORDER = ["/", "*", "+", "Enter", null];
const COLOURS = [
  [500, "#5b2a86"],
  [100, "#17191d"],
  [50, "#a8480d"],
  [25, "#17693a"],
  [10, "#1c4fa1"],
  [5, "#a51c2a"],
  [0, "#59626b"],
];

const spotOf = (name) => byName(table.state.spec.spots, name);
const seatAt = ({ seat }) => table.state.seats[seat - 1];
const ownDecisions = (seat) => decisionsOf(table.state, seat).filter((each) => each.ofSeat);
const decides = (seat) => ownDecisions(seat).some((each) => each.allowed && !each.isBet);

/** A bet that is a decision takes no amount. */
const stakeSpots = () => table.state.spec.spots.filter((spot) => !spot.declined_by).map(({ name }) => name);

function stakedDecisions(seat) {
  const { spec, prompt, actions } = table.state;
  const allowed = prompt.seat === seat.seat ? actions : seat.actions;
  return spec.decisions.filter(({ name, amount }) => amount && allowed.includes(name));
}

/** What an amount can be given for now: a spot, or a decision that takes a stake. */
function purposes(target) {
  const offer = offerFor(table.state, target);
  if (!offer) return [];
  const spots = stakeSpots().filter((name) => offer.can_bet.includes(name));
  return [...spots, ...stakedDecisions(seatAt(target)).map(({ name }) => name)];
}

const targetAt = (seat) => ({ seat, round: roundToStake(table.state, seat), purpose: stakeSpots()[0] });

export const canOpenSeat = (seat) =>
  table.me.may_send &&
  (purposes(targetAt(seat.seat)).length > 0 || decides(seat) || seat.can_follow.length + seat.can_win.length > 0);

/** The spot that this phase has opened, after the first card. */
const spotOfPhase = (target) =>
  purposes(target).find((each) => table.state.phase !== "betting" && spotOf(each)?.opens === table.state.phase);

/** What a dealer who taps the seat most likely came for. That is never a decision, which is harder to undo. */
function likelySpot(target) {
  const spots = purposes(target).filter(spotOf);
  const stackOf = (spot) => offerFor(table.state, target).stacks.find((stack) => stack.bet === spot);
  return (
    spots.find((each) => stackOf(each)?.amount === null) ??
    spotOfPhase(target) ??
    spots.find((each) => !stackOf(each)) ??
    target.purpose
  );
}

/** The amounts worth a chip. The table has the last word on any other. */
function amountsFor(purpose, offer, limits) {
  const { min_bet: least, max_bet: most } = limits;
  const stakeOn = (name) => offer.stacks.find((stack) => stack.bet === name)?.amount ?? most;
  const unit = Math.min(10 ** limits.decimals, least);
  const spot = spotOf(purpose);
  if (!spot) return chipValues(least, stakeOn(table.state.spec.spots[0].name), CHIPS);
  if (limits.spots?.[purpose]) return chipValues(...limits.spots[purpose], CHIPS);
  if (isBehind(table.state.spec, spot.bettor)) {
    const { spots, min_bet, max_bet } = table.state.limits;
    return chipValues(...(spots?.[spot.requires] ?? [min_bet, max_bet]), CHIPS);
  }
  if (!spot.share) return chipValues(spot.requires || spot.side ? unit : least, most, CHIPS);
  const share = Math.floor((stakeOn(spot.requires) * spot.share[0]) / spot.share[1]);
  return chipValues(Math.min(unit, share), share, CHIPS);
}

function chip(amount, limits, attributes) {
  const [, colour] = COLOURS.find(([from]) => amount >= from * 10 ** limits.decimals);
  const text = money(amount, limits);
  return el(
    "button",
    { type: "button", class: "chip", vars: { colour, letters: text.length }, "data-amount": amount, ...attributes },
    text,
  );
}

/** A dealer at the keypad may not be looking, so figures are for the first spot, whatever the table holds by then. */
export function openSeat(number) {
  const target = targetAt(number);
  if (asksWhoFollowed(table.state) && seatAt(target).can_follow.length) return openFollowing(number);
  const needsCard = ownDecisions(seatAt(target)).find((each) => each.allowed && each.card);
  if (needsCard && !isKeying()) return needsCard.make();
  const body = el("div", { class: "stakes" });
  const { round, turn } = table.state;
  let [typed, chosen, deciding] = ["", !isKeying(), decides(seatAt(target))];
  if (chosen) target.purpose = likelySpot(target);

  const isOpen = (purpose) => purposes(target).includes(purpose);
  // Enter alone takes the spot that the phase had opened when the sequence began.
  const ofPhase = spotOfPhase(target);
  const blankPurpose = () => (!chosen && ofPhase) || target.purpose;
  const closed = () => t("{spot} takes no amount now.", { spot: purposeName(table.state.spec, target.purpose) });
  const stake = (amount) => {
    closeSheet();
    if (spotOf(target.purpose)) sendStake(table.state, target, amount);
    else sendDecision(table.state, target, amount, turn);
  };
  // Enter always ends the sheet, since the next key begins another stake.
  const enter = () => {
    const amount = typed ? parseMoney(typed, table.state.limits) : null;
    if (!typed) target.purpose = blankPurpose();
    if (!isOpen(target.purpose)) abandonSheet(closed(), { ended: true });
    else if (typed && !amount) abandonSheet(t("That is no amount. Key one such as 25."), { ended: true });
    else stake(amount);
  };
  const type = (text) => () => {
    // A win that is keyed too late, or at the wrong seat, must not become a stake such as 0.20.
    const isWin = text === "." && !typed && isKeying() && table.state.spec.spots.some(({ pays }) => pays?.length);
    if (isWin) return abandonSheet(t("No side bet can win there now."));
    typed = text === null ? typed.slice(0, -1) : (typed + text).slice(0, 12);
    deciding = false;
    draw();
  };

  const spots = stakeSpots();
  const nextSpot = () => spots[(spots.indexOf(target.purpose) + 1) % spots.length];
  const choose = (name) => () => {
    [target.purpose, chosen, deciding] = [name, true, false];
    draw();
  };

  // No amount begins with a point, so until a figure has been typed that key is free for a win.
  const winButton = () =>
    seatAt(target).can_win.length > 0 &&
    keyButton(typed ? null : ".", t("Side bet wins"), () => openKeyedWin(number, target.purpose), { "data-do": "win" });

  // Where bets can follow, `*` always begins a follow, and the seat's own decision takes a second `*`. Otherwise the
  // keys of a follow could double for less or take even money.
  const starFollows = bettorsOf(table.state.spec).length > 1;
  const keyFor = (key) => (starFollows && key === "*" ? null : key);
  function starredDecision() {
    const staked = stakedDecisions(seatAt(target)).find(({ key }) => key === "*");
    if (!staked) return ownDecisions(seatAt(target)).find(({ allowed, key }) => allowed && key === "*");
    const make = () => {
      choose(staked.name)();
      show();
    };
    return { name: staked.name, label: purposeName(table.state.spec, staked.name), make };
  }
  const follows = () => {
    const amount = typed ? parseMoney(typed, table.state.limits) : null;
    if (typed && !amount) abandonSheet(t("That is no amount. Key one such as 25."));
    else openFollowing(number, amount, starredDecision());
  };
  const followButton = () => seatAt(target).can_follow.length > 0 && keyButton("*", t("Follow"), follows, { "data-do": "follow" });

  function tabs(offer) {
    const tab = (name, key) =>
      keyButton(key, purposeName(table.state.spec, name), choose(name), {
        class: !isOpen(name) && "closed",
        "aria-pressed": String(name === target.purpose),
        "data-spot": name,
        "data-repeats": true,
      });
    const clear = closingSheet(() => takeBack(table.state, target));
    return el(
      "div",
      { class: "tabs" },
      spots.map((name) => tab(name, name === nextSpot() && name !== target.purpose ? "+" : null)),
      stakedDecisions(seatAt(target)).map(({ name, key }) => tab(name, key === "*" ? keyFor(key) : null)),
      el("span", { class: "gap" }),
      followButton(),
      winButton(),
      offer.can_clear.includes(target.purpose) && keyButton("/", t("Take back"), clear, { "data-do": "clear_bet" }),
    );
  }

  function decisions() {
    const offer = ({ allowed, key, name, label, make }) =>
      el("div", {}, allowed && keyButton(keyFor(key), label, closingSheet(make), { "data-do": name }));
    const places = ownDecisions(seatAt(target)).filter((each) => each.allowed || !each.card);
    places.sort((a, b) => KEY_ORDER.indexOf(a.key) - KEY_ORDER.indexOf(b.key));
    return el(
      "div",
      { class: "decisions", vars: { places: places.length } },
      places.map(offer),
      purposes(target).length > 0 && keyButton(null, t("Give an amount"), type(""), { "data-do": "amount" }),
      followButton(),
      winButton(),
    );
  }

  function pad() {
    const { spec } = table.state;
    const repeats = { "data-repeats": true };
    const blank = blankPurpose();
    const label = [blank !== target.purpose && el("small", {}, purposeName(spec, blank)), blankName(spec, blank)];
    return el(
      "div",
      { class: "pad" },
      [..."7894561230."].map((digit) => keyButton(digit, digit, type(digit), repeats)),
      el(
        "button",
        { type: "button", "data-key": "Backspace", onclick: type(null), "aria-label": t("Erase"), ...repeats },
        "⌫",
      ),
      keyButton("Enter", typed ? typed.replace(".", decimalPoint()) : label, enter, {
        class: isOpen(typed ? target.purpose : blank) && "primary",
        "data-do": "bet",
      }),
    );
  }

  function chips(offer) {
    const posted = table.state.limits;
    const limits = { ...posted, min_bet: posted.seat_minimums?.[number] ?? posted.min_bet };
    if (!isOpen(target.purpose)) return el("p", { class: "shut" }, closed());
    const each = (amount) => chip(amount, limits, { onclick: () => stake(amount) });
    return el("div", { class: "chips" }, amountsFor(target.purpose, offer, limits).map(each));
  }

  function draw() {
    const offer = offerFor(table.state, target);
    const facts = [seatAt(target), purposes(target), target.purpose, blankPurpose(), typed, deciding];
    redraw(body, facts, () => (deciding ? decisions() : [tabs(offer), chips(offer), pad()]));
  }

  // Only an open spot of the same round outlasts the turn.
  function follow() {
    const outlasts = !deciding && spotOf(target.purpose) && isOpen(typed ? target.purpose : blankPurpose());
    if (!offerFor(table.state, target) || !(outlasts || table.state.turn === turn)) return false;
    draw();
    return true;
  }

  const title =
    target.round > round
      ? t("Seat {seat}, next round", { seat: number })
      : t("Seat {seat}, round {round}", { seat: number, round });
  // A stake is keyed alike when the sheet shows the seat's decisions.
  function handlerOf(key) {
    if (key === "*") return starFollows && starredDecision() && follows;
    return isFigure(key) ? type(key) : ofPhase && { Enter: enter, "+": choose(nextSpot()) }[key];
  }
  const show = () =>
    openSheet("seat", title, body, {
      follow,
      unsent: () => notRecorded(table.state.spec, target, typed.replace(".", decimalPoint())),
      untilMended: () => untilKeyedAgain(target),
      handlerOf,
    });
  show();
}
