// A tile for each table: those that need someone first, and the one that has waited longest at their head.

import { arrange, el, put, redraw } from "/web/dom.js";
import { pgettext, say, t } from "/web/language.js";
import { byName } from "./asking.js";
import { dealerName, lasting, name, number, roundName, simulatedName, since } from "./words.js";

const NEEDS = ["record", "held", "alarm", "away", "none"];
const FEW = 9; // so few that each can be read from across the pit
const ROOMY = 24; // with more tables than this, those that are playing get small tiles
const MOST_CALM = 200; // tiles of tables that need nobody; drawing thousands would keep an alarm waiting

export function need(tile) {
  if (tile.alarms.some((alarm) => alarm.doubts)) return "record";
  if (tile.link !== "online") return "away";
  if (tile.hold) return "held";
  return tile.alarms.length || tile.unanswered || !tile.phase ? "alarm" : "none";
}

/** What is wrong between the table and the pit. */
export const notes = (tile) =>
  [
    tile.link !== "online" && t("{link} since {time}", { link: name(tile.link), time: since(tile.link_since_ms) }),
    tile.link === "online" && !tile.phase && t("No readable state"),
    tile.unanswered && t("Does not answer the pit"),
    tile.behind > 0 && t("{count} events to fetch", { count: number(tile.behind) }),
    tile.skipped > 0 && t("Messages skipped: {count}", { count: number(tile.skipped) }),
  ].filter(Boolean);

export function phaseBadge({ link, phase, phase_label }) {
  if (link !== "online") return el("span", { class: "phase", "data-phase": "away" }, name(link));
  return el("span", { class: phase_label ? "phase in-play" : "phase", "data-phase": phase }, say(phase_label) || name(phase ?? "?"));
}

const waitingSince = (tile) => (need(tile) === "away" ? tile.link_since_ms : tile.needed_since_ms);

export class Floor {
  #tiles = new Map();
  #nodes = new Map();
  #outdated = new Set();
  #inOrder = [];
  #filter = "";
  #chosen = null;
  #clockAheadMs = 0;
  #summary = el("div", { class: "summary" });
  #search = el("input", { type: "search", id: "search", oninput: (event) => this.#narrow(event.target.value) });
  #groups = ["urgent", "calm", "closed"].map((id) => ({ title: el("h2"), grid: el("div", { id, class: "tiles" }) }));
  #empty = el("p", { class: "empty" });

  constructor(node, notices) {
    this.node = node;
    const [urgent, ...others] = this.#groups.map(Object.values);
    put(node, el("div", { class: "bar" }, this.#summary, this.#search), urgent, notices, others, this.#empty);
    setInterval(() => this.#age(), 1000);
  }

  get tiles() {
    return [...this.#tiles.values()];
  }

  get needing() {
    return [...this.#tiles.values()].filter((tile) => need(tile) !== "none").length;
  }

  get simulated() {
    return this.#tiles.size > 0 && [...this.#tiles.values()].every((tile) => tile.simulated);
  }

  tile(table) {
    return this.#tiles.get(table) ?? null;
  }

  choose(table) {
    this.#nodes.get(this.#chosen)?.removeAttribute("aria-current");
    this.#nodes.get((this.#chosen = table))?.setAttribute("aria-current", "true");
  }

  update({ tiles, whole, now_ms }) {
    this.#clockAheadMs = now_ms - Date.now();
    if (whole) for (const known of [this.#tiles, this.#nodes]) known.clear();
    for (const tile of tiles) this.#tiles.set(tile.table, tile);
    if (whole || this.#inOrder.length !== this.#tiles.size) this.#inOrder = [...this.#tiles.keys()].sort(byName);
    this.draw(tiles);
  }

  draw(changed = this.#tiles.values()) {
    for (const tile of changed) this.#outdated.add(tile.table);
    const all = this.#inOrder.map((table) => this.#tiles.get(table));
    const rank = (tile) => NEEDS.indexOf(need(tile));
    const calm = all.filter((tile) => need(tile) === "none");
    const urgent = all.filter((tile) => need(tile) !== "none");
    urgent.sort((a, b) => rank(a) - rank(b) || waitingSince(a) - waitingSince(b));
    // A search never hides a table that needs someone.
    const found = calm.filter((tile) => `${tile.table} ${tile.dealer ?? ""}`.toLowerCase().includes(this.#filter));
    this.#arrange(this.#groups[0], urgent, t("Need someone"));
    this.#arrange(this.#groups[1], found.filter((tile) => tile.phase !== "closed"), t("Running normally"), MOST_CALM);
    this.#arrange(this.#groups[2], found.filter((tile) => tile.phase === "closed"), pgettext("count of tables", "Closed"), MOST_CALM);
    for (const { grid } of this.#groups.slice(1)) grid.classList.toggle("dense", all.length > ROOMY);
    this.node.classList.toggle("few", all.length <= FEW);
    this.#drawSummary(all);
    this.#search.placeholder = this.#search.ariaLabel = t("Find a table or a dealer");
    put(this.#empty, !all.length && t("No table has been heard yet."));
    this.choose(this.#chosen);
    this.#age();
  }

  #narrow(text) {
    this.#filter = text.trim().toLowerCase();
    this.draw([]);
  }

  #arrange({ title, grid }, tiles, words, most = Infinity) {
    const shown = tiles.slice(0, most);
    const rest = shown.length < tiles.length && t("The first {count} are shown. Search for any other.", { count: most });
    for (const tile of shown) if (this.#outdated.delete(tile.table)) this.#drawTile(tile);
    title.hidden = grid.hidden = !tiles.length;
    redraw(title, tiles.length, () => [words, tiles.length, rest].filter(Boolean).join(" · "));
    arrange(grid, shown.map((tile) => this.#nodes.get(tile.table)));
  }

  #drawSummary(all) {
    const count = (...needs) => all.filter((tile) => needs.includes(need(tile))).length;
    const figures = [
      ["none", all.length, t("Tables")],
      ["held", count("held"), pgettext("count of tables", "Held")],
      ["alarm", all.reduce((sum, tile) => sum + tile.alarms.length, 0), t("Open alarms")],
      ["away", all.filter((tile) => tile.link !== "online").length, t("Offline")],
    ];
    redraw(this.#summary, figures, () =>
      figures.map(([kind, value, label]) => el("p", { "data-need": value ? kind : "none" }, el("b", {}, value), label)),
    );
  }

  #drawTile(tile) {
    const { table } = tile;
    if (!this.#nodes.has(table)) {
      this.#nodes.set(table, el("a", { class: "tile", "data-table": table, href: `#floor?table=${table}` }));
    }
    const [node, waiting] = [this.#nodes.get(table), waitingSince(tile)];
    const codes = [...new Set(tile.alarms.map((alarm) => alarm.code))];
    node.dataset.need = need(tile);
    put(
      node,
      el("div", { class: "line" }, el("h3", {}, table), phaseBadge(tile)),
      el("p", { class: "about" }, [say(tile.title), tile.round && roundName(tile.round)].filter(Boolean).join(" · ")),
      el("div", { class: "line" }, el("p", { class: "dealer" }, tile.phase && dealerName(tile.dealer)), tile.simulated && el("span", { class: "simulated", title: simulatedName() }, "SIM")),
      need(tile) !== "none" &&
        el(
          "div",
          { class: "line why" },
          el("p", {}, codes.map((code) => name(code)).join(" · ") || say(tile.hold), tile.alarms.length > codes.length && ` (${tile.alarms.length})`),
          waiting && el("time", { "data-since": waiting }),
        ),
      notes(tile).map((note) => el("p", { class: "note" }, note)),
    );
  }

  #age() {
    for (const node of this.#groups[0].grid.querySelectorAll("time")) {
      node.textContent = lasting(Date.now() + this.#clockAheadMs - node.dataset.since);
    }
  }
}
