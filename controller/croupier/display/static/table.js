// What the dealer's page knows of the table, and its way of telling it something.

import { byId, newId, put } from "/web/dom.js";
import { say } from "/web/language.js";
import { Link } from "/web/link.js";

const TOKEN = "croupier-session";
const TOAST_MS = 6000;

export const table = { state: null, link: null, me: { name: null, may_send: true } };

let changed = () => {};
let toastTimer = 0;

export function toast(text) {
  clearTimeout(toastTimer);
  put(byId("toast"), text).hidden = !text;
  toastTimer = text && setTimeout(() => toast(""), TOAST_MS);
}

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

/** Sends a dealer's command for the decision on show, and shows a refusal. */
export async function send(fields, turn = table.state.turn) {
  toast("");
  const answer = await ask({ type: "command", command: { id: newId(), turn, ...fields } });
  if (!answer.ok) toast(say(answer.text));
  return answer.ok;
}

export function connect(onChange) {
  changed = onChange;
  const receive = (message) => {
    const relieved = message.type === "state" && table.state && message.state.dealer !== table.state.dealer;
    if (message.type === "state") table.state = message.state;
    if (relieved || message.type === "rights" || (message.type === "link" && !message.lost)) learnWhoIAm();
    changed();
  };
  table.link = new Link("/ws/dealer", receive, { dealing: true });
}
