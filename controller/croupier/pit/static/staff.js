// The roster, and suspending or reinstating a person at every table.

import { el, put, redraw } from "/web/dom.js";
import { DeclaredForm } from "/web/form.js";
import { pgettext, say, t } from "/web/language.js";
import { byName, latestOnly } from "./asking.js";
import { htmlTable } from "./report-tables.js";
import { may, whyNot } from "./rights.js";
import { moment, name as nameOf } from "./words.js";

/** @typedef {Record<string, any>} Values */

const LISTED = 8;
const WORDS = { class: "words" };

/** @param {string[]} tables */
const someOf = (tables) =>
  tables.toSorted(byName).slice(0, LISTED).join(", ") + (tables.length > LISTED ? ` + ${tables.length - LISTED}` : "");

/** An alarm gives a name after its role, as in supervisor/ann. @param {string} typed */
const accountOf = (typed) => typed.trim().replace(/^[a-z]+\//, "");

/** @param {Values | null | undefined} member */
export const roleOf = (member) => (member ? nameOf(member.role) : t("Not on the roster"));

/** @param {Values | null | undefined} member */
export const tablesOf = (member) => member && (member.tables?.toSorted(byName).join(", ") ?? pgettext("tables", "All"));

/** @param {string} person  @param {Values | undefined} order  @param {Values[]} tiles */
function standing(person, order, tiles) {
  const refusing = tiles.filter((tile) => tile.suspended?.includes(person)).map((tile) => tile.table);
  const awaited = tiles.filter((tile) => !tile.suspended?.includes(person)).map((tile) => tile.table);
  if (!order) return refusing.length ? [t("Refused at {tables}.", { tables: someOf(refusing) })] : [];
  return [
    t("Suspended {time} by {by}: {reason}", { ...order, time: moment(order.at_ms) }),
    awaited.length
      ? t("Not yet in force at {tables}. Each is told as soon as it answers.", { tables: someOf(awaited) })
      : t("In force at every table."),
  ];
}

export class Staff {
  #fetch = latestOnly();
  /** @type {Values | null} */
  #known = null;
  #barred = "";
  #justSuspended = "";
  #search = el("input", { type: "search", oninput: () => this.#draw() });
  #bar = el("div", { class: "bar" });
  #problem = el("p", { class: "problem", role: "alert" });
  #list = el("div", { class: "box" });
  #dialog = el("dialog", { class: "box" });

  /** @param {Element} node  @param {(message: Values) => Promise<Values>} ask  @param {() => Values[]} tiles */
  constructor(node, ask, tiles) {
    this.ask = ask;
    this.tiles = tiles;
    put(node, this.#bar, this.#problem, this.#list, this.#dialog);
  }

  async show() {
    this.#search.placeholder = this.#search.ariaLabel = t("Find a person");
    const other = () => el("button", { id: "suspend-other", onclick: () => this.#open("suspend") }, t("Suspend another name"));
    redraw(this.#bar, null, () => [this.#search, may("suspend") ? other() : el("p", { class: "quiet" }, whyNot("suspend"))]);
    const answer = await this.#fetch("staff");
    if (!answer) return;
    put(this.#problem, !answer.ok && say(answer.text));
    if (answer.ok) this.#known = answer;
    this.#draw();
  }

  /** @param {Values} floor */
  floorChanged({ barred }) {
    const before = this.#barred;
    this.#barred = JSON.stringify(barred.toSorted());
    if (before === this.#barred) this.#draw();
    else void this.show();
  }

  #draw() {
    const [known, tiles, wanted] = [this.#known, this.tiles(), this.#search.value.trim().toLowerCase()];
    this.#list.hidden = !known;
    if (!known) return;
    const [people, orders] = [known.people, known.suspended].map((each) => new Map(Object.entries(each)));
    const names = new Set([...people.keys(), ...orders.keys(), ...tiles.flatMap((tile) => tile.suspended ?? [])]);
    /** @type {any[]} */
    const rows = [...names]
      .filter((person) => person.toLowerCase().includes(wanted))
      .map((person) => ({ person, member: people.get(person), told: standing(person, orders.get(person), tiles) }))
      .sort((a, b) => Math.sign(b.told.length) - Math.sign(a.told.length) || byName(a.person, b.person));
    const empty = el("p", { class: "empty" }, t("The roster has nobody to show."));
    const first = (/** @type {Values} */ row) => el("span", { "data-person": row.person }, row.person);
    redraw(this.#list, [rows, [...orders.keys()]], () => (rows.length ? htmlTable(t("Name"), first, this.#columns(orders), rows) : empty));
    if (!orders.has(this.#justSuspended)) return;
    // The suspended are listed first, so the row has moved.
    this.#list.querySelector(`tr:has([data-person="${CSS.escape(this.#justSuspended)}"])`)?.scrollIntoView({ block: "center" });
    this.#justSuspended = "";
  }

  /** @param {Map<string, unknown>} orders  @returns {import("./report-tables.js").Column[]} */
  #columns(orders) {
    /** @type {(type: "suspend" | "reinstate", person: string) => Node} */
    const button = (type, person) =>
      el("button", { "data-do": type, onclick: () => this.#open(type, person) }, type === "suspend" ? t("Suspend") : t("Reinstate"));
    const buttons = (/** @type {Values} */ { person, told }) =>
      el("span", {}, told.length > 0 && button("reinstate", person), " ", !orders.has(person) && button("suspend", person));
    const told = (/** @type {Values} */ row) =>
      row.told.length > 0 && el("div", { class: "differs" }, row.told.map((/** @type {string} */ text) => el("p", {}, text)));
    return [
      { title: t("Role"), text: (row) => roleOf(row.member), attributes: WORDS },
      { title: "Tables", text: (row) => tablesOf(row.member), attributes: WORDS },
      { title: t("Suspension"), text: told, attributes: WORDS },
      ...(may("suspend") ? [{ title: "", text: buttons }] : []),
    ];
  }

  /** A name that the roster lacks can be suspended, so a mistyped one would seem to have worked. @param {string} typed */
  #doubtAbout(typed) {
    const isUnlisted = typed && !Object.hasOwn(this.#known?.people ?? {}, accountOf(typed));
    return isUnlisted && t("That name is not on the roster. Check its spelling and its capitals, or the person that you mean will not be stopped.");
  }

  /** @param {"suspend" | "reinstate"} type  @param {string} [person] */
  #open(type, person) {
    const title = type === "suspend" ? t("Suspend") : t("Reinstate");
    const effect =
      type === "suspend"
        ? t("Every table signs them off and refuses their name, and so does this page.")
        : t("Every table takes their name again.");
    const doubt = el("p", { class: "differs", role: "status" });
    const nameInput = { required: true, maxlength: 64, autocapitalize: "none" };
    /** @type {DeclaredForm} */
    const form = new DeclaredForm({
      attributes: { oninput: () => put(doubt, this.#doubtAbout(form.given.person)) },
      above: () => [el("h3", {}, [title, person].filter(Boolean).join(" · ")), el("p", { class: "quiet" }, effect)],
      fields: () => [
        !person && { key: "person", label: t("Name, exactly as in their account"), input: nameInput },
        { key: "reason", label: t("Reason"), input: { required: true, maxlength: 400 } },
      ],
      beside: () => el("button", { type: "button", onclick: () => this.#dialog.close() }, t("Cancel")),
      button: () => title,
      below: () => doubt,
      send: async (given) => {
        const named = person ?? accountOf(given.person);
        const answer = await this.ask({ type, person: named, reason: given.reason });
        if (!answer.ok) return answer;
        this.#dialog.close();
        this.#justSuspended = type === "suspend" ? named : "";
        await this.show();
      },
    });
    put(this.#dialog, form.draw()).showModal();
  }
}
