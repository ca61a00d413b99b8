// The demo's felt. It moves simulated chips, cards and cables, and the two screens above it are the real pages.

import { card, fan } from "/web/cards.js";
import { byId, el, put, redraw } from "/web/dom.js";
import { language, onLanguage, pgettext, say, switchLanguage, t } from "/web/language.js";
import { Link } from "/web/link.js";
import { money } from "/web/money.js";
import { atPlace } from "/web/orders.js";
import { byName, sharedHands } from "/web/spec.js";
import { guide } from "./guide.js";
import { capping, lit, mispaying, owed, sees } from "./sight.js";

const RACK = [
  [500, "#a51c2a"],
  [1000, "#1c4fa1"],
  [2500, "#17693a"],
  [10000, "#17191d"],
  [null, "#59626b"],
];

const DOUBLE_CLICK_MS = 350;

let lastChoiceAt = -Infinity;
let [state, felt] = [null, null];
let inHand = 2500;
// The chips as the visitor left them, for while the sensors cannot say.
const covered = new Map();

// The last chip that was put down, until play goes on.
let placed = null;
let cappedAt = null; // the turn

const link = new Link("/ws/felt", (message) => {
  if (message.type !== "state") return;
  ({ state, felt } = message);
  for (const [spot, on] of Object.entries(state.spots)) if (on !== "unknown") covered.set(spot, on === "on");
  draw();
});

function button(name, label, gesture, attributes = {}) {
  const onclick = (event) => {
    // By a second click, the next seat's choice or the next step lies in the same place.
    const isSecond = event.detail > 1 || (gesture.type === "choose" && event.timeStamp - lastChoiceAt < DOUBLE_CLICK_MS);
    if (isSecond && gesture.type !== "draw") return;
    if (gesture.type === "choose") lastChoiceAt = event.timeStamp;
    cappedAt = name === "cap" ? state.turn : null;
    link.ask(gesture);
  };
  return el("button", { "data-gesture": name, onclick, ...attributes }, label);
}

const colourOf = (amount) => (amount ? (RACK.findLast(([from]) => from && from <= amount) ?? RACK[0]) : RACK.at(-1))[1];
const chipText = (amount) => (amount ? money(amount, state.limits) : "?");

function amountOn(seat, spot) {
  if (sees(state)) return state.amounts[`${seat}.${spot}`];
  const { stacks, next_stacks: coming } = state.seats[seat - 1];
  return [...coming, ...stacks].find((stack) => stack.bet === spot)?.amount;
}

async function moveChips(seat, spot) {
  const check = owed(state).find((each) => each.seat === seat && each.spot === spot);
  const [on, chosen] = [check ? check.due > 0 : !covered.get(`${seat}.${spot}`), inHand];
  covered.set(`${seat}.${spot}`, on);
  placed = null;
  const { can_clear: keyedNow, next_stacks: keyedNext } = state.seats[seat - 1];
  const wasKeyed = keyedNow.includes(spot) || keyedNext.some(({ bet }) => bet === spot);
  await link.ask({ type: "chips", seat, spot, on, amount: check?.due || chosen });
  if (on && chosen && !check) placed = { seat, spot, chosen, wasKeyed, turn: state.turn };
  draw();
}

/** Where the chips on the felt are not the one that was chosen, this says why. */
function otherAmount() {
  if (placed?.turn !== state.turn || !felt.plugged.sensors) return null;
  const [amount, chosen] = [amountOn(placed.seat, placed.spot), chipText(placed.chosen)];
  if (amount === placed.chosen || !covered.get(`${placed.seat}.${placed.spot}`)) return null;
  if (amount && placed.wasKeyed)
    return t("The dealer had keyed {amount} for that circle, so those are the chips on it.", { amount: chipText(amount) });
  return amount
    ? t("You chose {chosen}, but the rules make this bet {amount}.", { chosen, amount: chipText(amount) })
    : t("You chose {chosen}, but the table takes no amount for these chips now.", { chosen });
}

const lamps = (owner) => lit(state, owner).map((label) => el("i", { class: "lamp", title: say(label) }));

function spotView({ seat }, { name: spot, label }) {
  const on = Boolean(covered.get(`${seat}.${spot}`));
  const amount = amountOn(seat, spot);
  const name = say(label);
  const attributes = {
    class: on ? "spot chip" : "spot",
    vars: { colour: colourOf(amount) },
    "data-spot": `${seat}.${spot}`,
    "data-on": String(on),
    "data-owed": Boolean(atPlace(state.to_move, { seat, spot })),
    "data-long": on && chipText(amount).length > 3,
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
    const amounts = state.spec.spots.map(({ name }) => amountOn(seat.seat, name));
    parent.children[index].toggleAttribute("data-in-turn", felt.offer.seat === seat.seat);
    redraw(spots, [amounts, on, lit(state, seat.seat), state.to_move], () => [
      el("b", {}, seat.seat, lamps(seat.seat)),
      state.spec.spots.map((spot) => spotView(seat, spot)),
    ]);
    redraw(cards, hands, () => hands.map((hand) => fan(hand.cards)));
  });
  const shared = state.showing === state.round ? sharedHands(state) : [];
  const burnt = state.shoe.burn_card;
  redraw(byId("bank"), [shared, burnt], () => (burnt ? fan([{ card: burnt }]) : shared.map(({ hand }) => fan(hand.cards))));
}

function drawRack() {
  const chip = ([amount, colour]) => {
    const onclick = () => {
      inHand = amount;
      drawRack();
    };
    const unknown = sees(state)
      ? t("A chip that the house does not know")
      : t("Chips whose amount the table is not told");
    const title = amount ? null : unknown;
    return el(
      "button",
      { class: "chip", vars: { colour }, "data-in-hand": String(amount === inHand), title, onclick },
      chipText(amount),
    );
  };
  redraw(byId("rack"), inHand, () => RACK.map(chip));
}

function drawShoe() {
  const [{ code }, { step, seat, choices }] = [state.prompt, felt.offer];
  const [unread, busy] = [felt.can_scan_again, ["deal", "turn", "choose"].includes(felt.doing)];
  const steps = { deal: t("Deal"), turn: t("Turn your card"), pay: t("Pay and collect"), clear: t("Clear the felt") };
  const next = step ?? "deal";
  const choice = ({ do: name, label }) =>
    button(`choose-${name}`, say(label), { type: "choose", seat, do: name }, { class: "primary", disabled: busy });
  redraw(byId("shoe"), [felt.offer, unread, busy, code === "check"], () => {
    if (choices.length) return choices.map(choice);
    if (code === "check") {
      return [
        button("read_through", t("Pass all the cards"), { type: "read_through" }, { class: "primary" }),
        button("read_short", t("Pass all but five"), { type: "read_through", short_by: 5 }),
      ];
    }
    return [
      unread
        ? button("scan_again", t("Scan it again"), { type: "scan_again" }, { class: "primary" })
        : button(next, steps[next], { type: next }, { class: "primary", disabled: !step || busy }),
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
  const [cap, { over, short }] = [capping(state), mispaying(state)];
  const withChips = (name, label, moment, chips) =>
    sees(state) && button(name, [label, !chips && when(moment)], { type: "chips", ...chips }, { disabled: !chips });
  redraw(byId("mistakes"), [late, noneDue, felt.plugged, cap, over, short], () => [
    el("h2", {}, t("Make a mistake")),
    withChips("overpay", t("Pay too much"), t("when paying"), over),
    withChips("underpay", t("Pay too little"), t("when a bet wins"), short),
    withChips("cap", t("Add to a bet"), t("during a round"), cap),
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
      { type: "chips", seat: free, spot: first, amount: state.limits.min_bet },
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
  const capped = cappedAt === state.turn && t("The stake stays, and the alarm comes by the end of that seat’s turn.");
  const advice = [otherAmount(), capped, ...guide(state, felt)].filter(Boolean).join(" ");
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

// A clicked button would keep the focus, and an Enter that is meant for the dealer's screen would press it again.
addEventListener("click", (event) => event.detail && document.activeElement.blur());

showScreens();
onLanguage(showScreens);
onLanguage(draw);
