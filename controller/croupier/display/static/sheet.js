// One sheet at a time lies over the page. It follows the state, and goes when it has nothing more to offer.

import { byId, el, put } from "/web/dom.js";
import { t } from "/web/language.js";
import { keyButton } from "./keys.js";

let shown = null;

export const sheetIsOpen = () => shown !== null;

export function closeSheet() {
  shown = null;
  put(byId("sheet")).hidden = true;
}

export const closingSheet = (action) => () => {
  closeSheet();
  action();
};

/** `follow()` is called now and with each state, and closes the sheet by returning false. */
export function openSheet(name, title, body, { follow = () => true, onClose = closeSheet } = {}) {
  shown = { follow };
  const node = byId("sheet");
  const close = keyButton("-", t("Close"), onClose, { "data-do": "close" });
  put(node, el("header", {}, el("h2", {}, title), close), body);
  node.hidden = false;
  node.dataset.sheet = name;
  node.setAttribute("aria-label", title);
  document.activeElement?.blur();
  followSheet();
}

export function followSheet() {
  if (shown?.follow() === false) closeSheet();
}
