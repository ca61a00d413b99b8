// The players' page. It only listens: its socket takes no message.

import { byId, el, fit, redraw } from "/web/dom.js";
import { drawSeats, drawSharedHands } from "/web/felt.js";
import { onLanguage, pgettext, say, setUsualLanguage, t } from "/web/language.js";
import { rangeOf } from "/web/limits.js";
import { Link } from "/web/link.js";
import { seatsOf, sharedOf, viewOf } from "/web/live-felt.js";
import { money } from "/web/money.js";
import { MARKS } from "/web/row-views.js";
import { byName } from "/web/spec.js";
import { drawScoreboard } from "./scoreboard.js";

// Rules large enough for two metres do not fit side by side, so they take turns.
const RULE_MS = 6000;
const ROUNDS_SHOWN = 6;
const ROWS_IN_A_TURN = 6;

let [state, scoreboard] = [null, null];

function drawTop() {
  const { limits, coming_limits: coming, simulated } = state;
  const limit = (name, amount) => el("span", {}, el("small", {}, name), el("b", {}, money(amount, limits)));
  redraw(byId("top"), [state.spec.title, limits, coming, simulated], () => [
    el("h1", {}, say(state.spec.title)),
    simulated && el("span", { class: "simulated" }, pgettext("banner", "Simulated")),
    coming && el("p", { class: "coming-limits" }, el("small", {}, t("Next round")), el("b", {}, rangeOf(coming))),
    el("p", {}, limit("Min", limits.min_bet), limit("Max", limits.max_bet), el("small", {}, limits.currency)),
  ]);
}

/** Two bets that are paid on the same hands share a table, with a column each. Such tables take turns, and long ones then come in parts. */
function drawPays() {
  const groups = [];
  for (const each of state?.placard.pay_tables ?? []) {
    const hasSameHands = ({ rows }) => rows.some((row) => each.rows.some(({ name }) => name.en === row.name.en));
    const partner = groups.find((group) => group.length === 1 && hasSameHands(group[0]));
    if (partner) partner.push(each);
    else groups.push([each]);
  }
  const inTurns = groups.length > 1;
  const turns = groups.flatMap((tables) => {
    const names = [...new Set(tables.flatMap(({ rows }) => rows.map((row) => say(row.name))))];
    const size = inTurns ? ROWS_IN_A_TURN : names.length;
    return names.flatMap((_name, at) => (at % size ? [] : [{ tables, names: names.slice(at, at + size) }]));
  });
  const { tables = [], names = [] } = turns[Math.floor(Date.now() / RULE_MS) % turns.length] ?? {};
  const changed = redraw(byId("pays"), [tables, names], () => {
    const odds = (name) => tables.map(({ rows }) => el("td", {}, rows.find((row) => say(row.name) === name)?.odds));
    const titles = tables.map(({ title }) => el("th", { colspan: tables.length > 1 ? 1 : 2 }, say(title)));
    return el(
      "table",
      { class: inTurns || names.length > 4 ? "long" : "short" },
      el("tr", {}, tables.length > 1 && el("th"), titles),
      names.map((name) => el("tr", {}, el("td", {}, name), odds(name))),
    );
  });
  if (changed) fit(byId("pays").firstChild);
}

function drawRecent() {
  const rounds = state.recent.slice(0, ROUNDS_SHOWN);
  const seats = state.seats.map(({ seat }) => seat).reverse();
  const bank = ({ voided, bank: hand }) => (voided ? t("Void") : hand.label ? say(hand.label) : (hand.total ?? "–"));
  const mark = (past, seat) => el("td", { class: past.seats[seat] }, !past.voided && MARKS[past.seats[seat]]);
  redraw(byId("recent"), [rounds, seats, state.game], () => [
    el("h2", {}, t("Recent rounds")),
    el(
      "table",
      {},
      el(
        "tr",
        {},
        el("th", {}, say(byName(state.spec.hands, state.spec.bank)?.label)),
        seats.map((seat) => el("th", {}, seat)),
      ),
      rounds.map((past) =>
        el(
          "tr",
          {},
          el("td", {}, bank(past)),
          seats.map((seat) => mark(past, seat)),
        ),
      ),
    ),
    el("p", { class: "quiet" }, t("▲ won   ▼ lost   = push")),
  ]);
}

function callText() {
  const { code, call, seat } = state.prompt;
  if (["held", "asking"].includes(state.phase)) return t("One moment, please");
  if (code === "decide")
    return call
      ? t("Seat {seat}: {call}", { seat, call: say(call) })
      : say(byName(state.spec.phases, state.phase)?.asks);
  if (code === "burn") return t("Fresh cards");
  if (state.phase === "dealing") return t("No more bets");
  return code === "dealer_draws" ? t("The dealer draws") : say(call);
}

function drawRule() {
  const placard = state?.placard;
  if (!placard?.rules.length) return redraw(byId("rules"), null, () => []);
  const index = Math.floor(Date.now() / RULE_MS) % placard.rules.length;
  const changed = redraw(byId("rules"), [index, placard.rules], () => [
    el("p", {}, say(placard.rules[index])),
    el("small", {}, `${index + 1} / ${placard.rules.length}`),
  ]);
  if (changed) fit(byId("rules").firstChild);
}

function draw() {
  if (!state) return;
  setUsualLanguage(state.language);
  document.title = say(state.spec.title);
  drawTop();
  drawScoreboard(byId("scoreboard"), scoreboard);
  drawPays();
  const view = viewOf(state, { staff: false });
  drawSharedHands(byId("bank"), sharedOf(state), view);
  drawRecent();
  drawSeats(byId("seats"), seatsOf(state, view), view);
  drawRule();
  const call = callText();
  if (redraw(byId("call"), call, () => el("p", {}, call))) fit(byId("call").firstChild);
  Object.assign(document.body.dataset, { phase: state.phase, seq: state.seq });
}

function receive(message) {
  if (message.type === "state") ({ state, scoreboard } = message);
  draw();
}

new Link("/ws/players", receive, { advice: false });
onLanguage(draw);
setInterval(drawRule, RULE_MS / 6);
setInterval(drawPays, RULE_MS / 6);
