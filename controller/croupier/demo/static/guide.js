// What a visitor who has never dealt should do next.

import { _, ngettext, say, t } from "/web/language.js";
import { atPlace, orderText } from "/web/orders.js";
import { byName } from "/web/spec.js";
import { asksDealer } from "/web/suggestions.js";
import { owed, sees } from "./sight.js";

const BY_HOLD = {
  card_asked: _("Press Key the card on the dealer’s screen."),
  deal_doubtful: _("The table doubts the deal. If each hand has the cards shown, press Resume on the dealer’s screen."),
  out_of_step: _("The table is unsure where that card belongs. On the dealer’s screen, choose a picture or Resume."),
};
const RESUME = _("Now press Resume on the dealer’s screen.");
const SUPERVISOR = _(
  "Play is held. Press Supervisor on the dealer’s screen, choose a remedy, and sign in under any name.",
);
const ON_THE_SCREEN = _("Follow the prompt on the dealer’s screen.");
const DRAW = _("Draw from the shoe, or press Deal to draw all that is due.");
const BY_PROMPT = {
  deal: DRAW,
  draw: DRAW,
  dealer_draws: DRAW,
  wait: _("The table is making sure that no card follows."),
  dealt: _("The deal is complete. Press Next on the dealer’s screen to show it."),
  pay: _("Press Next on the dealer’s screen. Or draw now, to see an overdraw caught."),
  check: _("Pass the cards through the shoe, then end the check on the dealer’s screen."),
};

const BY_STEP = {
  turn: _("Every player has finished. Turn your card: two sensors see it, and the hands that are left stand."),
  pay: _("Pay the winners and collect from the losers, at once or circle by circle. The readers check each stack."),
  clear: _("The round is over. Clear the felt for the next."),
};

/** Chips that lie where they cannot play. */
function strayChips({ spec, seats }) {
  for (const { seat, stacks } of seats) {
    for (const spot of stacks.map(({ bet }) => byName(spec.spots, bet))) {
      const names = { seat, spot: say(spot.label) };
      if (spot.opens !== "betting")
        return t("Seat {seat}: “{spot}” opens only after the deal. Click that chip to take it back.", names);
      if (spot.requires && !stacks.some(({ bet }) => bet === spot.requires)) {
        const required = say(byName(spec.spots, spot.requires).label);
        return t("Seat {seat}: “{spot}” plays only beside “{required}”. Put a chip there too.", { ...names, required });
      }
    }
  }
  return null;
}

function betting(state, { step }) {
  const stray = strayChips(state);
  if (stray) return stray;
  if (!step) return t("Choose a chip, and click a circle on the felt to bet. Or let it play by itself.");
  return state.prompt.code === "burn"
    ? t("Press Deal. A new shoe starts with a burn, which no hand gets.")
    : t("Press Deal. The first card closes the bets.");
}

/** A decision that the prompt never asks for, and that nothing on the felt stands for. */
function unprompted({ spec, seats }) {
  for (const { seat, actions } of seats) {
    const offered = actions.map((name) => byName(spec.decisions, name));
    const decision = offered.find(({ name, card }) => !card && !spec.spots.some((spot) => spot.declined_by === name));
    if (decision) {
      const names = { seat, decision: say(decision.label) };
      return t("If you like, tap seat {seat} on the dealer’s screen and choose “{decision}”.", names);
    }
  }
  return null;
}

function choosing(state, { seat, asks, count, unseen }) {
  const open = state.spec.spots.find(({ opens, declined_by: declined }) => opens === state.phase && !declined);
  return [
    count ? t("Seat {seat} has {count}. Choose for it, on the felt.", { seat, count: say(count) }) : say(asks),
    open && t("“{spot}” is open until the next card: click its circle if you like.", { spot: say(open.label) }),
    unseen && !open && t("The table learns who stood from where the next card lands."),
  ];
}

/** Under a hold for cards that the shoe may not have read. */
function unread({ actions }, { missed, can_scan_again: canScan, plugged }) {
  if (canScan) return t("The shoe missed that card. Scan it again, or key any card on the dealer’s screen.");
  if (missed)
    return ngettext(
      "The shoe missed {count} card. On the dealer’s screen, press Key the card and key any card.",
      "The shoe missed {count} cards. On the dealer’s screen, press Key the card for each and key any card.",
      missed,
    );
  if (!plugged.shoe) return t("The link to the shoe is lost, so play is held. Plug the shoe in.");
  return say(actions.includes("resume") ? RESUME : ON_THE_SCREEN);
}

/** What stands in the way of play. */
function obstacle(state, felt) {
  if (felt.doing === "play_alone") return t("The table is playing by itself. Touch the felt to take over.");
  if (["unreadable_card", "interrupted"].includes(state.hold?.code)) return unread(state, felt);
  if (state.phase === "asking" && state.seats.some(({ can_follow }) => can_follow.length))
    return `${moreBets(state)} ${say(RESUME)}`;
  if (asksDealer(state))
    return t("The table asks before it settles, in case a key was missed. On the dealer’s screen, touch the row that you dealt.");
  if (state.hold) return say(BY_HOLD[state.hold.code] ?? SUPERVISOR);
  if (!felt.plugged.shoe) return t("The shoe is unplugged. Plug it in, or key the cards on the dealer’s screen.");
  if (felt.plugged.sensors) return null;
  return t("The sensors are unplugged. Plug them in, or key each bet and decision on the dealer’s screen.");
}

/** Sentences, of which some may be null. */
export function guide(state, felt) {
  const [{ offer }, stopped] = [felt, obstacle(state, felt)];
  if (stopped) return [stopped];
  const amiss = owed(state).find(({ isBegun }) => isBegun);
  if (amiss) return [t("Caught: {note}. Click that stack to put it right.", { note: say(atPlace(state.pay_checks, amiss).note) })];
  return [offer.step !== "pay" && payNow(state), ...nextStep(state, offer), moreBets(state)];
}

function moreBets({ seats, showing, round, phase }) {
  const follower = seats.find(({ can_follow }) => can_follow.length);
  if (follower) return t("Tap seat {seat} on the dealer’s screen, and Follow, if the other bets there follow.", follower);
  const winner = showing === round && phase === "paying" && seats.find(({ can_win }) => can_win.length);
  return winner && t("Tap seat {seat} on the dealer’s screen to key a win for its side bet.", winner);
}

/** A hand that has won or lost while others play on, or chips that a remedy moves. */
function payNow(state) {
  const [order] = state.to_move;
  if (!order || (state.phase === "paying" && !order.seen)) return null;
  const values = { seat: order.seat, order: orderText(state, order) };
  return order.seen
    ? t("Seat {seat} is settled now ({order}): click its stack.", values)
    : t("Seat {seat} is settled now ({order}), before play goes on.", values);
}

function nextStep(state, offer) {
  const { code } = state.prompt;
  if (code === "dealt" && !offer.step) return [say(BY_PROMPT.dealt)];
  if (BY_STEP[offer.step]) return [say(BY_STEP[offer.step])];
  if (["bet", "burn"].includes(code)) return [betting(state, offer)];
  if (offer.choices.length) return [...choosing(state, offer), unprompted(state)];
  const watched = sees(state) && state.spec.signs.length > 0 && byName(state.spec.phases, state.phase);
  if (watched) return [offer.step ? say(DRAW) : t("The table is making sure of what its sensors see.")];
  const hint = ["decide", state.phase].includes(code) ? byName(state.spec.phases, state.phase)?.hint : null;
  return [say(hint ?? BY_PROMPT[code] ?? ON_THE_SCREEN), unprompted(state)];
}
