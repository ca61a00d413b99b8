// The pit's names for things, and its ways of writing times and numbers. A code that is not known is shown as it is.

import { language, pgettext, t } from "/web/language.js";

const NAMES = new Map(Object.entries({
  blackjack: () => t("Blackjack"),
  stud: () => t("Stud poker"),
  burning: () => t("Burning"),
  betting: () => pgettext("phase", "Betting"),
  dealing: () => t("Dealing"),
  insurance: () => t("Insurance"),
  playing: () => t("Playing"),
  paying: () => t("Paying"),
  shuffling: () => t("Shuffling"),
  checking: () => t("Card check"),
  held: () => pgettext("phase", "Held"),
  offline: () => t("Offline"),
  silent: () => t("Out of touch"),
  unexpected_card: () => t("Unexpected card"),
  unreadable_card: () => t("Card not read"),
  surplus_card: () => t("Surplus card"),
  interrupted: () => t("Interrupted"),
  round_inconsistent: () => t("Round does not fit"),
  late_bet: () => t("Late bet"),
  bet_removed: () => t("Bet removed"),
  device_lost: () => t("Device lost"),
  shuffle_suspect: () => t("Suspect shuffle"),
  deck_faulty: () => t("Faulty deck"),
  event_differs: () => t("Event changed"),
  chain_differs: () => t("Journal rewritten"),
  rolled_back: () => t("Journal rolled back"),
  journal_changed: () => t("Another journal"),
  events_missing: () => t("Events missing"),
  read_differed: () => t("Read differed"),
  action_refused: () => t("Key refused"),
  back: () => t("Back"),
  move_card: () => t("Card moved"),
  key_card: () => t("Card keyed"),
  discard: () => t("Discard"),
  bet: () => t("Late amount"),
  play_resumed: () => t("Resumed"),
  ruling_made: () => t("Ruling"),
  round_corrected: () => t("Corrected"),
  round_voided: () => pgettext("round", "Voided"),
  round_adjusted: () => t("Adjusted"),
  main: () => t("Bet"),
  ante: () => t("Ante"),
  bonus: () => t("Bonus"),
  raise: () => t("Raise"),
  purchase: () => t("Purchase"),
  stand: () => t("Stand"),
  double: () => pgettext("stake", "Double"),
  split: () => pgettext("stake", "Split"),
  fold: () => t("Fold"),
  buy: () => t("Buy"),
  next: () => t("Insurance closes"),
  reveal: () => t("The dealer turns the cards"),
  win: () => t("wins"),
  lose: () => t("loses"),
  push: () => t("pushes"),
  burn: () => t("Burnt"),
  aside: () => t("Set aside"),
  dealer: () => pgettext("hand", "Dealer"),
  use_next: () => t("Used next"),
  play_on: () => pgettext("ruling made", "Play on"),
  replace: () => pgettext("change made", "Replace"),
  insert: () => pgettext("change made", "Insert"),
  strike: () => pgettext("change made", "Strike"),
  cut_card: () => t("The cut card is out"),
  new_shoe: () => t("New shoe"),
  check_deck: () => t("A read-through begins"),
}));

export const name = (code) => (NAMES.has(code) ? NAMES.get(code)() : String(code ?? ""));
export const roundName = (round) => t("Round {round}", { round });
export const dealerName = (dealer) => dealer || t("Nobody signed on");
export const simulatedName = () => t("Simulated");

const locale = () => (language() === "fr" ? "fr-FR" : "en-GB");
const dated = (options) => (ms) => new Date(ms).toLocaleString(locale(), options);

export const number = (value, digits = 0) =>
  value.toLocaleString(locale(), { minimumFractionDigits: digits, maximumFractionDigits: digits });
export const compact = (value) => value.toLocaleString(locale(), { notation: "compact", maximumFractionDigits: 1 });
export const clock = dated({ timeStyle: "medium" });
export const minute = dated({ timeStyle: "short" });
export const day = dated({ day: "numeric", month: "short" });
export const moment = dated({ dateStyle: "medium", timeStyle: "long" });
export const since = (ms) => (day(ms) === day(Date.now()) ? minute(ms) : `${day(ms)} ${minute(ms)}`);

/** Rounded down, so that "100%" means every one. */
export const share = (part, whole) => (whole ? t("{percent}%", { percent: Math.floor((100 * part) / whole) }) : "–");

export function lasting(ms) {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const [size, unit] = [[86400, pgettext("days", "d")], [3600, "h"], [60, "min"]].find(([each]) => seconds >= each) ?? [1, "s"];
  return `${Math.floor(seconds / size)}\u00a0${unit}`;
}
