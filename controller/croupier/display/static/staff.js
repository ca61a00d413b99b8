// Signing in: a dealer for a spell at the table, and a supervisor for one action.

import { el, newId } from "/web/dom.js";
import { DeclaredForm } from "/web/form.js";
import { pgettext, t } from "/web/language.js";
import { screenKeyboard } from "./keyboard.js";
import { isKeying } from "./keys.js";
import { closeSheet, openSheet } from "./sheet.js";
import { ask, keepSession, table } from "./table.js";

// A password that was typed and then left on the screen would be anybody's.
export const FORGET_MS = 60_000;
const NOT_SIGNED_IN = ["bad_name", "bad_password", "too_many", "no_broker", "no_accounts"];

export const isNotSignedIn = (answer) => NOT_SIGNED_IN.includes(answer.code);

let signIn = null;

/** `attempt(name, password)` resolves to an answer. `done` gets the first that is not a failed sign-in, and may give a refusal back. */
export function openSignIn(role, title, attempt, done, onClose) {
  const input = (type, maxlength) => ({ type, maxlength, autocapitalize: "off", spellcheck: "false", inputmode: "none" });
  const hint = table.state.simulated ? t("Simulated table: any name will do.") : t("Or scan your badge.");
  const byKeypad = isKeying() && t("On the keypad, + goes to the other field and − closes.");
  const form = new DeclaredForm({
    attributes: { class: "sign-in", "data-role": role },
    fields: () => [
      { key: "name", label: t("Name"), input: input("text", 64) },
      { key: "password", label: t("Password"), input: input("password", 256) },
    ],
    button: () => pgettext("at the table", "Sign in"),
    below: () => [el("p", { class: "quiet" }, hint, " ", byKeypad), screenKeyboard([...form.fields.node.querySelectorAll("input")])],
    async send(given) {
      const answer = await attempt(given.name, given.password);
      form.fields.type("password", "");
      if (!isNotSignedIn(answer)) return done(answer);
      password.focus();
      return answer;
    },
  });
  form.draw();
  const [name, password] = ["name", "password"].map((key) => form.fields.control(key));
  let forget = 0;
  password.addEventListener("input", () => {
    clearTimeout(forget);
    forget = setTimeout(() => form.fields.type("password", ""), FORGET_MS);
  });
  name.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || password.value) return;
    event.preventDefault();
    password.focus();
  });
  signIn = form;
  openSheet("sign-in", title, form.node, { onClose, stays: true });
  name.focus();
}

/** Fills in the sign-in that is on show and sends it, if it is for the badge's role. Says whether it was. */
export function scanIntoSignIn({ role, name, password }) {
  if (!signIn?.node.isConnected || signIn.node.dataset.role !== role) return false;
  signIn.fields.type("name", name);
  signIn.fields.type("password", password);
  signIn.submit();
  return true;
}

export async function signOn(name, password) {
  const answer = await ask({ type: "sign_on", name, password, command: { id: newId() } });
  if (answer.ok) await keepSession(answer.token);
  return answer;
}

export function openSignOn() {
  const done = (answer) => (answer.ok ? closeSheet() : answer);
  openSignIn("dealer", t("Dealer: sign on"), signOn, done);
}

/** A touch on a field to type in brings up the keyboard. A mouse or a real keyboard has no need of it. */
export function offerKeyboard(event, back) {
  const field = event.target;
  if (event.pointerType !== "touch" || field.tagName !== "INPUT" || field.inputMode === "none") return;
  const declared = {
    attributes: { class: "sign-in" },
    fields: () => [{ key: "copy", label: "", input: { maxlength: field.maxLength, inputmode: "none" } }],
    button: () => "OK",
    below: () => screenKeyboard([form.fields.control("copy")]),
    send({ copy }) {
      field.value = copy;
      field.dispatchEvent(new Event("input"));
      back();
    },
  };
  const form = new DeclaredForm(declared, { copy: field.value });
  openSheet("typing", field.labels[0].firstChild.textContent, form.draw(), { onClose: back, stays: true });
  form.focus();
}
