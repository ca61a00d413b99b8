// Form fields that outlast what a live table does. A control is made once and never replaced, and only its user
// changes what it holds: a choice that is no longer on offer stays chosen, and cannot be sent.

import { arrange, el, redraw } from "./dom.js";
import { t } from "./language.js";
import { parseMoney, partedThousands } from "./money.js";

/** @typedef {[value: any, text: string]} Option */
/** @typedef {Record<string, any>} Values */
/**
 * A field with `options` is a choice, and `gone` says why a chosen option has left them. Choosing sends the form at once
 * if the field `sendsForm`. Any other field is typed, and `input` has further attributes for its control.
 * @typedef {{key: string, label: string, options?: Option[], gone?: string, kind?: "money" | "count" | "reference",
 *   optional?: boolean, mayBeZero?: boolean, wide?: boolean, sendsForm?: boolean, input?: object}} Field
 */

const LONGEST_REFERENCE = 32;

/** What was typed will not do. Its message says why. */
export class Unfit extends Error {}

/** @type {(field: Field, given: any, limits: {decimals: number}) => any} */
export function valueOf({ label, options, kind, optional, mayBeZero }, given, limits) {
  if (options && given === undefined) throw new Unfit(t("{label}: choose one.", { label }));
  if (options) return given;
  if (optional && !given.trim()) return null;
  if (kind === "reference") {
    if (/^\P{C}+$/u.test(given.trim())) return given.trim();
    throw new Unfit(t("{label}: type it as it is printed.", { label }));
  }
  const value = kind === "money" ? parseMoney(given, limits) : /^\s*\d{1,15}\s*$/.test(given) ? Number(given) : null;
  if (value || (mayBeZero && value === 0)) return value;
  const example = kind === "money" && limits.decimals ? t("25 or 7.50") : "25";
  const parted = value === null && partedThousands(given);
  throw new Unfit(parted || t("{label}: type a number above zero, such as {example}.", { label, example }));
}

/** @type {(value: any) => string} */
const idOf = (value) => (typeof value === "object" ? JSON.stringify(value) : String(value ?? ""));

/** @type {(options: Option[], value: any) => Option | undefined} */
const optionOf = (options, value) => options.find(([each]) => idOf(each) === idOf(value));

export class Fields {
  node = el("div", { class: "fields" });
  /** @type {Map<string, {label: HTMLElement, options: Option[]}>} */
  #controls = new Map();
  /** @type {Field[]} */
  #shown = [];

  /** @param {Values} values  @param {(field: Field) => void} onChoice */
  constructor(values, onChoice) {
    this.values = values;
    this.onChoice = onChoice;
  }

  /** Why the form cannot be sent as it is, if something that was chosen has gone. */
  get gone() {
    const field = this.#shown.find(({ key, options }) => options && !optionOf(options, this.values[key]));
    return field && (field.gone ?? t("{label}: that choice is no longer there. Choose again.", field));
  }

  /** @param {Field[]} fields  @param {boolean} chosen  Whether the user's own choice has brought these fields. */
  show(fields, chosen) {
    for (const { key, options } of fields) {
      const before = this.#shown.find((each) => each.key === key)?.options;
      // An option that the table has taken away stays in sight. One that the user has ruled out is reset.
      const stays = before && !(chosen && optionOf(before, this.values[key]));
      const fits = key in this.values && (!options || stays || optionOf(options, this.values[key]));
      if (!fits) this.values[key] = options ? options[0]?.[0] : "";
    }
    this.#shown = fields;
    arrange(
      this.node,
      fields.map((field) => this.#labelled(field)),
    );
  }

  /** @param {string} key  @param {string} text */
  type(key, text) {
    this.values[key] = text;
    const control = this.control(key);
    if (control) control.value = text;
  }

  /** @param {string} key */
  control(key) {
    return /** @type {HTMLInputElement} */ (this.#controls.get(key)?.label.lastElementChild);
  }

  /** Each choice and typed value, as it reads. */
  inWords() {
    return this.#shown
      .map(({ key, label, options }) => [label, options ? optionOf(options, this.values[key])?.[1] : this.values[key]])
      .filter(([, text]) => text);
  }

  /** @param {Field} field */
  #labelled(field) {
    const { key, label, options, wide } = field;
    const control = this.#controls.get(key) ?? { label: el("label", {}, el("span"), this.#make(field)), options: [] };
    this.#controls.set(key, control);
    const [title, input] = control.label.children;
    control.label.classList.toggle("wide", Boolean(wide));
    redraw(title, label, () => label);
    if (options && input instanceof HTMLSelectElement) {
      const value = this.values[key];
      const gone = optionOf(options, value) ? undefined : optionOf(control.options, value);
      control.options = gone ? [gone, ...options] : options;
      const nodes = control.options.map(([each, text]) => {
        const node = [...input.options].find((old) => old.value === idOf(each)) ?? el("option", { value: idOf(each) });
        redraw(node, text, () => text);
        node.disabled = gone !== undefined && each === gone[0];
        return node;
      });
      arrange(input, nodes);
      if (input.value !== idOf(value)) input.value = idOf(value);
    }
    return control.label;
  }

  /** @param {Field} field */
  #make(field) {
    const { key, options, kind, input } = field;
    const typed =
      kind === "reference" ? { maxlength: LONGEST_REFERENCE } : { maxlength: 500, inputmode: kind && "decimal" };
    const node = options ? el("select", { name: key }) : el("input", { name: key, autocomplete: "off", ...typed, ...input });
    if (!options) node.value = this.values[key];
    // A `change` event can come after a new state has put the old choice back, so this listens for `input`.
    node.addEventListener("input", () => {
      this.values[key] = options ? optionOf(this.#controls.get(key)?.options ?? [], node.value)?.[0] : node.value;
      if (options) this.onChoice(field);
    });
    return node;
  }
}
