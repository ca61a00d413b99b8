// The dialog in which the dealer says how one of the house's own side bets has won.

import { el, redraw } from "/web/dom.js";
import { say, t } from "/web/language.js";
import { keyButton } from "./keys.js";
import { receipt, reportLoss } from "./notices.js";
import { closingSheet, openSheet } from "./sheet.js";
import { openSupervisor } from "./supervisor.js";
import { command, table } from "./table.js";

/** @import {PayRow, Spec, Spot} from "/web/spec.js" */
/** @typedef {{spec: Spec, showing: number | null, seats: {can_win: string[], wins: Record<string, string>}[]}} State */

/** A pay table has twelve rows at most. */
const ROW_KEYS = [..."1234567890*."];

/** @type {() => State} */
const now = () => /** @type {any} */ (table.state);

/** A win stays true while cards are dealt, so it names no turn. @param {number} seat  @param {Spot} spot  @param {PayRow} [row] */
async function sendWin(seat, spot, row) {
  const answer = await command({ do: row ? "win" : "clear_win", seat, spot: spot.name, row: row?.name }, null);
  const values = { seat, spot: say(spot.label), amount: row ? `${say(row.label)} ${row.odds}` : t("win taken back") };
  const lost = t("Seat {seat}, {spot}: {amount} was not recorded.", values);
  if (answer.ok) receipt(t("✓ Seat {seat}, {spot}: {amount}", values));
  else reportLoss(`${lost} ${say(answer.text)}`);
}

/** @param {number} seat  @param {string} [wanted]  The spot to begin with, if the seat has a bet on it. */
export function openKeyedWin(seat, wanted) {
  const body = el("div", { class: "keyed-win" });
  const { spec, showing } = now();
  const spots = spec.spots.filter(({ name }) => now().seats[seat - 1].can_win.includes(name));
  let spot = spots.find(({ name }) => name === wanted) ?? spots[0];

  /** @type {(row: PayRow, index: number) => Element} */
  function rowButton(row, index) {
    const jackpot = () => openSupervisor("win", { recorded: { seat, spot: spot.name, row: row.name } });
    const onclick = closingSheet(row.odds ? () => sendWin(seat, spot, row) : jackpot);
    const label = [say(row.label), el("b", {}, row.odds ?? t("Jackpot: supervisor"))];
    const isKeyed = now().seats[seat - 1].wins[spot.name] === row.name;
    return keyButton(ROW_KEYS[index], label, onclick, { "data-row": row.name, "aria-pressed": String(isKeyed) });
  }

  /** @type {(each: Spot) => Element} */
  function tab(each) {
    const isNext = each !== spot && each === spots[(spots.indexOf(spot) + 1) % spots.length];
    const choose = () => {
      spot = each;
      follow();
    };
    const attributes = { "data-spot": each.name, "aria-pressed": String(each === spot), "data-repeats": true };
    return keyButton(isNext ? "+" : null, say(each.label), choose, attributes);
  }

  function follow() {
    const { can_win: open, wins } = now().seats[seat - 1];
    const takeBack = closingSheet(() => sendWin(seat, spot));
    redraw(body, [spot.name, wins], () => [
      el(
        "div",
        { class: "tabs" },
        spots.map(tab),
        el("span", { class: "gap" }),
        wins[spot.name] && keyButton("/", t("No win"), takeBack, { "data-do": "clear_win" }),
      ),
      el("div", { class: "answers" }, spot.pays?.map(rowButton)),
    ]);
    return now().showing === showing && open.includes(spot.name);
  }

  const unsent = () => t("Seat {seat}: no win was recorded.", { seat });
  openSheet("keyed-win", t("Seat {seat}, round {round}: how did it win?", { seat, round: showing }), body, { follow, unsent });
}
