// The page: its sign-in, its bar, and the views. The address after # says what is shown.

import { listenForBadges, NOT_A_BADGE } from "/web/badge.js";
import { byId, el, put, redraw } from "/web/dom.js";
import { DeclaredForm } from "/web/form.js";
import { language, onLanguage, say, switchLanguage, t } from "/web/language.js";
import { Link } from "/web/link.js";
import { Alarms } from "./alarms.js";
import { request } from "./asking.js";
import { learnZone } from "./casino-time.js";
import { Chime } from "./chime.js";
import { Day } from "./day.js";
import { Floor } from "./floor.js";
import { FloorLimits } from "./floor-limits.js";
import { FloorNotices } from "./floor-notices.js";
import { followForms } from "./in-view.js";
import { Panel } from "./panel.js";
import { ratings } from "./ratings.js";
import { Reports } from "./reports.js";
import { learnRights, may, rightsDiffer } from "./rights.js";
import { Rounds } from "./rounds.js";
import { Staff } from "./staff.js";
import { surveillance } from "./surveillance.js";
import { Versions } from "./versions.js";
import { learnNames, learnSpecs } from "./words.js";

const PROBLEM_MS = 8000;
const VIEWS = {
  floor: () => t("Floor"),
  alarms: () => t("Alarms"),
  limits: () => t("Limits"),
  rounds: () => t("Rounds"),
  reports: () => t("Reports"),
  day: () => t("Gaming day"),
  ratings: () => t("Ratings"),
  surveillance: () => t("Surveillance"),
  staff: () => t("Staff"),
  versions: () => "Versions",
};

const ask = (message) => link.ask(message);
const notices = new FloorNotices(ask);
const floor = new Floor(byId("floor"), notices.node);
const chime = new Chime();
const panel = new Panel(byId("panel"), ask);
const views = {
  alarms: new Alarms(byId("alarms"), ask, () => floor.tiles),
  limits: new FloorLimits(byId("limits"), ask, floor),
  rounds: new Rounds(byId("rounds"), ask),
  reports: new Reports(byId("reports")),
  day: new Day(byId("day"), ask),
  ratings: ratings(byId("ratings")),
  surveillance: surveillance(byId("surveillance")),
  staff: new Staff(byId("staff"), ask, () => floor.tiles),
  versions: new Versions(byId("versions")),
};
const whole = { connected: true, archiving: true, floor_alarms: [], undelivered: [], barred: [] }; // of the floor
let [link, person, readOnly, placeShown] = [null, null, false, null];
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
  const { connected, archiving, floor_alarms, undelivered } = whole;
  const [needing, simulated, shown] = [floor.needing + floor_alarms.length + undelivered.length, floor.simulated, place().view];
  document.title = (needing ? `(${needing}) ` : "") + t("Pit · Croupier");
  const tab = ([view, label]) =>
    el(
      "a",
      { href: `#${view}`, "data-view": view, "aria-current": view === shown && "page" },
      label(),
      view === "floor" && needing > 0 && el("b", { class: "count" }, needing),
    );
  const more = () => el("button", { id: "more", onclick: ({ target }) => target.parentNode.classList.add("whole") }, t("More…"));
  redraw(byId("top"), [person, needing, simulated, shown], () => [
    el("h1", {}, "Croupier"),
    el("nav", {}, person && [Object.entries(VIEWS).map(tab), more()]),
    simulated && el("span", { class: "simulated" }, t("Simulated floor: no real money")),
    readOnly && el("b", { id: "read-only" }, t("Read only")),
    person && el("span", { id: "person" }, person),
    person && chime.button,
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
  // A dialog in a view that is hidden would leave the whole page inert.
  if (placeShown !== location.hash) for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  placeShown = location.hash;
  chime.draw();
  notices.draw(whole);
  if (query.table !== panel.table) byId("panel").scrollTop = 0;
  for (const each of Object.keys(VIEWS)) byId(each).hidden = each !== view;
  panel.open(view === "floor" ? query : {});
  panel.setTile(floor.tile(panel.table));
  floor.choose(panel.table);
  views[view]?.show(query);
}

async function receive(message) {
  if (message.type === "floor") {
    if (message.rights && rightsDiffer(message.rights)) return location.reload();
    for (const key of Object.keys(whole)) whole[key] = message[key] ?? whole[key];
    floor.update(message);
    notices.draw(whole);
    chime.hear(floor.tiles, whole);
    views[place().view]?.floorChanged?.(whole);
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

function enter({ name, rights, read_only, codes, specs, zone }) {
  [person, readOnly] = [name, read_only];
  learnRights(rights);
  learnSpecs(specs);
  learnZone(zone);
  if (!may("command")) delete VIEWS.limits;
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
  if (scanning || badge?.name === person) return;
  scanning = true;
  const answer = badge ? await signIn(badge) : { text: NOT_A_BADGE };
  if (answer.ok && person) return location.reload();
  [scanning, scanProblem] = [false, answer.text];
  setTimeout(forgetScanProblem, PROBLEM_MS);
  if (answer.ok) enter(answer);
  else drawTop();
}

function drawSignIn() {
  const form = new DeclaredForm({
    attributes: { class: "sign-in box" },
    above: () => [
      el("h2", {}, t("The pit")),
      el("p", { class: "quiet" }, t("For supervisors, accountants and surveillance."), " ", t("Scan your badge, or sign in.")),
    ],
    fields: () => [
      { key: "name", label: t("Name"), input: { required: true, autocomplete: "username", autocapitalize: "none" } },
      { key: "password", label: t("Password"), input: { type: "password", autocomplete: "current-password" } },
    ],
    button: () => t("Sign in"),
    async send(given) {
      const answer = await signIn(given);
      return answer.ok ? enter(answer) : answer;
    },
  });
  put(byId("sign-in"), form.draw()).hidden = false;
  form.focus();
}

addEventListener("hashchange", route);
onLanguage(() => {
  if (person) floor.draw();
  else drawSignIn();
  route();
});
drawTop();
followForms(byId("panel"));
listenForBadges(scanned);
const visit = await request("/pit/visit");
if (visit.ok) enter(visit);
else drawSignIn();
