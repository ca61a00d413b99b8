// The misdeal assistant's layouts as rows of small cards and chips, with a column for each hand's owner.

import { bettorOf, OWN } from "/web/bettors.js";
import { rankText, suitIcon } from "/web/cards.js";
import { el } from "/web/dom.js";
import { pgettext, say, seatName, t } from "/web/language.js";
import { betLabel, byName, sharedHands } from "/web/spec.js";
import { isRecord } from "/web/suggestions.js";

/** @import {Hand, Spec, Words} from "/web/spec.js" */
/** @typedef {{seat: number, hand: number, bet: string}} Stack */
/** @typedef {{layout: Record<string, (number | null)[][]>, stacks: Stack[]}} Layout */
/** @typedef {Layout & {suggestion: number, role: string, text: Words, keys: unknown[], differs: number[]}} Suggestion */
/** @typedef {Suggestion & {number: number}} Numbered  `number` is the one on the screen, and its key. */
/** @typedef {{seat: number, hands: Hand[], stacks: {hand: number, bet: string}[]}} Seat */
/** @typedef {{spec: Spec, seats: Seat[], bank: Hand, other_hands: Record<string, Hand>}} Felt */
/** @typedef {Felt & {aside: Hand["cards"], suggestions: Suggestion[]}} State */

// With more owners than this, those that every layout agrees on give their room to the others.
const ROOMY = 4;
// Both are measured in cards' widths.
const [BETWEEN_HANDS, LEAST_COLUMN] = [0.4, 2.4];

/** @type {(state: State) => [string, Hand[]][]} */
const handsByOwner = (state) => [
  ...state.seats.map(({ seat, hands }) => /** @type {[string, Hand[]]} */ ([String(seat), hands])),
  ...sharedHands(state).map(({ name, hand }) => /** @type {[string, Hand[]]} */ ([name, [hand]])),
];

/** @type {(state: State) => Layout} */
const recordOf = (state) => ({
  layout: Object.fromEntries(
    handsByOwner(state).map(([owner, hands]) => [owner, hands.map(({ cards }) => cards.map(({ n }) => n))]),
  ),
  stacks: state.seats.flatMap(({ seat, stacks }) =>
    stacks
      .filter(({ bet }) => byName(state.spec.stacks, bet) && bettorOf(state.spec, bet) === OWN)
      .map(({ hand, bet }) => ({ seat, hand, bet })),
  ),
});

/** @type {(of: Layout, owner: string) => {cards: (number | null)[], bets: string[]}[]} */
const handsOf = ({ layout, stacks }, owner) =>
  (layout[owner] ?? [])
    .filter((cards) => cards.length)
    .map((cards, index) => ({
      cards,
      bets: stacks.filter(({ seat, hand }) => String(seat) === owner && hand === index + 1).map(({ bet }) => bet),
    }));

/** @type {(hands: ReturnType<typeof handsOf>) => number} */
const widthOf = (hands) => hands.reduce((sum, { cards, bets }) => sum + cards.length + bets.length + BETWEEN_HANDS, 0);

/** @type {(n: number | null, value: string | null | undefined, isNew: boolean) => Element} */
const smallCard = (n, value, isNew) =>
  el(
    "span",
    { class: `small-card ${value ? "" : "back"}`, "data-n": n, "data-card": value, "data-new": isNew },
    value ? [el("b", {}, rankText(value[0])), suitIcon(value[1])] : n !== null && el("small", {}, n),
  );

/**
 * Draws a row for each of `shown`, under one for the record if that is not among them.
 * With `choose` each row is a button, and `choose` gives its handler.
 * @param {State} state
 * @param {Numbered[]} shown
 * @param {(suggestion: Numbered) => (event: MouseEvent) => void} [choose]
 */
export function pictures(state, shown, choose) {
  const answer = shown.find(isRecord) ?? state.suggestions.find(isRecord);
  const record = answer ?? recordOf(state);
  const hasHeading = !shown.some(isRecord);
  const cards = [...handsByOwner(state).flatMap(([, hands]) => hands.flatMap((hand) => hand.cards)), ...state.aside];
  const values = new Map(cards.map(({ n, card }) => [n, card]));
  /** A shared hand has no seat, and so is never in `differs`. @type {(of: Layout & {differs?: number[]}, owner: string) => boolean} */
  const differs = (of, owner) =>
    of.differs?.includes(Number(owner)) || JSON.stringify(handsOf(of, owner)) !== JSON.stringify(handsOf(record, owner));
  const everyOwner = handsByOwner(state).map(([owner]) => owner);
  const playing = everyOwner.filter((owner) => [record, ...shown].some((of) => handsOf(of, owner)[0]));
  const disputed = playing.filter((owner) => shown.some((of) => differs(of, owner)));
  const owners = playing.length > ROOMY && disputed.length && (answer || shown.length > 2) ? disputed : playing;
  const widths = owners.map((owner) =>
    Math.max(LEAST_COLUMN, ...[record, ...shown].map((of) => widthOf(handsOf(of, owner)))),
  );

  /** @type {(of: Layout, owner: string) => Element} */
  const cell = (of, owner) => {
    const recorded = handsOf(record, owner);
    const hands = handsOf(of, owner).map(({ cards: numbers, bets }, index) => {
      const chips = bets.map((bet) => {
        const [title, isNew] = [say(betLabel(state.spec, bet)), !recorded[index]?.bets.includes(bet)];
        return el("span", { class: "small-chip", title, "data-bet": bet, "data-new": isNew }, title[0]);
      });
      const drawn = numbers.map((n) => smallCard(n, values.get(n), !recorded[index]?.cards.includes(n)));
      return el("span", { class: "small-hand" }, drawn, chips);
    });
    const isMarked = of === answer ? disputed.includes(owner) : differs(of, owner);
    return el("span", { class: "owner", "data-owner": owner, "data-differs": isMarked }, hands);
  };
  /** @type {(suggestion: Numbered) => Element} */
  const row = (each) => {
    const { suggestion, number, role, text } = each;
    const needs = role === "supervisor" && el("em", {}, t("Supervisor"));
    return el(
      choose ? "button" : "div",
      { class: "picture", "data-suggestion": suggestion, "data-key": choose && number, onclick: choose?.(each) },
      el("span", { class: "told" }, el("i", {}, number), el("span", {}, needs, say(text))),
      owners.map((owner) => cell(each, owner)),
    );
  };
  /** @param {string} owner */
  const heading = (owner) => el("b", {}, say(byName(state.spec.hands, owner)?.label) || seatName(owner));
  const aside = state.aside.flatMap(({ n }) => (n === null ? [] : t("no. {n}", { n }))).join(", ");
  const recordRow = () =>
    el(
      "div",
      { class: "picture record" },
      el(
        "span",
        { class: "told" },
        el("span", {}, el("b", {}, pgettext("layout", "As recorded")), aside && t("Set aside: {aside}", { aside })),
      ),
      owners.map((owner) => cell(record, owner)),
    );
  const vars = {
    rows: shown.length + Number(hasHeading),
    owners: owners.length,
    cards: widths.reduce((sum, width) => sum + width, 0),
    columns: widths.map((width) => `minmax(0, ${width}fr)`).join(" "),
  };
  return el(
    "div",
    { class: "pictures", vars },
    el("div", { class: "headings" }, el("span"), owners.map(heading)),
    hasHeading && recordRow(),
    shown.map(row),
  );
}
