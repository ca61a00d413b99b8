// A seat's sheet: its stakes by chip or by figure, and the decisions that name a seat.

import { el, redraw } from "/web/dom.js";
import { say, seatName, t } from "/web/language.js";
import { chipValues, money, parseMoney } from "/web/money.js";
import { keyButton } from "./keys.js";
import { openDiscard } from "./picker.js";
import { closeSheet, openSheet } from "./sheet.js";
import { send, table, toast } from "./table.js";

const CHIPS = 12;
const COLOURS = [
  [500, "#5b2a86"],
  [100, "#17191d"],
  [50, "#a8480d"],
  [25, "#17693a"],
  [10, "#1c4fa1"],
  [5, "#a51c2a"],
  [0, "#59626b"],
];

/** What an amount can be given for: a spot, or a double for less. A raise follows from its ante. */
function purposes(seat) {
  const spots = [...new Set([...seat.can_bet, ...seat.can_clear])].filter((spot) => spot !== "raise");
  const doubles = table.state.prompt.seat === seat.seat && table.state.actions.includes("double");
  return doubles ? [...spots, "double"] : spots;
}

const decides = (seat) => seat.actions.includes("fold") || seat.actions.includes("buy");

export const canOpenSeat = (seat) =>
  table.me.may_send && (purposes(seat).length > 0 || decides(seat) || seat.actions.includes("discard"));

/** What the dealer most likely came for. A stake that lacks its amount goes before a double, which costs more to undo. */
function likelyPurpose(seat) {
  const all = purposes(seat);
  if (table.state.phase === "insurance" && all.includes("insurance")) return "insurance";
  const stackOf = (spot) => seat.stacks.find((stack) => stack.bet === spot);
  return (
    all.find((each) => stackOf(each)?.amount === null) ??
    all.find((each) => each === "double") ??
    all.find((each) => !stackOf(each))
  );
}

/** The amounts worth a chip. The table has the last word on any other. */
function amountsFor(purpose, seat, limits) {
  const main = seat.stacks.find((stack) => stack.bet === table.placard.opening_spots[0])?.amount;
  const { min_bet: least, max_bet: most } = limits;
  const unit = Math.min(10 ** limits.decimals, least);
  if (purpose === "double") return chipValues(least, main ?? most, CHIPS);
  if (purpose === "insurance") {
    const half = Math.floor((main ?? most) / 2);
    return chipValues(Math.min(unit, half), half, CHIPS);
  }
  return chipValues(purpose === table.placard.opening_spots[0] ? least : unit, most, CHIPS);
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
  if (table.state.seats[number - 1].actions.includes("discard")) return openDiscard(number);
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
    purpose === "double" ? act({ do: "double", amount }, turn) : act({ do: "bet", spot: purpose, amount }, null);
  const enter = () => {
    const amount = typed ? parseMoney(typed, table.state.limits) : null;
    if (typed && !amount)
      toast(t("That is no amount. Key one such as 25.", "Ce n’est pas un montant. Saisissez par exemple 25."));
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
      return keyButton(key, say(table.placard.names[each]), choose, {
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
      seat.can_clear.includes(purpose) && keyButton("/", t("Take back", "Retirer"), clear, { "data-do": "clear_bet" }),
    );
  }

  function decisions(seat, all) {
    const offer = (allowed, key, name, label, fields = { do: name }) =>
      el("div", {}, allowed && keyButton(key, label, () => act(fields, turn), { "data-do": name }));
    const toAmounts = () => {
      deciding = false;
      follow();
    };
    const raised = seat.stacks.some((stack) => stack.bet === "raise");
    return el(
      "div",
      { class: "decisions" },
      offer(seat.actions.includes("fold"), "/", "fold", t("Fold", "Passe")),
      offer(seat.can_bet.includes("raise") && !raised, "*", "raise", t("Raise", "Relance"), {
        do: "bet",
        spot: "raise",
      }),
      offer(seat.actions.includes("buy"), "+", "buy", t("Buy a card", "Achat d’une carte")),
      all.length > 0 &&
        keyButton("Enter", t("Give an amount", "Saisir un montant"), toAmounts, { "data-do": "amount" }),
    );
  }

  function pad() {
    const repeats = { "data-repeats": true };
    const blank = { insurance: t("Half the bet", "Demi-mise"), double: t("Full bet", "Mise entière") };
    return el(
      "div",
      { class: "pad" },
      [..."7894561230."].map((digit) => keyButton(digit, digit, type(digit), repeats)),
      el(
        "button",
        {
          type: "button",
          "data-key": "Backspace",
          onclick: type(null),
          "aria-label": t("Erase", "Effacer"),
          ...repeats,
        },
        "⌫",
      ),
      keyButton(
        "Enter",
        typed ? typed.replace(".", t(".", ",")) : (blank[purpose] ?? t("No amount", "Sans montant")),
        enter,
        { class: "primary", "data-do": "bet" },
      ),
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
      [...seat.can_bet, "double"].includes(purpose) && [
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
