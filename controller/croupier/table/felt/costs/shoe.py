"""A card that is not public is never looked at. It is tried as a low one, and as a high one that ends a hand sooner."""

from typing import Final

from croupier.cards import Card

_EITHER: Final = (("2S", 2), ("KS", 4))


def values(public: Card | None) -> tuple[tuple[Card, int], ...]:
    """The values to try for a card, each with its cost."""
    return _EITHER if public is None else ((public, 0),)
