// Finding a past round by table and time, or by its number.

import { el, put } from "/web/dom.js";
import { say, t } from "/web/language.js";
import { money } from "/web/money.js";
import { byName, field, go, latestOnly, localTime, options, submitted } from "./asking.js";
import { Replay } from "./replay.js";
import { clock, day, dealerName, name, roundName } from "./words.js";

function result(round) {
  if (round.result === "voided") return name("round_voided");
  if (!round.result) return t("Not ended");
  const known = money(round.house + round.adjusted, round, { signed: true });
  const result = round.known === round.stakes ? known : round.known ? `${known} + ?` : "?";
  return t("House {result}", { result });
}

export class Rounds {
  #form = el("div");
  #problem = el("p", { class: "problem", role: "alert" });
  #list = el("div", { class: "found" });
  replay = new Replay();
  #ask = latestOnly();

  constructor(node) {
    put(node, this.#form, this.#problem, el("div", { class: "columns" }, this.#list, this.replay.node));
  }

  async show(query) {
    const known = await this.#fetch("tables");
    if (!known) return;
    const table = query.table ?? known.tables.sort(byName)[0];
    this.#drawForm(known.tables.sort(byName), { ...query, table });
    const near = table && (await this.#fetch("rounds", { ...query, table }));
    if (table && !near) return;
    if (!near?.rounds.length) return this.#fail(t("No round has been archived here yet."));
    const found = near.rounds[near.found];
    const entry = (round) =>
      el(
        "a",
        { href: `#rounds?${new URLSearchParams({ table, journal: round.journal, round: round.round })}`, "aria-current": round === found && "true" },
        el("div", { class: "line" }, el("b", {}, roundName(round.round)), el("time", {}, `${day(round.at_ms)} ${clock(round.at_ms)}`)),
        el("div", { class: "line quiet" }, el("p", { class: "dealer" }, dealerName(round.dealer)), el("span", {}, round.adjustments > 0 && `${name("round_adjusted")} · `, result(round))),
      );
    put(this.#list, near.rounds.map(entry).reverse());
    this.#list.scrollTop = this.#list.querySelector("[aria-current]").offsetTop - this.#list.clientHeight / 2;
    const round = await this.#fetch("round", { table, journal: found.journal, round: found.round });
    if (round) this.replay.show(round);
  }

  async #fetch(what, query) {
    const answer = await this.#ask(what, query);
    if (answer?.ok) put(this.#problem);
    else if (answer) this.#fail(say(answer.text));
    return answer?.ok ? answer : null;
  }

  #fail(text) {
    put(this.#problem, text);
    put(this.#list);
    this.replay.clear();
  }

  #drawForm(tables, query) {
    const onsubmit = submitted(({ table, at, round }) => {
      // The field has whole seconds, and a round that began within that second was in play.
      const wanted = round.trim() ? { table, round } : at ? { table, at: new Date(at).getTime() + 999 } : { table };
      go("rounds", wanted);
    });
    const at = localTime(/^\d{1,14}$/.test(query.at) ? Number(query.at) : Date.now());
    put(
      this.#form,
      el(
        "form",
        { class: "bar", onsubmit },
        field("Table", el("select", { name: "table", onchange: (event) => go("rounds", { table: event.target.value, ...(query.at && { at: query.at }) }) }, options(tables.map((id) => [id, id]), query.table))),
        field(t("In play at"), el("input", { name: "at", type: "datetime-local", step: 1, value: at })),
        field(t("or round number"), el("input", { name: "round", inputmode: "numeric", size: 10, autocomplete: "off" })),
        el("button", { class: "primary", type: "submit" }, t("Find")),
      ),
    );
  }
}
