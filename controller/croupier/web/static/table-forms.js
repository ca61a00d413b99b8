// A supervisor's forms for who is at the table, and on what limits.

import { _, seatName, t } from "./language.js";
import { KeptSeats, limitFields, newLimits, rangeOf } from "./limits.js";
import { choice, unchosen } from "./remedy-forms.js";

/** @import {Option, Values} from "./fields.js" */
/** @import {Form, State} from "./remedy-forms.js" */

/** @type {(state: State) => import("./limits.js").Limits & Values} */
const nextLimits = (state) => state.coming_limits ?? state.limits;

/** The state never gives a player's number. @type {(state: State) => {option: Option, taken: boolean}[]} */
const seatsOf = (state) =>
  state.seats.map((/** @type {Values} */ { seat, rated }) => {
    const marks = [rated && t("rated player"), nextLimits(state).seat_minimums?.[seat] && t("old minimum")];
    return { option: [seat, [seatName(seat), ...marks].filter(Boolean).join(" · ")], taken: marks.some(Boolean) };
  });

/** In the order of their buttons. @type {Record<string, Form>} */
export const TABLE_FORMS = {
  set_limits: {
    name: _("Limits"),
    note: ({ limits, coming_limits: coming }) =>
      coming
        ? t("Now {range}, and {coming} after this round.", { range: rangeOf(limits), coming: rangeOf(coming) })
        : t("Now {range}. New limits take force between rounds.", { range: rangeOf(limits) }),
    fields: limitFields,
    part: (state) => new KeptSeats(state.seats.length),
    compose: (fields, state) => ({ ...newLimits(fields, nextLimits(state)), doubts: [] }),
  },
  seat_player: {
    name: _("Seat a player"),
    fields: (state) => [
      choice("seat", t("Seat"), [unchosen(), ...seatsOf(state).map(({ option }) => option)]),
      { key: "loyalty", label: t("Loyalty number, never a name"), kind: "reference" },
    ],
    compose: ({ seat, loyalty: player }, state) => ({
      fields: { seat, player },
      told: t("Player {player} takes seat {seat}", { seat, player }),
      doubts: [
        /** @type {Values} */ (state.seats[seat - 1]).rated && t("That ends the rating of the player who is there."),
      ],
    }),
  },
  unseat_player: {
    name: _("A player leaves"),
    lapsed: _("Nobody is seated any longer."),
    fields(state) {
      const taken = seatsOf(state).filter((each) => each.taken);
      return [choice("seat", t("Seat"), [unchosen(), ...taken.map(({ option }) => option)])];
    },
    compose: (fields) => ({ told: t("The player at seat {seat} has left", fields) }),
  },
  sign_off: {
    name: _("Sign the dealer off"),
    offered: (state) => Boolean(state.dealer),
    about: (state) => state.dealer,
    lapsed: _("That dealer is no longer signed on."),
    note: (state) => t("Play will be under no name until another dealer signs on in place of {dealer}.", state),
    compose: (_fields, state) => ({ told: t("{dealer} is signed off", state) }),
  },
};
