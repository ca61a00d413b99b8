// A whole felt in one box, for a table's panel and for a replay. Seats with nothing at them are left out.

import { el } from "/web/dom.js";
import { drawSeats, drawSharedHands } from "/web/felt.js";
import { name } from "./words.js";

/** @import {Seat, Shared, View} from "/web/felt.js" */
/** @typedef {import("/web/spec.js").Hand["cards"]} Cards */
/** @typedef {{shared: Shared[], seats: Seat[], aside: Cards, burnt?: Cards}} Lying */

/** @type {(lying: Lying, view: View) => Element} */
export function cloth({ shared, seats, aside, burnt = [] }, view) {
  const [top, bottom] = [el("div"), el("div")];
  const piles = Object.entries({ aside, burn: burnt }).filter(([, cards]) => cards.length);
  const isInUse = (/** @type {Seat} */ { hands, rows, stakes, notes }) => [hands, rows, stakes, notes].flat().length > 0;
  drawSharedHands(top, [...shared, ...piles.map(([pile, cards]) => ({ name: pile, label: name(pile), hand: { cards } }))], view);
  drawSeats(bottom, seats.filter(isInUse), view);
  return el("div", { class: "felt" }, top, bottom);
}
