// A form that is built from its declaration. Those that follow a live table's state are built by remedy.js instead.

import { arrange, el, put, redraw } from "./dom.js";
import { Fields, Unfit } from "./fields.js";
import { say } from "./language.js";

/** @import {Field} from "./fields.js" */
/** @import {Words} from "./spec.js" */
/** @typedef {Record<string, string>} Given */
/** @typedef {{ok?: boolean, text?: Words} | void} Answer */
/**
 * @typedef {object} Declared
 * @property {() => unknown[]} fields  Each is a `Field`. Anything that is false is left out.
 * @property {() => string | false} button  The label of the button that sends the form, or false if it cannot be sent.
 * @property {(given: Given) => Answer | Promise<Answer>} send  A refusal, or an `Unfit` that it throws, is shown.
 * @property {object} [attributes]  These go on the form's element.
 * @property {boolean} [isQuiet]  Whether its button is a plain one, since the page has a more important one.
 * @property {HTMLElement} [problem]  Where refusals go, if the view has a place of its own for them.
 * @property {() => unknown} [above]
 * @property {() => unknown} [beside]  This goes next to the button.
 * @property {() => unknown} [below]
 */

export class DeclaredForm {
  #finish = el("div", { class: "finish" });
  #above = el("div", { class: "around" });
  #beside = el("div", { class: "around" });
  #below = el("div", { class: "around" });
  #isSending = false;
  #declared;

  /** @param {Declared} declared  @param {Given} values  What the fields hold at first. */
  constructor(declared, values = {}) {
    this.#declared = declared;
    this.problem = declared.problem ?? el("p", { class: "problem", role: "alert" });
    this.fields = new Fields(values, (field) => field.sendsForm && this.submit());
    this.button = el("button", { type: "submit", class: !declared.isQuiet && "primary" });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      void this.#send();
    };
    const parts = [this.#above, this.fields.node, this.#finish, !declared.problem && this.problem, this.#below];
    this.node = el("form", { ...declared.attributes, onsubmit }, parts);
  }

  /** It keeps what was typed. What lies around the fields is made again only if `facts` or the language has changed. */
  draw(/** @type {unknown} */ facts = null) {
    const { fields, button, above, beside, below } = this.#declared;
    this.fields.show(/** @type {Field[]} */ (fields().filter(Boolean)), false);
    const label = button();
    redraw(this.button, label, () => label);
    arrange(this.#finish, label ? [this.#beside, this.button] : []);
    redraw(this.#above, facts, () => above?.());
    redraw(this.#beside, facts, () => beside?.());
    redraw(this.#below, facts, () => below?.());
    return this.node;
  }

  /** @returns {Given} */
  get given() {
    return /** @type {Given} */ (Object.fromEntries(new FormData(this.node)));
  }

  submit() {
    this.node.requestSubmit();
  }

  focus() {
    this.fields.node.querySelector("input, select")?.focus();
  }

  async #send() {
    if (this.#isSending) return;
    this.#isSending = true;
    try {
      const answer = await this.#declared.send(this.given);
      if (answer) put(this.problem, !answer.ok && say(answer.text));
    } catch (error) {
      if (!(error instanceof Unfit)) throw error;
      put(this.problem, error.message);
    } finally {
      this.#isSending = false;
    }
  }
}
