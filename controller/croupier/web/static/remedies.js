// A supervisor's forms: ruling, correct, void, adjust, acknowledge, and the deck's read-through.

import { cardText, RANKS, SUITS } from "./cards.js";
import { el, newId, put, redraw } from "./dom.js";
import { _, say, seatName, t } from "./language.js";
import { parseMoney } from "./money.js";
import { byName, sharedHands } from "./spec.js";

const DECK = RANKS.flatMap((rank) => SUITS.map((suit) => rank + suit));

const NAMES = {
  ruling: _("Ruling"),
  correct: _("Correct"),
  void: _("Void the round"),
  adjust: _("Adjust"),
  acknowledge: _("Acknowledge"),
  check_deck: _("Check the cards"),
  end_check: _("End the check"),
  burn: _("Burn the cards set aside"),
  use_next: _("Use them as the next cards due"),
  play_on: _("Play on"),
  replace: _("Replace"),
  insert: _("Insert"),
  strike: _("Strike"),
  card: _("A card"),
  bet: _("A bet"),
  decision: _("A decision"),
};
const REASONS = [_("Dealer’s error"), _("Misread by the shoe"), _("Sensor fault"), _("Player’s claim upheld")];

const name = (key) => say(NAMES[key]) || key;
const named = (keys) => keys.map((key) => [key, name(key)]);
const nounOf = (each) => say(each?.noun ?? each?.label);
const declared = (all) => all.map((each) => [each.name, nounOf(each)]);

// A field is {key, label} with `options` ([value, text] pairs) or a `kind` of text to type.
const choice = (key, label, options, wide = false) => ({ key, label, options, wide });
const unchosen = () => [undefined, t("Choose…")];
const seatField = (state) =>
  choice("seat", t("Seat"), [unchosen(), ...state.seats.map(({ seat }) => [seat, seatName(seat)])]);
const valueField = (first) => choice("card", t("Value"), [...first, ...DECK.map((c) => [c, cardText(c)])]);
const amountField = (optional) => ({
  key: "amount",
  label: optional ? t("Amount, if known") : t("Amount"),
  kind: "money",
  optional,
});

function cardsOfRound(state) {
  const live = state.showing === state.round;
  const held = [
    ...(live ? state.seats.flatMap(({ seat, hands }) => hands.map((hand) => [hand.cards, seatName(seat)])) : []),
    ...(live ? sharedHands(state).map(({ hand, label }) => [hand.cards, say(label)]) : []),
    [state.aside, t("Set aside")],
  ];
  return held
    .flatMap(([cards, where]) => cards.map(({ n, card }) => [n, `${n} · ${card ? cardText(card) : "▒"} · ${where}`]))
    .filter(([n]) => n != null)
    .sort(([a], [b]) => a - b);
}

const beforeField = (state) => choice("n", t("Before card"), [[null, t("At the end")], ...cardsOfRound(state)]);

function cardCorrection(state, { change }) {
  const value = valueField([unchosen(), [null, t("Face down")]]);
  if (change === "insert") return [beforeField(state), value];
  const which = choice("n", t("Card"), [unchosen(), ...cardsOfRound(state)]);
  return change === "strike" ? [which] : [which, value];
}

function betCorrection(state, { change }) {
  const spot = choice("spot", t("Spot"), declared(state.spec.spots));
  return [seatField(state), spot, change !== "strike" && amountField(true)];
}

function decisionCorrection(state, { change, decision }) {
  const { decisions } = state.spec;
  const recorded = state.decisions.map((made) => [
    { decision: made.decision, seat: made.seat, n: made.before },
    [made.seat && seatName(made.seat), nounOf(byName(decisions, made.decision)), made.before && `→ ${made.before}`]
      .filter(Boolean)
      .join(" · "),
  ]);
  const which = choice("recorded", t("Recorded"), [unchosen(), ...recorded]);
  if (change === "strike") return [which];
  const offered = decisions.filter((each) => change === "insert" || !each.turns);
  const chosen = byName(decisions, decision);
  return [
    change === "replace" && which,
    choice("decision", t("Decision"), [unchosen(), ...declared(offered)]),
    change === "insert" && [chosen?.seat !== "none" && seatField(state), beforeField(state)],
    chosen?.amount && amountField(true),
    chosen?.card && valueField([unchosen()]),
  ];
}

const CORRECTIONS = { card: cardCorrection, bet: betCorrection, decision: decisionCorrection };

const FIELDS = {
  ruling: (state) => [choice("remedy", name("ruling"), named(state.rulings), true)],
  correct: (state, values) => [
    choice("change", t("Change"), named(["replace", "insert", "strike"])),
    choice("what", t("What"), named(Object.keys(CORRECTIONS))),
    CORRECTIONS[values.what ?? "card"](state, values),
  ],
  void: () => [],
  adjust: (state) => [
    { key: "round", label: t("Round"), kind: "count", first: state.round - (state.phase === "paying" ? 0 : 1) },
    seatField(state),
    choice("sign", t("Goes to"), [
      [1, t("The player")],
      [-1, t("The house")],
    ]),
    amountField(false),
  ],
  acknowledge: (state) => {
    const open = state.alarms.filter((alarm) => alarm.can_acknowledge);
    return [
      choice(
        "alarm",
        t("Alarm"),
        open.map(({ alarm, text }) => [alarm, say(text)]),
        true,
      ),
    ];
  },
  check_deck: () => [],
  end_check: () => [],
};

const NOTES = {
  void: _("Every stake goes back, and early payouts are reversed."),
  check_deck: _(
    "Starts a read-through: every card is passed through the shoe, and the table names what is missing or surplus.",
  ),
  end_check: _("The table compares what it read with a full set."),
};

class Unfit extends Error {}

function typed(field, text, limits) {
  if (field.optional && !text.trim()) return null;
  const value = field.kind === "money" ? parseMoney(text, limits) : /^\s*\d{1,15}\s*$/.test(text) ? Number(text) : null;
  if (value) return value;
  const example = field.kind === "money" && limits.decimals ? t("25 or 7.50") : "25";
  throw new Unfit(t("{label}: type a number above zero, such as {example}.", { label: field.label, example }));
}

/**
 * const forms = new Remedies(send, onDone);  parent.append(forms.node);  forms.update(state) with every new state.
 *
 * `send(command)` gets a whole command, with its `id`, and resolves to the reply, or to null if it was called off.
 * A refusal is shown in the form. `onDone(command)` follows a success. Only what the state allows is offered, and
 * what has been typed outlasts an update. `forms.open("acknowledge", {alarm: 3})` goes to a form.
 */
export class Remedies {
  node = el("div", { class: "remedies" });
  #problem = el("p", { class: "problem", role: "alert" });
  #state = null;
  #action = null;
  #values = {};
  #fields = [];
  #unanswered = null;
  #busy = false;

  constructor(send, onDone = () => {}) {
    Object.assign(this, { send, onDone });
  }

  open(action, values = {}) {
    [this.#action, this.#values] = [action, values];
    put(this.#problem);
    redraw(this.node, null, () => []);
    if (this.#state) this.update(this.#state);
  }

  update(state) {
    this.#state = state;
    const offered = Object.keys(FIELDS).filter((action) => state.supervisor_actions.includes(action));
    if (!offered.includes(this.#action)) {
      this.#action = offered.includes("end_check") ? "end_check" : offered[0];
      this.#values = {};
    }
    this.#fields = this.#action ? FIELDS[this.#action](state, this.#values).flat(Infinity).filter(Boolean) : [];
    redraw(this.node, [offered, this.#action, this.#fields], () => {
      if (!this.#action) return el("p", {}, t("Nothing needs a supervisor now."));
      const tab = (action) =>
        el(
          "button",
          {
            type: "button",
            "data-remedy": action,
            "aria-pressed": String(action === this.#action),
            onclick: () => this.open(action),
          },
          name(action),
        );
      return [el("div", { class: "choices" }, offered.map(tab)), this.#form()];
    });
  }

  get #takesReason() {
    return !this.#action.endsWith("check") && this.#action !== "check_deck";
  }

  #chosen({ key, options }) {
    const wanted = JSON.stringify(this.#values[key]);
    return Math.max(
      0,
      options.findIndex(([value]) => JSON.stringify(value) === wanted),
    );
  }

  #control(field) {
    const { key, options } = field;
    if (!options) {
      const oninput = (event) => (this.#values[key] = event.target.value);
      const inputmode = field.kind ? "decimal" : null;
      this.#values[key] ??= String(field.first ?? "");
      return el("input", {
        name: key,
        value: this.#values[key],
        maxlength: 500,
        inputmode,
        autocomplete: "off",
        oninput,
      });
    }
    const onchange = (event) => {
      this.#values[key] = options[event.target.selectedIndex][0];
      this.update(this.#state);
      this.node.querySelector(`[name="${key}"]`)?.focus();
    };
    const option = ([value, text], index) =>
      el(
        "option",
        { value: typeof value === "object" ? `#${index}` : (value ?? ""), selected: index === this.#chosen(field) },
        text,
      );
    return el("select", { name: key, onchange }, options.map(option));
  }

  #form() {
    const labelled = (field) =>
      el("label", { class: field.wide && "wide" }, el("span", {}, field.label), this.#control(field));
    const reason = this.#takesReason && labelled({ key: "reason", label: t("Reason"), wide: true });
    const usual = (words) => {
      const onclick = () => (this.#values.reason = reason.querySelector("input").value = say(words));
      return el("button", { type: "button", onclick }, say(words));
    };
    const onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
    return el(
      "form",
      { onsubmit },
      NOTES[this.#action] && el("p", {}, say(NOTES[this.#action])),
      el("div", { class: "fields" }, this.#fields.map(labelled), reason),
      reason && el("div", { class: "choices reasons" }, REASONS.map(usual)),
      el(
        "div",
        { class: "finish" },
        this.#problem,
        el("button", { class: "primary", type: "submit" }, name(this.#action)),
      ),
    );
  }

  #command() {
    const given = {};
    for (const field of this.#fields) {
      const value = field.options
        ? field.options[this.#chosen(field)]?.[0]
        : typed(field, this.#values[field.key], this.#state.limits);
      if (value === undefined) throw new Unfit(t("{label}: choose one.", { label: field.label }));
      given[field.key] = value;
    }
    const reason = this.#values.reason?.trim() || null;
    if (!reason && this.#takesReason && this.#action !== "acknowledge") {
      throw new Unfit(t("The record needs a reason. Type or tap one."));
    }
    const { what, sign, recorded, ...fields } = given;
    if (sign) fields.amount *= sign;
    // These three are about the round as the supervisor saw it, so they are refused if it has moved on.
    const turn = ["ruling", "correct", "void"].includes(this.#action) ? this.#state.turn : null;
    const all = Object.entries({ do: this.#action, ...recorded, ...fields, reason, turn });
    return Object.fromEntries(all.filter(([, value]) => value != null));
  }

  async #submit() {
    if (this.#busy) return;
    this.#busy = true;
    try {
      const fields = this.#command();
      // Sent again under the same id, a command that went unanswered cannot act twice.
      const signature = JSON.stringify(fields);
      const id = this.#unanswered?.signature === signature ? this.#unanswered.id : newId();
      this.#unanswered = { signature, id };
      put(this.#problem);
      const reply = await this.send({ id, ...fields });
      if (reply?.id === id) this.#unanswered = null;
      if (reply?.ok) {
        this.open(null);
        this.onDone({ id, ...fields });
      } else {
        put(this.#problem, say(reply?.text));
      }
    } catch (error) {
      if (!(error instanceof Unfit)) throw error;
      put(this.#problem, error.message);
    } finally {
      this.#busy = false;
    }
  }
}
