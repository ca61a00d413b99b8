// What is seldom needed: the menu behind More, the list of alarms, and the report of a read-through.

import { cardText } from "/web/cards.js";
import { el, redraw } from "/web/dom.js";
import { pgettext, say, switchLanguage, t } from "/web/language.js";
import { askForSuggestions } from "./assistant.js";
import { confirmed } from "./confirm.js";
import { decisionsOf } from "./decisions.js";
import { keyButton } from "./keys.js";
import { openKeyCard } from "./picker.js";
import { closeSheet, closingSheet, openSheet } from "./sheet.js";
import { openSignOn } from "./staff.js";
import { openSupervisor } from "./supervisor.js";
import { send, table } from "./table.js";

const ALARMS_SHOWN = 4;
// For the places after the ninth: the decisions that have no key on the bar, and then the assistant.
const FURTHER_KEYS = ["/", "*", "+", "."];

export function openMenu() {
  const body = el("div", { class: "menu" });
  const entry = (place, name, label, action, handler = closingSheet) =>
    keyButton(place < 10 ? place : FURTHER_KEYS[place - 10], label, handler(action), {
      "data-do": name,
      vars: { row: Math.ceil(place / 3), column: ((place - 1) % 3) + 1 },
    });
  const follow = () => {
    const { state, me } = table;
    const may = (action) => me.may_send && state.actions.includes(action);
    const command = (key, action, label, handler) =>
      may(action) && entry(key, action, label, () => send({ do: action }), handler);
    const final = (key, action, label) =>
      command(key, action, label, (act) =>
        confirmed(label, act, { stands: () => table.state.actions.includes(action) }),
      );
    const keyless = me.may_send ? decisionsOf(state, state.seats[state.prompt.seat - 1]).filter(({ key }) => !key) : [];
    redraw(
      body,
      [state.actions, state.dealer, state.alarms.length, me, keyless, keyless.length && state.prompt.seat],
      () => [
        command(1, "move_card", t("Move the last card to the next hand")),
        final(2, "cut_card", t("Cut card is out")),
        final(3, "new_shoe", t("New shoe")),
        may("key_card") && entry(4, "key_card", t("Key a card"), openKeyCard),
        entry(5, "supervisor", t("Supervisor"), openSupervisor),
        state.alarms.length > 0 && entry(6, "alarms", t("Alarms"), openAlarms),
        entry(7, "sign_on", t("Dealer signs on"), openSignOn),
        state.dealer &&
          me.may_send &&
          entry(8, "sign_off", t("Dealer signs off"), () => send({ do: "sign_off" }, null)),
        entry(9, "language", pgettext("the other language", "Français"), switchLanguage),
        keyless.map(({ allowed, name, label, make }, index) => allowed && entry(10 + index, name, label, make)),
        may("suggest") && entry(10 + keyless.length, "suggest", t("Was a key missed?"), askForSuggestions),
      ],
    );
  };
  openSheet("menu", t("More"), body, { follow });
}

function counted(cards) {
  const copies = new Map();
  for (const each of cards) copies.set(each, (copies.get(each) ?? 0) + 1);
  return [...copies].map(([code, count]) => cardText(code) + (count > 1 ? `\u00a0×${count}` : "")).join("  ") || "–";
}

/** The table's own text for a faulty deck can run to every card, so the list is drawn from the report. */
function deckReport({ read, expected, missing, surplus }) {
  return el(
    "div",
    { class: "report" },
    el("b", {}, t("The cards are not complete: {read} read of {expected}.", { read, expected })),
    el("p", {}, t("Missing: {cards}", { cards: counted(missing) })),
    el("p", {}, t("Surplus: {cards}", { cards: counted(surplus) })),
  );
}

export function openAlarms() {
  const body = el("div", { class: "alarms" });
  const follow = () => {
    const { alarms, deck_check: check } = table.state;
    const faulty =
      check && check.missing.length + check.surplus.length > 0 && alarms.findLast((a) => a.code === "deck_faulty");
    const listed = faulty ? [faulty] : alarms.slice(0, ALARMS_SHOWN);
    const acknowledge = ({ alarm }, index) =>
      keyButton(index + 1, t("Acknowledge"), () => openSupervisor("acknowledge", { alarm }), {
        "data-do": "acknowledge",
      });
    const row = (alarm, index) =>
      el(
        "div",
        { class: "alarm-row" },
        alarm === faulty ? deckReport(check) : el("p", {}, say(alarm.text)),
        alarm.can_acknowledge && acknowledge(alarm, index),
      );
    const more = alarms.length - listed.length;
    redraw(body, [alarms, faulty && check], () => [
      listed.map(row),
      more > 0 && el("p", { class: "quiet" }, t("And {more} more.", { more })),
    ]);
    if (!alarms.length) closeSheet();
  };
  openSheet("alarms", t("Alarms"), body, { follow });
}
