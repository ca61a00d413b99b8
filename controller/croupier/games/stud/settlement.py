"""What becomes of each stack of chips in stud poker."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from croupier.games.stud.hands import Kind, Strength, qualifies, strength
from croupier.games.stud.rules import Rules
from croupier.games.terms import EVENS, Dealt, Result, Spot, Stake


@dataclass(slots=True, eq=False)
class Hand:
    cards: list[Dealt] = field(default_factory=list)  # the five that were dealt
    folded: bool = False  # by key
    bought: Dealt | None = None
    discarded: Dealt | None = None

    @property
    def unread(self) -> list[Dealt]:
        return [card for card in self.cards if card.value is None]

    @property
    def strength(self) -> Strength:
        """Of the five dealt cards until the discard is known, and then of the five kept."""
        kept = [self.bought if card is self.discarded and self.bought else card for card in self.cards]
        return _strength(*[card.value or "" for card in kept])


@lru_cache(maxsize=32)
def _strength(*cards: str) -> Strength:
    return strength(cards)


def stake_on(spot: Spot, bets: Mapping[Spot, Stake]) -> Stake:
    stake = bets[spot]
    if spot.name == "raise" and stake.amount is None:
        return bets[Spot(spot.seat, "ante")].times(2)
    return stake


def purchase_results(seat: int, bets: Mapping[Spot, Stake]) -> Iterator[Result]:
    """A purchase costs one ante and the bonus, whatever follows."""
    if bonus := bets.get(Spot(seat, "bonus")):
        yield Result(seat, 1, "bonus", bonus, "lose")
    yield Result(seat, 1, "purchase", bets[Spot(seat, "ante")].times(1), "lose")


def fold_results(seat: int, bets: Mapping[Spot, Stake]) -> Iterator[Result]:
    for name in ("ante", "bonus"):
        if stake := bets.get(Spot(seat, name)):
            yield Result(seat, 1, name, stake, "lose")


def raise_results(seat: int, hand: Hand, bank: Strength, bets: Mapping[Spot, Stake], rules: Rules) -> Iterator[Result]:
    """Against a bank that does not qualify, the hand is looked at only for a bonus."""
    ante, raised = bets[Spot(seat, "ante")], stake_on(Spot(seat, "raise"), bets)
    beaten = False
    if not qualifies(bank):
        yield Result(seat, 1, "ante", ante, "win", EVENS)
        yield Result(seat, 1, "raise", raised, "push")
    elif (held := hand.strength) > bank:
        yield Result(seat, 1, "ante", ante, "win", EVENS)
        yield Result(seat, 1, "raise", raised, "win", rules.raise_pays.odds(held.kind))
    else:
        beaten = held < bank
        yield Result(seat, 1, "ante", ante, "lose" if beaten else "push")
        yield Result(seat, 1, "raise", raised, "lose" if beaten else "push")
    if hand.bought:
        yield from purchase_results(seat, bets)
    elif bonus := bets.get(Spot(seat, "bonus")):
        if not beaten and (kind := hand.strength.kind) >= Kind.FLUSH:
            yield Result(seat, 1, "bonus", bonus, "win", rules.bonus_pays.odds(kind))
        else:
            yield Result(seat, 1, "bonus", bonus, "lose")
