// One table beside the floor: its alarms, its cards, and what a supervisor may do about them.

import { el, put, redraw } from "/web/dom.js";
import { say, t } from "/web/language.js";
import { Remedies } from "/web/remedies.js";
import { field, submitted } from "./asking.js";
import { felt } from "./felt.js";
import { notes, phaseBadge } from "./floor.js";
import { dealerName, name, roundName, simulatedName } from "./words.js";

const UNKNOWN_GAME = { spots: [], stacks: [], hands: [], decisions: [], phases: [], bank: "dealer" };

function layout(state) {
  const hands = state.seats.flatMap(({ seat, hands: own, stacks }) =>
    (own.length || !stacks.length ? own : [{ hand: 1, cards: [] }]).map((hand) => ({
      ...hand,
      seat,
      stakes: stacks.filter((stack) => stack.hand === hand.hand),
      payouts: state.payouts.filter((line) => line.seat === seat && line.hand === hand.hand),
    })),
  );
  const shared = [[state.spec.bank, state.bank], ...Object.entries(state.other_hands ?? {})];
  return { shared, aside: state.aside, hands };
}

export class Panel {
  table = null;
  readOnly = false;
  specs = []; // for a table of the first release, which publishes none
  #tile = null;
  #state = null;
  #forms = null;
  #parts = Object.fromEntries(["head", "alarms", "own", "done", "forms", "cards"].map((part) => [part, el("div", { class: part })]));

  constructor(node, ask) {
    Object.assign(this, { node, ask });
    this.#parts.done.role = "status";
    // The word that one remedy was recorded must not stand over the next, which may yet fail.
    for (const part of ["own", "forms"]) this.#parts[part].addEventListener("click", () => put(this.#parts.done));
    put(node, Object.values(this.#parts));
    addEventListener("keydown", (event) => event.key === "Escape" && this.table && (location.hash = "floor"));
  }

  open(table) {
    if (table === this.table) return;
    [this.table, this.#state, this.node.hidden] = [table, null, !table];
    // New forms, so that nothing typed for one table is sent to another.
    this.#forms = new Remedies((command) => this.#send({ type: "command", table, command }), () => this.#done(table));
    put(this.#parts.forms, this.#forms.node);
    put(this.#parts.done);
    this.watch();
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
      this.#state.spec ??= this.specs.find((spec) => spec.name === this.#state.game) ?? UNKNOWN_GAME;
    } catch {
      this.#state = null;
    }
    this.#draw();
  }

  #send(message) {
    put(this.#parts.done);
    return this.ask(message);
  }

  #done(table) {
    if (table === this.table) put(this.#parts.done, t("✓ Done, and recorded."));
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
    redraw(own, [this.table, pits], () => pits.map((alarm) => this.#ownAlarm(alarm)));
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

  #ownAlarm({ alarm, code, text }) {
    const [table, problem] = [this.table, el("p", { class: "problem", role: "alert" })];
    const onsubmit = submitted(async ({ reason }) => {
      const answer = await this.#send({ type: "acknowledge", table, alarm, reason });
      if (answer.ok) this.#done(table);
      else put(problem, say(answer.text));
    });
    return el(
      "form",
      { class: "notice", "data-need": "record", onsubmit },
      el("b", {}, name(code)),
      say(text),
      !this.readOnly &&
        el(
          "div",
          { class: "line" },
          field(t("What you found"), el("input", { name: "reason", maxlength: 500, autocomplete: "off" })),
          el("button", { type: "submit" }, t("Acknowledge")),
        ),
      problem,
    );
  }

  #drawPlay(state) {
    const { forms, cards } = this.#parts;
    [forms.hidden, cards.hidden] = [!state || this.readOnly, !state];
    if (!state) return;
    try {
      redraw(cards, [layout(state), state.prompt, state.spec], () => [felt(layout(state), state.limits, state.spec), el("p", { class: "quiet" }, say(state.prompt.text))]);
      this.#forms.update(state);
    } catch (error) {
      // Another make of table may publish only the fixed fields. Its tile still works.
      if (!(error instanceof TypeError)) throw error;
      forms.hidden = cards.hidden = true;
    }
  }
}
