// The demo's felt. It moves simulated chips, cards and cables, and the two screens above it are the real pages.

import { card, fan } from "/web/cards.js";
import { byId, el, put, redraw } from "/web/dom.js";
import { language, onLanguage, pgettext, say, switchLanguage, t } from "/web/language.js";
import { Link } from "/web/link.js";
import { money } from "/web/money.js";
import { byName, sharedHands } from "/web/spec.js";
import { awaitsScan, guide } from "./guide.js";

const RACK = [
  [500, "#a51c2a"],
  [1000, "#1c4fa1"],
  [2500, "#17693a"],
  [10000, "#17191d"],
  [null, "#59626b"],
];
const CARD_DUE = ["burn", "deal", "draw", "dealer_draws"];

let [state, felt] = [null, null];
let inHand = 2500;
// The chips as the visitor left them, for while the sensors cannot say.
const covered = new Map();

const link = new Link("/ws/felt", (message) => {
  if (message.type !== "state") return;
  ({ state, felt } = message);
  for (const [spot, on] of Object.entries(state.spots)) if (on !== "unknown") covered.set(spot, on === "on");
  draw();
});

const button = (name, label, gesture, attributes = {}) =>
  el("button", { "data-gesture": name, onclick: () => link.ask(gesture), ...attributes }, label);

const colourOf = (amount) => (amount ? (RACK.findLast(([from]) => from && from <= amount) ?? RACK[0]) : RACK.at(-1))[1];
const chipText = (amount) => (amount ? money(amount, state.limits) : "?");

function moveChips(seat, spot) {
  const on = !covered.get(`${seat}.${spot}`);
  covered.set(`${seat}.${spot}`, on);
  link.ask({ type: "chips", seat, spot, on, amount: inHand });
}

function spotView({ seat, stacks }, { name: spot, label }) {
  const on = Boolean(covered.get(`${seat}.${spot}`));
  const amount = stacks.find((stack) => stack.bet === spot)?.amount;
  const name = say(label);
  const attributes = {
    class: on ? "spot chip" : "spot",
    vars: { colour: colourOf(amount) },
    "data-spot": `${seat}.${spot}`,
    "data-on": String(on),
  };
  return el(
    "button",
    { ...attributes, "aria-label": `${seat} ${name}`, onclick: () => moveChips(seat, spot) },
    on ? chipText(amount) : name,
  );
}

function drawPlaces() {
  const parent = byId("places");
  if (!parent.children.length)
    put(
      parent,
      state.seats.map(() =>
        el("div", { class: "place-at" }, el("div", { class: "spots" }), el("div", { class: "cards" })),
      ),
    );
  state.seats.forEach((seat, index) => {
    const [spots, cards] = parent.children[index].children;
    const on = state.spec.spots.map(({ name }) => covered.get(`${seat.seat}.${name}`));
    const hands = state.showing === state.round ? seat.hands : [];
    redraw(spots, [seat.stacks, on], () => [
      el("b", {}, seat.seat),
      state.spec.spots.map((spot) => spotView(seat, spot)),
    ]);
    redraw(cards, hands, () => hands.map((hand) => fan(hand.cards)));
  });
  const shared = state.showing === state.round ? sharedHands(state) : [];
  redraw(byId("bank"), shared, () => shared.map(({ hand }) => fan(hand.cards)));
}

function drawRack() {
  const chip = ([amount, colour]) => {
    const onclick = () => {
      inHand = amount;
      drawRack();
    };
    const title = amount ? null : t("Chips whose amount the table is not told");
    return el(
      "button",
      { class: "chip", vars: { colour }, "data-in-hand": String(amount === inHand), title, onclick },
      chipText(amount),
    );
  };
  redraw(byId("rack"), inHand, () => RACK.map(chip));
}

function drawShoe() {
  const { code } = state.prompt;
  const canDeal = CARD_DUE.includes(code) || (code === "bet" && state.seats.some((seat) => seat.stacks.length));
  const unread = awaitsScan(state);
  redraw(byId("shoe"), [canDeal, unread, code === "check"], () => {
    if (code === "check") {
      return [
        button("read_through", t("Pass all the cards"), { type: "read_through" }, { class: "primary" }),
        button("read_short", t("Pass all but five"), { type: "read_through", short_by: 5 }),
      ];
    }
    return [
      unread
        ? button("scan_again", t("Scan it again"), { type: "scan_again" }, { class: "primary" })
        : button("deal", t("Deal"), { type: "deal" }, { class: "primary", disabled: !canDeal }),
      button("draw", [card(null), t("Draw a card")], { type: "draw" }, { class: "shoe" }),
    ];
  });
}

function drawMistakes() {
  const { spec, prompt } = state;
  const first = spec.spots[0].name;
  const inRound = state.showing === state.round && state.phase !== "paying";
  const free = state.seats.find(({ seat, hands }) => !hands.length && !covered.get(`${seat}.${first}`))?.seat;
  const noneDue =
    prompt.code === "pay" || Boolean(byName(spec.decisions, prompt.code)?.turns || byName(spec.phases, prompt.code));
  const late = inRound && free;
  const cable = (device, pull, plug) =>
    button(
      `cable-${device}`,
      felt.plugged[device] ? pull : plug,
      { type: "cable", device, on: !felt.plugged[device] },
      { "aria-pressed": String(!felt.plugged[device]) },
    );
  const when = (text) => el("small", {}, text);
  redraw(byId("mistakes"), [late, noneDue, felt.plugged], () => [
    el("h2", {}, t("Make a mistake")),
    button("misread", t("No-read"), { type: "misread" }),
    button(
      "overdraw",
      [t("Overdraw"), !noneDue && when(t("when no card is due"))],
      { type: "draw" },
      { disabled: !noneDue },
    ),
    button(
      "late_bet",
      [t("Late bet"), !late && when(t("during a round"))],
      { type: "chips", seat: free, spot: first },
      { disabled: !late },
    ),
    cable("shoe", t("Pull the shoe’s cable"), t("Plug the shoe in")),
    cable("sensors", t("Pull the sensors’ cable"), t("Plug the sensors in")),
  ]);
}

function draw() {
  if (!state) return;
  const alone = felt.doing === "play_alone";
  redraw(byId("top"), alone, () => [
    el("h1", {}, "Croupier"),
    el("span", {}, say(state.spec.title)),
    el("b", { class: "simulated" }, t("Simulated: no real cards, chips or money")),
    button(
      "play_alone",
      alone ? t("Stop playing") : t("Play by itself"),
      { type: "play_alone", on: !alone },
      { class: "primary" },
    ),
    el("button", { id: "language", onclick: switchLanguage }, pgettext("the other language", "Français")),
  ]);
  const advice = guide(state, felt);
  redraw(byId("guide"), advice, () => advice);
  drawPlaces();
  drawRack();
  drawShoe();
  drawMistakes();
}

function showScreens() {
  const titles = { dealer: t("The dealer’s touch screen"), players: t("The players’ screen") };
  for (const [page, title] of Object.entries(titles)) {
    put(
      byId(`${page}-caption`),
      el("a", { href: `/${page}?lang=${language()}`, target: "_blank" }, `${title} ↗\ufe0e`),
    );
    Object.assign(byId(page), { title, src: `/${page}?lang=${language()}` });
  }
}

showScreens();
onLanguage(showScreens);
onLanguage(draw);
