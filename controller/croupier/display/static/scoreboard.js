// Any game's scoreboard: grids of signs, and their legend.

import { el, redraw, svg } from "/web/dom.js";
import { say } from "/web/language.js";

/** @import {Words} from "/web/spec.js" */
/** @typedef {"red" | "blue" | "green" | "gold"} Colour */
/** @typedef {{shape: string | null, colour: Colour | null, letter: Words | null, dots: Colour[], strokes: number}} Sign */
/** @typedef {[column: number, row: number, sign: Sign]} Cell */
/** @typedef {{name: string, title: Words, columns: number, rows: number, cells: Cell[], small: boolean}} Board */
/** @typedef {{boards: Board[], legend: [sign: Sign, label: Words, times: number][]}} Scoreboard */

// A cell is 20 units wide, around its centre.
const CELL = 20;
const CORNERS = { red: [-6, -6], blue: [6, 6], gold: [6, -6], green: [-6, 6] };

/** @type {(kind: string) => Element} */
const diagonal = (kind) => svg("path", { class: kind, d: "M-7 7L7-7", pathLength: 12 });

/** @type {(cell: Cell) => Element} */
function cellView([column, row, { shape, colour, letter, dots, strokes }]) {
  const centre = `translate(${(column + 0.5) * CELL} ${(row + 0.5) * CELL})`;
  return svg(
    "g",
    { transform: centre, "data-at": `${column},${row}`, "data-colour": colour },
    shape === "slash" && diagonal(shape),
    shape === "ring" && svg("circle", { class: shape, r: 7.3, pathLength: 24 }),
    shape === "disc" && svg("circle", { class: shape, r: 9 }),
    shape === "disc" && !letter && colour === "blue" && svg("path", { class: "gap", d: "M-9 0H9" }),
    letter && svg("text", { class: "letter" }, say(letter)),
    strokes > 0 && diagonal("stroke"),
    strokes > 1 && svg("text", { class: "strokes" }, strokes),
    dots.map((dot) => svg("circle", { class: "dot", "data-colour": dot, cx: CORNERS[dot][0], cy: CORNERS[dot][1], r: 3.4 })),
  );
}

/** @type {(columns: number, rows: number, cells: Cell[]) => Element} */
function gridView(columns, rows, cells) {
  const [width, height] = [columns * CELL, rows * CELL];
  const down = Array.from({ length: columns - 1 }, (_, index) => `M${(index + 1) * CELL} 0V${height}`);
  const across = Array.from({ length: rows - 1 }, (_, index) => `M0 ${(index + 1) * CELL}H${width}`);
  const lines = svg("path", { class: "ruling", d: [...down, ...across].join("") });
  return svg("svg", { viewBox: `0 0 ${width} ${height}` }, lines, cells.map(cellView));
}

/** @type {(board: Board) => Element} */
const boardView = ({ name, title, columns, rows, cells }) =>
  el("figure", { "data-board": name, vars: { columns } }, el("figcaption", {}, say(title)), gridView(columns, rows, cells));

/** @type {(entry: Scoreboard["legend"][number]) => Element} */
const legendView = ([sign, label, times]) => el("li", {}, gridView(1, 1, [[0, 0, sign]]), say(label), el("b", {}, times));

/** @type {(node: HTMLElement, scoreboard: Scoreboard | null) => void} */
export function drawScoreboard(node, scoreboard) {
  node.hidden = !scoreboard;
  redraw(node, scoreboard, () => {
    if (!scoreboard) return [];
    const { boards, legend } = scoreboard;
    const rows = [false, true].map((small) => boards.filter((board) => board.small === small));
    return [rows.map((row) => el("div", {}, row.map(boardView))), el("ul", {}, legend.map(legendView))];
  });
}
