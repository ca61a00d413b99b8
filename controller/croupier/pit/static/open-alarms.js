// The alarms that are open, by kind. Those of one kind can be acknowledged together, with one reason.

import { arrange, el, newId, put, redraw } from "/web/dom.js";
import { DeclaredForm } from "/web/form.js";
import { ngettext, say, t } from "/web/language.js";
import { findingField } from "./acknowledging.js";
import { byName } from "./asking.js";
import { whyNoCommand, whyNot } from "./rights.js";
import { name } from "./words.js";

/** @typedef {Record<string, any>} Values */
/** @typedef {(message: Values) => Promise<Values>} Ask */
/** @typedef {{tile: Values, alarm: Values}} Open */

/** @param {Open} open */
const keyOf = ({ tile, alarm }) => [tile.table, alarm.of, alarm.of === "table" && tile.journal, alarm.alarm].join(" ");

/** @param {Open} open */
function obstacle({ tile, alarm }) {
  if (alarm.of === "pit") return whyNot("acknowledge", tile.table);
  return whyNoCommand(tile) || (alarm.can_acknowledge ? "" : t("It is answered at the table, or ends by itself."));
}

/** @param {Open} open  @param {string} reason */
function acknowledgement({ tile: { table, journal }, alarm: { of, alarm } }, reason) {
  if (of === "pit") return { type: "acknowledge", table, alarm, reason };
  return { type: "command", table, command: { id: newId(), do: "acknowledge", alarm, reason, journal } };
}

class AlarmRow {
  box = el("input", { type: "checkbox" });
  problem = el("p", { class: "problem" });
  #about = el("div");
  node = el("li", {}, this.box, el("div", {}, this.#about, this.problem));

  /** @param {Open} open */
  constructor(open) {
    this.open = open;
  }

  draw() {
    const { tile, alarm } = this.open;
    const why = obstacle(this.open);
    Object.assign(this.box, { disabled: Boolean(why), checked: this.box.checked && !why, ariaLabel: tile.table });
    redraw(this.#about, [alarm.text, why], () => [
      el("a", { href: `#floor?table=${tile.table}` }, tile.table),
      ` · ${say(alarm.text)} `,
      el("small", { class: "quiet" }, why),
    ]);
  }
}

class AlarmsOfAKind {
  /** @type {Map<string, AlarmRow>} */
  #rows = new Map();
  #title = el("h3");
  #list = el("ul");
  #form = new DeclaredForm({
    above: () => [this.#title, this.#list],
    fields: () => [this.#hasAnyToTick() && findingField({ required: true })],
    button: () =>
      this.#hasAnyToTick() && ngettext("Acknowledge {count} alarm", "Acknowledge {count} alarms", this.#chosen().length),
    send: ({ reason }) => this.#send(reason.trim()),
    attributes: { class: "box in-line", onchange: () => this.#drawForm() },
  });
  node = this.#form.node;

  /** @param {string} code  @param {Ask} ask */
  constructor(code, ask) {
    this.code = code;
    this.ask = ask;
    this.node.dataset.kind = code;
  }

  /** An alarm that comes once a reason is being typed is not ticked, since nobody has looked into it. @param {Open[]} all */
  draw(all) {
    const [before, reason] = [this.#rows, this.#form.fields.control("reason")];
    this.#rows = new Map();
    for (const open of all) {
      const row = before.get(keyOf(open)) ?? new AlarmRow(open);
      if (!before.has(keyOf(open))) row.box.checked = !reason?.value && document.activeElement !== reason;
      this.#rows.set(keyOf(open), Object.assign(row, { open }));
      row.draw();
    }
    const rows = [...this.#rows.values()];
    put(this.#title, `${name(this.code)} · ${all.length}`);
    arrange(
      this.#list,
      rows.map((row) => row.node),
    );
    this.#drawForm();
  }

  #hasAnyToTick() {
    return [...this.#rows.values()].some((row) => !row.box.disabled);
  }

  #chosen() {
    return [...this.#rows.values()].filter((row) => row.box.checked);
  }

  #drawForm() {
    this.#form.draw();
    this.#form.button.disabled = !this.#chosen().length;
  }

  /** @param {string} reason */
  async #send(reason) {
    for (const row of this.#chosen()) {
      const answer = await this.ask(acknowledgement(row.open, reason));
      row.box.checked = !answer.ok;
      put(row.problem, say(answer.text));
    }
    if (!this.#chosen().length) this.#form.fields.type("reason", "");
    this.#drawForm();
    dispatchEvent(new Event("hashchange"));
  }
}

export class OpenAlarms {
  node = el("div", { id: "open-alarms" });
  /** @type {Map<string, AlarmsOfAKind>} */
  #kinds = new Map();

  /** @param {Ask} ask */
  constructor(ask) {
    this.ask = ask;
  }

  /** @param {Values[]} tiles */
  draw(tiles) {
    /** @type {Map<string, Open[]>} */
    const byCode = new Map();
    for (const tile of tiles.filter((each) => each.alarms.length).sort((a, b) => byName(a.table, b.table))) {
      for (const alarm of tile.alarms) byCode.set(alarm.code, [...(byCode.get(alarm.code) ?? []), { tile, alarm }]);
    }
    for (const code of this.#kinds.keys()) if (!byCode.has(code)) this.#kinds.delete(code);
    for (const [code, all] of byCode) {
      const kind = this.#kinds.get(code) ?? new AlarmsOfAKind(code, this.ask);
      this.#kinds.set(code, kind);
      kind.draw(all);
    }
    arrange(
      this.node,
      [...this.#kinds.values()].map((kind) => kind.node),
    );
  }
}
