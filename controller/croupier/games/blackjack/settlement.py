"""What becomes of each stack of chips in blackjack."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Final, NamedTuple

from croupier.games.blackjack.following import insurance_match, matches_on
from croupier.games.blackjack.rules import Hand, Rules, surrender_beats_a_blackjack
from croupier.games.blackjack.spec import SPEC
from croupier.games.terms import EVENS, LOSE, PUSH, ChipsInPlay, Fate, Lose, Result, Spot, Stake, Winning, stake_on

INSURANCE_PAYS: Final = Fraction(2)


class Showing(NamedTuple):
    """What the felt shows of the dealer's hand."""

    blackjack: bool | None  # None while a face-down card could go either way
    final: int | None = None  # The total, once the dealer has stopped.
    insurable: bool = False


def stacks(hand: Hand, bets: Mapping[Spot, Stake]) -> Iterator[tuple[str, Stake]]:
    main = bets[Spot(hand.seat, "main")]
    yield ("main", main) if hand.number == 1 else ("split", main.times(1))
    if hand.double is not None:
        yield "double", main.times(1) if hand.double.amount is None else hand.double


def fate(hand: Hand, bet: str, dealer: Showing, rules: Rules) -> Fate | None:
    """Gives None while the stack must wait for the dealer's hand."""
    if hand.took_even_money:
        return EVENS
    if hand.surrendered and (surrender_beats_a_blackjack(rules) or dealer.blackjack is False):
        return Lose(Fraction(1, 2))
    returned_by_blackjack = bet != "main" and rules.dealer_blackjack_takes == "original"
    if dealer.blackjack is None:
        return LOSE if hand.bust and not returned_by_blackjack else None
    if dealer.blackjack:
        return PUSH if hand.blackjack or returned_by_blackjack else LOSE
    if hand.blackjack:
        return Winning(rules.blackjack_pays)
    if hand.bust:
        return LOSE
    if dealer.final is None:
        return None
    if dealer.final > 21 or hand.total.points > dealer.final:
        return EVENS
    return PUSH if hand.total.points == dealer.final else LOSE


def insurance_fate(dealer: Showing) -> Fate | None:
    if not dealer.insurable:
        return PUSH  # A correction took the ace away, so the bet was never on offer.
    if dealer.blackjack is None:
        return None
    return Winning(INSURANCE_PAYS) if dealer.blackjack else LOSE


def settle(hands: Iterable[Hand], chips: ChipsInPlay, dealer: Showing, rules: Rules) -> list[Result | None]:
    """An entry for every stack in paying order, None where it must wait."""
    results: list[Result | None] = []
    bets, has_other_bettors = chips.bets, rules.behind or rules.dealer_bets
    for hand in hands:
        for bet, stake in stacks(hand, bets):
            known = fate(hand, bet, dealer, rules)
            results.append(Result(hand.seat, hand.number, bet, stake, known) if known else None)
        if hand.number == 1 and (insurance := Spot(hand.seat, "insurance")) in bets:
            known = insurance_fate(dealer)
            results.append(Result(hand.seat, 1, "insurance", stake_on(insurance, bets, SPEC), known) if known else None)
        if has_other_bettors:
            results += _of_other_bettors(hand, chips, dealer, rules)
    return results


def other_bets(seat: int, bets: Mapping[Spot, Stake]) -> list[Spot]:
    """The bets behind a seat, and its bet for the dealer."""
    return [spot for name in SPEC.other_bettors.values() if (spot := Spot(seat, name)) in bets]


def _of_other_bettors(hand: Hand, chips: ChipsInPlay, dealer: Showing, rules: Rules) -> Iterator[Result | None]:
    """Each stack has the fate of the seat's stack that it matches. The first bet stays with the first hand."""
    for spot in other_bets(hand.seat, chips.bets):
        found = [(each.bet, each.stake, each.match.what) for each in matches_on(hand, spot, chips) if each.is_made]
        played = hand
        if hand.number == 1:
            insurance = insurance_match(spot, chips)
            if insurance.is_made and hand.took_even_money:  # Even money is only for a bet that is not insured.
                played = replace(hand, took_even_money=False)
            found.insert(0, (spot.name, chips.bets[spot], "main"))
            found += [(insurance.bet, insurance.stake, "insurance")] * insurance.is_made
        for bet, stake, like in found:
            known = insurance_fate(dealer) if like == "insurance" else fate(played, like, dealer, rules)
            yield Result(hand.seat, hand.number, bet, stake, known, SPEC.bettor_of(bet)) if known else None
