// A seat's sheet: its stakes by chip or by figure, and the decisions that name a seat.

import { el, redraw } from "/web/dom.js";
import { say, seatName, t } from "/web/language.js";
import { chipValues, decimalPoint, money, parseMoney } from "/web/money.js";
import { betLabel, byName } from "/web/spec.js";
import { decisionsOf } from "./decisions.js";
import { keyButton } from "./keys.js";
import { toast } from "./notices.js";
import { closeSheet, closingSheet, openSheet } from "./sheet.js";
import { send, table } from "./table.js";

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

/** What an amount can be given for: a spot, or a decision that takes a stake. A bet that is a decision takes none. */
function purposes(seat) {
  const { spec, prompt, actions } = table.state;
  const spots = [...new Set([...seat.can_bet, ...seat.can_clear])];
  const allowed = prompt.seat === seat.seat ? actions : seat.actions;
  const staked = spec.decisions.filter(({ name, amount }) => amount && allowed.includes(name));
  return [...spots.filter((name) => !spotOf(name).declined_by), ...staked.map(({ name }) => name)];
}

const spotOf = (name) => byName(table.state.spec.spots, name);
const decisionOf = (name) => byName(table.state.spec.decisions, name);
const ownDecisions = (seat) => decisionsOf(table.state, seat).filter((each) => each.ofSeat);
const decides = (seat) => ownDecisions(seat).some((each) => each.allowed && !each.isBet);

export const canOpenSeat = (seat) => table.me.may_send && (purposes(seat).length > 0 || decides(seat));

/** What the dealer most likely came for. A stake with no amount goes before a decision, which is harder to undo. */
function likelyPurpose(seat) {
  const all = purposes(seat);
  const { phase } = table.state;
  const stackOf = (spot) => seat.stacks.find((stack) => stack.bet === spot);
  return (
    all.find((each) => phase !== "betting" && spotOf(each)?.opens === phase) ??
    all.find((each) => stackOf(each)?.amount === null) ??
    all.find((each) => !spotOf(each)) ??
    all.find((each) => !stackOf(each))
  );
}

/** The amounts worth a chip. The table has the last word on any other. */
function amountsFor(purpose, seat, limits) {
  const { min_bet: least, max_bet: most } = limits;
  const stakeOn = (name) => seat.stacks.find((stack) => stack.bet === name)?.amount ?? most;
  const unit = Math.min(10 ** limits.decimals, least);
  const spot = spotOf(purpose);
  if (!spot) return chipValues(least, stakeOn(table.state.spec.spots[0].name), CHIPS);
  if (!spot.share) return chipValues(spot.requires ? unit : least, most, CHIPS);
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

export function openSeat(number) {
  const needsCard = ownDecisions(table.state.seats[number - 1]).find((each) => each.allowed && each.card);
  if (needsCard) return needsCard.make();
  const body = el("div", { class: "stakes" });
  const { round, turn } = table.state;
  const seatNow = () => table.state.seats[number - 1];
  let purpose = likelyPurpose(seatNow());
  let typed = "";
  let deciding = decides(seatNow());

  // A stake stays true while cards are dealt, so it names no turn. A decision is for the turn that was on show.
  const act = async (fields, forTurn) => {
    closeSheet();
    await send({ seat: number, ...fields }, forTurn);
  };
  const stake = (amount) =>
    spotOf(purpose) ? act({ do: "bet", spot: purpose, amount }, null) : act({ do: purpose, amount }, turn);
  const enter = () => {
    const amount = typed ? parseMoney(typed, table.state.limits) : null;
    if (typed && !amount) toast(t("That is no amount. Key one such as 25."));
    else stake(amount);
  };
  const type = (text) => () => {
    typed = text === null ? typed.slice(0, -1) : (typed + text).slice(0, 12);
    follow();
  };

  function tabs(seat, all) {
    const next = all[(all.indexOf(purpose) + 1) % all.length];
    const tab = (each) => {
      const choose = () => {
        purpose = each;
        follow();
      };
      const key = each === next && each !== purpose ? "+" : null;
      return keyButton(key, say(betLabel(table.state.spec, each) ?? decisionOf(each).label), choose, {
        "aria-pressed": String(each === purpose),
        "data-spot": each,
      });
    };
    const clear = () => act({ do: "clear_bet", spot: purpose }, null);
    return el(
      "div",
      { class: "tabs" },
      all.map(tab),
      el("span", { class: "gap" }),
      seat.can_clear.includes(purpose) && keyButton("/", t("Take back"), clear, { "data-do": "clear_bet" }),
    );
  }

  function decisions(seat, all) {
    const offer = ({ allowed, key, name, label, make }) =>
      el("div", {}, allowed && keyButton(key, label, closingSheet(make), { "data-do": name }));
    const toAmounts = () => {
      deciding = false;
      follow();
    };
    const places = ownDecisions(seat).filter((each) => !each.card);
    places.sort((a, b) => KEY_ORDER.indexOf(a.key) - KEY_ORDER.indexOf(b.key));
    return el(
      "div",
      { class: "decisions", vars: { places: places.length } },
      places.map(offer),
      all.length > 0 && keyButton("Enter", t("Give an amount"), toAmounts, { "data-do": "amount" }),
    );
  }

  function pad() {
    const repeats = { "data-repeats": true };
    const blank = say(spotOf(purpose)?.blank ?? decisionOf(purpose)?.amount);
    return el(
      "div",
      { class: "pad" },
      [..."7894561230."].map((digit) => keyButton(digit, digit, type(digit), repeats)),
      el(
        "button",
        { type: "button", "data-key": "Backspace", onclick: type(null), "aria-label": t("Erase"), ...repeats },
        "⌫",
      ),
      keyButton("Enter", typed ? typed.replace(".", decimalPoint()) : blank || t("No amount"), enter, {
        class: "primary",
        "data-do": "bet",
      }),
    );
  }

  function follow() {
    const { state } = table;
    const seat = seatNow();
    const all = seat ? purposes(seat) : [];
    if (state.round !== round || !seat) return false;
    if (deciding) {
      redraw(body, seat, () => decisions(seat, all));
      return decides(seat) && state.turn === turn;
    }
    purpose ??= all[0];
    if (!all.includes(purpose)) return false;
    redraw(body, [seat, purpose, typed], () => [
      tabs(seat, all),
      (seat.can_bet.includes(purpose) || !spotOf(purpose)) && [
        el(
          "div",
          { class: "chips" },
          amountsFor(purpose, seat, state.limits).map((amount) =>
            chip(amount, state.limits, { onclick: () => stake(amount) }),
          ),
        ),
        pad(),
      ],
    ]);
    return true;
  }

  openSheet("seat", seatName(number), body, { follow });
}
