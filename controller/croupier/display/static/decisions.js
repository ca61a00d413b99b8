// The game's decisions as buttons, for the bar, the menu and a seat's dialog.

import { say } from "/web/language.js";
import { openHeldCard } from "./picker.js";
import { send } from "./table.js";

/** @import {Named, Words} from "/web/spec.js" */
/** @typedef {Named & {key: string | null, seat: string, out_of_turn?: boolean, card: Words | null}} Decision */
/** @typedef {Named & {key: string | null, declined_by: string | null}} Spot */
/** @typedef {{seat: number, actions: string[], can_bet: string[], stacks: {bet: string}[]}} Seat */
/** @typedef {{spec: {decisions: Decision[], spots: Spot[]}, actions: string[]}} State */

/**
 * Gives every decision of the game, including any that is made by betting. Those that are `ofSeat` are `allowed` only for a `seat`.
 * @param {State} state
 * @param {Seat} [seat]
 */
export function decisionsOf({ spec, actions }, seat) {
  const commands = spec.decisions.map((decision) => {
    const { name, card } = decision;
    const ofSeat = decision.seat === "required" || Boolean(decision.out_of_turn && seat?.actions.includes(name));
    const allowed = (ofSeat ? seat?.actions : actions)?.includes(name);
    const command = { do: name, seat: ofSeat ? seat?.seat : undefined };
    const make = () => (card ? openHeldCard(decision, seat?.seat) : send(command));
    return { ...decision, label: say(decision.label), isBet: false, ofSeat, allowed, make };
  });
  const bets = spec.spots
    .filter((spot) => spot.declined_by)
    .map(({ name, key, label }) => {
      const allowed = seat?.can_bet.includes(name) && !seat.stacks.some((stack) => stack.bet === name);
      const make = () => send({ do: "bet", seat: seat?.seat, spot: name });
      return { name, key, label: say(label), card: null, isBet: true, ofSeat: true, allowed, make };
    });
  return [...commands, ...bets];
}
