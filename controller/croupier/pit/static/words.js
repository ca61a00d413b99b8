// The pit's names for things, and its ways of writing times and numbers. A code that is not known is shown as it is.

import { placeName } from "/web/bettors.js";
import { language, pgettext, say, t } from "/web/language.js";
import { byName } from "/web/spec.js";
import { zone } from "./casino-time.js";

const NAMES = new Map(Object.entries({
  burning: () => t("Burning"),
  betting: () => pgettext("phase", "Betting"),
  asking: () => pgettext("phase", "Asking"),
  paying: () => t("Paying"),
  shuffling: () => t("Shuffling"),
  checking: () => t("Card check"),
  closed: () => pgettext("phase", "Closed"),
  held: () => pgettext("phase", "Held"),
  dealer: () => t("Dealer"),
  supervisor: () => t("Supervisor"),
  accountant: () => t("Accountant"),
  observer: () => t("Observer"),
  platform: () => t("Platform"),
  read_differed: () => t("Read differed"),
  action_refused: () => t("Key refused"),
  play_resumed: () => t("Resumed"),
  ruling_made: () => t("Ruling"),
  round_corrected: () => t("Corrected"),
  round_voided: () => pgettext("round", "Voided"),
  round_adjusted: () => t("Adjusted"),
  aside: () => t("Set aside"),
}));

/** Adds the server's names for the codes in events. */
export function learnNames(codes) {
  for (const [code, words] of Object.entries(codes)) NAMES.set(code, () => say(words));
}

let specs = [];

export function learnSpecs(all) {
  specs = all;
}

export const gameName = (game) => say(byName(specs, game)?.title) || game;

/** As "Seat 3 · Behind", for a row that does not say which game it is of. */
export const placeOf = (row) => placeName({ spots: specs.flatMap(({ spots }) => spots) }, row);

/** `declared` is a list from a game's spec. */
export const label = (code, declared) => say(byName(declared, code)?.label) || String(code ?? "");
export const name = (code, declared = []) => NAMES.get(code)?.() ?? label(code, declared);
export const roundName = (round) => t("Round {round}", { round });
export const dealerName = (dealer) => dealer || t("Nobody signed on");
export const simulatedName = () => t("Simulated");

export const locale = () => (language() === "fr" ? "fr-FR" : "en-GB");
const dated = (options) => (ms) => new Date(ms).toLocaleString(locale(), { ...options, timeZone: zone });

export const number = (value, digits = 0) =>
  value.toLocaleString(locale(), { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay: "negative" }).replace("-", "−");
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
