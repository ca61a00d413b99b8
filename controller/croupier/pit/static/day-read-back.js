// The dialog in which an entry in the books is read back, and then sent.

import { el, put } from "/web/dom.js";
import { say, t } from "/web/language.js";

/**
 * @typedef {object} ToReadBack
 * @property {string} title
 * @property {unknown[]} told
 * @property {(string | false)[]} doubts
 * @property {string} label  The label of the button that sends it.
 * @property {object} message
 * @property {() => void} [back]  Goes back to the form that it came from.
 */

export class ReadBack {
  dialog = el("dialog", { class: "box" });
  #ask;

  /** @param {(message: object) => Promise<Record<string, any>>} ask */
  constructor(ask) {
    this.#ask = ask;
  }

  /** @param {Element} content  @param {{focus: () => void}} focused */
  open(content, focused) {
    put(this.dialog, content);
    if (!this.dialog.open) this.dialog.showModal();
    focused.focus();
  }

  /** The focus goes to the button that cancels, so that an Enter which is held or pressed twice sends nothing. @param {ToReadBack} toReadBack */
  show({ title, told, doubts, label, message, back }) {
    const problem = el("p", { class: "problem", role: "alert" });
    const send = async () => {
      button.disabled = true;
      const answer = await this.#ask(message);
      button.disabled = false;
      put(problem, say(answer.text));
      if (!answer.ok) return;
      this.dialog.close();
      dispatchEvent(new Event("hashchange"));
    };
    const raised = doubts.filter(Boolean);
    const button = el("button", { class: raised.length ? "doubted" : "primary", "data-send": true, onclick: send }, label);
    const leave = el("button", { onclick: back ?? (() => this.dialog.close()) }, back ? t("Change it") : t("Cancel"));
    const content = el(
      "div",
      { class: "read-back" },
      el("h3", {}, title),
      told.map((line) => el("p", {}, line)),
      raised.map((doubt) => el("p", { class: "notice doubt", "data-need": "alarm" }, doubt)),
      problem,
      el("div", { class: "line" }, button, leave),
    );
    this.open(content, leave);
  }
}
