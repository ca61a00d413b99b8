// What a visitor who has never dealt should do next.

import { t } from "/web/language.js";

const BY_HOLD = {
  unreadable_card: [
    "A no-read. Scan the card again and press Resume on the dealer’s screen, or key any card there.",
    "Carte non lue. Repassez-la puis appuyez sur Reprendre à l’écran du croupier, ou saisissez-y une carte.",
  ],
  interrupted: [
    "Cards may have left the shoe unseen. Plug it in, then press Resume on the dealer’s screen.",
    "Des cartes ont pu sortir sans être vues. Rebranchez le sabot, puis appuyez sur Reprendre.",
  ],
  card_asked: ["Press Key the card on the dealer’s screen.", "Appuyez sur Saisir la carte à l’écran du croupier."],
};
const RESUME = ["Now press Resume on the dealer’s screen.", "Appuyez maintenant sur Reprendre à l’écran du croupier."];
const SUPERVISOR = [
  "Play is held. Press Supervisor on the dealer’s screen, choose a remedy, and sign in under any name.",
  "Le jeu est arrêté. Appuyez sur Superviseur à l’écran du croupier, choisissez un remède et signez d’un nom quelconque.",
];
const ON_THE_SCREEN = ["Follow the prompt on the dealer’s screen.", "Suivez la consigne à l’écran du croupier."];
const DRAW = [
  "Draw from the shoe, or press Deal to draw all that is due.",
  "Tirez du sabot, ou appuyez sur Donner pour tirer toutes les cartes dues.",
];
const BY_PROMPT = {
  burn: [
    "A new shoe starts with a burn. Draw one card, or let it play by itself.",
    "Un nouveau sabot commence par une carte brûlée. Tirez-en une, ou laissez jouer seul.",
  ],
  deal: DRAW,
  draw: DRAW,
  dealer_draws: DRAW,
  wait: [
    "The table shows the deal once the shoe has been quiet for a moment.",
    "La table montre la donne dès que le sabot se tait un instant.",
  ],
  insurance: [
    "Put chips on an insurance spot if you like, then press Next on the dealer’s screen.",
    "Misez sur l’assurance si vous voulez, puis appuyez sur Suivant à l’écran du croupier.",
  ],
  decide: [
    "To hit, draw a card. To stand, double or split, use the dealer’s screen.",
    "Pour une carte, tirez du sabot. Pour rester, doubler ou séparer, utilisez l’écran du croupier.",
  ],
  pay: [
    "Press Next on the dealer’s screen. Or draw now, to see an overdraw caught.",
    "Appuyez sur Suivant à l’écran du croupier. Ou tirez maintenant, pour voir une carte de trop détectée.",
  ],
  check: [
    "Pass the cards through the shoe, then end the check on the dealer’s screen.",
    "Passez les cartes au sabot, puis terminez la vérification à l’écran du croupier.",
  ],
};

/** The card that did not read lies first among those set aside, and its second scan comes after it. */
export const awaitsScan = ({ hold, aside }) => hold?.code === "unreadable_card" && aside.length < 2;

export function guide(state, felt) {
  if (felt.doing === "play_alone")
    return t(
      "The table is playing by itself. Touch the felt to take over.",
      "La table joue seule. Touchez le tapis pour reprendre la main.",
    );
  const scanned = state.hold?.code === "unreadable_card" && !awaitsScan(state);
  if (scanned || (state.hold?.code === "interrupted" && felt.plugged.shoe)) return t(...RESUME);
  if (state.hold) return t(...(BY_HOLD[state.hold.code] ?? SUPERVISOR));
  if (!felt.plugged.shoe)
    return t(
      "The shoe is unplugged. Plug it in, or key the cards on the dealer’s screen.",
      "Le sabot est débranché. Rebranchez-le, ou saisissez les cartes à l’écran du croupier.",
    );
  const { code } = state.prompt;
  if (code === "bet") {
    return state.seats.some((seat) => seat.stacks.length)
      ? t("Press Deal. The first card closes the bets.", "Appuyez sur Donner. La première carte ferme les mises.")
      : t(
          "Choose a chip, and click a circle on the felt to bet. Or let it play by itself.",
          "Choisissez un jeton et cliquez sur une case du tapis. Ou laissez jouer seul.",
        );
  }
  if (code === "decide" && state.game === "stud") {
    return t(
      "Put chips on Raise, or lift the ante to fold. No screen ever sees a face-down card.",
      "Misez sur Relance, ou retirez la mise pour passer. Aucun écran ne voit une carte cachée.",
    );
  }
  return t(...(BY_PROMPT[code] ?? ON_THE_SCREEN));
}
