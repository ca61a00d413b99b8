// A form's question about chips that no reader sees: has the dealer moved them yet? It has no default, since a wrong
// answer pays a seat twice or not at all.

import { bettorMark, bettorOf, OWN } from "./bettors.js";
import { el, redraw } from "./dom.js";
import { pgettext, seatName, t } from "./language.js";
import { money } from "./money.js";
import { orderText } from "./orders.js";

/** @import {Order, State} from "./orders.js" */

/** A seat with several orders has no room to spell them out, so they are marked as on the dealer's page. @type {(state: State, order: Order) => string} */
function inBrief({ limits, spec }, { amount, spot }) {
  const whose = bettorOf(spec, spot) === OWN ? "" : `${bettorMark(spec, bettorOf(spec, spot))}\u00a0`;
  return whose + (amount === null ? "?" : `${amount > 0 ? "▲" : "▼"}\u00a0${money(Math.abs(amount), limits)}`);
}

export class MovedQuestion {
  node = el("div", { class: "moved" });
  /** Answers are kept by seat and orders, so that an answer lapses when that seat is told something else. @type {Map<string, boolean>} */
  #answers = new Map();
  /** @type {{seat: number, told: string[], id: string}[]} */
  #asked = [];

  /** @param {() => void} onAnswer */
  constructor(onAnswer) {
    this.onAnswer = onAnswer;
  }

  get isAsked() {
    return this.#asked.length > 0;
  }

  get isAnswered() {
    return this.#asked.every(({ id }) => this.#answers.has(id));
  }

  /** The seats whose chips have moved. */
  get seats() {
    return this.#asked.filter(({ id }) => this.#answers.get(id)).map(({ seat }) => seat);
  }

  /** @param {State} state */
  update(state) {
    const unseen = state.to_move.filter(({ seen }) => !seen);
    this.#asked = [...new Set(unseen.map(({ seat }) => seat))].map((seat) => {
      const orders = unseen.filter((order) => order.seat === seat);
      const told = orders.map((order) => (orders.length > 1 ? inBrief : orderText)(state, order));
      return { seat, told, id: JSON.stringify(orders) };
    });
    redraw(this.node, [this.#asked, [...this.#answers]], () => this.isAsked && this.#view());
  }

  #view() {
    const ids = this.#asked.map(({ id }) => id);
    const [yes, no] = [pgettext("chips", "Moved"), pgettext("chips", "Not yet")];
    const every =
      ids.length > 1 &&
      el(
        "div",
        { "data-seat": "all" },
        this.#button(ids, true, pgettext("chips", "All moved")),
        this.#button(ids, false, pgettext("chips", "None yet")),
      );
    const ofSeat = (/** @type {{seat: number, told: string[], id: string}} */ { seat, told, id }) =>
      el(
        "div",
        { "data-seat": seat },
        el("p", {}, el("b", {}, seatName(seat)), told.join(" ")),
        this.#button([id], true, yes),
        this.#button([id], false, no),
      );
    return [
      el("header", {}, el("h3", {}, t("Has the dealer moved these chips yet?")), every),
      el("div", { class: "seats" }, this.#asked.map(ofSeat)),
    ];
  }

  /** @param {string[]} ids  @param {boolean} hasMoved  @param {string} label */
  #button(ids, hasMoved, label) {
    const onclick = () => {
      for (const id of ids) this.#answers.set(id, hasMoved);
      this.onAnswer();
    };
    const pressed = String(ids.every((id) => this.#answers.get(id) === hasMoved));
    return el("button", { type: "button", "data-moved": String(hasMoved), "aria-pressed": pressed, onclick }, label);
  }
}
