// English or French. `?lang=` overrides the table's language, and the switch keeps its choice there for a reload.

import FRENCH from "./french.js";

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

/** The table's own {en, fr}, or "" for null. The space before French punctuation never breaks. */
export function say(words, values = {}) {
  if (!words) return "";
  const text = language() === "fr" ? words.fr.replace(/ ([?!:;])/g, "\u00a0$1") : words.en;
  return text.replace(/\{(\w+)\}/g, (gap, name) => (Object.hasOwn(values, name) ? values[name] : gap));
}

const both = (key, en, form = 0) => ({ en, fr: Object.hasOwn(FRENCH, key) ? FRENCH[key][form] : en });

/** Both languages, for a text that `say` shows later. */
export const _ = (en) => both(en, en);

// Each text is one literal, with its values as {name} gaps, so that `make catalogue` finds it.
export const t = (en, values) => say(_(en), values);

/** For English that is not the same in French wherever it is used. */
export const pgettext = (context, en, values) => say(both(`${context}\u0004${en}`, en), values);

export const ngettext = (one, many, count, values) =>
  say(both(one, count === 1 ? one : many, Number(count > 1)), { count, ...values });

export const seatName = (seat) => t("Seat {seat}", { seat });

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
