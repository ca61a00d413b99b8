// A supervisor's forms, on the dealer's page and in the pit: a button for each that the table allows, and the open one.

import { endedOnShow } from "./adjustment.js";
import { arrange, el, redraw } from "./dom.js";
import { say, t } from "./language.js";
import { FORMS, lastEnded, offeredIn } from "./remedy-forms.js";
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
  #tabs = Object.keys(FORMS).map((action) =>
    el("button", { type: "button", "data-remedy": action, onclick: onSingleClick(() => this.#choose(action)) }),
  );
  /** @type {State | null} */
  #state = null;
  /** @type {Remedy | null} */
  #form = null;
  /** @type {{action: string | null, values: Values} | null} */
  #wanted = null;
  /** The latest, which may leave the screen while its adjustment is typed. @type {Ended | undefined} */
  #ended;

  /**
   * @param {import("./remedy.js").Host["send"]} send  gets a whole command, with its `id`, and resolves to the reply,
   *   or to null if it was called off. A refusal is shown in the form.
   * @param {import("./remedy.js").Host["done"]} onDone  follows a success, with what was recorded in words.
   * @param {import("./remedy.js").Host["ended"]} lookUp  finds a past round, for a page that has an archive.
   */
  constructor(send, onDone = () => {}, lookUp = async () => undefined) {
    this.send = send;
    this.onDone = onDone;
    this.lookUp = lookUp;
  }

  get isOpen() {
    return this.#form !== null;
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
    const offered = offeredIn(state);
    if (this.#wanted) {
      const first = offered.includes("end_check") ? "end_check" : offered[0];
      const action = this.#wanted.action ?? first;
      this.#form = action ? this.#make(action, this.#wanted.values, state) : null;
      this.#wanted = null;
    }
    this.#form?.update(state);
    const open = this.#form?.action;
    const tabs = this.#tabs.filter(({ dataset }) => dataset.remedy === open || offered.includes(dataset.remedy));
    for (const tab of tabs) {
      redraw(tab, null, () => say(FORMS[tab.dataset.remedy].name));
      tab.ariaPressed = String(tab.dataset.remedy === open);
    }
    arrange(this.#choices, tabs);
    redraw(this.#nothing, null, () => t("Nothing needs a supervisor now."));
    arrange(this.node, [tabs.length ? this.#choices : this.#nothing, this.#form?.node].filter(Boolean));
  }

  /** A form that has lapsed hands on its reason, since the table and not the supervisor ended it. @param {string} action */
  #choose(action) {
    const form = this.#form;
    const again = action === form?.action;
    if (!this.#state || (again && !form.lapsed)) return;
    if (offeredIn(this.#state).includes(action)) {
      this.open(action, form?.lapsed ? { reason: form.fields.values.reason ?? "" } : {});
    } else {
      this.#form = null;
      this.update(this.#state);
    }
  }

  /** @param {string} action  @param {Values} values  @param {State} state */
  #make(action, values, state) {
    const onShow = this.#ended;
    /** @type {Remedy} */
    const form = new Remedy(action, values, state, {
      send: this.send,
      ended: async (round) => (await this.lookUp(round)) ?? [this.#ended, onShow].find((each) => each?.round === round),
      done: (command, told) => {
        if (this.#form === form) this.#form = null;
        this.update(this.#state ?? state);
        this.onDone(command, told);
      },
    });
    return form;
  }
}
