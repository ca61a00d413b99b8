// What a badge does at the table. A dealer's badge leaves any dialog as it is, since somebody may be keying a stake.

import { NOT_A_BADGE } from "/web/badge.js";
import { say, t } from "/web/language.js";
import { receipt, refuse, soundRefusal } from "./notices.js";
import { abandonSheet, closeSheet, sheetName } from "./sheet.js";
import { scanIntoSignIn, signOn } from "./staff.js";
import { admit } from "./supervisor.js";
import { table } from "./table.js";

/** @import {Badge} from "/web/badge.js" */

let signingOn = false;

/** @param {Badge} badge */
async function relieve(badge) {
  const { name, password } = badge;
  const { state, me } = /** @type {any} */ (table);
  if (signingOn || scanIntoSignIn(badge)) return;
  // To sign on again could cost a card, where one is burnt at relief.
  if (me.name !== name || state.dealer !== name) {
    signingOn = true;
    const answer = await signOn(name, password);
    signingOn = false;
    if (!answer.ok) return refuse(say(answer.text));
  }
  receipt(t("✓ {name} is signed on.", { name }));
}

/** @param {Badge | null} badge */
export function onScan(badge) {
  if (/** @type {any} */ (table.link).lost) return soundRefusal();
  if (badge?.role === "dealer") return relieve(badge);
  if (badge && badge.role !== "supervisor") return refuse(t("That badge is for the pit only."));
  const why = badge ? t("A supervisor’s badge was scanned.") : say(NOT_A_BADGE);
  // Nothing is typed in these two, so nothing is lost.
  if (badge && ["menu", "alarms"].includes(sheetName())) closeSheet();
  const abandoned = abandonSheet(why, { ended: !badge });
  if (badge) admit(badge);
  else if (!abandoned) refuse(why);
}
