// A bar plot with a zero line, and its figures as a list, since a finger cannot hover. Each bar is {label, value, text, faint}.

import { el, svg } from "/web/dom.js";
import { t } from "/web/language.js";
import { compact } from "./words.js";

const [HEIGHT, LEFT, TOP, FOOT] = [210, 48, 18, 24];

function ticks(values) {
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = Math.max(1, (most - least) / 4);
  const step = [1, 2, 5, 10].map((each) => each * 10 ** Math.floor(Math.log10(rough))).find((each) => each >= rough);
  const first = Math.floor(least / step);
  return Array.from({ length: Math.max(2, Math.ceil(most / step) - first + 1) }, (_, index) => (first + index) * step);
}

export function plot(bars, description) {
  const across = innerWidth < 600 ? 290 : 640; // so that its text is not scaled down on a phone
  const marks = ticks(bars.map((bar) => bar.value));
  const y = (value) => TOP + ((HEIGHT - TOP - FOOT) * (marks.at(-1) - value)) / (marks.at(-1) - marks[0]);
  const slot = (across - LEFT) / bars.length;
  const [width, every] = [Math.min(44, slot * 0.72), Math.ceil(bars.length / (across / 72))];
  const rule = (value) => [
    svg("line", { class: value ? "rule" : "zero", x1: LEFT, x2: across, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 8, y: y(value) + 4, "text-anchor": "end" }, compact(value)),
  ];
  const bar = ({ label, value, text, faint }, index) => {
    const middle = LEFT + slot * (index + 0.5);
    const kind = `${value < 0 ? "down" : "up"}${faint ? " faint" : ""}`;
    return svg(
      "g",
      {},
      svg("title", {}, `${label} · ${text}`),
      svg("rect", { class: "slot", x: middle - slot / 2, y: TOP, width: slot, height: HEIGHT - TOP - FOOT }),
      svg("rect", { class: kind, x: middle - width / 2, y: y(Math.max(0, value)), width, height: Math.abs(y(value) - y(0)), rx: 2 }),
      slot > 26 && value !== 0 && svg("text", { class: "value", x: middle, y: y(Math.max(0, value)) - 4, "text-anchor": "middle" }, compact(Math.round(value))),
      index % every === 0 && svg("text", { x: middle, y: HEIGHT - 6, "text-anchor": "middle" }, label),
    );
  };
  const figures = bars.map(({ label, text }) => el("li", {}, el("span", { class: "quiet" }, label), el("span", {}, text)));
  return [
    svg("svg", { class: "plot", viewBox: `0 0 ${across + 16} ${HEIGHT}`, role: "img", "aria-label": description }, marks.map(rule), bars.map(bar)),
    el("details", { class: "figures" }, el("summary", {}, t("The figures")), el("ul", {}, figures)),
  ];
}
