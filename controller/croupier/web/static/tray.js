// Chips by denomination with their running total, or just an amount. It never says what the tray should hold.

import { arrange, el, redraw } from "./dom.js";
import { Unfit } from "./fields.js";
import { t } from "./language.js";
import { decimalPoint, money, parseMoney, partedThousands } from "./money.js";

/** @import {State} from "./remedy-forms.js" */

const USUAL_CHIPS = [1, 2.5, 5, 25, 100, 500, 1000];
const MOST_CHIPS = 24;
const COUNT = /^\d{1,6}$/;

/** Gives the chip values of the table's last count, or else a usual set. @type {(state: State) => number[]} */
function denominations({ ledger, limits }) {
  if (ledger?.denominations?.length) return ledger.denominations;
  const unit = limits.decimals ? 10 ** limits.decimals : 10 ** Math.max(0, Math.floor(Math.log10(limits.min_bet / 5)));
  return USUAL_CHIPS.map((each) => each * unit).filter(Number.isInteger);
}

/** @type {(name: string) => HTMLInputElement} */
const figures = (name) => el("input", { name, maxlength: 14, inputmode: "none", autocomplete: "off" });

/** @type {(input: HTMLInputElement) => HTMLElement} */
const cell = (input) => el("label", {}, el("span"), input);

/** @type {(input: HTMLInputElement, text: string) => void} */
const title = (input, text) => void redraw(input.previousSibling, text, () => text);

export class Tray {
  /** The inputs are kept by the value of one chip. @type {Map<number, HTMLInputElement>} */
  #counts = new Map();
  #another = figures("another");
  #amount = figures("amount");
  #total = el("output");
  #grid = el("div", { class: "counts" });
  #pad = el("div", { class: "figures-pad", onmousedown: (/** @type {Event} */ event) => event.preventDefault() });
  #active = this.#amount;

  /** @param {State} state  @param {{mayBeEmpty: boolean}} options */
  constructor(state, { mayBeEmpty }) {
    this.limits = state.limits;
    this.mayBeEmpty = mayBeEmpty;
    for (const value of denominations(state)) this.#add(value);
    cell(this.#another).classList.add("another");
    const sum = cell(this.#amount);
    sum.classList.add("sum");
    sum.append(this.#total);
    this.node = el("div", { class: "tray" }, this.#grid, sum, this.#pad);
    this.node.addEventListener("input", () => this.draw());
    this.node.addEventListener("focusin", (/** @type {FocusEvent} */ { target }) => {
      if (target instanceof HTMLInputElement) this.#activate(target);
    });
    this.node.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement) || event.target === this.#amount) return;
      event.preventDefault();
      this.#next();
    });
    this.draw();
  }

  draw() {
    const { limits } = this;
    for (const [value, input] of this.#counts) {
      title(input, `${money(value, limits)} ×`);
      input.ariaInvalid = String(Boolean(input.value.trim()) && !COUNT.test(input.value.trim()));
    }
    title(this.#another, t("Other chip"));
    const inputs = [...this.#inOrder(), ...(this.#counts.size < MOST_CHIPS ? [this.#another] : [])];
    arrange(
      this.#grid,
      inputs.map((input) => input.parentElement),
    );
    const chips = this.#chips();
    [this.#amount.hidden, this.#total.hidden] = [chips.length > 0, !chips.length];
    title(this.#amount, chips.length ? t("Total, {currency}", limits) : t("Or just the amount, {currency}", limits));
    this.#total.textContent = chips.every(({ count }) => count >= 0) ? money(worth(chips), limits) : "?";
    for (const input of [...inputs, this.#amount]) input.classList.toggle("active", input === this.#active);
    redraw(this.#pad, null, () => this.#keys());
  }

  read() {
    const chips = this.#chips();
    const unread = chips.find(({ count }) => Number.isNaN(count));
    if (unread) {
      throw new Unfit(t("Chips of {value}: type how many, such as 40.", { value: money(unread.value, this.limits) }));
    }
    if (this.#another.value.trim()) throw new Unfit(t("Other chip: type its value and press ↵, or erase it."));
    const amount = chips.length ? worth(chips) : parseMoney(this.#amount.value, this.limits);
    if (amount === null || !(amount || this.mayBeEmpty)) {
      const parted = amount === null && partedThousands(this.#amount.value);
      throw new Unfit(parted || t("Type how many there are of each chip, or an amount such as 5000."));
    }
    return chips.length ? { amount, chips } : { amount };
  }

  inWords() {
    return this.#chips().map(({ value, count }) => [`${money(value, this.limits)} ×`, String(count)]);
  }

  /** Gives the counts that have been typed. A text that is no count gives NaN. */
  #chips() {
    return [...this.#counts]
      .map(([value, input]) => ({ value, typed: input.value.trim() }))
      .filter(({ typed }) => typed)
      .map(({ value, typed }) => ({ value, count: COUNT.test(typed) ? Number(typed) : NaN }))
      .sort((a, b) => a.value - b.value);
  }

  #inOrder() {
    return [...this.#counts].sort(([a], [b]) => a - b).map(([, input]) => input);
  }

  /** @param {number} value */
  #add(value) {
    const input = this.#counts.get(value) ?? figures(`chips-${value}`);
    if (!input.parentElement) cell(input);
    this.#counts.set(value, input);
    return input;
  }

  /** @param {HTMLInputElement} input */
  #activate(input) {
    this.#active = input;
    this.draw();
    input.focus();
  }

  #next() {
    if (this.#active === this.#another) {
      const value = parseMoney(this.#another.value, this.limits);
      if (!value) return;
      this.#another.value = "";
      return this.#activate(this.#add(value));
    }
    const inputs = this.#inOrder();
    this.#activate(inputs[(inputs.indexOf(this.#active) + 1) % inputs.length]);
  }

  #keys() {
    /** @type {(label: string, onclick: () => void, more?: object) => HTMLElement} */
    const key = (label, onclick, more) =>
      el("button", { type: "button", tabindex: -1, "data-pad": label, onclick, ...more }, label);
    const edit = (/** @type {(text: string) => string} */ change) => () => {
      if (this.#active.hidden) return;
      this.#active.value = change(this.#active.value).slice(0, this.#active.maxLength);
      this.#active.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const repeats = { "data-repeats": true };
    const sign = (/** @type {string} */ typed) =>
      key(
        typed,
        edit((text) => text + typed),
        repeats,
      );
    return [
      [..."7894561230", decimalPoint()].map(sign),
      key(
        "⌫",
        edit((text) => text.slice(0, -1)),
        { "aria-label": t("Erase"), ...repeats },
      ),
      key("↵", () => this.#next(), { "aria-label": t("Next chip"), class: "next" }),
    ];
  }
}

/** @type {(chips: {value: number, count: number}[]) => number} */
const worth = (chips) => chips.reduce((sum, { value, count }) => sum + value * count, 0);
