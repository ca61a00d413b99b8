// Signing in: a dealer for a spell at the table, and a supervisor for one action.

import { el, newId, put } from "/web/dom.js";
import { pgettext, say, t } from "/web/language.js";
import { screenKeyboard } from "./keyboard.js";
import { isKeying } from "./keys.js";
import { closeSheet, openSheet } from "./sheet.js";
import { ask, keepSession, table } from "./table.js";

// A password that was typed and then left on the screen would be anybody's.
export const FORGET_MS = 60_000;
const NOT_SIGNED_IN = ["bad_name", "bad_password", "too_many", "no_broker", "no_accounts"];

export const isNotSignedIn = (answer) => NOT_SIGNED_IN.includes(answer.code);

/** `attempt(name, password)` resolves to an answer. `done` gets the first that is not a failed sign-in. */
export function openSignIn(role, title, attempt, done, onClose) {
  const input = (name, type, maxlength) =>
    el("input", {
      name,
      type,
      maxlength,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      inputmode: "none",
    });
  const [name, password] = [input("name", "text", 64), input("password", "password", 256)];
  const hint = table.state.simulated ? t("Simulated table: any name will do.") : t("Or scan your badge.");
  const byKeypad = isKeying() && t("On the keypad, + goes to the other field and − closes.");
  const problem = el("p", { class: "problem", role: "alert" });
  const submit = el("button", { class: "primary", type: "submit" }, pgettext("at the table", "Sign in"));
  let forget = 0;
  password.addEventListener("input", () => {
    clearTimeout(forget);
    forget = setTimeout(() => (password.value = ""), FORGET_MS);
  });
  name.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || password.value) return;
    event.preventDefault();
    password.focus();
  });
  const onsubmit = async (event) => {
    event.preventDefault();
    if (submit.disabled) return;
    submit.disabled = true;
    const answer = await attempt(name.value, password.value);
    [submit.disabled, password.value] = [false, ""];
    if (!isNotSignedIn(answer)) return done(answer, problem);
    put(problem, say(answer.text));
    password.focus();
  };
  const labelled = (text, field) => el("label", {}, el("span", {}, text), field);
  const form = el(
    "form",
    { class: "sign-in", "data-role": role, onsubmit },
    el("div", { class: "fields" }, labelled(t("Name"), name), labelled(t("Password"), password), submit),
    el("div", { class: "said" }, problem, el("p", { class: "quiet" }, hint, " ", byKeypad)),
    screenKeyboard([name, password]),
  );
  openSheet("sign-in", title, form, { onClose, stays: true });
  name.focus();
}

/** Fills in the sign-in that is on show and sends it, if it is for the badge's role. Says whether it was. */
export function scanIntoSignIn({ role, name, password }) {
  const form = document.querySelector(`#sheet form[data-role=${role}]`);
  if (!form) return false;
  [form.elements.name.value, form.elements.password.value] = [name, password];
  form.requestSubmit();
  return true;
}

export async function signOn(name, password) {
  const answer = await ask({ type: "sign_on", name, password, command: { id: newId() } });
  if (answer.ok) await keepSession(answer.token);
  return answer;
}

export function openSignOn() {
  const done = (answer, problem) => (answer.ok ? closeSheet() : put(problem, say(answer.text)));
  openSignIn("dealer", t("Dealer: sign on"), signOn, done);
}

/** A touch on a field to type in brings up the keyboard. A mouse or a real keyboard has no need of it. */
export function offerKeyboard(event, back) {
  const field = event.target;
  if (event.pointerType !== "touch" || field.tagName !== "INPUT" || field.inputMode === "none") return;
  const copy = el("input", { value: field.value, maxlength: field.maxLength, inputmode: "none" });
  const finish = (submitted) => {
    submitted.preventDefault();
    field.value = copy.value;
    field.dispatchEvent(new Event("input"));
    back();
  };
  const fields = el(
    "div",
    { class: "fields" },
    el("label", {}, copy),
    el("button", { class: "primary", type: "submit" }, "OK"),
  );
  const form = el("form", { class: "sign-in", onsubmit: finish }, fields, screenKeyboard([copy]));
  openSheet("typing", field.labels[0].firstChild.textContent, form, { onClose: back, stays: true });
  copy.focus();
}
