// What the person who is signed in may do, so that a form can say at once that it is not theirs. rights.py decides.

import { say, t } from "/web/language.js";

/** @typedef {"command" | "acknowledge" | "note" | "suspend" | "drop" | "close_day"} Action */
/** @typedef {{role: string, denied: Record<string, {en: string, fr: string}>, tables: string[] | null}} Rights */

/** @type {Rights} */
let rights = { role: "", denied: {}, tables: [] };

/** @param {Rights} given */
export function learnRights(given) {
  rights = given;
}

/** @param {Rights} given */
export const rightsDiffer = (given) => JSON.stringify(given) !== JSON.stringify(rights);

/** Gives the reason, or an empty text if they may. Give no table for what concerns the whole floor. @param {Action} action  @param {string | null} [table] */
export function whyNot(action, table) {
  if (rights.denied[action]) return say(rights.denied[action]);
  const theirs = !table || !rights.tables || rights.tables.includes(table);
  return theirs ? "" : t("This is not one of your tables. Call someone who is listed for it.");
}

/** @param {Action} action  @param {string | null} [table] */
export const may = (action, table) => !whyNot(action, table);

/** Says why no command can be sent to a table now. It is empty if one can. @param {Record<string, any>} tile */
export function whyNoCommand(tile) {
  const away = tile.link !== "online" && t("This table is not online, so nothing can be sent to it from here.");
  return whyNot("command", tile.table) || say(tile.doubt) || away || "";
}
