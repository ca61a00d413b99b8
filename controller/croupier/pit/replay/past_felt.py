"""The cards and chips of a recorded round, as they lay after each of its events. No round is played again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from typing import Any, Final

from croupier.cards import DECK
from croupier.games import GAMES
from croupier.games.terms import Summary
from croupier.messages.payload import EventFields
from croupier.messages.story import spec_of
from croupier.pit.replay.hands import CardNumbers, layout_of

_APART: Final = ("aside", "burn")
_MOST: Final = 500  # This bounds the cards, the stakes and the lines. A real round has far fewer.


def layouts(events: Iterable[EventFields], game: str) -> Iterator[dict[str, Any] | None]:
    """One for each event, or None where it changed nothing."""
    felt, before = PastFelt(game), None
    for event in events:
        now = before
        with suppress(LookupError, TypeError, AttributeError):  # An archive may hold another release's events.
            felt.take(event)
            now = felt.layout()
        yield None if now == before else now
        before = now


def _place_of(stake: EventFields) -> tuple[int, str, int]:
    return stake["seat"], stake["spot"], stake.get("hand") or 1


class PastFelt:
    def __init__(self, game: str) -> None:
        self._game, self._spec = GAMES.get(game), spec_of(game)
        self._cards: dict[int, dict[str, Any]] = {}  # Each card is under its `n`.
        self._published: CardNumbers | None = None  # The layout of the round's end, until a revision changes a card.
        self._given_up: set[tuple[int, str]] = set()
        self._stakes: dict[tuple[int, str, int], dict[str, Any]] = {}  # These are by seat, bet and hand.
        self._readings: dict[tuple[int, str], dict[str, Any]] = {}
        self._lines: dict[str, EventFields] = {}
        self._as_settled: tuple[Any, ...] = ()
        self._last_type, self._corrected = "", False
        self._unsure = False  # A table does not say where its cards lie while its round does not fit.

    def take(self, e: EventFields) -> None:
        match e["type"]:
            case "card_drawn" | "cards_shown" | "cards_moved":
                for card in e.get("cards", [e]):
                    self._place(card)
            case "round_started":
                self._start(e["bets"])
            case "bet_keyed" if e["do"] == "clear_bet":
                self._stakes.pop(_place_of(e), None)
            case "bet_followed" if e["made"]:
                self._stake({**e, "spot": e["bet"]})
            case "bet_followed":
                self._stakes.pop(_place_of({**e, "spot": e["bet"]}), None)
            case "bet_keyed" | "dealer_intervened" if e["do"] == "bet":
                self._stake(e)
            case "dealer_intervened" if e["card"]:
                self._given_up.add((e["seat"], e["card"]))
            case "round_corrected":
                self._correct(e)
            case "payout":
                self._lines[e["id"]] = e
            case "payout_reversed":
                self._lines.pop(e["id"], None)
            case "round_settled" | "round_revised":
                self._lines = {line["id"]: line for line in e["payouts"]}
                self._drop_unpaid_follows()
                self._published = e.get("layout")
                self._as_settled = deepcopy((self._cards, self._published, self._stakes))
            case "round_voided":
                self._published = e.get("layout")
                self._unsure = self._corrected and self._published is None
                for seat in e.get("doubled") or ():  # A voided round has no line to show that stake.
                    self._stake({"seat": seat, "spot": "double", "amount": None, "by": None})
            case "alarm_raised" | "alarm_cleared" if e["code"] == "round_inconsistent":
                self._unsure = e["type"] == "alarm_raised"
                if self._as_settled and self._last_type == "ruling_made":  # A revision is given up.
                    self._cards, self._published, self._stakes = deepcopy(self._as_settled)
            case "stack_read":
                self._reading(e)["amount"] = e["amount"]
            case "payment_checked":
                self._reading(e).update({name: e[name] for name in ("result", "expected", "seen")})
        if e["type"] != "alarm_cleared":
            self._last_type = e["type"]

    def layout(self) -> dict[str, Any]:
        """Gives it as the page draws it."""
        shared: dict[str, list[EventFields]] = {}
        hands: defaultdict[tuple[int, int], dict[str, list[EventFields]]] = defaultdict(
            lambda: {"cards": [], "stakes": [], "payouts": [], "readings": []}
        )
        for owner, held in (self._published or layout_of(self._cards.values())).items():
            seat = int(owner) if owner.isdecimal() else None
            for hand, numbers in enumerate(held[:_MOST], 1):
                cards = [self._shown(n, seat) for n in numbers[:_MOST]]
                if cards and seat:
                    hands[seat, hand]["cards"] = cards
                elif cards:
                    shared[owner] = cards
        for name, chips in (("stakes", self._stakes), ("payouts", self._lines), ("readings", self._readings)):
            for each in list(chips.values())[:_MOST]:
                hands[each["seat"], each.get("hand", 1)][name].append(dict(each))
        aside, burnt = ([self._shown(n) for n, card in self._cards.items() if card["to"] == to] for to in _APART)
        # A round that was voided while it did not fit has cards with no place, which no event has moved.
        aside += [card for card in shared.pop("aside", []) if card not in aside and card not in burnt]
        return {
            "shared": [(to, {"cards": cards} | self._worth(cards, to)) for to, cards in shared.items()],
            "hands": [
                {"seat": seat, "hand": hand, **held} | self._worth(held["cards"])
                for (seat, hand), held in sorted(hands.items())
            ],
            "aside": aside,
            "burnt": burnt,
            "unsure": self._unsure,
        }

    def _worth(self, cards: list[EventFields], shared: str | None = None) -> dict[str, Any]:
        shown = [each["card"] for each in cards if each["counts"] and each["card"] in DECK]
        worth = self._game.worth(shown, bank=shared == self._spec.bank) if self._game else Summary()
        return {"total": worth.total, "label": worth.label}

    def _shown(self, n: int, seat: int | None = None) -> EventFields:
        card = self._cards.get(n, {}).get("card")
        return {"n": n, "card": card, "counts": (seat, card) not in self._given_up}

    def _place(self, card: EventFields) -> None:
        n = card["n"]
        if n is not None and (n in self._cards or len(self._cards) < _MOST):
            self._cards[n] = {name: card[name] for name in ("n", "to", "seat", "hand", "card")}

    def _start(self, bets: Iterable[EventFields]) -> None:
        # A card that the last round left over has that round's number.
        self._cards = {n: card for n, card in self._cards.items() if card["to"] != "burn"}
        keyed, self._stakes = self._stakes, {}
        for bet in bets:
            spot = _place_of(bet)
            by = keyed[spot]["by"] if spot in keyed and bet["stake_from"] in ("keyed", "platform") else None
            self._stake({**bet, "by": by})

    def _stake(self, e: EventFields) -> None:
        given = {"seat": e["seat"], "bet": e["spot"], "amount": e["amount"], "stake_from": e.get("stake_from")}
        seat, bet, hand = _place_of(e)
        self._stakes[seat, bet, hand] = given | {"by": e["by"], "bettor": self._spec.bettor_of(bet), "hand": hand}

    def _drop_unpaid_follows(self) -> None:
        """`back` takes a follow away and names none, so the lines show which of them stood."""
        paid = {(line["seat"], line["bet"], line["hand"]) for line in self._lines.values()}
        follows = {stack.name for stack in self._spec.stacks if stack.matches}
        self._stakes = {place: each for place, each in self._stakes.items() if place in paid or place[1] not in follows}

    def _reading(self, e: EventFields) -> dict[str, Any]:
        whose = {"seat": e["seat"], "bet": e["spot"], "bettor": self._spec.bettor_of(e["spot"])}
        return self._readings.setdefault((e["seat"], e["spot"]), whose)

    def _correct(self, e: EventFields) -> None:
        change, n, self._corrected, self._published = e["change"], e["n"], True, None
        if e["spot"] and change == "strike":
            self._stakes.pop(_place_of(e), None)
        elif e["spot"]:
            self._stake(e)
        elif e["decision"]:
            return
        elif change == "strike":
            self._cards.pop(n, None)
        elif change == "replace" and n in self._cards:  # An unread card has had no event.
            self._cards[n]["card"] = e["card"]
