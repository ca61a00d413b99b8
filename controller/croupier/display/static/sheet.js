// One sheet at a time lies over the page. It follows the state, and goes when it has nothing more to offer.

import { byId, el, put } from "/web/dom.js";
import { t } from "/web/language.js";
import { isKeying, keyButton } from "./keys.js";
import { discardRest, shield } from "./leftovers.js";
import { receipt, reportLoss, reviewNotices } from "./notices.js";

let shown = null;

export const sheetIsOpen = () => shown !== null;

export const sheetName = () => shown && byId("sheet").dataset.sheet;

export const sheetHandlerOf = (key) => shown?.handlerOf?.(key);

export function closeSheet() {
  shown = null;
  put(byId("sheet")).hidden = true;
  reviewNotices();
}

export const closingSheet = (action) => () => {
  closeSheet();
  action();
};

/**
 * `follow()` is called now and with each state, and returns false when the table has moved on. `unsent()` then says
 * what was lost, and `untilMended()` how long that matters. A sheet that `stays` is closed only by whoever is
 * filling it in. `handlerOf(key)` is for a key that has no button. `beside` goes next to the title.
 * @type {(name: string, title: string, body: Node, options?: object) => void}
 */
export function openSheet(name, title, body, { onClose = closeSheet, beside, ...options } = {}) {
  shown = { follow: () => true, unsent: () => t("Nothing was sent."), ...options };
  const node = byId("sheet");
  receipt(""); // Its going would move the sheet's buttons under a finger.
  const close = keyButton("-", t("Close"), onClose, { "data-do": "close" });
  put(node, el("header", {}, el("h2", {}, title), beside, close), body);
  node.hidden = false;
  node.dataset.sheet = name;
  node.setAttribute("aria-label", title);
  document.activeElement?.blur();
  followSheet();
}

/** Closes the sheet under the dealer's hands, and says whether it did. `ended` says that no key of it is to come. */
export function abandonSheet(why, { ended = false } = {}) {
  if (!shown || shown.stays) return false;
  reportLoss(`${shown.unsent()} ${why}`, shown.untilMended?.());
  closeSheet();
  if (!isKeying()) shield(byId("page"));
  else if (!ended) discardRest();
  return true;
}

export function followSheet() {
  if (shown?.follow() === false) abandonSheet(t("The table has moved on."));
}
