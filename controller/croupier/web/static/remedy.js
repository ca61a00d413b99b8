// One of a supervisor's forms, from when it is opened. It cannot be sent once the round, hold or alarm
// that it was opened for has gone.

import { adjustmentReview, adjustmentText } from "./adjustment.js";
import { el, newId, put, redraw } from "./dom.js";
import { Fields, Unfit, valueOf } from "./fields.js";
import { _, language, pgettext, say, t } from "./language.js";
import { MovedQuestion } from "./moved.js";
import { isOffered, lastEnded } from "./remedy-forms.js";

/** @typedef {import("./remedy-forms.js").State} State */
/** @typedef {import("./remedy-forms.js").Form} Form */
/** @typedef {import("./fields.js").Field} Field */
/** @typedef {import("./fields.js").Values} Values */
/** @typedef {import("./adjustment.js").Limits} Limits */
/** @typedef {{command: Values, told: string, review?: {doubts: unknown[], hand?: Node, question?: string}}} Ready */
/**
 * @typedef {object} Host
 * @property {(command: Values) => Promise<Values | null>} send
 * @property {(round: number) => Promise<import("./adjustment.js").Ended | undefined>} ended
 * @property {(command: Values, told: string) => void} done
 * @property {() => void} discard
 * @property {string} [table]  A page that has several tables reads this name back.
 */

const REASONS = [_("Dealer’s error"), _("Misread by the shoe"), _("Sensor fault"), _("Player’s claim upheld")];
const MOVED_ON = _("The table has moved on, so this form cannot be sent.");

/** A second click of a double click may land on a button that the first one brought. @param {() => void} act */
export const onSingleClick = (act) => (/** @type {MouseEvent} */ event) => event.detail > 1 || act();

export class Remedy {
  #note = el("p", { class: "note-on-form" });
  #reasons = el("div", { class: "choices reasons" });
  #review = el("div", { class: "review", tabindex: -1, hidden: true });
  #problem = el("p", { class: "problem", role: "alert" });
  #submit = el("button", { class: "primary", type: "submit" });
  #back = el("button", { type: "button", "data-review": "back", onclick: onSingleClick(() => this.#ask(null)) });
  #confirm = el("button", {
    type: "button",
    "data-review": "confirm",
    onclick: onSingleClick(() => this.#confirmed()),
  });
  #discard = el("button", { type: "button", "data-discard": true, onclick: onSingleClick(() => this.host.discard()) });
  #moved = new MovedQuestion(() => this.#draw());
  /** The state at the first thing typed. @type {State | null} */
  #begun = null;
  /** @type {Field[]} */
  #asked = [];
  /** @type {Ready | null} */
  #inReview = null;
  /** @type {{signature: string, command: Values} | null} */
  #unanswered = null;
  #refusal = "";
  #busy = false;

  /** @param {string} action  @param {Form} form  @param {Values} values  @param {State} state  @param {Host} host */
  constructor(action, form, values, state, host) {
    this.action = action;
    this.form = form;
    this.state = state;
    this.host = host;
    this.round = this.form.round?.(state);
    this.about = this.#aboutNow();
    this.fields = new Fields({ round: String(lastEnded(state)), ...values }, () => this.#draw(true));
    this.part = form.part?.(state);
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (!this.#inReview) this.#attempt(() => this.#submitted());
    };
    const finish = el("div", { class: "finish" }, this.#problem, this.#confirm, this.#back, this.#submit);
    if (form.compose) finish.prepend(this.#discard);
    const parts = [this.#note, this.fields.node, this.part?.node, this.#reasons, this.#review, this.#moved.node, finish];
    this.node = el("form", { onsubmit }, parts);
    this.node.addEventListener("input", () => (this.#begun ??= this.state), true);
    this.#draw();
  }

  /** Whether it is worth keeping: something has been typed in it, and it is not about one round. */
  get isDraft() {
    return Boolean(this.form.compose && this.#begun);
  }

  get lapsed() {
    return !isOffered(this.state, this.action, this.form) || this.#aboutNow() !== this.about;
  }

  /** @param {State} state */
  update(state) {
    this.state = state;
    if (this.#inReview && this.#review.lang !== language()) this.#ask(null);
    // What is read back is what would be recorded now.
    if (this.#inReview && this.form.compose && !this.#busy && !this.#obstacle()) {
      const ready = this.#composed(this.form.compose);
      if (JSON.stringify(ready) !== JSON.stringify(this.#inReview)) this.#ask(ready);
    }
    this.#draw();
  }

  #aboutNow() {
    return JSON.stringify([this.state.journal, this.form.round?.(this.state), this.form.about?.(this.state)]);
  }

  #obstacle() {
    if (this.lapsed) return say(this.form.lapsed ?? MOVED_ON, { round: this.round });
    return this.form.waits?.(this.state) || this.fields.gone;
  }

  #draw(chosen = false) {
    const { form, fields, state, round } = this;
    // A form that has lapsed is left as it was, and never shows another round's cards.
    if (!this.lapsed) {
      this.#asked = (form.fields?.(state, fields.values) ?? []).flat(Infinity).filter(Boolean);
      const reason = form.reason ? [{ key: "reason", label: t("Reason"), wide: true }] : [];
      fields.show([...this.#asked, ...reason], chosen);
      const note = form.note?.(state, fields.values);
      redraw(this.#note, note, () => [round && el("b", {}, t("Round {round}", { round })), note]);
    }
    this.part?.draw();
    if (form.asksMoved && !this.lapsed) this.#moved.update(/** @type {any} */ (state));
    redraw(this.#reasons, null, () => form.reason && REASONS.map((words) => this.#usualReason(say(words))));
    const [reviewing, obstacle] = [Boolean(this.#inReview), !this.#busy && this.#obstacle()];
    const toFillIn = [this.#note, fields.node, this.part?.node, this.#reasons, this.#discard, this.#submit];
    for (const part of toFillIn.filter(Boolean)) part.hidden = reviewing;
    for (const part of [this.#review, this.#moved.node, this.#confirm, this.#back]) part.hidden = !reviewing;
    this.#submit.disabled = Boolean(obstacle);
    this.#confirm.disabled = Boolean(obstacle) || !this.#moved.isAnswered;
    const doubted = Boolean(this.#inReview?.review?.doubts.length);
    this.#confirm.className = doubted ? "doubted" : "primary";
    redraw(this.#submit, null, () => say(form.name));
    redraw(this.#discard, null, () => pgettext("a form", "Discard"));
    redraw(this.#back, null, () => pgettext("to the form", "Go back"));
    redraw(this.#confirm, doubted, () => (doubted ? t("Record it anyway") : t("Record it")));
    const problem = obstacle || this.#refusal;
    redraw(this.#problem, problem, () => problem);
  }

  /** Makes a button that adds a usual reason to whatever has been typed. @param {string} text */
  #usualReason(text) {
    const onclick = () => {
      const own = REASONS.reduce((rest, words) => rest.replace(say(words), ""), this.fields.values.reason);
      this.fields.type("reason", [own.replace(/[\s·]+$/, ""), text].filter(Boolean).join(" · "));
    };
    return el("button", { type: "button", onclick }, text);
  }

  /** @param {() => Promise<void>} step */
  async #attempt(step) {
    if (this.#busy || this.#obstacle()) return;
    [this.#busy, this.#refusal] = [true, ""];
    try {
      await step();
    } catch (error) {
      if (!(error instanceof Unfit)) throw error;
      this.#refusal = error.message;
    } finally {
      this.#busy = false;
      this.#draw();
    }
  }

  async #submitted() {
    const ready = this.action === "adjust" ? await this.#adjustment() : this.#remedy();
    if (ready.review) this.#ask(ready);
    else await this.#send(ready);
  }

  #confirmed() {
    const ready = this.#inReview;
    if (!ready) return;
    const moved = this.#moved.seats;
    this.#attempt(() => this.#send(moved.length ? { ...ready, command: { ...ready.command, moved } } : ready));
  }

  /** @param {Values} values  @param {Limits} limits  @returns {Values} */
  #command(values, limits) {
    const given = Object.fromEntries(this.#asked.map((each) => [each.key, valueOf(each, values[each.key], limits)]));
    const reason = this.form.reason && values.reason.trim();
    if (!reason && this.form.reason === "needed") throw new Unfit(t("The record needs a reason. Type or tap one."));
    const { what, sign, recorded, ...fields } = given;
    if (sign) fields.amount *= sign;
    if (fields.cage) fields.cage = fields.amount;
    if (what === "card" && fields.change === "insert" && !fields.card && !fields.n) fields.face_down = true;
    const all = Object.entries({ do: this.action, ...recorded, ...fields, reason: reason || null });
    return Object.fromEntries(all.filter(([, value]) => value != null));
  }

  /** @returns {Ready} */
  #remedy() {
    const { form, round } = this;
    if (form.compose) return this.#composed(form.compose);
    const command = this.#command(this.fields.values, this.state.limits);
    const said = this.fields.inWords().map(([, text]) => text);
    const told = [say(form.name), round && t("Round {round}", { round }), ...said].filter(Boolean).join(" · ");
    const review = { doubts: [], question: say(form.review, { round }) };
    return { command, told, review: form.review || this.#moved.isAsked ? review : undefined };
  }

  /** @param {import("./remedy-forms.js").Compose} compose  @returns {Ready} */
  #composed(compose) {
    const given = { ...this.#command(this.fields.values, this.state.limits), ...this.part?.read() };
    const { fields = given, told, doubts } = compose(given, this.state, this.#begun ?? this.state);
    const review = doubts && { question: told, doubts: doubts.filter(Boolean) };
    return { command: { ...fields, do: this.action }, told, review };
  }

  /** The amount is in the round's own currency, which need not be today's. @returns {Promise<Ready>} */
  async #adjustment() {
    const values = { ...this.fields.values };
    const round = valueOf(this.#asked[0], values.round, this.state.limits);
    if (round > lastEnded(this.state)) throw new Unfit(t("Round {round} has not ended. Check the number.", { round }));
    const ended = await this.host.ended(round);
    const limits = ended?.limits ?? this.state.limits;
    const command = { ...this.#command(values, limits), currency: limits.currency };
    const told = adjustmentText(command, limits, this.state.spec);
    return { command, told, review: { question: told, ...adjustmentReview(command, limits, ended) } };
  }

  /** @param {Ready | null} ready */
  #ask(ready) {
    [this.#inReview, this.#refusal, this.#review.lang] = [ready, "", language()];
    const beyondQuestion = [...(this.part?.inWords?.() ?? []), [t("Reason"), ready?.command.reason]];
    const isTold = this.action === "adjust" || this.form.compose;
    const said = isTold ? beyondQuestion.filter(([, text]) => text) : this.fields.inWords();
    put(
      this.#review,
      this.host.table && el("b", { class: "of-table" }, this.host.table),
      ready?.review?.question && el("h3", {}, ready.review.question),
      ready?.review?.hand,
      el(
        "dl",
        {},
        said.map(([label, text]) => el("div", {}, el("dt", {}, label), el("dd", {}, text))),
      ),
      ready?.review?.doubts.map((doubt) => el("p", { class: "doubt" }, doubt)),
    );
    this.#draw();
    // The focus does not go to the button, since a second Enter would press it.
    this.#review.focus();
  }

  /** @param {Ready} ready */
  async #send({ command: fields, told }) {
    // Sent again under the same id, a command that went unanswered cannot act twice.
    const signature = JSON.stringify(fields);
    const turn = this.form.timely && { turn: this.state.turn };
    const command =
      this.#unanswered?.signature === signature ? this.#unanswered.command : { id: newId(), ...fields, ...turn };
    this.#unanswered = { signature, command };
    this.#draw();
    const reply = await this.host.send(command);
    if (reply?.id === command.id) this.#unanswered = null;
    if (reply?.ok) this.host.done(command, told);
    else this.#refusal = say(reply?.text);
  }
}
