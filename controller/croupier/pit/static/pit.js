// The page: its sign-in, its bar, and the views. The address after # says what is shown.

import { listenForBadges, NOT_A_BADGE } from "/web/badge.js";
import { byId, el, put, redraw } from "/web/dom.js";
import { language, onLanguage, say, switchLanguage, t } from "/web/language.js";
import { Link } from "/web/link.js";
import { field, request, submitted } from "./asking.js";
import { Day } from "./day.js";
import { Floor } from "./floor.js";
import { FloorLimits } from "./floor-limits.js";
import { Panel } from "./panel.js";
import { ratings } from "./ratings.js";
import { Reports } from "./reports.js";
import { Rounds } from "./rounds.js";
import { surveillance } from "./surveillance.js";
import { learnNames } from "./words.js";

const PROBLEM_MS = 8000;
const VIEWS = {
  floor: () => t("Floor"),
  limits: () => t("Limits"),
  rounds: () => t("Rounds"),
  reports: () => t("Reports"),
  day: () => t("Gaming day"),
  ratings: () => t("Ratings"),
  surveillance: () => t("Surveillance"),
};

const floor = new Floor(byId("floor"));
const panel = new Panel(byId("panel"), (message) => link.ask(message));
const views = {
  limits: new FloorLimits(byId("limits"), (message) => link.ask(message), (table) => floor.tile(table)),
  rounds: new Rounds(byId("rounds")),
  reports: new Reports(byId("reports")),
  day: new Day(byId("day"), (message) => link.ask(message)),
  ratings: ratings(byId("ratings")),
  surveillance: surveillance(byId("surveillance")),
};
let [link, person, connected, archiving] = [null, null, true, true];
let [scanning, scanProblem] = [false, null];

function place() {
  const [view, query] = location.hash.slice(1).split("?");
  return { view: Object.hasOwn(VIEWS, view) ? view : "floor", query: Object.fromEntries(new URLSearchParams(query)) };
}

async function signOut() {
  await request("/pit/visit", { method: "DELETE" });
  location.reload();
}

function drawTop() {
  const [needing, simulated, shown] = [floor.needing, floor.simulated, place().view];
  document.title = (needing ? `(${needing}) ` : "") + t("Pit · Croupier");
  const tab = ([view, label]) =>
    el(
      "a",
      { href: `#${view}`, "data-view": view, "aria-current": view === shown && "page" },
      label(),
      view === "floor" && needing > 0 && el("b", { class: "count" }, needing),
    );
  redraw(byId("top"), [person, needing, simulated, shown], () => [
    el("h1", {}, "Croupier"),
    el("nav", {}, person && Object.entries(VIEWS).map(tab)),
    simulated && el("span", { class: "simulated" }, t("Simulated floor: no real money")),
    panel.readOnly && el("b", { id: "read-only" }, t("Read only")),
    person && el("span", { id: "person" }, person),
    el("button", { id: "language", onclick: switchLanguage }, language() === "fr" ? "English" : "Français"),
    person && el("button", { id: "sign-out", onclick: signOut }, t("Sign out")),
  ]);
  document.body.classList.toggle("stale", !connected);
  redraw(byId("banner"), [connected, archiving, scanProblem], () =>
    scanProblem ? say(scanProblem) : connected
      ? !archiving && t("No link to the archive’s database. The floor is live, but rounds and reports must wait. The archive will catch up.")
      : t("No link to the floor’s broker. These tiles are out of date. The tables play on, and the archive will catch up."),
  );
}

function route() {
  drawTop();
  if (!person) return;
  const { view, query } = place();
  for (const each of Object.keys(VIEWS)) byId(each).hidden = each !== view;
  panel.open(view === "floor" ? query : {});
  panel.setTile(floor.tile(panel.table));
  floor.choose(panel.table);
  views[view]?.show(query);
}

async function receive(message) {
  if (message.type === "floor") {
    ({ connected, archiving } = message);
    floor.update(message);
    panel.setTile(floor.tile(panel.table));
    drawTop();
  } else if (message.type === "state") {
    panel.setState(message);
  } else if (!message.lost) {
    panel.watch();
    if (place().view === "limits") route();
  } else if (!scanning) {
    // A browser is not told why a socket was refused.
    const visit = await request("/pit/visit");
    if (visit.code === "sign_in" || (visit.ok && visit.name !== person)) location.reload();
  }
}

function enter({ name, read_only, codes, specs }) {
  [person, panel.readOnly, panel.specs] = [name, read_only, specs];
  views.rounds.replay.canAdjust = !read_only;
  views.rounds.replay.dispute.send = read_only ? null : (message) => link.ask(message);
  [views.day.specs, views.day.drops.canEnter] = [specs, !read_only];
  if (read_only) delete VIEWS.limits;
  learnNames(codes);
  put(byId("sign-in")).hidden = true;
  link = new Link("/pit/socket", receive);
  route();
}

const signIn = ({ name, password }) => request("/pit/visit", { method: "POST", body: JSON.stringify({ name, password }) });

function forgetScanProblem() {
  scanProblem = null;
  drawTop();
}

/** Another's badge takes over the page, which starts afresh so that nothing half typed is sent under their name. */
async function scanned(badge) {
  if (scanning || (badge?.name === person && !panel.readOnly)) return;
  scanning = true;
  const answer = badge ? await signIn(badge) : { text: NOT_A_BADGE };
  if (answer.ok && person) return location.reload();
  [scanning, scanProblem] = [false, answer.text];
  setTimeout(forgetScanProblem, PROBLEM_MS);
  if (answer.ok) enter(answer);
  else drawTop();
}

function drawSignIn() {
  const problem = el("p", { class: "problem", role: "alert" });
  const button = el("button", { class: "primary", type: "submit" }, t("Sign in"));
  const onsubmit = submitted(async (given) => {
    button.disabled = true;
    const answer = await signIn(given);
    button.disabled = false;
    if (answer.ok) enter(answer);
    else put(problem, say(answer.text));
  });
  const form = el(
    "form",
    { class: "sign-in box", onsubmit },
    el("h2", {}, t("The pit")),
    el("p", { class: "quiet" }, t("For supervisors and surveillance."), " ", t("Scan your badge, or sign in.")),
    field(t("Name"), el("input", { name: "name", required: true, autocomplete: "username", autocapitalize: "none" })),
    field(t("Password"), el("input", { name: "password", type: "password", autocomplete: "current-password" })),
    problem,
    button,
  );
  put(byId("sign-in"), form).hidden = false;
  form.elements[0].focus();
}

addEventListener("hashchange", route);
onLanguage(() => {
  if (person) floor.draw();
  else drawSignIn();
  route();
});
drawTop();
listenForBadges(scanned);
const visit = await request("/pit/visit");
if (visit.ok) enter(visit);
else drawSignIn();
