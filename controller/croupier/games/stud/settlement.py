"""What becomes of each stack of chips in stud poker."""

from collections.abc import Iterator, Mapping

from croupier.games.poker.hands import HandKind, Strength
from croupier.games.poker.round import PokerHand
from croupier.games.stud.rules import Rules, qualifies
from croupier.games.stud.spec import SPEC
from croupier.games.terms import EVENS, LOSE, PUSH, Result, Spot, Stake, Winning, stake_on


def purchase_results(seat: int, bets: Mapping[Spot, Stake]) -> Iterator[Result]:
    """A purchase costs one ante and the bonus, whatever follows."""
    if bonus := bets.get(Spot(seat, "bonus")):
        yield Result(seat, 1, "bonus", bonus, LOSE)
    yield Result(seat, 1, "purchase", bets[Spot(seat, "ante")].times(1), LOSE)


def fold_results(seat: int, bets: Mapping[Spot, Stake]) -> Iterator[Result]:
    for name in ("ante", "bonus"):
        if stake := bets.get(Spot(seat, name)):
            yield Result(seat, 1, name, stake, LOSE)


def raise_results(
    seat: int, hand: PokerHand, bank: Strength, bets: Mapping[Spot, Stake], rules: Rules
) -> Iterator[Result]:
    """Against a bank that does not qualify, the hand is looked at only for a bonus."""
    ante, raised = bets[Spot(seat, "ante")], stake_on(Spot(seat, "raise"), bets, SPEC)
    beaten = False
    if not qualifies(bank):
        yield Result(seat, 1, "ante", ante, EVENS)
        yield Result(seat, 1, "raise", raised, PUSH)
    elif (held := hand.strength) > bank:
        yield Result(seat, 1, "ante", ante, EVENS)
        yield Result(seat, 1, "raise", raised, Winning(rules.raise_pays.odds(held.kind)))
    else:
        beaten = held < bank
        yield Result(seat, 1, "ante", ante, LOSE if beaten else PUSH)
        yield Result(seat, 1, "raise", raised, LOSE if beaten else PUSH)
    if hand.bought:
        yield from purchase_results(seat, bets)
    elif bonus := bets.get(Spot(seat, "bonus")):
        if not beaten and (kind := hand.strength.kind) >= HandKind.FLUSH:
            yield Result(seat, 1, "bonus", bonus, Winning(rules.bonus_pays.odds(kind)))
        else:
            yield Result(seat, 1, "bonus", bonus, LOSE)
