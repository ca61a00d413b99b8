// A supervisor's forms for who is at the table, and on what limits.

import { OWN, placeName, playersOf, seatAndBettor } from "./bettors.js";
import { _, t } from "./language.js";
import { KeptSeats, limitFields, newLimits, rangeOf } from "./limits.js";
import { choice, unchosen } from "./remedy-forms.js";

/** @import {Option, Values} from "./fields.js" */
/** @import {Form, State} from "./remedy-forms.js" */

/** @type {(state: State) => import("./limits.js").Limits & Values} */
const nextLimits = (state) => state.coming_limits ?? state.limits;

/** The state never gives a player's number. @type {(state: State, place: Values) => boolean} */
function isRated({ seats }, { seat, bettor = OWN }) {
  const { rated, rated_behind: behind = [] } = /** @type {Values} */ (seats[seat - 1]);
  return bettor === OWN ? rated : behind.includes(bettor);
}

/** Each seat, and each place behind one. @type {(state: State) => {option: Option, taken: boolean}[]} */
const placesOf = (state) =>
  state.seats.flatMap(({ seat }) =>
    playersOf(state.spec).map((bettor) => {
      const keepsMinimum = bettor === OWN && nextLimits(state).seat_minimums?.[seat];
      const marks = [isRated(state, { seat, bettor }) && t("rated player"), keepsMinimum && t("old minimum")];
      const named = [placeName(state.spec, { seat, bettor }), ...marks].filter(Boolean).join(" · ");
      return { option: /** @type {Option} */ ([bettor === OWN ? seat : { seat, bettor }, named]), taken: marks.some(Boolean) };
    }),
  );

/** The command's fields for what was chosen among those places. @type {(chosen: any) => {seat: number, bettor?: string}} */
const placeIn = (chosen) => (typeof chosen === "number" ? { seat: chosen } : chosen);

/** They are in the order of their buttons. @type {Record<string, Form>} */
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
      choice("seat", t("Seat"), [unchosen(), ...placesOf(state).map(({ option }) => option)]),
      { key: "loyalty", label: t("Loyalty number, never a name"), kind: "reference" },
    ],
    compose: ({ seat, loyalty: player }, state) => ({
      fields: { ...placeIn(seat), player },
      told: t("Player {player} takes seat {seat}", { seat: seatAndBettor(state.spec, placeIn(seat)), player }),
      doubts: [isRated(state, placeIn(seat)) && t("That ends the rating of the player who is there.")],
    }),
  },
  unseat_player: {
    name: _("A player leaves"),
    lapsed: _("Nobody is seated any longer."),
    fields(state) {
      const taken = placesOf(state).filter((each) => each.taken);
      return [choice("seat", t("Seat"), [unchosen(), ...taken.map(({ option }) => option)])];
    },
    compose: ({ seat }, { spec }) => ({
      fields: placeIn(seat),
      told: t("The player at seat {seat} has left", { seat: seatAndBettor(spec, placeIn(seat)) }),
    }),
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
