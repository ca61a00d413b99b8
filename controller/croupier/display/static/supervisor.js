// The supervisor's dialog. A sign-in, or a badge scanned beforehand, is for one action.

import { arrange, el, newId, redraw } from "/web/dom.js";
import { pgettext, say, t } from "/web/language.js";
import { LEDGER_FORMS } from "/web/ledger-forms.js";
import { Remedies } from "/web/remedies.js";
import { TABLE_FORMS } from "/web/table-forms.js";
import { receipt, refuse, toast } from "./notices.js";
import { closeSheet, openSheet, sheetName } from "./sheet.js";
import { FORGET_MS, isNotSignedIn, offerKeyboard, openSignIn, scanIntoSignIn } from "./staff.js";
import { ask, table } from "./table.js";

/** @import {Badge} from "/web/badge.js" */
/** @import {Values} from "/web/fields.js" */

const TITLES = {
  round: () => pgettext("kind of form", "Play"),
  tray: () => t("Tray"),
  table: () => pgettext("kind of form", "Table"),
};
/** @typedef {keyof typeof TITLES} Section */

/** @type {Badge | null} */
let badge = null;
let forget = 0;
/** @type {Section} */
let section = "round";

const body = el("div", { class: "supervisor" });
const who = el("b", { class: "who" });
const tabs = /** @type {Section[]} */ (Object.keys(TITLES)).map((name) =>
  el("button", { type: "button", "data-section": name, onclick: () => turnTo(name) }),
);
// The round's forms are made afresh each time. The others outlast the dialog, since the dealer may need the screen.
const forms = {
  round: new Remedies(signAndSend, done),
  tray: new Remedies(signAndSend, done, { forms: LEDGER_FORMS }),
  table: new Remedies(signAndSend, done, { forms: TABLE_FORMS }),
};
body.addEventListener("click", (/** @type {PointerEvent} */ event) => offerKeyboard(event, show));

/** @param {Section} name */
function turnTo(name) {
  section = name;
  follow();
}

function follow() {
  forms[section].update(/** @type {any} */ (table.state));
  arrange(body, [forms[section].node]);
  for (const tab of tabs) {
    redraw(tab, null, TITLES[/** @type {Section} */ (tab.dataset.section)]);
    tab.ariaPressed = String(tab.dataset.section === section);
  }
  who.textContent = badge ? `✓ ${badge.name}` : "";
}

function show() {
  const beside = [who, el("nav", {}, tabs)];
  openSheet("supervisor", t("Supervisor"), body, { follow, beside, onClose: leave, stays: true });
}

function leave() {
  turnAway();
  closeSheet();
}

/** @param {Values} command  @param {string} told */
function done(command, told) {
  turnAway();
  if (sheetName() === "supervisor") closeSheet();
  if (section !== "round" || command.do === "adjust") toast(t("✓ Done, and recorded: {what}", { what: told }));
}

/** @type {(command: Values, finish: (answer: any) => void, onClose?: () => void) => void} */
function askWhoSupervises(command, finish, onClose) {
  /** @type {(name: string, password: string) => Promise<Values>} */
  const attempt = (name, password) => ask({ type: "supervise", name, password, command });
  openSignIn("supervisor", t("Supervisor: sign in for this action"), attempt, finish, onClose);
}

/** @param {Values} command  @returns {Promise<Values | null>} */
async function signAndSend(command) {
  if (badge) {
    const answer = await ask({ type: "supervise", name: badge.name, password: badge.password, command });
    if (isNotSignedIn(answer)) turnAway();
    return answer;
  }
  return new Promise((resolve) => {
    const finish = (/** @type {Values | null} */ answer) => {
      show();
      resolve(answer);
    };
    askWhoSupervises(command, finish, () => finish(null));
  });
}

function turnAway() {
  badge = null;
  who.textContent = "";
}

/** Asks for a supervisor's sign-in, and sends a command that needs no form. @param {Values} fields */
export function sendAsSupervisor(fields) {
  askWhoSupervises({ id: newId(), ...fields }, (answer) => {
    closeSheet();
    if (!answer.ok) refuse(say(answer.text));
  });
}

/** @param {string | null} action  @param {Values} values */
export function openSupervisor(action = null, values = {}) {
  const { hold, phase } = /** @type {any} */ (table.state);
  turnAway();
  forms.round = new Remedies(signAndSend, done);
  forms.round.open(action, values);
  if (action || hold) section = "round";
  else if (!forms[section].isBegun) section = phase === "closed" ? "tray" : "round";
  show();
}

/** The broker judges the badge when the action is sent. @param {Badge} scanned */
export function admit(scanned) {
  if (scanIntoSignIn(scanned)) return;
  if (sheetName() === "typing") receipt(`✓ ${scanned.name}`);
  else if (sheetName() !== "supervisor") openSupervisor();
  badge = scanned;
  clearTimeout(forget);
  forget = setTimeout(turnAway, FORGET_MS);
  follow();
}
