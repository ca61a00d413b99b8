// The pit's names for things, and its ways of writing times and numbers. A code that is not known is shown as it is.

import { language, t } from "/web/language.js";

const NAMES = new Map(Object.entries({
  blackjack: ["Blackjack", "Blackjack"],
  stud: ["Stud poker", "Stud poker"],
  burning: ["Burning", "Brûlage"],
  betting: ["Betting", "Mises"],
  dealing: ["Dealing", "Donne"],
  insurance: ["Insurance", "Assurance"],
  playing: ["Playing", "En jeu"],
  paying: ["Paying", "Paiement"],
  shuffling: ["Shuffling", "Mélange"],
  checking: ["Card check", "Vérification"],
  held: ["Held", "Arrêt"],
  offline: ["Offline", "Hors ligne"],
  silent: ["Out of touch", "Injoignable"],
  unexpected_card: ["Unexpected card", "Carte inattendue"],
  unreadable_card: ["Card not read", "Carte non lue"],
  surplus_card: ["Surplus card", "Carte en trop"],
  interrupted: ["Interrupted", "Interruption"],
  round_inconsistent: ["Round does not fit", "Coup incohérent"],
  late_bet: ["Late bet", "Mise tardive"],
  bet_removed: ["Bet removed", "Mise retirée"],
  device_lost: ["Device lost", "Appareil perdu"],
  shuffle_suspect: ["Suspect shuffle", "Mélange suspect"],
  deck_faulty: ["Faulty deck", "Jeu incomplet"],
  event_differs: ["Event changed", "Événement modifié"],
  chain_differs: ["Journal rewritten", "Journal réécrit"],
  rolled_back: ["Journal rolled back", "Journal revenu en arrière"],
  journal_changed: ["Another journal", "Autre journal"],
  events_missing: ["Events missing", "Événements manquants"],
  read_differed: ["Read differed", "Lecture différente"],
  action_refused: ["Key refused", "Touche refusée"],
  back: ["Back", "Retour"],
  move_card: ["Card moved", "Carte déplacée"],
  key_card: ["Card keyed", "Carte saisie"],
  discard: ["Discard", "Écart"],
  bet: ["Late amount", "Montant tardif"],
  play_resumed: ["Resumed", "Reprise"],
  ruling_made: ["Ruling", "Décision"],
  round_corrected: ["Corrected", "Corrigé"],
  round_voided: ["Voided", "Annulé"],
  round_adjusted: ["Adjusted", "Ajusté"],
  main: ["Bet", "Mise"],
  ante: ["Ante", "Mise"],
  bonus: ["Bonus", "Bonus"],
  raise: ["Raise", "Relance"],
  purchase: ["Purchase", "Achat"],
  stand: ["Stand", "Reste"],
  double: ["Double", "Double"],
  split: ["Split", "Séparation"],
  fold: ["Fold", "Passe"],
  buy: ["Buy", "Achat"],
  next: ["Insurance closes", "Assurance fermée"],
  reveal: ["The dealer turns the cards", "La banque retourne ses cartes"],
  win: ["wins", "gagne"],
  lose: ["loses", "perd"],
  push: ["pushes", "égalité"],
  burn: ["Burnt", "Brûlée"],
  aside: ["Set aside", "Écartée"],
  dealer: ["Dealer", "Banque"],
  use_next: ["Used next", "Jouée ensuite"],
  play_on: ["Play on", "Le jeu continue"],
  replace: ["Replace", "Remplacement"],
  insert: ["Insert", "Insertion"],
  strike: ["Strike", "Retrait"],
  cut_card: ["The cut card is out", "La carte de coupe est sortie"],
  new_shoe: ["New shoe", "Nouveau sabot"],
  check_deck: ["A read-through begins", "Début de la vérification du jeu"],
}));

export const name = (code) => (NAMES.has(code) ? t(...NAMES.get(code)) : String(code ?? ""));
export const roundName = (round) => t(`Round ${round}`, `Coup ${round}`);
export const dealerName = (dealer) => dealer || t("Nobody signed on", "Aucun croupier inscrit");
export const simulatedName = () => t("Simulated", "Simulé");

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
export const share = (part, whole) => (whole ? Math.floor((100 * part) / whole) + t("%", "\u202f%") : "–");

export function lasting(ms) {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const [size, unit] = [[86400, t("d", "j")], [3600, "h"], [60, "min"]].find(([each]) => seconds >= each) ?? [1, "s"];
  return `${Math.floor(seconds / size)}\u00a0${unit}`;
}
