"""Sound, simple play at stud poker."""

from functools import lru_cache
from typing import Final

from croupier.cards import Card
from croupier.games.poker.hands import ACE, RANK, HandKind, strength
from croupier.games.poker.round import PokerHand
from croupier.games.stud.round import StudRound
from croupier.games.stud.states import State
from croupier.games.terms import Move

_WORST_RAISE: Final = strength(["AS", "KH", "JD", "8C", "3S"])


def advise(round_: StudRound) -> Move:
    if round_.state is State.DISCARDING:
        seat = round_.to_discard()[0]
        held = _values(round_.hands[seat])
        return Move("discard", seat, card=card_to_give_up(held) or held[0])
    if round_.state is not State.DECIDING:
        return Move("card")
    for seat, hand in round_.hands.items():
        if round_.has_stayed(seat):
            if _would_buy(round_, hand):
                return Move("buy", seat)
        elif not round_.has_folded(seat):
            raises = hand.strength >= _WORST_RAISE or _would_buy(round_, hand)
            return Move("bet", seat, spot="raise") if raises else Move("fold", seat)
    return Move("reveal")


def _would_buy(round_: StudRound, hand: PokerHand) -> bool:
    return round_.rules.buy_card and not hand.bought and card_to_give_up(_values(hand)) is not None


def _values(hand: PokerHand) -> tuple[Card, ...]:
    return tuple([card.value or "" for card in hand.cards])


@lru_cache(16)  # Each hand is looked at again after every other seat's decision.
def card_to_give_up(cards: tuple[Card, ...]) -> Card | None:
    """Buy to four of a suit, or with no pair to four in a row that are open at both ends. None keeps the hand."""
    suits = [card[1] for card in cards]
    if any(suits.count(suit) == 4 for suit in suits):
        odd = next(card for card in cards if suits.count(card[1]) == 1)
        return odd if strength(cards).kind <= HandKind.PAIR else None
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
    return spare if spare and strength(cards).kind is HandKind.HIGH_CARD else None
