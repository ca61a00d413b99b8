// Signing in: a dealer for a spell at the table, and a supervisor for one action.

import { el, newId, put } from "/web/dom.js";
import { pgettext, say, t } from "/web/language.js";
import { Remedies } from "/web/remedies.js";
import { screenKeyboard } from "./keyboard.js";
import { refuse, toast } from "./notices.js";
import { closeSheet, openSheet } from "./sheet.js";
import { ask, keepSession, table } from "./table.js";

// A password that was typed and then left on the screen would be anybody's.
const FORGET_MS = 60_000;
const NOT_SIGNED_IN = ["bad_name", "bad_password", "too_many", "no_broker", "no_accounts"];

/** `attempt(name, password)` resolves to an answer. `done` gets the first that is not a failed sign-in. */
function openSignIn(title, attempt, done, onClose) {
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
  const hint = table.state.simulated && t("Simulated table: any name will do.");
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
    if (!NOT_SIGNED_IN.includes(answer.code)) return done(answer, problem);
    put(problem, say(answer.text));
    password.focus();
  };
  const labelled = (text, field) => el("label", {}, el("span", {}, text), field);
  const form = el(
    "form",
    { class: "sign-in", onsubmit },
    el("div", { class: "fields" }, labelled(t("Name"), name), labelled(t("Password"), password), submit),
    el("div", { class: "said" }, problem, hint && el("p", { class: "quiet" }, hint)),
    screenKeyboard([name, password]),
  );
  openSheet("sign-in", title, form, { onClose, stays: true });
  name.focus();
}

export function openSignOn() {
  const attempt = (name, password) => ask({ type: "sign_on", name, password, command: { id: newId() } });
  openSignIn(t("Dealer: sign on"), attempt, async (answer, problem) => {
    if (!answer.ok) return put(problem, say(answer.text));
    await keepSession(answer.token);
    closeSheet();
  });
}

function openSupervisorsSignIn(command, done, onClose) {
  const attempt = (name, password) => ask({ type: "supervise", name, password, command });
  openSignIn(t("Supervisor: sign in for this action"), attempt, done, onClose);
}

/** For a command that needs no form. */
export function sendAsSupervisor(fields) {
  openSupervisorsSignIn({ id: newId(), ...fields }, (answer) => {
    closeSheet();
    if (!answer.ok) refuse(say(answer.text));
  });
}

/** A touch on a field to type in brings up the keyboard. A mouse or a real keyboard has no need of it. */
function offerKeyboard(event, back) {
  const field = event.target;
  if (event.pointerType !== "touch" || field.tagName !== "INPUT") return;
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

export function openSupervisor(action = null, values = {}) {
  const title = t("Supervisor");
  const show = () =>
    openSheet("supervisor", title, forms.node, { follow: () => forms.update(table.state), stays: true });
  const signAndSend = (command) =>
    new Promise((resolve) => {
      const finish = (answer) => {
        show();
        resolve(answer);
      };
      openSupervisorsSignIn(command, finish, () => finish(null));
    });
  const forms = new Remedies(signAndSend, (command, told) => {
    closeSheet();
    if (command.do === "adjust") toast(t("✓ Done, and recorded: {what}", { what: told }));
  });
  forms.node.addEventListener("click", (event) => offerKeyboard(event, show));
  forms.open(action, values);
  show();
}
