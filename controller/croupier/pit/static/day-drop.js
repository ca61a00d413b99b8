// The form for the count room's drop. It is read back before it is sent.

import { el } from "/web/dom.js";
import { Unfit } from "/web/fields.js";
import { DeclaredForm } from "/web/form.js";
import { t } from "/web/language.js";
import { money, parseMoney, partedThousands } from "/web/money.js";
import { dateName, shiftName } from "./day-view.js";
import { signed } from "./report-tables.js";
import { may } from "./rights.js";

/** @typedef {import("./report-tables.js").Row} Row */
/** @typedef {import("./day-read-back.js").ReadBack} ReadBack */

const DOUBTFUL_SHARE = 0.1; // A drop that differs from the keyed one by more than this share gets a warning.

/** A drop is one table's, for one shift. @type {(row: Row, amount: string, readBack: ReadBack) => unknown} */
export function dropButton(row, amount, readBack) {
  if (!(row.table && row.shift && row.stretches && may("drop", row.table))) return amount;
  const onclick = () => askForAmount(row, readBack);
  return el("button", { class: "enter", title: t("Enter the count room’s drop"), onclick }, amount);
}

const titleOf = (/** @type {Row} */ row) => `${row.table} · ${dateName(row.day)} · ${shiftName(row.shift)}`;
const keyedOf = (/** @type {Row} */ row) => row.keyed_drop - row.uncounted_drop;

/** @type {(row: Row, readBack: ReadBack, typed?: string) => void} */
function askForAmount(row, readBack, typed = "") {
  const keyed = { amount: money(keyedOf(row), row), currency: row.currency };
  /** @type {import("/web/form.js").Declared} */
  const declared = {
    above: () => [
      el("h3", {}, titleOf(row)),
      el("p", { class: "quiet" }, t("The dealers keyed {amount} {currency}. Your figure replaces that, under your name.", keyed)),
    ],
    fields: () => [{ key: "amount", label: t("The count room’s drop, {currency}", row), kind: "money", input: { required: true } }],
    beside: () => el("button", { type: "button", onclick: () => readBack.dialog.close() }, t("Cancel")),
    button: () => t("Read it back"),
    send(given) {
      const amount = parseMoney(given.amount, row);
      const unread = partedThousands(given.amount) || t("That is not an amount. Type it in figures, as in 12500 or 12500.50.");
      if (amount == null) throw new Unfit(unread);
      confirm(row, amount, readBack, () => askForAmount(row, readBack, given.amount));
    },
  };
  const form = new DeclaredForm(declared, { amount: typed });
  readBack.open(form.draw(), form);
}

/** @type {(row: Row, amount: number, readBack: ReadBack, back: () => void) => void} */
function confirm(row, amount, readBack, back) {
  const { table, first, last, currency } = row;
  const keyed = keyedOf(row);
  const values = { amount: money(amount, row), keyed: money(keyed, row), by: signed(amount - keyed, row), currency };
  const counts = { stream: first.stream, first_count: first.entry, first_record: first.record };
  readBack.show({
    title: titleOf(row),
    told: [
      el("b", {}, t("The count room’s drop is {amount} {currency}", values)),
      t("The dealers keyed {keyed}, so the difference is {by}.", values),
    ],
    doubts: [
      Math.abs(amount - keyed) > DOUBTFUL_SHARE * keyed && t("That is far from what was keyed. Check it and its decimal point."),
    ],
    label: t("Record the drop"),
    message: { type: "drop", drop: { table, amount, ...counts, last_stream: last.stream, last_count: last.entry, last_record: last.record } },
    back,
  });
}
