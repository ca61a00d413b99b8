// What each table says that it runs, against what is approved, with the staff and the history. On paper nothing is cut short.

import { el, put } from "/web/dom.js";
import { say, t } from "/web/language.js";
import { byName } from "./asking.js";
import { box } from "./day-view.js";
import { PeriodBar } from "./period-bar.js";
import { htmlTable } from "./report-tables.js";
import { roleOf, tablesOf } from "./staff.js";
import { moment, name } from "./words.js";

/** @typedef {Record<string, any>} Values */
/** @typedef {import("./report-tables.js").Column} Column */

const WORDS = { class: "words" };
const SHORT = 12;

/** @type {Record<string, () => string>} */
const FINGERPRINTS = { software: () => t("Software"), settings: () => t("Settings"), staff: () => t("Staff list") };

/** The screen shows the start of it, and paper shows it all. @param {string} hash */
const fingerprint = (hash) => el("code", { title: hash }, hash.slice(0, SHORT), el("span", { class: "rest" }, hash.slice(SHORT)));

/** @param {Values} row  @param {string} what */
function verdict({ reported, approved, differs }, what) {
  const [found, wanted] = [reported[what], approved?.[what].at(-1)];
  const judged = !wanted ? t("None is approved") : found === wanted ? ["✓ ", t("Approved")] : found && t("Being replaced");
  return el(
    "div",
    { "data-verdict": differs.includes(what) ? "differs" : found && found === wanted ? "approved" : "" },
    el("p", {}, found ? fingerprint(found) : t("Not reported")),
    differs.includes(what)
      ? el("p", { class: "differs" }, "✕ ", t("Not approved"), " · ", t("Should be"), " ", fingerprint(wanted))
      : el("small", {}, judged),
  );
}

/** @param {Values} answer */
function running({ tables, gaps }) {
  const away = (/** @type {Values} */ row) =>
    gaps.find((/** @type {Values} */ gap) => gap.table === row.table && ["offline", "silent"].includes(gap.why));
  const version = (/** @type {Values} */ { reported, approved }) =>
    el("span", {}, reported.version ?? "?", approved?.version && approved.version !== reported.version && ` → ${approved.version}`);
  const reportedAt = (/** @type {Values} */ row) =>
    [row.reported.at_ms && moment(row.reported.at_ms), away(row) && name(away(row).why)].filter(Boolean).join(" · ");
  /** @type {Column[]} */
  const columns = [
    { title: "Version", text: version, attributes: WORDS },
    ...Object.entries(FINGERPRINTS).map(([what, title]) => ({
      title: title(),
      text: (/** @type {Values} */ row) => verdict(row, what),
      attributes: { ...WORDS, "data-column": what },
    })),
    { title: t("Ceiling"), text: (row) => say(row.ceiling), attributes: WORDS },
    { title: t("Reported"), text: reportedAt, attributes: WORDS },
  ];
  /** @type {(a: Values, b: Values) => number} */
  const amissFirst = (a, b) => Math.sign(b.differs.length) - Math.sign(a.differs.length) || byName(a.table, b.table);
  return htmlTable("Table", (row) => el("span", { "data-table": row.table }, row.table), columns, tables.toSorted(amissFirst));
}

/** @param {Values} answer */
function staff({ people, suspended }) {
  /** @type {any[]} */
  const rows = Object.keys({ ...people, ...suspended })
    .sort(byName)
    .map((person) => ({ person, member: people[person], order: suspended[person] }));
  /** @type {Column[]} */
  const columns = [
    { title: t("Role"), text: (row) => roleOf(row.member), attributes: WORDS },
    { title: "Tables", text: (row) => tablesOf(row.member), attributes: WORDS },
    { title: t("Suspension"), text: ({ order }) => order && `${moment(order.at_ms)} · ${order.by}`, attributes: WORDS },
  ];
  return rows.length > 0 && htmlTable(t("Name"), (row) => row.person, columns, rows);
}

/** @param {Values} line */
const fingerprints = (line) => [
  line.version && el("p", {}, `Version ${line.version}`),
  Object.entries(FINGERPRINTS).map(([what, title]) => line[what] && el("p", {}, title(), " ", fingerprint(line[what]))),
  line.ceiling && el("p", {}, t("Ceiling"), " ", say(line.ceiling)),
];

/** @param {Values} change */
const changed = (change) => el("p", {}, `${change?.key} · ${JSON.stringify(change?.old)} → ${JSON.stringify(change?.new)}`);

/** What happened, and its particulars. @param {Values} line  @returns {[string, unknown]} */
function told(line) {
  switch (line.what) {
    case "table_started":
      return [t("Started"), [fingerprints(line), el("small", {}, `journal ${line.journal}`)]];
    case "staff_changed":
      return [t("Staff list changed"), fingerprints(line)];
    case "settings_changed":
      return [t("Settings changed"), line.changes.map(changed)];
    case "approved":
      return [t("Approved"), fingerprints(line)];
    case "new_journal_planned":
      return [t("A new computer or game was planned"), ""];
    case "person_listed":
      return [t("Roster changed"), [line.person, roleOf(line.member), tablesOf(line.member)].filter(Boolean).join(" · ")];
    default:
      return [line.suspended ? t("Suspension") : t("Reinstatement"), [line.person, line.by, line.reason].join(" · ")];
  }
}

/** @param {Values} answer */
function history({ history: lines, cut }) {
  /** @type {Column[]} */
  const columns = [
    { title: "Table", text: (row) => row.table, attributes: WORDS },
    { title: t("Event"), text: (row) => told(row)[0], attributes: WORDS },
    { title: t("Particulars"), text: (row) => el("div", {}, told(row)[1]), attributes: WORDS },
  ];
  return [
    cut && el("p", { class: "differs" }, t("Only the latest are shown. Choose a shorter period, or one table.")),
    lines.length ? htmlTable(t("Time"), (row) => moment(row.at_ms), columns, lines) : t("Nothing changed in this period."),
  ];
}

export class Versions {
  #bar = new PeriodBar("versions", [720, 2160, 8760], { below: () => el("button", { type: "button", onclick: () => print() }, t("Print")) });
  #body = el("div", { class: "report" });

  /** @param {Element} node */
  constructor(node) {
    put(node, this.#bar.form.node, this.#bar.problem, this.#body);
  }

  /** @param {Record<string, string>} query */
  async show(query) {
    const answer = await this.#bar.fetch("versions", query);
    if (answer) put(this.#body, answer.ok && this.#drawn(answer));
  }

  /** @param {Values} answer */
  #drawn(answer) {
    const people = staff(answer);
    const times = { from: moment(answer.from_ms), to: moment(answer.to_ms), now: moment(answer.as_of_ms) };
    const limit = t("Each table reports its own fingerprints. They show a mistake or a change, and not a program that was altered to lie.");
    return [
      el("div", {}, el("h2", {}, t("Versions, settings and staff")), el("p", { class: "quiet" }, t("From {from} to {to}, as of {now}.", times), " ", limit)),
      box("running", "Tables", running(answer)),
      people && box("people", t("Staff"), people),
      box("history", t("History"), history(answer)),
    ];
  }
}
