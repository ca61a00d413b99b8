// What the dealer's page knows of the table, and its way of telling it something.

import { newId } from "/web/dom.js";
import { say } from "/web/language.js";
import { Link } from "/web/link.js";
import { refuse, toast } from "./notices.js";

const TOKEN = "croupier-session";

export const table = { state: null, link: null, me: { name: null, may_send: true, sends_as: null } };

let changed = () => {};

export const ask = (message) => table.link.ask({ ...message, token: sessionStorage.getItem(TOKEN) });

async function learnWhoIAm() {
  const answer = await ask({ type: "who" });
  if (answer.ok) table.me = answer;
  changed();
}

export function keepSession(token) {
  sessionStorage.setItem(TOKEN, token);
  return learnWhoIAm();
}

/**
 * Sends a dealer's command for that turn, or with null for any, and gives the answer.
 * @type {(fields: object, turn: number | null) => Promise<{ok: boolean, code?: string, text?: object}>}
 */
export function command(fields, turn) {
  toast("");
  return ask({ type: "command", command: { id: newId(), turn, ...fields } });
}

/** For a notice about the decision on show. */
export function whileTurnLasts() {
  const { turn } = table.state;
  return () => table.state.turn === turn;
}

/** The same for the decision on show, and shows a refusal. */
export async function send(fields, turn = table.state.turn) {
  const answer = await command(fields, turn);
  if (!answer.ok) refuse(say(answer.text), whileTurnLasts());
  return answer.ok;
}

export function connect(onChange, onDropped) {
  changed = onChange;
  const receive = (message) => {
    const relieved = message.type === "state" && table.state && message.state.dealer !== table.state.dealer;
    if (message.type === "state") table.state = message.state;
    if (message.type === "amount_dropped" && table.state) onDropped(table.state, message);
    if (relieved || message.type === "rights" || (message.type === "link" && !message.lost)) learnWhoIAm();
    changed();
  };
  table.link = new Link("/ws/dealer", receive, { dealing: true });
}
