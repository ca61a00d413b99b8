// Amounts are integer minor units, and never pass through a fraction. `limits` needs only {decimals}.

import { pgettext, t } from "./language.js";

export const decimalPoint = () => pgettext("decimal point", ".");

/** 123450 is "1,234.50" or "1 234,50". A whole amount has no decimals. `signed` adds a plus. */
export function money(amount, { decimals }, { signed = false } = {}) {
  const digits = String(Math.abs(amount)).padStart(decimals + 1, "0");
  const [whole, part] = [digits.slice(0, digits.length - decimals), digits.slice(digits.length - decimals)];
  const sign = amount < 0 ? "−" : signed && amount > 0 ? "+" : "";
  const thousands = pgettext("between thousands", ",");
  return sign + whole.replace(/\B(?=(\d{3})+$)/g, thousands) + (Number(part) ? decimalPoint() + part : "");
}

/** Typed major units as minor units, or null. "1,000" could be one or a thousand, so it is no amount. */
export function parseMoney(text, { decimals }) {
  const match = /^(\d{1,11})(?:([.,])(\d*))?$/.exec(text.trim().replace(/(?<=\d)\s(?=\d{3})/g, ""));
  const part = match?.[3] ?? "";
  if (!match || part.length > decimals || (match[2] === "," && part.length === 3)) return null;
  return Number(match[1] + part.padEnd(decimals, "0"));
}

/** Why `parseMoney` would not read it, if it was typed as the pages write amounts. */
export const partedThousands = (text) =>
  /^\s*\d{1,3}[.,]\d{3}(?!\d)/.test(text) && t("Type thousands with no comma or point between them, as in 12500.");

/** Up to `count` round amounts from `least` to `most`, for chips to tap. */
export function chipValues(least, most, count) {
  const rounds = (steps) => {
    const values = new Set([least, most]);
    for (let power = 1; power <= most; power *= 10) for (const step of steps) values.add(step * power);
    return [...values].filter((v) => Number.isInteger(v) && v >= least && v <= most).sort((a, b) => a - b);
  };
  const fitting = [
    [1, 1.5, 2, 2.5, 5],
    [1, 2, 2.5, 5],
    [1, 2.5, 5],
  ]
    .map(rounds)
    .find((all) => all.length <= count);
  return fitting ?? rounds([1, 5]).slice(0, count);
}
