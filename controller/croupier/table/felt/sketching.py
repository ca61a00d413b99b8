"""Draws hypotheses as pictures. They share their cards, so each is played again to learn where every card ends up."""

from collections.abc import Iterable, Sequence

from croupier.cards import Card
from croupier.games.round import Round
from croupier.games.terms import ASIDE, Move, TableCard
from croupier.table.felt.hypothesis import Hypothesis
from croupier.table.inputs import Placing
from croupier.table.round.disclosure import Picture, picture, public_value
from croupier.table.round.record import LoggedCard, RoundLog, Step


class Sketcher:
    """The steps that nobody doubts are played once for all the pictures, since they are most of the work."""

    def __init__(self, log: RoundLog, known: Sequence[Step], aside: Iterable[LoggedCard] = ()) -> None:
        self._log, self._known = log, known
        self._numbered = {card.n: card for card in (*log.cards, *aside)}
        self._after_known: dict[Card, tuple[Round, dict[int, TableCard]]] = {}
        self._drawn: dict[object, Picture] = {}

    def picture(self, hypothesis: Hypothesis) -> Picture:
        round_ = hypothesis.round
        # Many hypotheses differ only in their stands, and so look the same.
        look = (
            tuple(step for step in hypothesis.route if isinstance(step, Placing)),
            tuple((seat, hand, bet) for seat in round_.seats for hand, bet, _stake in round_.stacks(seat)),
            tuple(round_.ended_by_choice()),
        )
        if look not in self._drawn:
            self._drawn[look] = self._draw(hypothesis)
        return self._drawn[look]

    def _draw(self, hypothesis: Hypothesis) -> Picture:
        start, known_cards = self._start(hypothesis.stand_in)
        places = [card.place for card in known_cards.values()]
        round_, cards, guesses = start.fork(), dict(known_cards), iter(hypothesis.guessed)
        for step in hypothesis.route:
            if isinstance(step, Move):
                round_.replay(step)
            else:
                card = self._numbered[step.n]
                cards[step.n] = _dealt(card, public_value(card, self._log) or next(guesses), round_)
        drawn = picture(round_, ((n, card.place) for n, card in cards.items()))
        for shared, place in zip(known_cards.values(), places, strict=True):  # A split has moved some of them.
            shared.place = place
        return drawn

    def _start(self, stand_in: Card) -> tuple[Round, dict[int, TableCard]]:
        if stand_in not in self._after_known:
            round_, cards = self._log.fresh_round(), dict[int, TableCard]()
            for step in self._known:
                if isinstance(step, Move):
                    round_.replay(step)
                else:
                    cards[step.n or 0] = _dealt(step, public_value(step, self._log) or stand_in, round_)
            self._after_known[stand_in] = round_, cards
        return self._after_known[stand_in]


def _dealt(card: LoggedCard, value: Card, round_: Round) -> TableCard:
    round_.take(copy := TableCard(value, round_.due() or ASIDE, card.blind))
    return copy
