"""The cards and chips of a recorded round, as they lay after each of its events. No round is played again."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any, Final

from croupier.cards import DECK
from croupier.games import GAMES
from croupier.games.terms import Summary
from croupier.messages.story import spec_of

Fields = Mapping[str, Any]

_MOST: Final = 500  # of cards, stakes or lines; a real round has far fewer


def layouts(events: Iterable[Fields], game: str) -> Iterator[dict[str, Any] | None]:
    """One for each event, or None where it changed nothing."""
    felt, before = PastFelt(game), None
    for event in events:
        now = before
        with suppress(LookupError, TypeError, AttributeError):  # an archive may hold another release's events
            felt.take(event)
            now = felt.layout()
        yield None if now == before else now
        before = now


class PastFelt:
    def __init__(self, game: str) -> None:
        self._game, self._spec = GAMES.get(game), spec_of(game)
        self._cards: dict[int, dict[str, Any]] = {}  # by `n`
        self._order: list[int] = []  # in which the round takes them; a card that is set aside has no place in it yet
        self._just_moved: list[int] = []
        self._given_up: set[tuple[int, str]] = set()
        self._stakes: dict[tuple[int, str], dict[str, Any]] = {}
        self._readings: dict[tuple[int, str], dict[str, Any]] = {}
        self._lines: dict[str, Fields] = {}
        self._inserting: Fields | None = None
        self._as_settled: tuple[Any, ...] = ()
        self._last_type, self._corrected = "", False
        self._unsure = False  # a table does not say where its cards lie while its round does not fit

    def take(self, e: Fields) -> None:
        match e["type"]:
            case "card_drawn" | "cards_shown" | "cards_moved":
                shown_next = (self._last_type, e["type"]) == ("cards_moved", "cards_shown")
                just_moved, cards = self._just_moved if shown_next else [], e.get("cards", [e])
                self._just_moved = [card["n"] for card in cards if card["n"] not in self._order]
                for card in cards:
                    self._place(card, just_moved)
            case "round_started":
                self._start(e["bets"])
            case "bet_keyed" if e["do"] == "clear_bet":
                self._stakes.pop((e["seat"], e["spot"]), None)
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
                self._as_settled = deepcopy((self._cards, self._order, self._stakes))
            case "round_voided":
                self._unsure = self._corrected
            case "alarm_raised" | "alarm_cleared" if e["code"] == "round_inconsistent":
                self._unsure = e["type"] == "alarm_raised"
                if self._as_settled and self._last_type == "ruling_made":  # a revision is given up
                    self._cards, self._order, self._stakes = deepcopy(self._as_settled)
            case "stack_read":
                self._reading(e)["amount"] = e["amount"]
            case "payment_checked":
                self._reading(e).update({name: e[name] for name in ("result", "expected", "seen")})
        if e["type"] != "alarm_cleared":
            self._last_type = e["type"]

    def layout(self) -> dict[str, Any]:
        """As felt.js draws it."""
        places: defaultdict[str, list[Fields]] = defaultdict(list)
        hands: defaultdict[tuple[int, int], dict[str, list[Fields]]] = defaultdict(
            lambda: {"cards": [], "stakes": [], "payouts": [], "readings": []}
        )
        for card in (self._cards[n] for n in dict.fromkeys([*self._order, *self._cards]) if n in self._cards):
            shown = {"n": card["n"], "card": card["card"], "counts": (card["seat"], card["card"]) not in self._given_up}
            (hands[card["seat"], card["hand"] or 1]["cards"] if card["seat"] else places[card["to"]]).append(shown)
        for name, chips in (("stakes", self._stakes), ("payouts", self._lines), ("readings", self._readings)):
            for each in list(chips.values())[:_MOST]:
                hands[each["seat"], each.get("hand", 1)][name].append(dict(each))
        aside, burnt = places.pop("aside", []), places.pop("burn", [])
        return {
            "shared": [(to, {"cards": cards} | self._worth(cards, to)) for to, cards in places.items()],
            "hands": [
                {"seat": seat, "hand": hand, **held} | self._worth(held["cards"])
                for (seat, hand), held in sorted(hands.items())
            ],
            "aside": aside,
            "burnt": burnt,
            "unsure": self._unsure,
        }

    def _worth(self, cards: list[Fields], shared: str | None = None) -> dict[str, Any]:
        shown = [each["card"] for each in cards if each["counts"] and each["card"] in DECK]
        worth = self._game.worth(shown, bank=shared == self._spec.bank) if self._game else Summary()
        return {"total": worth.total, "label": worth.label}

    def _place(self, card: Fields, just_moved: Collection[int]) -> None:
        n, new = card["n"], card["n"] not in self._cards
        if n is None or (new and len(self._cards) >= _MOST):
            return
        self._cards[n] = {name: card[name] for name in ("n", "to", "seat", "hand", "card")}
        if new and self._inserting:
            self._put(n, self._inserting["n"])
            self._inserting = None
        elif card["to"] == "aside":
            self._order = [each for each in self._order if each != n]
        elif n not in self._order and card["to"] != "burn":
            # Cards that waited aside are played in order, but the face-down ones among them are announced first.
            later = (each for each in self._order if each > n and each in just_moved)
            self._put(n, next(later, None))

    def _put(self, n: int, before: int | None) -> None:
        order = self._order = [each for each in self._order if each != n]
        if before in order:
            order.insert(order.index(before), n)
        elif before is None or (n in self._cards and self._cards[n]["to"] != "aside"):
            order.append(n)

    def _start(self, bets: Iterable[Fields]) -> None:
        # A card that the last round left over has that round's number.
        self._cards = {n: card for n, card in self._cards.items() if card["to"] != "burn"}
        keyed, self._stakes = self._stakes, {}
        for bet in bets:
            spot = bet["seat"], bet["spot"]
            by = keyed[spot]["by"] if spot in keyed and bet["stake_from"] in ("keyed", "platform") else None
            self._stake({**bet, "by": by})

    def _stake(self, e: Fields) -> None:
        given = {"seat": e["seat"], "bet": e["spot"], "amount": e["amount"], "stake_from": e.get("stake_from")}
        self._stakes[e["seat"], e["spot"]] = given | {"by": e["by"]}

    def _reading(self, e: Fields) -> dict[str, Any]:
        return self._readings.setdefault((e["seat"], e["spot"]), {"seat": e["seat"], "bet": e["spot"]})

    def _correct(self, e: Fields) -> None:
        change, n, self._corrected = e["change"], e["n"], True
        if e["spot"] and change == "strike":
            self._stakes.pop((e["seat"], e["spot"]), None)
        elif e["spot"]:
            self._stake(e)
        elif e["decision"]:
            return
        elif change == "insert":
            self._inserting = e
        elif change == "move":
            self._put(n, e["before"])
        elif change == "strike":
            self._cards.pop(n, None)
        elif n in self._cards:  # an unread card has had no event
            self._cards[n]["card"] = e["card"]
