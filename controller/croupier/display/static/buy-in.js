// The dialog for a buy-in. Its keys are `.`, the figures and `*`, so that it is never mistaken for a stake.

import { bettorMark, OWN, playersOf, seatAndBettor } from "/web/bettors.js";
import { byId, el, newId, redraw } from "/web/dom.js";
import { pgettext, say, seatName, t } from "/web/language.js";
import { inCurrency } from "/web/ledger-forms.js";
import { chipValues, decimalPoint, money, parseMoney } from "/web/money.js";
import { isKeying, keyButton } from "./keys.js";
import { shield } from "./leftovers.js";
import { receipt, reportLoss } from "./notices.js";
import { abandonSheet, closeSheet, openSheet } from "./sheet.js";
import { command, table } from "./table.js";

/** @import {Values} from "/web/fields.js" */
/** @import {State} from "/web/remedy-forms.js" */
/** @typedef {{typed: string, seat: number | null, bettor: string, id: string}} Draft */

const USUAL_AMOUNTS = 8;
const REPEATS = { "data-repeats": true };

const now = () => /** @type {State} */ (/** @type {unknown} */ (table.state));

/** This is the last buy-in that was not recorded. Sent again unchanged, it has the same id, so it cannot count twice. @type {Draft | null} */
let unrecorded = null;

/** @param {Draft} draft */
function keep(draft) {
  unrecorded = draft.typed ? draft : null;
  const amount = draft.typed.replace(".", decimalPoint());
  return amount ? t("The buy-in of {amount} was not recorded.", { amount }) : t("No buy-in was recorded.");
}

/** @param {Draft} draft  @param {number} amount */
async function record(draft, amount) {
  const { id, seat } = draft;
  const bettor = seat && draft.bettor !== OWN ? draft.bettor : undefined;
  const values = { amount: inCurrency(amount, now()), seat: seat && seatAndBettor(now().spec, { seat, bettor }) };
  const answer = /** @type {Values} */ (await command({ id, do: "buy_in", amount, seat, bettor }, null));
  if (answer.ok) return receipt(seat ? t("✓ Buy-in, seat {seat}: {amount}", values) : t("✓ Buy-in: {amount}", values));
  const isRefused = answer.id === id;
  unrecorded = draft;
  const what = isRefused ? keep({ ...draft, id: newId() }) : t("The buy-in of {amount} is in doubt.", values);
  reportLoss(`${what} ${say(answer.text)}`);
}

/** @param {State} state */
function lastBuyIn(state) {
  const last = state.ledger?.entries.find((/** @type {Values} */ each) => each.kind === "buy_in");
  const what = last && [inCurrency(last.amount, state), last.seat && seatName(last.seat)].filter(Boolean).join(" · ");
  return what && t("Last buy-in: {what}", { what });
}

/** A dealer at the keypad may not be looking, so only a tap takes up what was left unrecorded. */
export function openBuyIn() {
  /** @type {Draft} */
  let draft = (!isKeying() && unrecorded) || { typed: "", seat: null, bettor: OWN, id: newId() };
  let seatIsNext = false;
  unrecorded = null;
  const [shown, keys, news] = [el("output"), el("div", { class: "keys" }), el("p", { class: "quiet" })];

  /** @param {Partial<Draft>} changes */
  function change(changes) {
    [draft, seatIsNext] = [{ ...draft, ...changes, id: newId() }, false];
    follow();
  }

  /** @param {string} sign */
  function type(sign) {
    if (!seatIsNext) change({ typed: (draft.typed + sign).slice(0, 12) });
    else if (now().seats[Number(sign) - 1]) change({ seat: Number(sign) });
    else abandonSheet(t("This table has no such seat. Check its number."));
  }

  function finish() {
    const amount = parseMoney(draft.typed, now().limits);
    // After a stray point, a seat's number and * would be the start of its double or raise.
    const isPlay = isKeying() && draft.typed.length < 2;
    if (!amount || isPlay) return abandonSheet(t("Key two figures or more, such as 50 or 05."), { ended: !isPlay });
    closeSheet();
    // Next lies under the button.
    if (!isKeying()) shield(/** @type {Element} */ (byId("page")));
    record(draft, amount);
  }

  function drawKeys() {
    const { limits, seats } = now();
    const seatButton = (/** @type {{seat: number}} */ { seat }) => {
      const onclick = () => change({ seat: draft.seat === seat ? null : seat });
      return el("button", { type: "button", "data-for-seat": seat, onclick }, seat);
    };
    const usual = (/** @type {number} */ amount) => {
      const onclick = () => change({ typed: String(amount / 10 ** limits.decimals) });
      return el("button", { type: "button", "data-amount": amount, onclick }, money(amount, limits));
    };
    const nameSeat = () => {
      seatIsNext = true;
      follow();
    };
    const [player, ...behind] = playersOf(now().spec);
    const nextBettor = () => change({ bettor: behind[behind.indexOf(draft.bettor) + 1] ?? player });
    const whose = behind.length > 0 && keyButton("/", "", nextBettor, { "data-do": "bettor", ...REPEATS });
    const erase = () => change({ typed: draft.typed.slice(0, -1) });
    redraw(keys, [limits, seats.length], () => [
      el("div", { class: "for-seat" }, keyButton("+", t("Seat"), nameSeat), seats.map(seatButton), whose),
      el("div", { class: "usual" }, chipValues(4 * limits.min_bet, 2 * limits.max_bet, USUAL_AMOUNTS).map(usual)),
      el(
        "div",
        { class: "pad" },
        [..."7894561230."].map((sign) => keyButton(sign, sign, () => type(sign), REPEATS)),
        el(
          "button",
          { type: "button", "data-key": "Backspace", "aria-label": t("Erase"), onclick: erase, ...REPEATS },
          "⌫",
        ),
        keyButton("*", t("Record the buy-in"), finish, { class: "primary", "data-do": "record" }),
      ),
    ]);
    for (const button of keys.querySelectorAll("[data-for-seat]")) {
      button.ariaPressed = String(Number(button.dataset.forSeat) === draft.seat);
    }
    keys.querySelector("[data-key='+']").ariaPressed = String(seatIsNext);
    for (const label of keys.querySelectorAll("[data-do=bettor] span")) {
      label.textContent = draft.bettor === OWN ? pgettext("at the seat, in brief", "Seated") : bettorMark(now().spec, draft.bettor);
    }
  }

  function follow() {
    const state = now();
    if (!state.actions.includes("buy_in")) return false;
    drawKeys();
    shown.textContent = `${draft.typed.replace(".", decimalPoint()) || "…"} ${state.limits.currency}`;
    redraw(news, [state.prompt, state.ledger], () => [el("b", {}, say(state.prompt.text)), lastBuyIn(state)]);
    return true;
  }

  const enter = () => abandonSheet(t("A buy-in ends with ∗, and a stake with ↵."), { ended: true });
  openSheet("buy-in", t("Buy-in: cash for chips"), el("div", { class: "buy-in" }, shown, keys, news), {
    follow,
    unsent: () => keep(draft),
    handlerOf: (/** @type {string} */ key) => key === "Enter" && enter,
  });
}
