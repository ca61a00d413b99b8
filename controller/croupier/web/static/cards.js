// Playing cards, drawn in SVG with a jumbo index, so that a card is read from its left third alone.

import { el, svg } from "./dom.js";
import { t } from "./language.js";

export const RANKS = [..."A23456789TJQK"];
export const SUITS = [..."SHDC"];

// Each fills the square from -10 to 10. Paths and not characters, which some systems draw as emoji.
const PIPS = {
  S: "M0-10C3-5 9-2 9 3c0 4.5-5.5 5.5-8 2 .2 2.5 1 4 2.8 5h-7.6C-2 9-1.2 7.5-1 5c-2.5 3.5-8 2.5-8-2 0-5 6-8 9-13z",
  H: "M0 10C-3 5-9.5 1-9.5-4.3c0-6 7.8-7 9.5-.9 1.7-6.1 9.5-5.1 9.5.9C9.5 1 3 5 0 10z",
  D: "M0-10.5Q3.5-4.5 8.3 0 3.5 4.5 0 10.5-3.5 4.5-8.3 0-3.5-4.5 0-10.5z",
  C: "M-2.4-1.6a4.6 4.6 0 1 1 4.8 0A4.6 4.6 0 1 1 1 4.3Q1.2 8.5 3.8 10h-7.6Q-1.2 8.5-1 4.3a4.6 4.6 0 1 1-1.4-5.9z",
};
const sides = (...rows) =>
  rows.flatMap((y) => [
    [-1, y],
    [1, y],
  ]);
const LAYOUTS = {
  2: [
    [0, -1],
    [0, 1],
  ],
  3: [
    [0, -1],
    [0, 0],
    [0, 1],
  ],
  4: sides(-1, 1),
  5: [...sides(-1, 1), [0, 0]],
  6: sides(-1, 0, 1),
  7: [...sides(-1, 0, 1), [0, -0.5]],
  8: [...sides(-1, 0, 1), [0, -0.5], [0, 0.5]],
  9: [...sides(-1, -1 / 3, 1 / 3, 1), [0, 0]],
  T: [...sides(-1, -1 / 3, 1 / 3, 1), [0, -2 / 3], [0, 2 / 3]],
};
const HEADWEAR = {
  K: "M41 40l-2-15 6 7 5-10 5 10 6-7-2 15z",
  Q: "M41 40q-3-9 1-11l4 4 4-8 4 8 4-4q4 2 1 11z",
  J: "M40 40q-1-11 10-11 6 0 12-5-1 8-2 16z",
};
const TURNED = "rotate(180 50 70)";

const isRed = (suit) => suit === "H" || suit === "D";
export const rankText = (rank) => (rank === "T" ? "10" : rank);
export const suitName = (suit) => ({ S: t("spades"), H: t("hearts"), D: t("diamonds"), C: t("clubs") })[suit];

/** "7♥", for a list or a sentence. */
export const cardText = (code) => `${rankText(code[0])}${{ S: "♠", H: "♥", D: "♦", C: "♣" }[code[1]]}\ufe0e`;

function cardName([rank, suit]) {
  const courts = { A: t("Ace"), K: t("King"), Q: t("Queen"), J: t("Jack") };
  return t("{rank} of {suit}", { rank: courts[rank] ?? rankText(rank), suit: suitName(suit) });
}

const pip = (suit, x, y, scale) => svg("path", { d: PIPS[suit], transform: `translate(${x} ${y}) scale(${scale})` });

export const suitIcon = (suit) =>
  svg("svg", { class: `suit ${isRed(suit) ? "red" : ""}`, viewBox: "-11 -11 22 22" }, pip(suit, 0, 0, 1));

function court(rank, suit) {
  const half = (transform) =>
    svg(
      "g",
      { transform },
      svg("path", { d: "M35 70V63q3-8 15-9 12 1 15 9v7z" }),
      svg("path", { class: "gilt", d: "M43 55l7 12 7-12 4 2-8 13h-6l-8-13z" }),
      svg("path", { class: "hair", d: rank === "Q" ? "M41 39h18l3 18H38z" : "M41 39h18l1 11H40z" }),
      svg("path", { class: "skin", d: "M43.5 39h13v9q0 7-6.5 8-6.5-1-6.5-8z" }),
      rank === "K" && svg("path", { class: "hair", d: "M43.5 48q6.5 4 13 0 0 9-6.5 12-6.5-3-6.5-12z" }),
      svg("path", { class: "features", d: "M45.5 44h3m3 0h3M48 51.5h4" }),
      svg("path", { class: "gilt", d: HEADWEAR[rank] }),
    );
  return [
    svg("rect", { class: "court", x: 35, y: 18, width: 30, height: 104, rx: 2 }),
    half(null),
    half(TURNED),
    pip(suit, 50, 70, 0.4),
  ];
}

function face([rank, suit]) {
  const narrow = rank === "T" ? { textLength: 31, lengthAdjust: "spacingAndGlyphs" } : {};
  const index = (transform) =>
    svg("g", { transform }, svg("text", { x: 18.5, y: 37, ...narrow }, rankText(rank)), pip(suit, 18, 56, 1.2));
  const pips = () => LAYOUTS[rank].map(([x, y]) => pip(suit, 54 + 11 * x, 70 + 46 * y, y > 0 ? -0.8 : 0.8));
  const middle = rank === "A" ? pip(suit, 54, 74, 2.2) : HEADWEAR[rank] ? court(rank, suit) : pips();
  // The turned index is small, so that a 6 is never read as a 9 at a glance.
  return [index(null), index(`${TURNED} translate(3 3) scale(0.6)`), middle];
}

function back() {
  const lattice = [];
  for (let y = 22; y < 130; y += 16)
    for (let x = 20; x < 90; x += 15) lattice.push(`M${x} ${y - 8}l7.5 8-7.5 8-7.5-8z`);
  return [
    svg("rect", { class: "ink", x: 7, y: 7, width: 86, height: 126, rx: 4 }),
    svg("path", { class: "lattice", d: lattice.join("") }),
    svg("circle", { class: "ink lattice", cx: 50, cy: 70, r: 19 }),
    svg("g", { class: "gilt" }, pip("S", 50, 70, 1.1)),
  ];
}

const templates = new Map();

/** A card such as "TD", or its back for null. Give it a width in CSS. */
export function card(code) {
  if (!templates.has(code)) {
    const kind = code ? (isRed(code[1]) ? "red" : "black") : "back";
    const paper = svg("rect", { class: "paper", x: 0.5, y: 0.5, width: 99, height: 139, rx: 8 });
    const attributes = { class: `card ${kind}`, viewBox: "0 0 100 140", role: "img", "data-card": code };
    templates.set(code, svg("svg", attributes, paper, code ? face(code) : back()));
  }
  const drawn = templates.get(code).cloneNode(true);
  drawn.setAttribute("aria-label", code ? cardName(code) : t("Face down"));
  return drawn;
}

/**
 * Cards of the state ({n, card, counts}), as large as fits the box that CSS gives `.fan`, overlapping as needed.
 * `perRow` starts a further row, and `numbered` shows each card's number in the round.
 */
export function fan(cards, { perRow = Infinity, numbered = false } = {}) {
  const rows = Math.max(1, Math.ceil(cards.length / perRow));
  const columns = Math.max(1, Math.ceil(cards.length / rows));
  const placed = cards.map((each, index) =>
    el(
      "div",
      {
        class: ["place", each.counts === false && "given-up", each.latest && "latest"].filter(Boolean).join(" "),
        vars: { column: index % columns, row: Math.floor(index / columns) },
      },
      card(each.card),
      numbered && each.n != null && el("span", { class: "n" }, each.n),
    ),
  );
  return el("div", { class: "fan", vars: { rows, columns, uncovered: numbered ? 1.02 : 0.52 } }, placed);
}
