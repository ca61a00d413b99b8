// A key that presses no button gets a notice and a sound. If it is a key of play, the table is still told of it.

import { say, t } from "/web/language.js";
import { capOf, isFigure } from "./keys.js";
import { discardRest } from "./leftovers.js";
import { refuse, reportLoss, soundRefusal } from "./notices.js";
import { abandonSheet, sheetHandlerOf, sheetIsOpen } from "./sheet.js";
import { command, table, whileTurnLasts } from "./table.js";

/** @typedef {{spec: {decisions: {name: string, key: string | null, wired: boolean}[]}, seats: unknown[], phase: string}} State */

/** @type {Record<string, string>} */
const TABLES_OWN = { Enter: "next", "-": "back" };

/** @type {(state: State, key: string) => string | undefined} */
const wiredKeyAt = ({ spec }, key) =>
  TABLES_OWN[key] ?? spec.decisions.find((decision) => decision.wired && decision.key === key)?.name;

/**
 * @param {string} key
 * @param {KeyboardEvent} event
 */
export async function onDeadKey(key, event) {
  const /** @type {State} */ state = /** @type {any} */ (table.state);
  const dead = t("The key {key} does nothing now.", { key: capOf(key) });
  const handler = sheetHandlerOf(key);
  if (handler) return handler();
  if (sheetIsOpen()) return abandonSheet(dead, { ended: key === "Enter" }) || refuse(dead);
  const isLost = /** @type {any} */ (table.link).lost;
  if (isFigure(key)) discardRest();
  if (isLost) return soundRefusal();
  const wired = table.me.may_send && event.key !== "Escape" && wiredKeyAt(state, key);
  if (state.phase === "asking") return refuse(t("Answer the question first."), whileTurnLasts());
  if (state.seats[Number(key) - 1]) return reportLoss(t("Seat {seat} takes no stake now.", { seat: key }));
  if (!wired) return refuse(dead, whileTurnLasts());
  const answer = await command({ do: "press", key: wired }, null);
  if (!answer.ok) refuse(say(answer.text), whileTurnLasts());
}
