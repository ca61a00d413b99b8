// What each of a supervisor's forms asks, and what it is about.

import { bettorName, bettorsOf, OWN } from "./bettors.js";
import { cardText, RANKS, SUITS } from "./cards.js";
import { _, say, seatName, t } from "./language.js";
import { betLabel, byName, sharedHands } from "./spec.js";
import { isRecord } from "./suggestions.js";

/** @typedef {import("./fields.js").Field} Field */
/** @typedef {import("./fields.js").Option} Option */
/** @typedef {import("./fields.js").Values} Values */
/** @typedef {import("./spec.js").Words} Words */
/** @typedef {{n: number | null, card: string | null}} Card */
/** @typedef {{name: string, label: Words, noun?: Words, turns?: boolean, seat?: string, amount?: Words, card?: Words}} Declared */
/** @typedef {{suggestion: number, text: Words, layout: Record<string, number[][]>, keys: [], differs: []}} Suggestion */
/**
 * A table's state (messages/state.py), with types for the lists that these forms read.
 * @typedef {Values & {spec: any, bank: any, other_hands: any, supervisor_actions: string[], rulings: string[], aside: Card[],
 *   seats: {seat: number, hands: {hand: number, cards: Card[]}[], can_win: string[], matches: Values[]}[], suggestions: Suggestion[],
 *   payouts: Values[], alarms: Values[], decisions: Values[]}} State
 */
/**
 * `about` is the thing that the form was opened for. Once that is another thing, the form has `lapsed`. A form that
 * moves money is sent only from its `review`, and one that is `timely` is refused if the table's turn has moved on.
 * One that `asksMoved` changes what is owed, so its review asks which of the standing orders have been carried out.
 * @typedef {{name: Words, fields?: (state: State, values: Values) => any[], about?: (state: State) => unknown,
 *   round?: (state: State) => number, lapsed?: Words, note?: (state: State, values: Values) => string | false,
 *   reason?: "needed" | "optional", review?: Words, timely?: boolean, asksMoved?: boolean,
 *   isUnlikely?: (state: State) => boolean, offered?: (state: State) => boolean,
 *   waits?: (state: State) => string | false, part?: (state: State) => Part, compose?: Compose}} Form
 */
/**
 * A control of the form's own, below its fields.
 * @typedef {{node: HTMLElement, draw: () => void, read: () => Values, inWords?: () => string[][]}} Part
 */
/**
 * Says in words what will be recorded. If it gives a list of `doubts`, even an empty one, the form is read back before
 * it is sent. `begun` is the table's state when the first thing was typed.
 * @typedef {(fields: Values, state: State, begun: State) => {told: string, fields?: Values, doubts?: unknown[]}} Compose
 */

const DECK = RANKS.flatMap((rank) => SUITS.map((suit) => rank + suit));

/** @type {Record<string, Words>} */
const NAMES = {
  burn: _("Burn the cards set aside"),
  use_next: _("Use them as the next cards due"),
  next_round: _("Open the next round with them"),
  play_on: _("Play on"),
  dead_hand: _("A dead hand: one seat’s stakes go back"),
  reshuffled: _("Finish the round from the reshuffled discards"),
  replace: _("Replace"),
  insert: _("Insert"),
  strike: _("Strike"),
  move: _("Wrong order"),
  card: _("A card"),
  bet: _("A bet"),
  decision: _("A decision"),
  follow: _("A bet that follows"),
};

/** A round that is on show and cannot be voided has been settled, even if a hold has followed. @param {State} state */
export const lastEnded = ({ round, showing, supervisor_actions: actions }) =>
  showing === round && !actions.includes("void") ? round : round - 1;

/** @type {(keys: string[]) => Option[]} */
const named = (keys) => keys.map((key) => [key, say(NAMES[key]) || key]);
/** @type {(each?: Declared) => string} */
const nounOf = (each) => say(each?.noun ?? each?.label);
/** @type {(all: Declared[]) => Option[]} */
const declared = (all) => all.map((each) => [each.name, nounOf(each)]);
/** @type {(key: string, label: string, options: Option[], wide?: boolean) => Field} */
export const choice = (key, label, options, wide = false) => ({ key, label, options, wide });
/** @type {() => Option} */
export const unchosen = () => [undefined, t("Choose…")];
/** @type {(state: State, first?: Option) => Field} */
const seatField = (state, first = unchosen()) =>
  choice("seat", t("Seat"), [first, ...state.seats.map(({ seat }) => /** @type {Option} */ ([seat, seatName(seat)]))]);
/** There is no such field at a table where each seat has only its own player. @type {(state: State, bettors: string[]) => Field | false} */
const bettorField = ({ spec }, bettors) =>
  bettors.length > 1 &&
  choice("bettor", t("Bettor"), bettors.map((bettor) => [bettor === OWN ? null : bettor, bettorName(spec, bettor)]));
/** @type {(first: Option[]) => Field} */
const valueField = (first) =>
  choice("card", t("Value"), [...first, ...DECK.map((card) => /** @type {Option} */ ([card, cardText(card)]))]);
/** @type {(optional: boolean) => Field} */
const amountField = (optional) => ({
  key: "amount",
  label: optional ? t("Amount, if known") : t("Amount"),
  kind: "money",
  optional,
});

/** @type {(card: string | null | undefined) => string} */
export const faceOf = (card) => (card ? cardText(card) : "▒");

/** The cards of the round on show, and those set aside. @param {State} state */
function cardsOnShow(state) {
  return [
    ...state.seats.flatMap(({ seat, hands }) => hands.map(({ cards }) => ({ cards, where: seatName(seat) }))),
    ...sharedHands(state).map(({ hand, label }) => ({ cards: hand.cards, where: say(label) })),
    { cards: state.aside, where: t("Set aside") },
  ]
    .flatMap(({ cards, where }) => cards.flatMap(({ n, card }) => (n == null ? [] : [{ n, card, where }])))
    .sort((a, b) => a.n - b.n);
}

/** @type {(cards: Option[], key?: string, label?: string) => Field} */
const beforeField = (cards, key = "n", label = t("Before card")) =>
  choice(key, label, [[null, t("At the end")], ...cards]);

/** @typedef {(state: State, values: Values, cards: Option[]) => any[]} Change */

/** @type {Change} */
function cardChange(state, { change, n }, cards) {
  const value = valueField([unchosen(), [null, t("Face down")]]);
  const whose = seatField(state, [null, t("The one in turn")]);
  const which = choice("n", t("Card"), [unchosen(), ...cards]);
  if (change === "insert") return [beforeField(cards), value, whose];
  if (change !== "move") return change === "strike" ? [which] : [which, value];
  const others = cards.filter(([each]) => each !== n);
  return [
    which,
    choice("before", t("Should have come before"), [unchosen(), ...others, [null, t("At the end")]]),
    whose,
  ];
}

/** @type {Change} */
function betChange(state, { change, spot, outside_limits: outside }) {
  const { spots } = state.spec;
  const limited = change !== "strike" && (byName(spots, spot) ?? spots[0])?.opens === "betting";
  return [
    seatField(state),
    choice("spot", t("Spot"), declared(spots)),
    change !== "strike" && amountField(!(limited && outside)),
    limited &&
      choice("outside_limits", t("Limits"), [
        [null, t("Within the limits")],
        [true, t("Outside the limits")],
      ]),
  ];
}

/** @type {Change} */
function decisionChange(state, { change, decision }, cards) {
  /** @type {Declared[]} */
  const decisions = state.spec.decisions;
  /** @type {Option[]} */
  const recorded = state.decisions.map((made) => [
    { decision: made.decision, seat: made.seat, n: made.before },
    [made.seat && seatName(made.seat), nounOf(byName(decisions, made.decision)), made.before && `→ ${made.before}`]
      .filter(Boolean)
      .join(" · "),
  ]);
  // Once paying has ended the state lists no decisions, so one is named by its seat and the card that followed it.
  const listed = change !== "insert" && state.showing === state.round;
  const which = choice("recorded", t("Recorded"), [unchosen(), ...recorded]);
  if (listed && change === "strike") return [which];
  const offered = decisions.filter((each) => change === "insert" || !each.turns);
  const chosen = byName(decisions, decision);
  const before =
    change === "insert" ? beforeField(cards) : choice("n", t("Before card"), [[null, t("The latest")], ...cards]);
  return [
    listed && which,
    choice("decision", t("Decision"), [unchosen(), ...declared(offered)]),
    !listed && [(change !== "insert" || chosen?.seat !== "none") && seatField(state), before],
    change !== "strike" && [chosen?.amount && amountField(true), chosen?.card && valueField([unchosen()])],
  ];
}

/** @type {Change} */
function followChange({ seats, spec }, { change }) {
  /** @type {Option[]} */
  const matches = seats.flatMap(({ seat, hands, matches: own }) =>
    own
      .filter(({ made }) => made === (change !== "insert"))
      .map(({ bet, hand }) => {
        const named = [seatName(seat), say(betLabel(spec, bet)), hands.length > 1 && t("hand {hand}", { hand })];
        return /** @type {Option} */ ([{ seat, spot: bet, hand }, named.filter(Boolean).join(" · ")]);
      }),
  );
  const amount = { ...amountField(true), label: t("Amount, if not in full") };
  return [choice("recorded", t("Bet"), [unchosen(), ...matches]), change !== "strike" && amount];
}

/** @type {Record<string, Change>} */
const CHANGES = { card: cardChange, bet: betChange, decision: decisionChange, follow: followChange };

/** @type {(state: State) => string[]} */
const changesAt = ({ spec }) => Object.keys(CHANGES).filter((what) => what !== "follow" || bettorsOf(spec).length > 1);

/** @type {(state: State) => boolean} */
const hasJackpot = ({ spec }) => spec.spots.some((/** @type {import("./spec.js").Spot} */ { pays }) => pays?.some(({ odds }) => !odds));

/** Each jackpot that a bet of the round on show could win. @type {(state: State) => Option[]} */
const jackpots = ({ seats, spec }) =>
  seats.flatMap(({ seat, can_win: spots = [] }) =>
    spots.flatMap((name) => {
      const { label, pays = [] } = /** @type {import("./spec.js").Spot} */ (byName(spec.spots, name));
      /** @type {(row: import("./spec.js").PayRow) => Option} */
      const option = (row) => [{ seat, spot: name, row: row.name }, `${seatName(seat)} · ${say(label)} · ${say(row.label)}`];
      return pays.filter(({ odds }) => !odds).map(option);
    }),
  );

/** @param {(state: State) => number} round  @returns {Omit<Form, "name">} */
const edit = (round) => ({
  round,
  reason: "needed",
  timely: true,
  asksMoved: true,
  note: (_state, { change }) =>
    change === "move" && t("The cards stay where they lie. The record takes them in the order that was due."),
  fields(state, values) {
    const moving = values.change === "move";
    const cards = state.showing === round(state) ? cardsOnShow(state) : [];
    /** @type {Option[]} */
    const options = cards.map(({ n, card, where }) => [n, `${n} · ${faceOf(card)} · ${where}`]);
    return [
      choice("change", t("Change"), named(["replace", "insert", "strike", "move"])),
      !moving && choice("what", t("What"), named(changesAt(state))),
      CHANGES[moving ? "card" : (values.what ?? "card")](state, values, options),
    ];
  },
});

/** @type {(state: State, suggestion: Suggestion, tell: (n: number) => string) => string} */
function layoutText(state, { layout }, tell) {
  /** @type {Declared[]} */
  const shared = state.spec.hands;
  const owner = (/** @type {string} */ key) => say(byName(shared, key)?.label) || seatName(key);
  return Object.entries(layout)
    .map(([key, hands]) =>
      t("{whose}: {cards}", { whose: owner(key), cards: hands.map((hand) => hand.map(tell).join(" ")).join(" | ") }),
    )
    .join(" · ");
}

/** @type {(state: State, values: Values) => string} */
function chosenLayout(state, values) {
  const chosen = state.suggestions.find((each) => each.suggestion === values.suggestion);
  if (!chosen) return t("Choose the layout that is on the felt. The figures are the cards’ numbers.");
  const cards = new Map(cardsOnShow(state).map(({ n, card }) => [n, card]));
  return layoutText(state, chosen, (n) => `${faceOf(cards.get(n))}\u00a0(${n})`);
}

/** @type {(state: State) => Suggestion[]} */
const changing = ({ suggestions }) => suggestions.filter((each) => !isRecord(each));

// These answer no hold in particular, so neither is ever chosen for the supervisor.
const IN_ANY_ROUND = ["dead_hand", "reshuffled"];

const ROUND_OVER = _("Round {round} has ended, so this form cannot be sent.");
const ALARM_ANSWERED = _("That alarm has been answered already.");

/** They are in the order of their buttons. @type {Record<string, Form>} */
export const FORMS = {
  ruling: {
    name: _("Ruling"),
    about: (state) => [state.round, state.hold?.alarm],
    lapsed: _("That hold has been answered, so this form cannot be sent."),
    isUnlikely: ({ rulings }) => rulings.every((remedy) => IN_ANY_ROUND.includes(remedy)),
    fields(state, { remedy }) {
      const likely = state.rulings.filter((each) => !IN_ANY_ROUND.includes(each));
      const others = state.rulings.filter((each) => IN_ANY_ROUND.includes(each));
      return [
        choice("remedy", t("Ruling"), [...(likely.length ? named(likely) : [unchosen()]), ...named(others)], true),
        remedy === "dead_hand" && seatField({ ...state, seats: state.seats.filter(({ hands }) => hands.length) }),
      ];
    },
    reason: "needed",
    timely: true,
  },
  mend: {
    name: _("Mend a misdeal"),
    round: (state) => state.round,
    // A supervisor may take a dealer's suggestions too.
    offered: (state) => changing(state).length > 0,
    about: (state) => state.suggestions,
    lapsed: _("The likely layouts have changed, so this form cannot be sent."),
    note: chosenLayout,
    fields(state) {
      /** @type {Option[]} */
      const layouts = changing(state).map((each) => [
        each.suggestion,
        `${say(each.text)} ${layoutText(state, each, (n) => `(${n})`)}`,
      ]);
      return [choice("suggestion", t("On the felt"), [unchosen(), ...layouts], true)];
    },
    timely: true,
  },
  correct: { name: _("Correct"), lapsed: ROUND_OVER, ...edit((state) => state.round) },
  void: {
    name: _("Void the round"),
    round: (state) => state.round,
    lapsed: ROUND_OVER,
    note: () => t("Every stake goes back, and early payouts are reversed."),
    review: _("Void round {round}? Every stake goes back, and early payouts are reversed."),
    reason: "needed",
    asksMoved: true,
    timely: true,
  },
  adjust: {
    name: _("Adjust"),
    fields: (state) => [
      { key: "round", label: t("Round"), kind: "count" },
      seatField(state),
      bettorField(state, bettorsOf(state.spec)),
      choice("sign", t("Goes to"), [
        [1, t("The player")],
        [-1, t("The house")],
      ]),
      amountField(false),
      hasJackpot(state) && choice("cage", t("Through"), [[null, t("The tray")], [true, t("The cage: a jackpot")]]),
    ],
    reason: "needed",
  },
  revise: {
    name: _("Revise"),
    lapsed: _("Round {round} can no longer be revised. Use Adjust."),
    review: _("Revise round {round}? The table records each seat’s difference as an adjustment."),
    ...edit((state) => state.showing),
  },
  win: {
    name: _("Jackpot"),
    round: (state) => state.showing,
    offered: (state) => jackpots(state).length > 0,
    isUnlikely: () => true,
    // The command names no round, and the next one may begin while the supervisor signs in.
    timely: true,
    lapsed: _("A win can no longer be keyed for round {round}. Use Adjust."),
    note: () => t("The cage pays a jackpot, so no chip leaves the tray."),
    review: _("Record this jackpot for round {round}? The cage pays it."),
    fields: (state) => [
      choice("recorded", t("Bet"), [unchosen(), ...jackpots(state)], true),
      { key: "amount", label: t("Amount on the jackpot’s meter, {currency}", state.limits), kind: "money" },
    ],
  },
  acknowledge: {
    name: _("Acknowledge"),
    lapsed: ALARM_ANSWERED,
    fields(state) {
      /** @type {Option[]} */
      const open = state.alarms.filter((each) => each.can_acknowledge).map(({ alarm, text }) => [alarm, say(text)]);
      const alarm = choice(
        "alarm",
        t("Alarm"),
        open.length === 1 ? [...open, unchosen()] : [unchosen(), ...open],
        true,
      );
      return [{ ...alarm, gone: say(ALARM_ANSWERED) }];
    },
    reason: "optional",
  },
  check_deck: {
    name: _("Check the cards"),
    note: () =>
      t(
        "Starts a read-through: every card is passed through the shoe, and the table names what is missing or surplus.",
      ),
  },
  end_check: { name: _("End the check"), note: () => t("The table compares what it read with a full set.") },
};

/** @type {(state: State, action: string, form: Form) => boolean} */
export const isOffered = (state, action, form) => form.offered?.(state) ?? state.supervisor_actions.includes(action);
