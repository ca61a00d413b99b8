// The form for the count room's drop.

import { el, put } from "/web/dom.js";
import { say, t } from "/web/language.js";
import { money, parseMoney, partedThousands } from "/web/money.js";
import { field, submitted } from "./asking.js";
import { shiftName } from "./day-view.js";

/** @typedef {import("./report-tables.js").Row} Row */

export class DropForm {
  dialog = el("dialog", { class: "box" });
  canEnter = false;
  #ask;

  /** @param {(message: object) => Promise<Record<string, any>>} ask */
  constructor(ask) {
    this.#ask = ask;
  }

  /** A drop is one table's, for one shift. @param {Row} row  @param {string} amount */
  offer(row, amount) {
    if (!(this.canEnter && row.table && row.shift)) return amount;
    return el("button", { class: "enter", title: t("Enter the count room’s drop"), onclick: () => this.#open(row) }, amount);
  }

  /** @param {Row} row */
  #open(row) {
    const problem = el("p", { class: "problem", role: "alert" });
    const button = el("button", { class: "primary", type: "submit" }, t("Record the drop"));
    const onsubmit = submitted(async (/** @type {{amount: string}} */ given) => {
      const amount = parseMoney(given.amount, row);
      const unread = partedThousands(given.amount) || t("That is not an amount. Type it in figures, as in 12500 or 12500.50.");
      put(problem, amount == null && unread);
      if (amount == null) return;
      const drop = { table: row.table, stream: row.stream, first_count: row.first.entry, last_count: row.last.entry, amount };
      button.disabled = true;
      const answer = await this.#ask({ type: "drop", drop });
      button.disabled = false;
      put(problem, say(answer.text));
      if (!answer.ok) return;
      this.dialog.close();
      dispatchEvent(new Event("hashchange"));
    });
    const keyed = { amount: money(row.keyed_drop, row), currency: row.currency };
    const form = el(
      "form",
      { onsubmit },
      el("h3", {}, `${row.table} · ${shiftName(row.shift)}`),
      el("p", { class: "quiet" }, t("The dealers keyed {amount} {currency}. Your figure replaces that, under your name.", keyed)),
      field(t("The count room’s drop, {currency}", row), el("input", { name: "amount", inputmode: "decimal", required: true, autocomplete: "off" })),
      problem,
      el("div", { class: "line" }, el("button", { type: "button", onclick: () => this.dialog.close() }, t("Cancel")), button),
    );
    put(this.dialog, form).showModal();
  }
}
