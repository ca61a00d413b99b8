"""Which of a round's face-down cards may still be in play, going by the published events alone.

A card that is set aside when a round ends can open the next one. The journal keeps its value with the event that drew
it, which belongs to the round before.
"""

from collections.abc import Iterator, Sequence

from croupier.messages.events import ROUND_ENDS
from croupier.messages.payload import EventFields


def has_ended(events: Sequence[EventFields]) -> bool:
    return any(event["type"] in ROUND_ENDS for event in events)


def is_being_revised(events: Sequence[EventFields]) -> bool:
    """Whether a revision was begun and not finished. Until the next round starts, its cards are then back in play."""
    turns = [event["type"] for event in events if event["type"] in (*ROUND_ENDS, "round_corrected", "round_revised")]
    return turns[-1:] == ["round_corrected"]


def left_over(events: Sequence[EventFields]) -> set[int]:
    """The numbers of the cards that were last set aside."""
    return {n for n, to in _last_places(events).items() if to == "aside"}


def has_placed(events: Sequence[EventFields], carried: int) -> bool:
    """Whether a round found a place for that many cards of the round before, and for any drawn before its start."""
    drawn = [event for event in events if event["type"] == "card_drawn"]
    unnumbered = sum(event["n"] is None and event["to"] == "aside" for event in drawn)
    own = {event["n"] for event in drawn}
    played = sum(n not in own and to != "aside" for n, to in _last_places(events).items())
    moved = (card for event in events if event["type"] != "card_drawn" for card in _cards(event))
    return played + sum(card["n"] is None and card["to"] == "burn" for card in moved) >= carried + unnumbered


def _last_places(events: Sequence[EventFields]) -> dict[int, str]:
    return {card["n"]: card["to"] for event in events for card in _cards(event) if card["n"]}


def _cards(event: EventFields) -> Iterator[EventFields]:
    if event["type"] in ("card_drawn", "cards_moved", "cards_shown"):
        yield from event.get("cards", [event])
