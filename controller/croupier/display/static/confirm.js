// By keypad, what cannot be undone takes one more key, which ends no stake and follows no other key of play.

import { el } from "/web/dom.js";
import { t } from "/web/language.js";
import { keyButton } from "./keys.js";
import { closingSheet, openSheet } from "./sheet.js";

/**
 * Makes a button's handler. A tap acts at once, since whoever taps is looking.
 * @param {string} question
 * @param {() => unknown} action
 * @param {{stands: () => boolean, picture?: () => Node}} options `stands` says whether the question still does.
 * @returns {(event: MouseEvent) => void}
 */
export const confirmed =
  (question, action, { stands, picture }) =>
  (event) => {
    const act = closingSheet(action);
    if (event.detail) return act();
    const yes = keyButton("*", t("Confirm"), act, { class: "primary", "data-do": "confirm" });
    openSheet("confirm", question, el("div", { class: "question" }, picture?.(), yes), { follow: stands });
  };
