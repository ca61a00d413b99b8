// The form with which a supervisor acknowledges one of the pit's own alarms.

import { DeclaredForm } from "/web/form.js";
import { t } from "/web/language.js";
import { may } from "./rights.js";

/** @import {Declared} from "/web/form.js" */

/** @type {(input?: object) => import("/web/fields.js").Field} */
export const findingField = (input) => ({ key: "reason", label: t("What you found"), input });

/**
 * `table` is null for an alarm about the whole floor. `need` gives the notice its colour.
 * @type {(table: string | null, need: string, told: () => unknown, send: Declared["send"]) => DeclaredForm}
 */
export function acknowledgementForm(table, need, told, send) {
  const isAllowed = () => may("acknowledge", table);
  return new DeclaredForm({
    attributes: { class: "notice in-line", "data-need": need },
    above: told,
    fields: () => [isAllowed() && findingField()],
    button: () => isAllowed() && t("Acknowledge"),
    isQuiet: true,
    send,
  });
}
