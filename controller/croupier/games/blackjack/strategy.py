"""Basic strategy for a shoe of four decks or more, by the hand's total."""

from collections.abc import Container, Iterator

from croupier.games.blackjack.round import BlackjackRound
from croupier.games.blackjack.rules import ACE, POINTS, TEN, Hand, Rules, peeks_under, surrender_beats_a_blackjack
from croupier.games.blackjack.states import State
from croupier.games.terms import Move


def advise(round_: BlackjackRound) -> Move:
    if round_.state in (State.INSURANCE, State.SURRENDER):
        early = [hand.seat for hand in round_.hands if round_.surrender_comes_first and _surrenders(hand, round_)]
        return Move("surrender", early[0]) if early else Move("next")
    if round_.state is State.REVEAL:
        return Move("reveal")
    if round_.state is not State.PLAYING or (hand := round_.in_turn).owed_a_card:
        return Move("card")
    if _surrenders(hand, round_):
        return Move("surrender", hand.seat)
    may_double, may_split = round_.check_double(hand, None) is None, round_.check_split(hand) is None
    return Move(basic_strategy(hand, round_.up, round_.rules, may_double=may_double, may_split=may_split))


def _surrenders(hand: Hand, round_: BlackjackRound) -> bool:
    """Even money is never taken, since it gives up about 4% of the bet."""
    (points, soft), rules, up = hand.total, round_.rules, round_.up
    if soft or not round_.may_surrender(hand):
        return False
    if surrender_beats_a_blackjack(rules) and round_.showing().blackjack is None:
        return points in ((5, 6, 7, *range(12, 18)) if up == ACE else (14, 15, 16))
    if hand.pair and points == 16:
        return up == ACE and rules.hit_soft_17
    return points in {9: (16,), TEN: (15, 16), ACE: (15, 16, 17) if rules.hit_soft_17 else (16,)}.get(up, ())


def tally(round_: BlackjackRound) -> Iterator[str]:
    for hand in round_.hands:
        points = hand.total.points
        if hand.surrendered:
            yield "surrendered"
            continue
        yield "blackjack" if hand.blackjack else "bust" if hand.bust else str(points) if points > 16 else "under 17"


def basic_strategy(hand: Hand, up: int, rules: Rules, *, may_double: bool, may_split: bool) -> str:
    """Gives "split", "double", "stand" or "card"."""
    pair = POINTS[hand.cards[0].value]
    # Where an unseen blackjack takes every stake, only aces against a ten are worth more chips.
    exposed = up in (ACE, TEN) and rules.dealer_blackjack_takes == "all" and not peeks_under(up, rules)
    if may_split and ((pair, up) == (ACE, TEN) if exposed else up in _splits_against(pair, rules)):
        return "split"
    if hand.split_ace:
        return "stand"
    points, soft = hand.total
    if may_double and not exposed and up in _doubles_against(points, soft, rules):
        return "double"
    weak = 2 <= up <= 6
    if soft:
        stands = points >= 19 or (points == 18 and 2 <= up <= 8)
    else:
        stands = points >= 17 or (weak and points >= 13) or (points == 12 and 4 <= up <= 6)
    return "stand" if stands else "card"


def _splits_against(pair: int, rules: Rules) -> Container[int]:
    free = rules.double_after_split
    return {
        ACE: range(1, 11),
        2: range(2 if free else 4, 8),
        3: range(2 if free else 4, 8),
        4: (5, 6) if free else (),
        6: range(2 if free else 3, 7),
        7: range(2, 8),
        8: range(1, 11),
        9: (2, 3, 4, 5, 6, 8, 9),
    }.get(pair, ())


def _doubles_against(points: int, soft: bool, rules: Rules) -> Container[int]:
    hits = rules.hit_soft_17
    if soft:
        lowest = {13: 5, 14: 5, 15: 4, 16: 4, 17: 3, 18: 2 if hits else 3, 19: 6 if hits else 7}
        return range(lowest.get(points, 7), 7)
    return {9: range(3, 7), 10: range(2, 10), 11: range(1 if hits else 2, 11)}.get(points, ())
