// A supervisor's forms for the table's ledger. Each is read back before it is sent.

import { _, say, seatName, t } from "./language.js";
import { money } from "./money.js";
import { choice, lastEnded, unchosen } from "./remedy-forms.js";
import { Tray } from "./tray.js";

/** @import {Option, Values} from "./fields.js" */
/** @import {Form, State} from "./remedy-forms.js" */
/** @import {Words} from "./spec.js" */

const EARLIER = "earlier";

/** @type {Record<string, Words>} */
const KINDS = {
  open_table: _("Opening count"),
  count_table: _("Tray count"),
  close_table: _("Closing count"),
  fill: _("Fill"),
  credit: _("Credit"),
  buy_in: _("Buy-in"),
};

/** @type {(amount: number, state: State) => string} */
export const inCurrency = (amount, { limits }) => `${money(amount, limits)}\u00a0${limits.currency}`;

/** @type {(entry: Values, state: State) => string} */
const entryText = ({ entry, kind, amount, slip, seat }, state) =>
  [entry, say(KINDS[kind]) || kind, inCurrency(amount, state), slip, seat && seatName(seat)]
    .filter(Boolean)
    .join(" · ");

/** This changes whenever a round or an entry has moved chips. @type {(state: State) => string} */
const movesSoFar = (state) => `${lastEnded(state)} ${state.ledger?.entries[0]?.entry}`;

/**
 * A count's button stays through a round, so that no button moves under a finger.
 * @type {(action: string, told: Words, offered: (state: State) => boolean) => Omit<Form, "name">}
 */
const count = (action, told, offered) => ({
  offered,
  about: (state) => state.limits.currency,
  waits: (state) =>
    !state.supervisor_actions.includes(action) && t("A count is entered between rounds. What you type is kept."),
  part: (state) => new Tray(state, { mayBeEmpty: true }),
  compose: (fields, state, begun) => ({
    told: say(told, { amount: inCurrency(fields.amount, state) }),
    doubts: [movesSoFar(state) !== movesSoFar(begun) && t("Chips may have moved since this count was begun.")],
  }),
});

/** @type {(told: Words) => Omit<Form, "name">} */
const transfer = (told) => ({
  about: (state) => state.limits.currency,
  fields: (state) => [
    { key: "slip", label: t("Slip number"), kind: "reference" },
    choice("late", t("The chips moved"), [
      state.ledger?.open ? [null, t("Since the last count")] : unchosen(),
      [true, t("Before the last count")],
    ]),
  ],
  part: (state) => new Tray(state, { mayBeEmpty: false }),
  compose: ({ amount, slip, late }, state) => ({
    told: say(told, { amount: inCurrency(amount, state), slip }),
    doubts: [late && t("This is entered late, so the last count is worked out again.")],
  }),
});

/** @type {(state: State) => boolean} */
const isOpen = (state) => Boolean(state.ledger?.open);

/** They are in the order of their buttons. @type {Record<string, Form>} */
export const LEDGER_FORMS = {
  open_table: {
    name: _("Open the table"),
    lapsed: _("The table has been opened, so this form cannot be sent."),
    ...count("open_table", _("Open the table with {amount}"), (state) => !isOpen(state)),
  },
  fill: { name: _("Fill"), ...transfer(_("Fill of {amount} from the cage, slip {slip}")) },
  credit: { name: _("Credit"), ...transfer(_("Credit of {amount} to the cage, slip {slip}")) },
  count_table: { name: _("Count the tray"), ...count("count_table", _("The tray holds {amount}"), isOpen) },
  amend_entry: {
    name: _("Amend"),
    fields(state, { entry }) {
      /** @type {Option[]} */
      const recent = state.ledger.entries.map((/** @type {Values} */ each) => [each.entry, entryText(each, state)]);
      return [
        choice("entry", t("Entry"), [unchosen(), ...recent, [EARLIER, t("An earlier one")]], true),
        entry === EARLIER && { key: "number", label: t("Its number"), kind: "count" },
        { key: "amount", label: t("Right amount, or 0 to strike it"), kind: "money", mayBeZero: true },
      ];
    },
    reason: "needed",
    compose({ number, ...fields }, state) {
      const entry = number ?? fields.entry;
      const was = state.ledger.entries.find((/** @type {Values} */ each) => each.entry === entry);
      const values = { entry: was ? entryText(was, state) : entry, amount: inCurrency(fields.amount, state) };
      return {
        fields: { ...fields, entry },
        told: t("Entry {entry} should be {amount}", values),
        doubts: [!was && t("That entry is not on this screen. Check its number.")],
      };
    },
  },
  close_table: { name: _("Close the table"), ...count("close_table", _("Close the table with {amount}"), isOpen) },
};
