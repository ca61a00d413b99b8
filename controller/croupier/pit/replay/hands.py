"""Which cards each hand of a recorded round held."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from croupier.messages.payload import EventFields

CardNumbers = Mapping[str, list[list[int]]]
"""By seat or shared hand, each hand's cards by `n`, as the end of a round publishes it."""


def layout_of(placed: Iterable[EventFields]) -> CardNumbers:
    """Puts each card where it was last said to lie, for a round that has not ended or has no stored layout."""
    owners: defaultdict[str, defaultdict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for card in sorted(placed, key=lambda card: card["n"]):
        if card["to"] not in ("aside", "burn"):
            owners[str(card["seat"] or card["to"])][card["hand"] or 1].append(card["n"])
    return {owner: [hands[number] for number in sorted(hands)] for owner, hands in owners.items()}
