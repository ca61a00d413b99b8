// What a visitor who has never dealt should do next.

import { _, say, t } from "/web/language.js";
import { byName } from "/web/spec.js";

const BY_HOLD = {
  unreadable_card: _("A no-read. Scan the card again and press Resume on the dealer’s screen, or key any card there."),
  interrupted: _("Cards may have left the shoe unseen. Plug it in, then press Resume on the dealer’s screen."),
  card_asked: _("Press Key the card on the dealer’s screen."),
};
const RESUME = _("Now press Resume on the dealer’s screen.");
const SUPERVISOR = _(
  "Play is held. Press Supervisor on the dealer’s screen, choose a remedy, and sign in under any name.",
);
const ON_THE_SCREEN = _("Follow the prompt on the dealer’s screen.");
const DRAW = _("Draw from the shoe, or press Deal to draw all that is due.");
const BY_PROMPT = {
  burn: _("A new shoe starts with a burn. Draw one card, or let it play by itself."),
  deal: DRAW,
  draw: DRAW,
  dealer_draws: DRAW,
  wait: _("The table shows the deal once the shoe has been quiet for a moment."),
  pay: _("Press Next on the dealer’s screen. Or draw now, to see an overdraw caught."),
  check: _("Pass the cards through the shoe, then end the check on the dealer’s screen."),
};

/** The card that did not read lies first among those set aside, and its second scan comes after it. */
export const awaitsScan = ({ hold, aside }) => hold?.code === "unreadable_card" && aside.length < 2;

export function guide(state, felt) {
  if (felt.doing === "play_alone") return t("The table is playing by itself. Touch the felt to take over.");
  const scanned = state.hold?.code === "unreadable_card" && !awaitsScan(state);
  if (scanned || (state.hold?.code === "interrupted" && felt.plugged.shoe)) return say(RESUME);
  if (state.hold) return say(BY_HOLD[state.hold.code] ?? SUPERVISOR);
  if (!felt.plugged.shoe) return t("The shoe is unplugged. Plug it in, or key the cards on the dealer’s screen.");
  const { code } = state.prompt;
  if (code === "bet") {
    return state.seats.some((seat) => seat.stacks.length)
      ? t("Press Deal. The first card closes the bets.")
      : t("Choose a chip, and click a circle on the felt to bet. Or let it play by itself.");
  }
  const hint = ["decide", state.phase].includes(code) ? byName(state.spec.phases, state.phase)?.hint : null;
  return say(hint ?? BY_PROMPT[code] ?? ON_THE_SCREEN);
}
