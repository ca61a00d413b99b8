// Finding a past round by table and time, or by its number.

import { el, put } from "/web/dom.js";
import { DeclaredForm } from "/web/form.js";
import { say, t } from "/web/language.js";
import { money } from "/web/money.js";
import { byName, go, latestOnly } from "./asking.js";
import { momentOf, wallTime, zone } from "./casino-time.js";
import { gapsNotice } from "./gaps.js";
import { followSteps, revealCards } from "./in-view.js";
import { Replay } from "./replay.js";
import { may } from "./rights.js";
import { clock, day, dealerName, lasting, moment, name, roundName } from "./words.js";

function result(round) {
  if (round.result === "voided") return name("round_voided");
  if (!round.result) return t("Not ended");
  const known = money(round.house + round.adjusted, round, { signed: true });
  const result = round.known === round.stakes ? known : round.known ? `${known} + ?` : "?";
  return t("House {result}", { result });
}

/** Says so if the round that was found is not one that was in play at that time. */
function missed({ round, at_ms, ended_ms }, askedMs) {
  const values = { round, time: moment(askedMs), lasting: lasting(askedMs < at_ms ? at_ms - askedMs : askedMs - (ended_ms ?? at_ms)) };
  if (askedMs < at_ms) return t("No round was in play at {time}. Round {round} began {lasting} later.", values);
  if (!ended_ms) return t("Round {round} began {lasting} before {time}, and the archive has no end for it.", values);
  return askedMs - ended_ms >= 1000 && t("No round was in play at {time}. Round {round} had ended {lasting} earlier.", values);
}

export class Rounds {
  #problem = el("p", { class: "problem", role: "alert" });
  #form = new DeclaredForm({
    attributes: { class: "bar", oninput: ({ target }) => this.#edited(target.name) },
    fields: () => [
      { key: "table", label: "Table", options: this.#tables.map((id) => [id, id]) },
      { key: "at", label: t("In play at ({zone})", { zone }), input: { type: "datetime-local", step: 1 } },
      { key: "round", label: t("or round number"), input: { inputmode: "numeric", size: 10 } },
    ],
    problem: this.#problem,
    button: () => t("Find"),
    send: () => this.#find(true),
  });
  #tables = [];
  #timed = false; // the time is one that was asked for, and not just the present
  #shown = null;
  #notices = el("div", { class: "notices" });
  #list = el("div", { class: "found" });
  replay = new Replay();
  #ask = latestOnly();

  constructor(node, send) {
    this.send = send;
    followSteps(this.replay.node);
    put(node, this.#form.node, this.#problem, this.#notices, el("div", { class: "columns" }, this.#list, this.replay.node));
  }

  async show(query) {
    this.#drawForm(query);
    const known = await this.#fetch("tables");
    if (!known) return;
    const table = query.table ?? known.tables.sort(byName)[0];
    this.#tables = known.tables.sort(byName);
    this.#form.fields.type("table", table ?? "");
    this.#form.draw();
    const near = table && (await this.#fetch("rounds", { ...query, table }));
    if (table && !near) return;
    if (!near?.rounds.length) return this.#fail(t("No round has been archived here yet."));
    const found = near.rounds[near.found];
    const elsewhen = query.at && !query.round && missed(found, Number(query.at));
    put(this.#notices, elsewhen && el("p", { id: "elsewhen", class: "notice", "data-need": "alarm" }, elsewhen), gapsNotice(near.gaps));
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
    if (!round) return;
    [this.replay.canAdjust, this.replay.dispute.send] = [may("command", table), may("note", table) ? this.send : null];
    this.replay.show(round);
    if (query.round) revealCards(this.replay.node);
  }

  async #fetch(what, query) {
    const answer = await this.#ask(what, query);
    if (answer?.ok) put(this.#problem);
    else if (answer) this.#fail(say(answer.text));
    return answer?.ok ? answer : null;
  }

  #fail(text) {
    put(this.#problem, text);
    put(this.#notices);
    put(this.#list);
    this.replay.clear();
  }

  #edited(key) {
    if (key === "table") this.#find(this.#timed);
    if (key !== "at") return;
    this.#timed = true;
    this.#form.fields.type("round", "");
  }

  #find(timed) {
    const { given } = this.#form;
    const [table, at, round] = [given.table ?? "", timed && given.at, given.round.trim()];
    // The field has whole seconds, and a round that began within that second was in play.
    go("rounds", round ? { table, round } : at ? { table, at: momentOf(at) + 999 } : { table });
  }

  /** Its fields last, so that choosing a table or a language leaves what was typed. */
  #drawForm(query) {
    const { fields } = this.#form;
    this.#form.draw();
    const asked = JSON.stringify(query) !== this.#shown;
    this.#shown = JSON.stringify(query);
    // Until the new round has come, the old one's buttons would act on the wrong round.
    if (asked) this.replay.clear();
    if (asked) fields.type("round", "");
    if (asked && /^\d{1,14}$/.test(query.at)) {
      this.#timed = true;
      fields.type("at", wallTime(Number(query.at)));
    }
    if (!this.#timed) fields.type("at", wallTime(Date.now()));
  }
}
