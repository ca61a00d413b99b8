"""The stacks of those who bet behind a seat or for the dealer. They ride on the hands that the seat's player plays."""

from collections.abc import Iterator

from croupier.games.blackjack.rules import Hand
from croupier.games.terms import ChipsInPlay, Match, Matchable, Spot, Stake


def matches_on(hand: Hand, spot: Spot, chips: ChipsInPlay) -> Iterator[Matchable]:
    """The split that made this hand, and its double. A bettor who is not on a hand has no chance to follow it."""
    splits = [Match(*spot, "split", number) for number in hand.splits]
    if splits and all(split in chips.follows for split in splits[:-1]):
        yield _matchable(splits[-1], hand.number, chips.bets[spot].times(1), chips)
    if hand.double is not None and all(split in chips.follows for split in splits):
        yield _matchable(Match(*spot, "double", hand.head), hand.number, chips.bets[spot].times(1), chips)


def insurance_match(spot: Spot, chips: ChipsInPlay) -> Matchable:
    return _matchable(Match(*spot, "insurance"), 1, chips.bets[spot].times(1, 2), chips)


def _matchable(match: Match, hand: int, in_full: Stake, chips: ChipsInPlay) -> Matchable:
    given = chips.follows.get(match, Stake())
    # A correction may since have changed the bet that the amount was checked against. A split always equals it.
    may_be_less = match.what != "split" and (given.amount or 0) <= (in_full.amount or 0)
    stands = given.amount is not None and (in_full.amount is None or may_be_less)
    stake = given if stands else in_full
    return Matchable(match, hand, f"{match.spot}_{match.what}", stake, match in chips.follows, is_open=False)
