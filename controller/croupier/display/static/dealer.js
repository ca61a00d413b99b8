// The dealer's page. All of it is drawn from the table's latest state, so a reload loses nothing.

import { fan } from "/web/cards.js";
import { byId, el, redraw } from "/web/dom.js";
import { onLanguage, say, setUsualLanguage, t } from "/web/language.js";
import { money } from "/web/money.js";
import { drawBar } from "./bar.js";
import { drawBank, drawSeats } from "./felt.js";
import { keyButton, listenForKeys } from "./keys.js";
import { openAlarms } from "./menu.js";
import { closeSheet, followSheet, sheetIsOpen } from "./sheet.js";
import { canOpenSeat, openSeat } from "./stakes.js";
import { connect, table, toast } from "./table.js";

function alarmStrip(alarms) {
  const latest = alarms.at(-1);
  const text =
    latest.code === "deck_faulty" ? t("The cards are not complete.", "Le jeu n’est pas complet.") : say(latest.text);
  const count = alarms.length > 1 ? ` (+${alarms.length - 1})` : "";
  return keyButton("9", `⚠\ufe0e ${text}${count}`, openAlarms, { class: "alarm", "data-do": "alarms" });
}

function drawTop({ table: id, round, dealer, limits, shoe, simulated, alarms }) {
  const open = alarms.filter((alarm) => !alarm.holds);
  const left = Math.max(0, shoe.size - shoe.drawn);
  redraw(byId("top"), [id, round, dealer, limits, open.length ? open : shoe, simulated], () => [
    simulated && el("span", { class: "simulated" }, t("Simulated", "Simulation")),
    open.length
      ? alarmStrip(open)
      : [
          el("b", { class: "typed" }, id),
          el("span", {}, t(`Round ${round}`, `Coup ${round}`)),
          el(
            "span",
            { class: "quiet" },
            `${money(limits.min_bet, limits)} – ${money(limits.max_bet, limits)} ${limits.currency}`,
          ),
          el("span", { class: "gap" }),
          shoe.cut_card
            ? el("b", { class: "cut" }, t("Cut card out", "Carte de coupe sortie"))
            : el("span", { class: "quiet" }, t(`${left} cards left`, `${left} cartes au sabot`)),
          el(
            "span",
            { id: "dealer", class: dealer ? "typed" : "quiet" },
            dealer ?? t("No dealer signed on", "Aucun croupier inscrit"),
          ),
        ],
  ]);
}

function noteOf({ prompt, deck_check: check }) {
  if (prompt.code === "pay")
    return t("In the numbered order: ▲ pay, ▼ collect.", "Dans l’ordre des numéros : ▲ payez, ▼ ramassez.");
  if (!check) return null;
  const count = `${check.read} / ${check.expected}`;
  const unread = check.no_reads > 0 ? t(`, ${check.no_reads} not read`, `, ${check.no_reads} non lues`) : "";
  if (prompt.code === "check") return count + unread;
  return check.missing.length + check.surplus.length
    ? null
    : t(`✓ All ${check.read} cards are there.`, `✓ Les ${check.read} cartes sont là.`);
}

function drawPrompt(state) {
  const { prompt, hold } = state;
  const note = noteOf(state);
  const node = byId("prompt");
  node.dataset.code = prompt.code;
  redraw(node, [prompt, note], () => {
    if (hold)
      return el(
        "p",
        { class: "quiet" },
        t(
          "Play is held. Each card shows its number in the round.",
          "Le jeu est arrêté. Chaque carte porte son numéro dans le coup.",
        ),
      );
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
  for (const size of ["middling", "long"]) if (words.offsetHeight > node.clientHeight) words.classList.add(size);
}

function drawHold({ hold, aside }) {
  document.body.classList.toggle("held", Boolean(hold));
  byId("hold").hidden = !hold;
  byId("aside").hidden = !aside.length;
  redraw(
    byId("hold"),
    hold,
    () =>
      hold && [
        el("div", { class: "sign" }, t("HOLD", "ARRÊT")),
        el("div", {}, el("h1", {}, say(hold.cause)), el("p", {}, say(hold.remedy))),
      ],
  );
  redraw(byId("aside"), aside, () => [el("span", {}, t("Set aside", "Écartées")), fan(aside, { numbered: true })]);
}

let lastHold = null;

function draw() {
  const { state, placard, link } = table;
  if (link.lost) toast("");
  if (!state || !placard) return;
  setUsualLanguage(state.language);
  document.title = `${state.table} · ${t("Dealer", "Croupier")}`;
  // A new hold must be seen, whatever the dealer was keying.
  const hold = state.hold && `${state.hold.alarm} ${state.hold.n}`;
  if (hold && hold !== lastHold) closeSheet();
  lastHold = hold;
  const numbered = Boolean(state.hold);
  drawTop(state);
  drawHold(state);
  drawSeats(byId("seats"), state, placard, { onSeat: openSeat, canOpen: canOpenSeat, numbered });
  drawBank(byId("bank"), state, { numbered });
  drawBar(byId("bar"));
  drawPrompt(state);
  followSheet();
  Object.assign(document.body.dataset, { phase: state.phase, seq: state.seq, turn: state.turn });
}

connect(draw);
onLanguage(draw);
listenForKeys(() => (table.link.lost ? null : byId(sheetIsOpen() ? "sheet" : "page")));
