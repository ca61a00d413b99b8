"""Rounds as their published events tell them, and so with no card that was never shown."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Final

from croupier.cards import Card
from croupier.games.rating import SeatPlay
from croupier.messages.payload import EventFields
from croupier.pit.archive.projections.players import SHOE_ENDS, BettorAtSeat, lines_of
from croupier.pit.day.rulebooks import Rulebook, rulebook
from croupier.pit.replay.hands import layout_of

_UNDOING: Final = ("back", "move_card", "mend")


@dataclass(slots=True)
class StudiedRound:
    number: int
    rules: Rulebook | None = None
    settled: EventFields | None = None
    cards: dict[int, EventFields] = field(default_factory=dict)  # Each card is under its `n`, as it was last placed.
    decisions: defaultdict[int | None, set[str]] = field(default_factory=lambda: defaultdict(set))
    is_whole: bool = True  # Says whether the archive has all its events.
    was_mended: bool = False
    follows_a_shuffle: bool = True  # This is False if a shuffle was only found out in this round.
    _has_begun: bool = False

    def take(self, event: EventFields) -> None:
        match event["type"]:
            case "round_started":
                self.rules, self._has_begun = rulebook(event), True
            case "card_drawn" | "cards_shown" | "cards_moved":
                self.cards |= {card["n"]: card for card in event.get("cards", [event]) if card["n"] is not None}
            case "decision_made":
                self.decisions[event["seat"]].add(event["do"])
            case "round_settled":
                self.settled = event
            case "round_corrected":
                self._correct(event)
            case "dealer_intervened" if event["do"] in _UNDOING:
                self.was_mended = True
            case "question_answered" if event["changed"]:
                self.was_mended = True
            case "ruling_made" if event["remedy"] == "dead_hand":
                self.was_mended = True
            case "shoe_changed" if event["do"] in SHOE_ENDS and self._has_begun:
                self.follows_a_shuffle = False

    def _correct(self, event: EventFields) -> None:
        self.was_mended = True
        card = None if event["spot"] or event["decision"] else self.cards.get(event["n"])
        if card and event["change"] in ("strike", "replace"):
            self.cards[event["n"]] = {**card, "card": event["card"] if event["change"] == "replace" else None}

    def shown(self) -> Iterator[Card]:
        """A card that is left aside may be dealt in the next round, and is counted there."""
        return (each["card"] for each in self.cards.values() if each["card"] and each["to"] != "aside")

    def judged(self, seat: int) -> list[bool] | None:
        """A round that was mended is not judged: the record does not say whose choice each card was."""
        if self.was_mended or not (self.is_whole and self.rules and self.settled):
            return None
        layout = self.settled.get("layout") or layout_of(self.cards.values())
        hands = [self._values(hand) for hand in layout.get(str(seat), [])]
        shared = {owner: self._values(held[0]) for owner, held in layout.items() if held and not owner.isdecimal()}
        stacks = {(line["hand"], line["bet"]) for line in lines_of(self.settled, BettorAtSeat(seat))}
        return self.rules.game.judge(SeatPlay(hands, shared, stacks, self.decisions[seat]))

    def _values(self, numbers: Iterable[int]) -> list[Card | None]:
        return [self.cards.get(n, {}).get("card") for n in numbers]


def past_rounds(events: Iterable[EventFields], first: int, last: int) -> list[StudiedRound]:
    """One for each number. The events are in order, and begin just before the first."""
    rounds = {number: StudiedRound(number) for number in range(first, last + 1)}
    seq, playing = 0, first
    for event in events:
        before, playing = playing, playing if event["type"] == "round_adjusted" else event["round"]
        # A restored journal's run begins with a start. A round that began before it has no rules, and is not judged.
        if event["seq"] != seq + 1 and (seq or (playing >= first and event["type"] != "table_started")):
            for number in range(max(before, first), min(playing, last) + 1):
                rounds[number].is_whole = False
        seq = event["seq"]
        if event["round"] in rounds:
            rounds[event["round"]].take(event)
    return list(rounds.values())
