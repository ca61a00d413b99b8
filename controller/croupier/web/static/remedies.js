// A supervisor's forms, on the dealer's page and in the pit: a button for each that the table allows, and the open one.

import { endedOnShow } from "./adjustment.js";
import { arrange, el, redraw } from "./dom.js";
import { say, t } from "./language.js";
import { FORMS, isOffered, lastEnded } from "./remedy-forms.js";
import { onSingleClick, Remedy } from "./remedy.js";

/** @typedef {import("./remedy-forms.js").State} State */
/** @typedef {import("./fields.js").Values} Values */
/** @typedef {import("./adjustment.js").Ended} Ended */

/**
 * const forms = new Remedies(send, onDone);  parent.append(forms.node);  forms.update(state) with every new state.
 *
 * No form is open until its button is pressed, or `forms.open("acknowledge", {alarm: 3})` is called. `open(null)` takes
 * the first that is offered. No state opens, closes or empties a form.
 */
export class Remedies {
  node = el("div", { class: "remedies" });
  #choices = el("div", { class: "choices" });
  #nothing = el("p");
  /** What was typed in the forms that are not on show. @type {Map<string, Remedy>} */
  #drafts = new Map();
  /** @type {State | null} */
  #state = null;
  /** @type {Remedy | null} */
  #form = null;
  /** @type {{action: string | null, values: Values} | null} */
  #wanted = null;
  /** This is the latest round to have ended. It may leave the screen while its adjustment is typed. @type {Ended | undefined} */
  #ended;

  /**
   * @param {import("./remedy.js").Host["send"]} send  gets a whole command, with its `id`, and resolves to the reply,
   *   or to null if it was called off. A refusal is shown in the form.
   * @param {import("./remedy.js").Host["done"]} onDone  follows a success, with what was recorded in words.
   * @param {{lookUp?: import("./remedy.js").Host["ended"], forms?: typeof FORMS, table?: string}} options  `lookUp` finds
   *   a past round, for a page that has an archive. `forms` are those to offer, if not the round's.
   */
  constructor(send, onDone = () => {}, { lookUp = async () => undefined, forms = FORMS, table } = {}) {
    this.table = table;
    this.forms = forms;
    this.tabs = Object.keys(forms).map((action) =>
      el("button", { type: "button", "data-remedy": action, onclick: onSingleClick(() => this.#choose(action)) }),
    );
    this.send = send;
    this.onDone = onDone;
    this.lookUp = lookUp;
  }

  get isOpen() {
    return this.#form !== null || this.#drafts.size > 0;
  }

  get isBegun() {
    return Boolean(this.#form?.isDraft) || this.#drafts.size > 0;
  }

  /** @param {string | null} action  @param {Values} values */
  open(action, values = {}) {
    this.#wanted = { action, values };
    if (this.#state) this.update(this.#state);
  }

  /** @param {State} state */
  update(state) {
    if (state.journal !== this.#state?.journal) this.#ended = undefined;
    if (state.showing === lastEnded(state)) this.#ended = endedOnShow(state);
    this.#state = state;
    const offered = this.#offered(state);
    for (const [action, draft] of this.#drafts) {
      draft.update(state);
      if (draft.lapsed) this.#drafts.delete(action);
    }
    if (this.#wanted) {
      const likeliest = offered.find((each) => !this.forms[each].isUnlikely?.(state));
      const first = offered.includes("end_check") ? "end_check" : (likeliest ?? "");
      const action = this.#wanted.action ?? first;
      if (this.#form?.isDraft && !this.#form.lapsed) this.#drafts.set(this.#form.action, this.#form);
      this.#form = action ? (this.#drafts.get(action) ?? this.#make(action, this.#wanted.values, state)) : null;
      this.#drafts.delete(action);
      this.#wanted = null;
    }
    this.#form?.update(state);
    const open = this.#form?.action;
    const tabs = this.tabs.filter(({ dataset }) => dataset.remedy === open || offered.includes(dataset.remedy));
    for (const tab of tabs) {
      redraw(tab, null, () => say(this.forms[tab.dataset.remedy].name));
      tab.ariaPressed = String(tab.dataset.remedy === open);
    }
    arrange(this.#choices, tabs);
    redraw(this.#nothing, null, () => t("Nothing needs a supervisor now."));
    arrange(this.node, [tabs.length ? this.#choices : this.#nothing, this.#form?.node].filter(Boolean));
  }

  /** @param {State} state */
  #offered(state) {
    return Object.keys(this.forms).filter((action) => isOffered(state, action, this.forms[action]));
  }

  /** A form that has lapsed hands on its reason, since the table and not the supervisor ended it. @param {string} action */
  #choose(action) {
    const form = this.#form;
    const again = action === form?.action;
    if (!this.#state || (again && !form.lapsed)) return;
    if (this.#offered(this.#state).includes(action)) {
      this.open(action, form?.lapsed ? { reason: form.fields.values.reason ?? "" } : {});
    } else {
      this.#form = null;
      this.update(this.#state);
    }
  }

  /** @param {string} action  @param {Values} values  @param {State} state */
  #make(action, values, state) {
    const onShow = this.#ended;
    const discard = () => {
      if (this.#form === form) this.#form = null;
      if (this.#drafts.get(action) === form) this.#drafts.delete(action);
      this.update(this.#state ?? state);
    };
    /** @type {Remedy} */
    const form = new Remedy(action, this.forms[action], values, state, {
      table: this.table,
      send: this.send,
      ended: async (round) => (await this.lookUp(round)) ?? [this.#ended, onShow].find((each) => each?.round === round),
      discard,
      done: (command, told) => {
        discard();
        this.onDone(command, told);
      },
    });
    return form;
  }
}
