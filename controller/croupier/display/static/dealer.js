// The dealer's page. All of it is drawn from the table's latest state, so a reload loses nothing.

import { listenForBadges } from "/web/badge.js";
import { bettorOf, seatAndBettor } from "/web/bettors.js";
import { fan } from "/web/cards.js";
import { byId, el, redraw } from "/web/dom.js";
import { drawSeats, drawSharedHands } from "/web/felt.js";
import { onLanguage, pgettext, say, setUsualLanguage, t } from "/web/language.js";
import { rangeOf } from "/web/limits.js";
import { seatsOf, sharedOf, viewOf } from "/web/live-felt.js";
import { money } from "/web/money.js";
import { atPlace } from "/web/orders.js";
import { dealersRows } from "/web/seat-rows.js";
import { drawSuggestions } from "./assistant.js";
import { drawBar } from "./bar.js";
import { onDeadKey } from "./dead-keys.js";
import { reportDroppedAmount, reportDroppedBets } from "./stake-sending.js";
import { asksWhoFollowed } from "./following.js";
import { keyButton, listenForKeys } from "./keys.js";
import { openAlarms } from "./menu.js";
import { reviewNotices, soundAlarm, soundQuestion, toast } from "./notices.js";
import { onScan } from "./scans.js";
import { abandonSheet, followSheet, sheetIsOpen } from "./sheet.js";
import { canOpenSeat, openSeat } from "./stakes.js";
import { connect, table } from "./table.js";

const OFF_SHOWN = 2;

function alarmStrip(alarms) {
  const latest = alarms.at(-1);
  const text = latest.code === "deck_faulty" ? t("The cards are not complete.") : say(latest.text);
  const count = alarms.length > 1 ? ` (+${alarms.length - 1})` : "";
  return keyButton("9", `⚠\ufe0e ${text}${count}`, openAlarms, { class: "alarm", "data-do": "alarms" });
}

function drawTop({ table: id, round, dealer, limits, coming_limits: coming, shoe, simulated, alarms, clash }) {
  const open = alarms.filter((alarm) => !alarm.holds);
  const left = Math.max(0, shoe.size - shoe.drawn);
  // A dealer who signed on elsewhere, or before this page's server started, has no session here.
  const sender = dealer && table.me.may_send && table.me.sends_as !== dealer && table.me.sends_as;
  redraw(byId("top"), [id, round, dealer, sender, limits, coming, open.length ? open : shoe, simulated, clash], () => [
    simulated && el("span", { class: "simulated" }, pgettext("banner", "Simulated")),
    open.length
      ? alarmStrip(open)
      : [
          el("b", { class: "typed" }, id),
          clash && el("b", { class: "cut" }, t("Two tables have this id")),
          el("span", {}, t("Round {round}", { round })),
          !clash &&
            (coming
              ? el("b", { class: "cut" }, `→ ${rangeOf(coming)}`)
              : el("span", { class: "quiet" }, rangeOf(limits))),
          el("span", { class: "gap" }),
          shoe.cut_card
            ? el("b", { class: "cut" }, t("Cut card out"))
            : el("span", { class: "quiet" }, t("{left} cards left", { left })),
          el("span", { id: "dealer", class: dealer ? "typed" : "quiet" }, dealer ?? t("No dealer signed on")),
          sender && el("span", { id: "sender", class: "typed quiet" }, t("(keys go as {name})", { name: sender })),
        ],
  ]);
}

function noteOf(state) {
  const { prompt, deck_check: check } = state;
  const orders = state.seats.flatMap(({ seat }) => dealersRows(state, seat)).filter((row) => row.order);
  const hasKeyedWin = state.seats.some(({ wins }) => Object.keys(wins ?? {}).length); // One that comes late is an adjustment too.
  if (orders.length && state.adjustments.length && !hasKeyedWin) return t("Revised: move only the numbered amounts.");
  if (orders.some((row) => row.putsRight)) return t("In the numbered order: ▲ to the player, ▼ to the house.");
  if (orders.length) return t("In the numbered order: ▲ pay, ▼ collect.");
  if (state.voided && !check) return t("The round is void: every stake goes back.");
  if (!check) return null;
  if (prompt.code === "check")
    return check.no_reads > 0
      ? t("{read} / {expected}, {no_reads} not read", check)
      : `${check.read} / ${check.expected}`;
  return check.missing.length + check.surplus.length ? null : t("✓ All {read} cards are there.", check);
}

/** The orders that are left of payments which a reader has seen go wrong. */
function mispaid({ to_move: orders, pay_checks: checks, limits, spec }) {
  return orders
    .filter((order) => order.amount && atPlace(checks, order)?.note)
    .map(({ seat, spot, amount }) => {
      const values = { seat: seatAndBettor(spec, { seat, bettor: bettorOf(spec, spot) }), amount: money(Math.abs(amount), limits) };
      return amount > 0 ? t("{amount} short on seat {seat}", values) : t("{amount} over on seat {seat}", values);
    });
}

function drawPrompt(state) {
  const { prompt, hold } = state;
  const note = noteOf(state);
  const node = byId("prompt");
  node.dataset.code = prompt.code;
  const off = mispaid(state);
  redraw(node, [prompt, hold?.code, note, off, byId("doubt").hidden], () => {
    if (hold?.code === "deal_doubtful") return el("p", {}, t("Count the cards of each hand, and your own."));
    if (hold?.code === "out_of_step")
      return el("p", {}, t("No picture fits. If the felt differs, call the supervisor."));
    if (hold) return el("p", { class: "quiet" }, t("Play is held. Each card shows its number in the round."));
    if (off.length) {
      const more = off.length > OFF_SHOWN && el("small", {}, t("And {more} more.", { more: off.length - OFF_SHOWN }));
      const shown = off.slice(0, OFF_SHOWN).map((text) => el("div", {}, text));
      return el("div", { class: "words" }, el("div", { class: "do off" }, shown, more));
    }
    const [call, text] = [prompt.code === "check" ? note : say(prompt.call), say(prompt.text)];
    return el(
      "div",
      { class: /^[\d/]+$/.test(call) ? "words figure" : "words" },
      call && el("p", { class: "call" }, call),
      el("p", { class: "do" }, text, prompt.code !== "check" && note && el("small", {}, note)),
    );
  });
  // The prompt is as large as fits, whatever the language and the machine's fonts.
  const words = node.firstChild;
  for (const size of ["middling", "long", "longest"])
    if (words.offsetHeight > node.clientHeight) words.classList.add(size);
}

function drawHold(state) {
  const { hold, phase, prompt, aside, landing, suggestions } = state;
  const howToAnswer =
    asksWhoFollowed(state) || !suggestions.length
      ? t("For each bet that followed, touch its seat or press the seat’s number. Then press Resume.")
      : t("Touch the row that matches the felt, or press its number.");
  const question = phase === "asking" && prompt.text;
  document.body.classList.toggle("held", Boolean(hold));
  document.body.classList.toggle("asking", Boolean(question));
  byId("hold").hidden = !hold && !question;
  byId("aside").hidden = !aside.length;
  const words = (heading, advice) => el("div", {}, el("h1", {}, heading), el("p", {}, advice));
  redraw(byId("hold"), [hold, question, howToAnswer], () => [
    hold && [el("div", { class: "sign" }, t("HOLD")), words(say(hold.cause), say(hold.remedy))],
    question && words(say(question), howToAnswer),
  ]);
  redraw(byId("aside"), [aside, landing], () => [
    el("span", {}, landing ? t("Last card") : pgettext("cards", "Set aside")),
    fan(aside, { numbered: !landing }),
  ]);
}

let [lastHold, lastAlarm, lastQuestion] = [null, null, null];

function draw() {
  const { state, link } = table;
  if (link.lost) {
    toast("");
    abandonSheet(t("The link was lost."));
  }
  if (!state) return;
  setUsualLanguage(state.language);
  document.title = t("{table} · Dealer", { table: state.table });
  // A new hold must be seen, whatever the dealer was keying.
  const hold = state.hold && `${state.hold.alarm} ${state.hold.n}`;
  if (hold && hold !== lastHold) {
    const isHidden = () => sheetIsOpen() && lastHold === hold;
    if (sheetIsOpen() && !abandonSheet(t("Play is held."))) toast(`${t("Play is held.")} ${say(state.hold.cause)}`, isHidden);
    soundAlarm();
  }
  const question = state.phase === "asking" && `${state.round} ${state.prompt.text.en}`;
  if (question && question !== lastQuestion) {
    const isHidden = () => sheetIsOpen() && lastQuestion === question;
    if (sheetIsOpen() && !abandonSheet(t("The table has a question."))) toast(say(state.prompt.text), isHidden);
    soundQuestion();
  }
  const alarm = Math.max(lastAlarm, ...state.alarms.filter(({ holds }) => !holds).map((each) => each.alarm));
  if (alarm > (lastAlarm ?? alarm)) soundAlarm();
  [lastHold, lastAlarm, lastQuestion] = [hold, alarm, question];
  reportDroppedBets(state);
  const view = viewOf(state, { staff: true, numbered: Boolean(state.hold) });
  const seats = seatsOf(state, view).map((seat, index) => ({ ...seat, open: canOpenSeat(state.seats[index]) }));
  drawTop(state);
  drawHold(state);
  drawSuggestions(byId("suggestions"), byId("doubt"));
  drawSeats(byId("seats"), seats, view, openSeat);
  drawSharedHands(byId("bank"), sharedOf(state), view);
  drawBar(byId("bar"));
  drawPrompt(state);
  followSheet();
  reviewNotices();
  Object.assign(document.body.dataset, { phase: state.phase, seq: state.seq, turn: state.turn });
}

connect(draw, reportDroppedAmount);
onLanguage(draw);
listenForBadges(onScan);
listenForKeys(() => (table.link.lost ? null : byId(sheetIsOpen() ? "sheet" : "page")), onDeadKey);
