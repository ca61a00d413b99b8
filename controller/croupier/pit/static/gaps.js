// Says which tables' play the archive may lack.

import { el } from "/web/dom.js";
import { t } from "/web/language.js";
import { name, since } from "./words.js";

/** @typedef {{table: string, why: string, since_ms: number | null}} Gap */

const LISTED = 12;

/** @param {Gap} gap  @param {(ms: number) => string} time */
function cause({ why, since_ms: ms }, time) {
  if (why === "behind") return t("Events had yet to be fetched");
  if (why === "doubtful") return t("Its record is in doubt");
  if (why === "restored") return t("Entries may have been lost when the archive was restored");
  return ms ? t("{link} since {time}", { link: name(why), time: time(ms) }) : name(why);
}

/** @param {Gap[]} gaps  @param {(ms: number) => string} [time] */
export const gapsNotice = (gaps, time = since) =>
  gaps.length > 0 &&
  el(
    "div",
    { class: "notice gaps", "data-need": "alarm" },
    el("b", {}, t("Rounds may be missing")),
    gaps.slice(0, LISTED).map((gap) => el("p", {}, `${gap.table} · ${cause(gap, time)}`)),
    gaps.length > LISTED && el("p", {}, `+ ${gaps.length - LISTED}`),
  );
