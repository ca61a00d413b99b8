// A bar plot with a zero line. Each bar is {label, value, title, faint}.

import { svg } from "/web/dom.js";
import { compact } from "./words.js";

const [WIDTH, HEIGHT, LEFT, TOP, FOOT] = [640, 210, 48, 10, 24];

function ticks(values) {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = Math.max(1, (most - least) / 4);
  const step = [1, 2, 5, 10].map((each) => each * 10 ** Math.floor(Math.log10(rough))).find((each) => each >= rough);
  const first = Math.floor(least / step);
  return Array.from({ length: Math.max(2, Math.ceil(most / step) - first + 1) }, (_, index) => (first + index) * step);
}

export function plot(bars, description) {
  const marks = ticks(bars.map((bar) => bar.value));
  const y = (value) => TOP + ((HEIGHT - TOP - FOOT) * (marks.at(-1) - value)) / (marks.at(-1) - marks[0]);
  const slot = (WIDTH - LEFT) / bars.length;
  const [width, every] = [Math.min(44, slot * 0.72), Math.ceil(bars.length / 8)];
  const rule = (value) => [
    svg("line", { class: value ? "rule" : "zero", x1: LEFT, x2: WIDTH, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 8, y: y(value) + 4, "text-anchor": "end" }, compact(value)),
  ];
  const bar = ({ label, value, title, faint }, index) => {
    const middle = LEFT + slot * (index + 0.5);
    const kind = `${value < 0 ? "down" : "up"}${faint ? " faint" : ""}`;
    return svg(
      "g",
      {},
      svg("title", {}, title),
      svg("rect", { class: "slot", x: middle - slot / 2, y: TOP, width: slot, height: HEIGHT - TOP - FOOT }),
      svg("rect", { class: kind, x: middle - width / 2, y: y(Math.max(0, value)), width, height: Math.abs(y(value) - y(0)), rx: 2 }),
      index % every === 0 && svg("text", { x: middle, y: HEIGHT - 6, "text-anchor": "middle" }, label),
    );
  };
  return svg("svg", { class: "plot", viewBox: `0 0 ${WIDTH + 16} ${HEIGHT}`, role: "img", "aria-label": description }, marks.map(rule), bars.map(bar));
}
