"""A seat's play against basic strategy. Its hands are played again from the cards that they ended with."""

from collections.abc import Iterator
from typing import Final

from croupier.cards import DECK, Card
from croupier.games.blackjack.round import BlackjackRound
from croupier.games.blackjack.rules import ACE, POINTS, TEN, Rules
from croupier.games.blackjack.states import State
from croupier.games.blackjack.strategy import advise
from croupier.games.rating import SeatPlay
from croupier.games.terms import ChipsInPlay, Move, Refusal, Spot, Stake, TableCard
from croupier.money import Limits

# The Hi-Lo count.
COUNT_TAGS: Final = {card: -1 if POINTS[card] in (ACE, TEN) else int(POINTS[card] <= 6) for card in DECK}

_NO_BLACKJACK: Final = "5C"  # A hole card that was never shown cannot have ended anyone's turn.


class _UnfitError(Exception):
    """The cards are not those of any play under these rules."""


def judge(play: SeatPlay, rules: Rules, limits: Limits) -> list[bool] | None:
    round_ = BlackjackRound(
        rules.model_copy(update={"assume_stand": False}), limits, ChipsInPlay({Spot(1, "main"): Stake()})
    )
    try:
        return list(_decisions(round_, play))
    except (_UnfitError, LookupError):
        return None


def _decisions(round_: BlackjackRound, play: SeatPlay) -> Iterator[bool]:
    hands, dealer = play.hands, play.shared["dealer"]
    hole = [*dealer, None][1] or _NO_BLACKJACK
    second = hands[1][0] if hands[1:] else hands[0][1]
    for card in (hands[0][0], dealer[0], second, *[hole] * round_.rules.hole_card):
        _draw(round_, card)
    if round_.state is State.INSURANCE:
        yield (1, "insurance") not in play.stacks and "even_money" not in play.decisions
    if round_.state in (State.INSURANCE, State.SURRENDER):
        advised, surrendered = advise(round_).do == "surrender", "surrender" in play.decisions
        if round_.surrender_comes_first and (advised or surrendered):
            yield advised == surrendered
            if surrendered:
                return
        _make(round_, "next")
    while round_.state is State.PLAYING:
        hand = round_.in_turn
        to_come = hands[hand.number - 1][len(hand.cards) :]
        if len(round_.hands) < len(hands):  # It makes no difference which hand was split again.
            do, to_come = "split", hands[len(round_.hands)]
        elif "surrender" in play.decisions:
            do = "surrender"
        else:
            do = "double" if (hand.number, "double") in play.stacks else "card" if to_come else "stand"
        if not hand.owed_a_card:
            yield do == advise(round_).do
        if hand.owed_a_card or do == "card":
            _draw(round_, to_come[0])
        else:
            _make(round_, do)


def _draw(round_: BlackjackRound, card: Card | None) -> None:
    if card is None or (place := round_.due()) is None:
        raise _UnfitError
    round_.take(TableCard(card, place))


def _make(round_: BlackjackRound, do: str) -> None:
    if isinstance(move := round_.check(Move(do)), Refusal):
        raise _UnfitError
    round_.make(move)
