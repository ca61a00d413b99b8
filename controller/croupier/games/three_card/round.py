"""One round of three-card poker, with its state table."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Final

from croupier.games.flow import Flow, FlowRow
from croupier.games.poker.round import NO_ANTE, PokerHand, PokerRound, seats_named
from croupier.games.terms import (
    LOSE,
    NOT_NOW,
    ChipsInPlay,
    Move,
    Refusal,
    Result,
    Spot,
    Stake,
    TableCard,
    Winning,
    check_range,
    not_allowed,
    stake_on,
)
from croupier.games.three_card.rules import Rules, against_the_bank, pair_plus_fate
from croupier.games.three_card.spec import SPEC
from croupier.money import Limits
from croupier.words import _

_UNDECIDED: Final = _("{seats}: neither played nor folded. Key the play bet or the fold first.")


class State(Enum):
    DEALING = auto()
    DECIDING = auto()
    UNREAD = auto()  # Once the dealer has keyed the card, the round is worked out again.
    SETTLED = auto()


FLOW: Final = Flow(
    State,
    [
        FlowRow(State.DEALING, "dealt", State.DECIDING),
        FlowRow(State.DECIDING, "fold", State.DECIDING),
        FlowRow(State.DECIDING, "reveal", State.UNREAD, when="unread_card_matters"),
        FlowRow(State.DECIDING, "reveal", State.SETTLED),
    ],
    taking_bets=[State.DECIDING],
)


class ThreeCardRound(PokerRound):
    """A seat may bet on pair plus alone. It then has nothing to decide, and its hand is turned with the others."""

    spec, flow = SPEC, FLOW
    hand_size, second_bet = 3, "play"

    def __init__(self, rules: Rules, limits: Limits, chips: ChipsInPlay) -> None:
        super().__init__(chips, rules.deal)
        self.rules, self.limits = rules, limits

    @property
    def revealed(self) -> bool:
        return self.state in (State.UNREAD, State.SETTLED)

    @property
    def is_contested(self) -> bool:
        return any(map(self.has_stayed, self.hands))

    # Cards

    @property
    def unread_card_matters(self) -> bool:
        return bool(self._unread())

    def needs(self) -> list[TableCard]:
        return self._unread() if self.state is State.UNREAD else []

    def _unread(self) -> list[TableCard]:
        return [card for hand in [self.bank] * self.is_contested + self._live_hands() for card in hand.unread]

    def _live_hands(self) -> list[PokerHand]:
        return [hand for seat, hand in self.hands.items() if self._is_live(seat)]

    def _is_live(self, seat: int) -> bool:
        return self.has_stayed(seat) or not self.has_ante(seat)

    # Decisions

    def check(self, move: Move) -> Move | Refusal:
        if not FLOW.allows(self.state, move.do):
            return NOT_NOW
        if move.do == "reveal":
            seats = self.undecided()
            return not_allowed(_UNDECIDED.fill(seats=seats_named(seats))) if seats else Move("reveal")
        return self.check_fold(move.seat) if move.seat and self.has_ante(move.seat) else NO_ANTE

    def make(self, move: Move) -> bool:
        if move.seat is None:
            for hand in (self.bank, *self._live_hands()):
                hand.turn()
        else:
            self.hands[move.seat].folded = True
        return super().make(move)

    # Chips

    def results(self) -> list[Result]:
        if not self.finished:
            return []
        return [
            result
            for seat in self.hands
            for result in (self._of_live_hand(seat) if self._is_live(seat) else self.lost_by_folding(seat))
        ]

    def _of_live_hand(self, seat: int) -> Iterator[Result]:
        held = self.hands[seat].strength
        if ante := self.bets.get(Spot(seat, "ante")):
            ante_fate, play_fate = against_the_bank(held, self.bank.strength)
            yield Result(seat, 1, "ante", ante, ante_fate)
            yield Result(seat, 1, "play", stake_on(Spot(seat, "play"), self.bets, SPEC), play_fate)
            if odds := self.rules.ante_bonus_pays.odds(held.kind):
                yield Result(seat, 1, "ante_bonus", ante.times(1), Winning(odds))
        if pair_plus := self.bets.get(Spot(seat, "pair_plus")):
            yield Result(seat, 1, "pair_plus", pair_plus, pair_plus_fate(held.kind, self.rules))

    def lost_by_folding(self, seat: int) -> Iterator[Result]:
        for name in ("ante", "pair_plus"):
            if stake := self.bets.get(Spot(seat, name)):
                yield Result(seat, 1, name, stake, LOSE)

    def open_spots(self) -> list[Spot]:
        return [spot for spot in super().open_spots() if self.has_ante(spot.seat)]

    def moves_chips(self, spot: Spot) -> bool:
        return not self._is_live(spot.seat)

    def check_amount(self, spot: Spot, amount: int) -> Refusal | None:
        ante, played = (self.bets.get(Spot(spot.seat, name), Stake()).amount for name in ("ante", "play"))
        if spot.name == "play":
            least, most = (ante or limit for limit in self.limits.of(spot.seat, "ante"))
            return check_range(_("A play bet, equal to the ante,"), amount, least, most, self.limits)
        if spot.name == "ante" and played is not None:
            return check_range(_("This ante, equal to its play bet,"), amount, played, played, self.limits)
        return None
