// Requests to the pit.

import { el } from "/web/dom.js";
import { t } from "/web/language.js";

/** Always resolves: to the answer, which for a file is {ok: true, file}, or to {ok: false, text}. */
export async function request(path, options) {
  try {
    const response = await fetch(path, options);
    return response.headers.has("Content-Disposition") ? { ok: true, file: await response.blob() } : await response.json();
  } catch {
    const text = t("The pit is not answering. Try again, or call a technician.");
    return { ok: false, code: "no_link", text: { en: text, fr: text } };
  }
}

export function dataPath(what, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return `/pit/data/${what}?${new URLSearchParams(given)}`;
}

/** A way to ask of which only the latest answer counts. An earlier one resolves to null. */
export function latestOnly() {
  let asked = 0;
  return async (what, query) => {
    const mine = ++asked;
    const answer = await request(dataPath(what, query));
    return mine === asked ? answer : null;
  };
}

export function save(file, name) {
  const link = el("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

export const byName = new Intl.Collator("en", { numeric: true }).compare;

/** Goes to a view. If it is the one shown, it is fetched afresh. */
export function go(view, query) {
  const hash = `#${view}?${new URLSearchParams(query)}`;
  if (hash === location.hash) dispatchEvent(new Event("hashchange"));
  else location.hash = hash;
}
