// One table beside the floor: its alarms, its cards, and what a supervisor may do about them.

import { placeName } from "/web/bettors.js";
import { arrange, el, put, redraw } from "/web/dom.js";
import { say, t } from "/web/language.js";
import { LEDGER_FORMS } from "/web/ledger-forms.js";
import { rangeOf } from "/web/limits.js";
import { seatsOf, sharedOf, viewOf } from "/web/live-felt.js";
import { Remedies } from "/web/remedies.js";
import { TABLE_FORMS } from "/web/table-forms.js";
import { signedAmount } from "/web/adjustment.js";
import { acknowledgementForm } from "./acknowledging.js";
import { dataPath, request } from "./asking.js";
import { cloth } from "./cloth.js";
import { notes, phaseBadge } from "./floor.js";
import { may, whyNoCommand } from "./rights.js";
import { endedRound } from "./story.js";
import { dealerName, name, roundName, simulatedName } from "./words.js";

function adjustments({ adjustments: owed, showing, limits, spec, payouts }) {
  const seats = owed.map((each) => `${placeName(spec, each)} ${signedAmount(each.amount, limits)}`);
  const title = payouts.some(({ row }) => row) // A win that is keyed late changes a result with no revision.
    ? t("Since round {round} was settled, each result has changed by:", { round: showing })
    : t("Round {round} was revised. Each result changed by:", { round: showing });
  return owed.length > 0 && el("p", { class: "notice revised", "data-need": "alarm" }, el("b", {}, title), seats.join(" · "));
}

export class Panel {
  table = null;
  #tile = null;
  #state = null;
  #forms = []; // the round's, the ledger's and the table's
  #begun = new Map(); // the forms of other tables, while one of them is open
  #own = new Map(); // the form of each of the pit's own alarms
  #wanted = null;
  #parts = Object.fromEntries(["head", "alarms", "terms", "own", "unusable", "done", "forms", "cards"].map((part) => [part, el("div", { class: part })]));

  constructor(node, ask) {
    Object.assign(this, { node, ask });
    this.#parts.done.role = "status";
    // The word that one remedy was recorded must not stand over the next, which may yet fail. A double click leaves it.
    this.#parts.forms.addEventListener("click", ({ target, detail }) => target.dataset.remedy && detail < 2 && put(this.#parts.done));
    put(node, Object.values(this.#parts));
    addEventListener("keydown", ({ key, target }) => {
      const writing = this.#formIsOpen() || target.closest("form") || [...this.#own.values()].some((form) => form.given.reason);
      if (key === "Escape" && this.table && !writing) location.hash = "floor";
    });
  }

  /** `adjust` and `journal` name a past round, whose adjustment is wanted. */
  open({ table = null, adjust, journal }) {
    this.#wanted = adjust ? { round: adjust, journal } : null;
    if (table === this.table) return;
    if (this.#formIsOpen()) this.#begun.set(this.table, this.#forms);
    [this.table, this.#state, this.node.hidden] = [table, null, !table];
    this.#own.clear();
    // Each table has its own, so that nothing typed for one is sent to another.
    this.#forms = this.#begun.get(table) ?? this.#newForms(table);
    this.#begun.delete(table);
    put(this.#parts.forms, this.#forms.map((each) => each.node));
    put(this.#parts.done);
    this.watch();
  }

  #formIsOpen() {
    return this.#forms.some((each) => each.isOpen);
  }

  #newForms(table) {
    const lookUp = async (round) => {
      const replay = await request(dataPath("round", { table, journal: this.#state?.journal, round }));
      return replay.ok ? endedRound(replay) : undefined;
    };
    const send = (command) => this.#send({ type: "command", table, command });
    const kinds = [{ lookUp }, { forms: LEDGER_FORMS }, { forms: TABLE_FORMS }];
    return kinds.map((options) => new Remedies(send, (_command, told) => this.#done(table, told), { ...options, table }));
  }

  watch() {
    this.ask({ type: "watch", table: this.table });
  }

  setTile(tile) {
    this.#tile = tile;
    this.#draw();
  }

  setState({ table, text }) {
    if (table !== this.table) return;
    try {
      this.#state = JSON.parse(text);
    } catch {
      this.#state = null;
    }
    this.#draw();
  }

  #send(message) {
    put(this.#parts.done);
    return this.ask(message);
  }

  #done(table, what) {
    if (table === this.table) put(this.#parts.done, t("✓ Done, and recorded: {what}", { what }));
  }

  #draw() {
    if (!this.table) return;
    const [tile, { head, alarms, own }] = [this.#tile, this.#parts];
    redraw(head, [this.table, tile?.simulated], () => [
      el("h2", {}, this.table),
      tile?.simulated && el("span", { class: "simulated" }, simulatedName()),
      el("a", { class: "button", href: `#rounds?table=${encodeURIComponent(this.table)}` }, t("Past rounds")),
      el("a", { class: "button", href: "#floor", "aria-label": t("Close") }, "✕"),
    ]);
    redraw(alarms, tile, () => (tile ? this.#situation(tile) : t("No such table is on the floor.")));
    const pits = tile?.alarms.filter((alarm) => alarm.of === "pit") ?? [];
    this.#own = new Map(pits.map((alarm) => [alarm.alarm, this.#own.get(alarm.alarm) ?? this.#ownAlarm(alarm)]));
    arrange(own, pits.map(({ alarm, text }) => this.#own.get(alarm).draw(text)));
    this.#drawPlay(tile?.link === "online" ? this.#state : null);
  }

  #situation(tile) {
    const about = tile.phase ? [say(tile.title), roundName(tile.round), dealerName(tile.dealer)] : [];
    const told = tile.alarms.filter((alarm) => alarm.of === "table");
    return [
      el("div", { class: "line" }, el("p", { class: "quiet" }, about.join(" · ")), phaseBadge(tile)),
      notes(tile).map((note) => el("p", { class: "note" }, note)),
      tile.hold && !told.some((alarm) => alarm.holds) && el("p", { class: "notice", "data-need": "held" }, say(tile.hold)),
      told.map((alarm) =>
        el("p", { class: "notice", "data-need": alarm.holds ? "held" : "alarm" }, el("b", {}, name(alarm.code)), say(alarm.text)),
      ),
    ];
  }

  #ownAlarm({ alarm, code, doubts, past_round: past }) {
    const { table } = this;
    const told = () => [
      el("b", {}, name(code)),
      el("p", {}, say(this.#tile.alarms.find((each) => each.of === "pit" && each.alarm === alarm).text)),
      past && el("a", { href: `#rounds?${new URLSearchParams({ table, journal: past[0], round: past[1] })}` }, roundName(past[1])),
    ];
    return acknowledgementForm(table, doubts ? "record" : "alarm", told, async ({ reason }) => {
      const answer = await this.#send({ type: "acknowledge", table, alarm, reason });
      if (answer.ok) this.#done(table, [t("Acknowledge"), name(code), reason].join(" · "));
      return answer;
    });
  }

  #drawPlay(state) {
    const { forms, cards, terms, unusable } = this.#parts;
    const why = this.#tile ? whyNoCommand(this.#tile) : "";
    redraw(unusable, why, () => why && el("p", { class: "notice", "data-need": "away", role: "status" }, why));
    [forms.hidden, cards.hidden, terms.hidden] = [!state || !may("command", this.table), !state, !state];
    if (!state) return;
    this.node.dataset.seq = state.seq;
    try {
      const view = viewOf(state, { staff: true, numbered: true, roomy: true });
      const lying = { shared: sharedOf(state), seats: seatsOf(state, view), aside: state.aside };
      redraw(cards, [lying, view, state.prompt, state.adjustments], () => [
        cloth(lying, view),
        adjustments(state),
        el("p", { class: "quiet" }, say(state.prompt.text)),
      ]);
      const limits = [state.limits, state.coming_limits].filter(Boolean).map(rangeOf).join(" → ");
      redraw(terms, limits, () => el("p", { class: "quiet" }, t("Limits of {range}", { range: limits })));
      for (const each of this.#forms) each.update(state);
      if (this.#wanted) this.#openAdjustment(state);
    } catch (error) {
      // Another make of table may publish only the fixed fields. Its tile still works.
      if (!(error instanceof TypeError)) throw error;
      forms.hidden = cards.hidden = true;
    }
  }

  #openAdjustment(state) {
    const { round, journal } = this.#wanted;
    this.#wanted = null;
    // Or a reload would offer the same adjustment again.
    history.replaceState(null, "", `#floor?table=${encodeURIComponent(this.table)}`);
    const problem = journal !== state.journal ? t("That round is in a journal that the table no longer keeps, so it cannot be adjusted.") : "";
    put(this.#parts.done, problem && el("p", { class: "problem" }, problem));
    if (!problem) this.#forms[0].open("adjust", { round });
  }
}
