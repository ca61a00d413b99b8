// The row of buttons. Each key has its own place, and a place is empty while its action is not allowed.

import { el, fit, redraw } from "/web/dom.js";
import { pgettext, say, t } from "/web/language.js";
import { byName } from "/web/spec.js";
import { asksDealer } from "/web/suggestions.js";
import { openBuyIn } from "./buy-in.js";
import { confirmed } from "./confirm.js";
import { decisionsOf } from "./decisions.js";
import { openFollowing } from "./following.js";
import { guardLonger, keyButton } from "./keys.js";
import { openMenu } from "./menu.js";
import { openKeyCard } from "./picker.js";
import { openSignOn } from "./staff.js";
import { openSupervisor } from "./supervisor.js";
import { send, table } from "./table.js";

const PLACES = ["0", ".", "-", "/", "*", "+", "Enter"];

const endsTheDeal = ({ prompt }) => ["wait", "dealt"].includes(prompt.code);

function nextMeans(state) {
  const { phase, spec, showing, round, to_move: orders } = state;
  if (endsTheDeal(state)) return t("show the deal");
  if (showing !== round && orders.length) return t("the chips have moved");
  return phase === "paying" ? t("end the round") : say(byName(spec.phases, phase)?.next);
}

// These come of a dealer who is not looking, and whose next + may be meant for play.
const DOUBTS = ["deal_doubtful", "out_of_step"];

function resume(state) {
  if (!DOUBTS.includes(state.hold?.code) && !asksDealer(state)) return ["resume", t("Resume"), () => send({ do: "resume" })];
  const onclick = (event) => {
    const { turn } = table.state;
    const stands = () => table.state.turn === turn;
    confirmed(t("Is the record right as it stands?"), () => send({ do: "resume" }, turn), { stands })(event);
  };
  return ["resume", t("Resume"), onclick, pgettext("key", "as recorded")];
}

/** By key: the action's name, its label, what it does, and a word more. The first that is allowed has the key. */
function offers(state) {
  const { code } = state.prompt;
  // Under a hold the prompt names no seat, and what the round lacks may be one seat's decision.
  const seat = state.prompt.seat ?? (state.hold && state.seats.find(({ actions }) => actions.length)?.seat);
  const may = (action) => state.actions.includes(action);
  const press = (action) => () => {
    if (action === "next" && endsTheDeal(table.state)) guardLonger();
    send({ do: action });
  };
  const plain = (action, label, more) => may(action) && [action, label, press(action), more];
  const decisions = decisionsOf(state, state.seats[seat - 1]);
  const decide = (key) => {
    const found = decisions.find((each) => each.key === key && each.allowed);
    return found && [found.name, found.label, found.make, found.ofSeat && pgettext("key", "seat {seat}", { seat })];
  };
  const shoeIsDown = state.devices.some(({ device, up }) => device === "shoe" && up === false);
  const keyCard = may("key_card") && (state.hold || shoeIsDown) && ["key_card", t("Key the card"), openKeyCard];
  const follow = ["follow", t("Follow"), () => openFollowing(table.state.prompt.seat), pgettext("key", "seat {seat}", { seat })];
  const supervisor = ["supervisor", t("Supervisor"), () => openSupervisor()];
  return {
    ".": may("buy_in") && !state.hold && ["buy_in", t("Buy-in"), openBuyIn],
    "-": plain("back", t("Back")),
    "/": decide("/") || ((state.hold || ["closed", "asking"].includes(state.phase)) && supervisor),
    "*": decide("*") || (state.hold && keyCard),
    "+":
      decide("+") ||
      (!state.hold && state.phase !== "asking" && state.seats[seat - 1]?.can_follow.length > 0 && follow) ||
      (may("resume") && resume(state)) ||
      (code === "shuffle" && plain("new_shoe", t("New shoe"))) ||
      (code === "check" && ["end_check", pgettext("key", "End the check"), () => openSupervisor("end_check")]) ||
      (!state.hold && keyCard),
    Enter:
      plain("next", t("Next"), nextMeans(state)) || decide("Enter") || (decide("+") && may("resume") && resume(state)),
  };
}

/** Whether every card sensor that the game can use is wired and answering. */
function needsNoKeys({ spec, seats, spots }) {
  const owners = (sign) => (sign.per_seat ? seats.map(({ seat }) => seat) : [spec.bank]);
  const works = (sign) => owners(sign).every((owner) => ["on", "off"].includes(spots[`${owner}.${sign.name}`]));
  return spec.signs.length > 0 && spec.signs.every(works);
}

export function drawBar(node) {
  const { state, me } = table;
  const found = me.may_send ? offers(state) : { "+": ["sign_on", t("Sign on"), openSignOn] };
  found[0] = ["more", t("More"), openMenu];
  node.classList.toggle("sensed", me.may_send && !state.hold && needsNoKeys(state));
  node.classList.toggle("with-ledger", Boolean(state.ledger));
  if (!node.children.length) node.append(...PLACES.map(() => el("div")));
  PLACES.forEach((key, index) => {
    const [action, label, onclick, more] = found[key] || [];
    const changed = redraw(node.children[index], [action, more, Boolean(state.ledger)], () => {
      if (key === "Enter" && !action) return keyButton(key, t("Next"), null, { "data-do": "next", disabled: true });
      const attributes = { "data-do": action, class: (key === "Enter" || key === "+") && "primary" };
      return action && keyButton(key, [label, more && el("small", {}, more)], onclick, attributes);
    });
    const words = changed && node.children[index].querySelector("span");
    if (words) fit(words);
  });
}
