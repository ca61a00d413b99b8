// The card picker, for `key_card` and for decisions. A card is sent only once it has been seen and confirmed.

import { card, RANKS, rankText, suitIcon, suitName, SUITS } from "/web/cards.js";
import { el, redraw } from "/web/dom.js";
import { say, t } from "/web/language.js";
import { keyButton } from "./keys.js";
import { closeSheet, openSheet } from "./sheet.js";
import { send, table } from "./table.js";

const RANK_KEYS = { A: "1", T: "0", J: "/", Q: "*", K: "+" };

/** `among` lists the only cards that it can be, if the felt shows them. */
function openPicker(title, fields, { blind = false, among = null } = {}) {
  const body = el("div", { class: "picker" });
  const { turn } = table.state;
  let [rank, suit] = [null, null];

  const finish = (value) => {
    closeSheet();
    send({ ...fields, card: value }, turn);
  };
  const choose = (newRank, newSuit) => () => {
    [rank, suit] = [newRank, newSuit];
    follow();
  };
  const pressed = (is) => ({ "aria-pressed": String(is), "data-repeats": true });

  // The digits name a rank until there is one, and then a suit.
  const ranks = () =>
    RANKS.map((each) =>
      keyButton(rank ? null : (RANK_KEYS[each] ?? each), rankText(each), choose(each, suit), {
        "data-rank": each,
        ...pressed(each === rank),
      }),
    );
  const suits = () =>
    SUITS.map((each, index) =>
      keyButton(rank && index + 1, suitIcon(each), choose(rank, each), {
        "data-suit": each,
        "aria-label": suitName(each),
        ...pressed(each === suit),
      }),
    );
  const held = () =>
    among.map((code, index) =>
      keyButton(index + 1, card(code), choose(...code), { "data-pick": code, ...pressed(code === rank + suit) }),
    );

  function follow() {
    const picked = rank && suit && rank + suit;
    redraw(body, [rank, suit], () => [
      among
        ? el("div", { class: "among" }, held())
        : el(
            "div",
            { class: "choose" },
            el(
              "div",
              { class: "ranks" },
              ranks(),
              keyButton("Backspace", t("Clear"), choose(null, null), { class: "clear" }),
            ),
            el("div", { class: "suits" }, suits()),
          ),
      el(
        "div",
        { class: "confirm" },
        el("div", { class: "preview" }, picked && card(picked)),
        blind && keyButton(".", t("Face down, no value"), () => finish(null), { "data-do": "blind" }),
        keyButton("Enter", t("Confirm"), () => finish(picked), {
          class: "primary",
          disabled: !picked,
          "data-do": "confirm",
        }),
      ),
    ]);
    return table.state.turn === turn;
  }

  openSheet("picker", title, body, { follow });
}

export function openKeyCard() {
  const { hold } = table.state;
  if (hold?.code === "card_asked") openPicker(say(hold.remedy), { do: "key_card", n: hold.n });
  else openPicker(t("Which card left the shoe?"), { do: "key_card" }, { blind: true });
}

/** For a decision that names one of the seat's cards. */
export function openHeldCard(decision, seat) {
  const held = table.state.seats[seat - 1]?.hands[0]?.cards.slice(0, decision.among ?? Infinity);
  const among = held?.every((each) => each.card) ? held.map((each) => each.card) : null;
  openPicker(say(decision.card, { seat }), { do: decision.name, seat }, { among });
}
