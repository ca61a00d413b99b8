"""What can be pressed now, found by trying a likely form of each command against the real check."""

from collections.abc import Iterator
from functools import cache
from typing import Final, get_args

from croupier.games.terms import Move, Refusal, Spot
from croupier.messages import commands as c
from croupier.messages.commands import AnyCommand, Remedy
from croupier.table import legality
from croupier.table.situation import Sender, Situation

_ANYONE: Final = Sender("supervisor", "")
_ID: Final = "offer"
_KEYS: Final = [c.WIRED_KEYS[do] for do in ("back", "move_card", "resume", "cut_card", "new_shoe")]
_KEY_CARD: Final = c.KeyCard(id=_ID, do="key_card", card="AS")
_RULINGS: Final = [c.Ruling(id=_ID, do="ruling", remedy=remedy, reason=_ID) for remedy in get_args(Remedy)]
_SUPERVISORS: Final[list[AnyCommand]] = [
    c.Correct(id=_ID, do="correct", change="insert", card="AS", reason=_ID),
    c.Void(id=_ID, do="void", reason=_ID),
    c.Adjust(id=_ID, do="adjust", round=1, seat=1, amount=1, reason=_ID),
    c.DeckCheck(id=_ID, do="check_deck"),
    c.DeckCheck(id=_ID, do="end_check"),
]


class Offers:
    def __init__(self, s: Situation) -> None:
        self._s = s
        play = s.live
        wanted = play.round.offers() if play and play.in_the_open else [Move("next")]
        self._moves = [move for move in wanted if not isinstance(legality.plan_move(s, move, _ANYONE), Refusal)]
        spots = [Spot(seat, name) for seat in range(1, s.setup.seats + 1) for name in s.game.spots()]
        if s.play:  # no other seat can bet, and trying them all would slow every card
            seats = {spot.seat for spot in s.play.bets}
            spots = [spot for spot in spots if spot.seat in seats]
        self.can_bet = [spot for spot in spots if any(map(self._allows, self._bets(spot)))]
        self.can_clear = [spot for spot in spots if str(spot) in s.felt.keyed and self._allows(_clear(spot))]
        self.rulings = [ruling.remedy for ruling in _RULINGS if s.holds and self._allows(ruling)]

    def for_dealer(self) -> list[str]:
        asked = self._s.play.asked() if self._s.play else []
        keys = [*_KEYS, _KEY_CARD.model_copy(update={"n": asked[0].n}) if asked else _KEY_CARD]
        names = [move.do for move in self._moves] + [key.do for key in keys if self._allows(key)]
        return [*dict.fromkeys(names), *["bet"] * bool(self.can_bet), *["clear_bet"] * bool(self.can_clear)]

    def for_seat(self, seat: int) -> list[str]:
        return [move.do for move in self._moves if move.seat == seat]

    def for_supervisor(self) -> list[str]:
        s = self._s
        first_bet = (
            c.Correct(id=_ID, do="correct", change="insert", seat=1, spot=s.game.main_spot, reason=_ID)
            if s.aside
            else None
        )
        tries = [*_SUPERVISORS, *filter(None, [first_bet])]
        names = ["ruling"] * bool(self.rulings) + [command.do for command in tries if self._allows(command)]
        if any(self.can_acknowledge(alarm.id) for alarm in s.memory.alarms):
            names.append("acknowledge")
        return list(dict.fromkeys(names))

    def can_acknowledge(self, alarm: int) -> bool:
        return self._allows(c.Acknowledge(id=_ID, do="acknowledge", alarm=alarm))

    def _bets(self, spot: Spot) -> Iterator[c.Bet]:
        yield _bet(spot, None)
        if self._s.play and spot in self._s.play.bets:
            yield _bet(spot, 0)

    def _allows(self, command: AnyCommand) -> bool:
        """A wrong amount counts as allowed, since it is checked last and some other amount would pass."""
        plan = legality.plan(self._s, command, _ANYONE)
        return not isinstance(plan, Refusal) or plan.code == "bad_amount"


@cache
def _bet(spot: Spot, amount: int | None) -> c.Bet:
    return c.Bet(id=_ID, do="bet", seat=spot.seat, spot=spot.name, amount=amount)


@cache
def _clear(spot: Spot) -> c.ClearBet:
    return c.ClearBet(id=_ID, do="clear_bet", seat=spot.seat, spot=spot.name)
