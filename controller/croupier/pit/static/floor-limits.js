// New limits for many tables at once. Each table is asked in turn, and its own answer is shown beside it.

import { arrange, el, newId, put, redraw } from "/web/dom.js";
import { Unfit, valueOf } from "/web/fields.js";
import { DeclaredForm } from "/web/form.js";
import { ngettext, pgettext, say, t } from "/web/language.js";
import { KeptSeats, limitFields, newLimits, rangeOf } from "/web/limits.js";
import { onSingleClick } from "/web/remedy.js";
import { byName } from "./asking.js";
import { whyNoCommand } from "./rights.js";

/** @import {Values} from "/web/fields.js" */
/** @import {Limits} from "/web/limits.js" */
/** @typedef {{table: string, limits: Limits, coming_limits: Limits | null, seats: number}} Posted */
/** @typedef {{row: TableRow, fields?: Values, told: string}} Change  With no `fields`, `told` says why it is left out. */

class TableRow {
  box = el("input", { type: "checkbox" });
  #about = el("span");
  #why = el("p", { class: "quiet why" });
  #answer = el("p", { role: "status" });

  /** @param {Posted} posted */
  constructor(posted) {
    this.posted = posted;
    this.kept = new KeptSeats(posted.seats);
    const label = el("label", {}, this.box, el("b", {}, posted.table), this.#about);
    this.node = el("li", { "data-table": posted.table }, label, this.kept.node, this.#why, this.#answer);
  }

  /** @param {Values | null} tile */
  draw(tile) {
    const { limits, coming_limits: coming } = this.posted;
    this.#about.textContent = `${say(tile?.title)} · ${[limits, coming].flatMap((each) => (each ? rangeOf(each) : [])).join(" → ")}`;
    const why = tile ? whyNoCommand(tile) : "";
    put(this.#why, why);
    this.box.disabled = Boolean(why) && !this.box.checked;
    this.kept.draw();
    this.kept.node.hidden = !this.box.checked;
  }

  /** @param {"" | "planned" | "made" | "problem"} kind  @param {string} text */
  say(kind, text) {
    put(this.#answer, text).className = kind;
  }
}

export class FloorLimits {
  /** @type {Map<string, TableRow>} */
  #rows = new Map();
  /** What has been read back, and awaits confirming. @type {Change[] | null} */
  #plan = null;
  #busy = false;
  #postedAs = "";
  #search = el("input", { type: "search" });
  #all = el("button", { type: "button", "data-choose": "all", onclick: () => this.#choose(true) });
  #none = el("button", { type: "button", "data-choose": "none", onclick: () => this.#choose(false) });
  #list = el("ul");
  #status = el("p", { role: "alert" });
  #confirm = el("button", {
    type: "button",
    class: "primary",
    "data-review": "confirm",
    onclick: onSingleClick(() => this.#send()),
  });

  /** @param {HTMLElement} node  @param {(message: Values) => Promise<Values>} ask  @param {import("./floor.js").Floor} floor */
  constructor(node, ask, floor) {
    this.node = node;
    this.ask = ask;
    this.floor = floor;
    this.form = new DeclaredForm({
      attributes: { oninput: () => this.#edited() },
      fields: () => [...limitFields(), this.#currencyField()],
      beside: () => [this.#status, this.#confirm],
      button: () => pgettext("limits", "Read back"),
      below: () => [el("div", { class: "bar" }, this.#search, this.#all, this.#none), this.#list],
      send: () => void this.#readBack(),
    });
    this.frame = el("div", { class: "remedies" }, this.form.node);
  }

  async show() {
    arrange(this.node, [this.frame]);
    this.#draw();
    const answer = await this.ask({ type: "limits" });
    if (!answer.ok) return answer;
    /** @type {Posted[]} */
    const tables = answer.tables.sort((/** @type {Posted} */ a, /** @type {Posted} */ b) => byName(a.table, b.table));
    this.#rows = new Map(
      tables.map((posted) => [
        posted.table,
        Object.assign(this.#rows.get(posted.table) ?? new TableRow(posted), { posted }),
      ]),
    );
    this.#draw();
    return answer;
  }

  /** A table's limits change at the end of a round, or from another page. */
  floorChanged() {
    const before = this.#postedAs;
    this.#postedAs = JSON.stringify(this.floor.tiles.map((tile) => [tile.table, tile.bet_ranges, tile.link, tile.doubt]));
    if (before !== this.#postedAs) void this.show();
  }

  #chosen() {
    return [...this.#rows.values()].filter((row) => row.box.checked);
  }

  /** A search never hides a table that is chosen. */
  #found() {
    const wanted = this.#search.value.trim().toLowerCase();
    const words = (/** @type {TableRow} */ { posted }) => `${posted.table} ${say(this.floor.tile(posted.table)?.title)}`;
    return [...this.#rows.values()].filter((row) => row.box.checked || words(row).toLowerCase().includes(wanted));
  }

  /** @param {boolean} checked */
  #choose(checked) {
    for (const row of this.#found()) row.box.checked = checked && !row.box.disabled;
    this.#edited();
  }

  #edited() {
    for (const { row } of this.#plan ?? []) row.say("", "");
    this.#plan = null;
    this.#tell("", "");
  }

  /** @param {string} kind  @param {string} text */
  #tell(kind, text) {
    put(this.#status, text).className = kind;
    this.#draw();
  }

  #currencyField() {
    const currencies = [...new Set([...this.#rows.values()].map((row) => row.posted.limits.currency))];
    return currencies.length > 0 && { key: "currency", label: t("Currency"), options: currencies.map((code) => [code, code]) };
  }

  #draw() {
    this.form.draw();
    const found = this.#found();
    for (const row of found) row.draw(this.floor.tile(row.posted.table));
    arrange(
      this.#list,
      found.map((row) => row.node),
    );
    const count = this.#plan?.filter((change) => change.fields).length ?? 0;
    this.#search.placeholder = this.#search.ariaLabel = t("Find a table or a game");
    redraw(this.#all, null, () => t("Choose all"));
    redraw(this.#none, null, () => t("Choose none"));
    redraw(this.#confirm, count, () => ngettext("Change {count} table", "Change {count} tables", count));
    [this.#confirm.hidden, this.form.node.inert] = [!count, this.#busy];
    this.form.button.classList.toggle("primary", !count);
  }

  /** @param {TableRow} row  @returns {Change} */
  #changeAt(row) {
    const { table, limits, coming_limits: coming } = row.posted;
    const { values } = this.form.fields;
    const why = whyNoCommand(this.floor.tile(table) ?? { table });
    if (why) return { row, told: why };
    if (limits.currency !== values.currency) {
      return { row, told: t("This table plays in {currency}. Give its limits in that currency.", limits) };
    }
    const given = Object.fromEntries(
      limitFields().map((field) => [field.key, valueOf(field, values[field.key], limits)]),
    );
    return { row, ...newLimits({ ...given, ...row.kept.read() }, coming ?? limits) };
  }

  async #readBack() {
    const fetched = await this.show();
    if (this.#busy) return;
    for (const row of this.#rows.values()) row.say("", "");
    if (!fetched.ok) return this.#tell("problem", say(fetched.text));
    if (!this.#chosen().length) return this.#tell("problem", t("Choose the tables first."));
    try {
      this.#plan = this.#chosen().map((row) => this.#changeAt(row));
    } catch (error) {
      if (!(error instanceof Unfit)) throw error;
      return this.#tell("problem", error.message);
    }
    for (const { row, fields, told } of this.#plan) row.say(fields ? "planned" : "problem", told);
    this.#tell("", t("Nothing has been sent yet. Check each table’s line."));
  }

  /** A table that has taken the limits is no longer chosen, so that the rest can be tried again. */
  async #send() {
    const plan = this.#plan;
    if (!plan) return;
    [this.#plan, this.#busy] = [null, true];
    let made = 0;
    for (const { row, fields, told } of plan.filter((change) => change.fields)) {
      this.#tell("", t("Asking {table}…", row.posted));
      const command = { id: newId(), do: "set_limits", ...fields };
      const answer = await this.ask({ type: "command", table: row.posted.table, command });
      row.say(answer.ok ? "made" : "problem", answer.ok ? `✓ ${told}` : say(answer.text));
      row.box.checked = !answer.ok;
      if (answer.ok) row.kept.clear();
      made += Number(answer.ok);
    }
    this.#busy = false;
    const values = { made, all: plan.length };
    this.#tell(made === plan.length ? "made" : "problem", t("Tables changed: {made} of {all}.", values));
    await this.show();
  }
}
