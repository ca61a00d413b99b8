// English or French. `?lang=` overrides the table's language, and the switch keeps its choice there for a reload.

const known = (code) => (code === "en" || code === "fr" ? code : null);
const listeners = [];
let chosen = known(new URLSearchParams(location.search).get("lang")?.toLowerCase().slice(0, 2));
let usual = navigator.language.startsWith("fr") ? "fr" : "en";

export const language = () => chosen ?? usual;

function apply() {
  if (document.documentElement.lang === language()) return;
  document.documentElement.lang = language();
  for (const listener of listeners) listener();
}

/** t("Seat 1", "Place 1"). The space before French punctuation never breaks. */
export const t = (en, fr) => (language() === "fr" ? fr.replace(/ ([?!:;])/g, "\u00a0$1") : en);

/** The same for the table's own {en, fr}, or "" for null. */
export const say = (words) => (words ? t(words.en, words.fr) : "");

export const seatName = (seat) => t(`Seat ${seat}`, `Place ${seat}`);

/** The language to use when the address names none. */
export function setUsualLanguage(code) {
  usual = known(code) ?? usual;
  apply();
}

export function switchLanguage() {
  chosen = language() === "fr" ? "en" : "fr";
  const address = new URL(location);
  address.searchParams.set("lang", chosen);
  history.replaceState(null, "", address);
  apply();
}

export const onLanguage = (listener) => listeners.push(listener);

apply();
