// The supervisors' notes on a replayed round, and the button that saves its dispute file.

import { el, put } from "/web/dom.js";
import { DeclaredForm } from "/web/form.js";
import { language, say, t } from "/web/language.js";
import { dataPath, request, save } from "./asking.js";
import { moment } from "./words.js";

/**
 * @typedef {{ table: string, journal: string, round: number }} Round
 * @typedef {{ by: string, at_ms: number, dispute: string, outcome: string }} Note
 * @typedef {{ ok: boolean, text?: { en: string, fr: string } }} Answer
 */

/** @param {Note} note */
const drawn = ({ by, at_ms, dispute, outcome }) =>
  el(
    "div",
    { class: "notice" },
    el("small", { class: "quiet" }, `${moment(at_ms)} · ${by}`),
    dispute && el("p", {}, el("b", {}, t("Dispute")), " ", dispute),
    outcome && el("p", {}, el("b", {}, t("Outcome")), " ", outcome),
  );

export class Dispute {
  node = el("div", { id: "dispute" });
  /** @type {((message: object) => Promise<Answer>) | null} It is null for a visit that is read only. */
  send = null;
  /** @type {Round | null} */
  #round = null;
  #notes = el("div", { class: "notes" });
  #problem = el("p", { class: "problem", role: "alert" });
  #form = new DeclaredForm({
    attributes: { class: "in-line", hidden: true },
    fields: () => [
      { key: "dispute", label: t("What is disputed") },
      { key: "outcome", label: t("Outcome") },
    ],
    problem: this.#problem,
    button: () => t("Record the note"),
    send: (said) => this.#note(said),
  });

  /**
   * What was typed lasts through a change of language, and never passes to another round.
   * @param {Round} round
   * @param {Note[]} notes
   */
  show(round, notes) {
    if (JSON.stringify(round) !== JSON.stringify(this.#round)) this.#close();
    this.#round = round;
    put(this.#notes, notes.map(drawn));
    put(this.#problem);
    put(this.node, this.#notes, this.#form.draw(), this.#problem);
  }

  buttons() {
    const toggle = () => {
      this.#form.node.hidden = !this.#form.node.hidden;
      this.#form.focus();
    };
    return [
      this.send && el("button", { id: "note", onclick: toggle }, t("Note a dispute")),
      el("button", { id: "dispute-file", onclick: () => this.#download() }, t("Dispute file")),
    ];
  }

  #close() {
    for (const key of ["dispute", "outcome"]) this.#form.fields.type(key, "");
    this.#form.node.hidden = true;
  }

  /** @param {object} said */
  async #note(said) {
    const round = this.#round;
    if (!round || !this.send) return;
    const answer = await this.send({ type: "note", ...round, ...said });
    const fresh = answer.ok ? await request(dataPath("round", round)) : answer;
    if (round !== this.#round) return;
    if (answer.ok) this.#close();
    if (fresh.ok) this.show(round, fresh.notes);
    else put(this.#problem, say(fresh.text));
  }

  async #download() {
    const { table, journal, round } = /** @type {Round} */ (this.#round);
    const answer = await request(dataPath("dispute.html", { table, journal, round, lang: language() }));
    put(this.#problem, !answer.ok && say(answer.text));
    if (answer.ok) save(answer.file, `${table}-${journal}-${round}.html`);
  }
}
