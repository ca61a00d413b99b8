"""The house edge of blackjack's bets. That of the main bet is for an endless shoe, whose cards never run short."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Final

from croupier.games.blackjack import side_bets
from croupier.games.blackjack.rules import (
    ACE,
    TEN,
    Rules,
    Total,
    dealer_must_draw,
    may_double_on,
    peeks_under,
    surrender_beats_a_blackjack,
    surrenders_against,
)
from croupier.games.blackjack.settlement import INSURANCE_PAYS
from croupier.games.rating import Edge
from croupier.games.terms import LOSE, Winning, house_edge
from croupier.words import _

_CHANCES: Final = {points: (4 if points == TEN else 1) / 13 for points in range(ACE, TEN + 1)}
_EMPTY: Final = Total(0, False)
_ASSUMES: Final = _("The best play, from an endless shoe. Fewer decks keep less, and most players give up more.")


def edges(rules: Rules) -> dict[str, Edge]:
    insurance = house_edge([(Winning(INSURANCE_PAYS), 16 * rules.decks), (LOSE, 36 * rules.decks - 1)])
    sides = {name: Edge(side_bets.edge(pays, rules.decks)) for name, pays in rules.side_pays().items()}
    main = -_on_average(lambda up: _Against(up, rules).deal())
    return {"main": Edge(main, _ASSUMES), "insurance": Edge(insurance), **sides}


def _on_average(worth: Callable[[int], float]) -> float:
    return sum(chance * worth(card) for card, chance in _CHANCES.items())


def _with(hand: Total, card: int) -> Total:
    hard = hand.points - 10 * hand.soft + card
    return Total(hard + 10, True) if (hand.soft or card == ACE) and hard <= 11 else Total(hard, False)


class _Against:
    """What one unit wins against an up card. But for `deal`, that is given that the dealer has no blackjack."""

    def __init__(self, up: int, rules: Rules) -> None:
        self._up, self._rules = up, rules
        self._natural_hole = {ACE: TEN, TEN: ACE}.get(up, 0)
        self._natural = _CHANCES.get(self._natural_hole, 0)
        exposed = rules.dealer_blackjack_takes == "all" and not peeks_under(up, rules)
        # What each further stake stands to lose to an unseen blackjack.
        self._risk = self._natural / (1 - self._natural) if exposed else 0
        self._duel, self._stand, self._play = cache(self._duel_of), cache(self._stand_on), cache(self._play_on)
        self._split = cache(self._split_into)

    def deal(self) -> float:
        return _on_average(lambda first: _on_average(lambda second: self._dealt(first, second)))

    def _dealt(self, first: int, second: int) -> float:
        rules, hand, safe = self._rules, _with(_with(_EMPTY, first), second), 1 - self._natural
        if hand.points == 21:
            return safe * float(rules.blackjack_pays)
        choices = list(self._on_two_cards(hand, may_double=True))
        if first == second and rules.max_hands > 1:
            choices.append(self._split(first, 2, 2) - self._risk)
        if rules.surrender == "late":
            choices.append(-0.5)
        played = safe * max(choices) - self._natural
        keeps_half = surrender_beats_a_blackjack(rules) and surrenders_against(self._up, rules)
        return max(played, -0.5) if keeps_half else played

    def _on_two_cards(self, hand: Total, *, may_double: bool) -> Iterator[float]:
        yield self._play(hand)
        if may_double and may_double_on(hand, self._rules):
            yield 2 * _on_average(lambda card: self._stand(_with(hand, card).points)) - self._risk

    def _split_into(self, pair: int, waiting: int, hands: int) -> float:
        """What is won by the `waiting` hands that still lack a second card, at a seat that has `hands` so far."""
        rules = self._rules

        def second_card(card: int) -> float:
            hand = _with(_with(_EMPTY, pair), card)
            played = max(self._on_two_cards(hand, may_double=rules.double_after_split))
            kept = (self._stand(hand.points) if pair == ACE else played) + self._split(pair, waiting - 1, hands)
            if card == pair and hands < rules.max_hands and (pair != ACE or rules.resplit_aces):
                return max(kept, self._split(pair, waiting + 1, hands + 1) - self._risk)
            return kept

        return _on_average(second_card) if waiting else 0

    def _play_on(self, hand: Total) -> float:
        standing = self._stand(hand.points)
        return standing if hand.points >= 21 else max(standing, _on_average(lambda card: self._play(_with(hand, card))))

    def _stand_on(self, points: int) -> float:
        if points > 21:
            return -1
        up = _with(_EMPTY, self._up)
        won = _on_average(lambda hole: 0 if hole == self._natural_hole else self._duel(points, _with(up, hole)))
        return won / (1 - self._natural)

    def _duel_of(self, points: int, dealer: Total) -> float:
        if dealer_must_draw(dealer, self._rules):
            return _on_average(lambda card: self._duel(points, _with(dealer, card)))
        return 1 if dealer.points > 21 else (points > dealer.points) - (points < dealer.points)
