// The misdeal assistant, and the table's questions. Under a hold or a question their pictures take the felt's place.
// Otherwise they wait behind one button.

import { el, redraw } from "/web/dom.js";
import { ngettext, t } from "/web/language.js";
import { isRecord } from "/web/suggestions.js";
import { confirmed } from "./confirm.js";
import { asksWhoFollowed } from "./following.js";
import { guardLonger, keyButton } from "./keys.js";
import { shield } from "./leftovers.js";
import { toast } from "./notices.js";
import { pictures } from "./pictures.js";
import { openSheet } from "./sheet.js";
import { sendAsSupervisor } from "./supervisor.js";
import { send, table } from "./table.js";

/** @typedef {import("./pictures.js").State & {turn: number, phase: string, hold: object | null}} State */

const STATE_LAG_MS = 300;

/** @type {() => State} */
const now = () => /** @type {any} */ (table.state);

/** @type {(state: State) => string} */
const offerIn = ({ turn, suggestions }) => JSON.stringify([turn, suggestions]);

/** The number of each row of the question that is on show, by what the row pictures. @type {Map<string, number>} */
let numbersOnShow = new Map();

/**
 * The table orders its answers by likelihood, which can change while it waits for one. A dealer who has read the rows
 * must still find each under its number, so a row keeps its number for as long as the question lasts.
 * @param {State} state
 */
function numbered({ suggestions }) {
  const pictured = suggestions.map(({ layout, stacks }) => JSON.stringify([layout, stacks]));
  const kept = suggestions.some(isRecord) ? [...numbersOnShow].filter(([picture]) => pictured.includes(picture)) : [];
  const numbers = new Map(kept);
  const free = pictured.map((_each, at) => at + 1).filter((number) => !kept.some(([, taken]) => taken === number));
  const rows = suggestions.map((each, at) => ({ ...each, number: numbers.get(pictured[at]) ?? Number(free.shift()) }));
  numbersOnShow = new Map(suggestions.some(isRecord) ? rows.map(({ number }, at) => [pictured[at], number]) : []);
  return rows.sort((a, b) => a.number - b.number);
}

/** @param {State} state */
function choices(state) {
  const stands = () => offerIn(now()) === offerIn(state);
  return pictures(state, numbered(state), (chosen) => {
    const { turn } = state;
    const fields = isRecord(chosen) ? { do: "resume" } : { do: "mend", suggestion: chosen.suggestion };
    const mend = () => (chosen.role === "supervisor" ? sendAsSupervisor({ ...fields, turn }) : send(fields, turn));
    const answer = () => {
      guardLonger();
      mend();
    };
    if (state.phase === "asking") return answer;
    return confirmed(t("Does the felt look like this?"), mend, { stands, picture: () => pictures(state, [chosen]) });
  });
}

function openPictures() {
  const state = now();
  const follow = () => offerIn(now()) === offerIn(state);
  openSheet("pictures", t("Which picture matches the felt?"), choices(state), { follow });
}

export async function askForSuggestions() {
  if (!(await send({ do: "suggest" }))) return;
  // A dealer who has signed on is answered over a connection of their own, which can be ahead of the state's.
  if (!now().suggestions.length) await new Promise((resolve) => setTimeout(resolve, STATE_LAG_MS));
  if (now().suggestions.length) openPictures();
  else toast(t("No missed key would change the layout. If the felt differs, call the supervisor."));
}

/**
 * @param {HTMLElement} held The pictures go here.
 * @param {HTMLElement} doubt The button that opens them goes here.
 */
export function drawSuggestions(held, doubt) {
  const state = now();
  const count = table.me.may_send && !asksWhoFollowed(state) ? state.suggestions.length : 0;
  const isStopped = Boolean(state.hold) || state.phase === "asking";
  if (!count) numbersOnShow.clear();
  held.hidden = !(count && isStopped);
  doubt.hidden = !(count && !isStopped);
  if (redraw(held, !held.hidden && [offerIn(state), state.phase], () => !held.hidden && choices(state))) shield(held);
  const label = [t("Missed a key?"), el("small", {}, ngettext("{count} picture", "{count} pictures", count, {}))];
  // No table has an eighth seat.
  redraw(
    doubt,
    !doubt.hidden && count,
    () => !doubt.hidden && keyButton("8", label, openPictures, { "data-do": "pictures" }),
  );
}
