"""Sound, simple play at stud poker."""

from collections.abc import Sequence
from typing import Final

from croupier.cards import Card
from croupier.games.stud.hands import ACE, RANK, Kind, Strength, strength

_WORST_RAISE: Final = strength(["AS", "KH", "JD", "8C", "3S"])


def should_raise(hand: Strength) -> bool:
    return hand >= _WORST_RAISE


def card_to_give_up(cards: Sequence[Card]) -> Card | None:
    """Buy to four of a suit, or with no pair to four in a row that are open at both ends. None keeps the hand."""
    suits = [card[1] for card in cards]
    if any(suits.count(suit) == 4 for suit in suits):
        odd = next(card for card in cards if suits.count(card[1]) == 1)
        return odd if strength(cards).kind <= Kind.PAIR else None
    ordered = sorted(cards, key=lambda card: RANK[card[0]])
    ranks = [RANK[card[0]] for card in ordered]
    if len(set(ranks)) < 5:
        return None
    spare = (
        ordered[4]
        if ranks[3] - ranks[0] == 3
        else ordered[0]
        if ranks[4] - ranks[1] == 3 and ACE not in ranks
        else None
    )
    return spare if spare and strength(cards).kind is Kind.HIGH_CARD else None
