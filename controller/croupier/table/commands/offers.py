"""What can be pressed now, found by trying a likely form of each command against the real check."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Final, get_args

from croupier.games.terms import Refusal, Spot
from croupier.messages import commands as c
from croupier.messages import day_commands as day
from croupier.messages.base_command import BaseCommand
from croupier.messages.commands import Remedy
from croupier.table.alarms import Alarms
from croupier.table.commands.rows import DEALER, SUPERVISOR, Commands
from croupier.table.felt.suggestions import Suggestions
from croupier.table.ledger import Ledger
from croupier.table.money.bets import Bets
from croupier.table.outgoing import Sender
from croupier.table.round.rounds import Rounds

_ANYONE: Final = Sender("supervisor", "")


class Offers:
    def __init__(
        self,
        commands: Commands,
        rounds: Rounds,
        bets: Bets,
        ledger: Ledger,
        alarms: Alarms,
        suggestions: Suggestions,
        cards_aside: bool,
    ) -> None:
        self._commands, self._rounds, self._ledger, self._cards_aside = commands, rounds, ledger, cards_aside
        log = rounds.log
        # In a round no other seat can bet, and trying them all would slow every card.
        seats = log.round.seats if log else range(1, rounds.setup.seats + 1)
        spots = [Spot(seat, name) for seat in seats for name in rounds.game.spec.spot]
        self.can_bet = [
            spot
            for spot in spots
            if self._allows(c.Bet, seat=spot.seat, spot=spot.name)
            or (log and spot in log.bets and self._allows(c.Bet, seat=spot.seat, spot=spot.name, amount=0))
        ]
        self.can_clear = [
            s for s in spots if s in bets.keyed.stakes and self._allows(c.ClearBet, seat=s.seat, spot=s.name)
        ]
        self.can_follow = [
            spot
            for spot in (log.bets if log and log.game.spec.other_bettors else ())
            if spot.name in rounds.game.spec.other_bettors.values()
            and self._allows(c.Follow, seat=spot.seat, spot=spot.name)
        ]
        self._can_clear_win, self.can_win = self._open_keyed_bets()
        self.rulings = [
            remedy
            for remedy in (get_args(Remedy) if alarms.holds or log else ())
            if self._allows(c.Ruling, remedy=remedy, seat=next(iter(seats), None) if remedy == "dead_hand" else None)
        ]
        self.can_acknowledge = {alarm.id for alarm in alarms.open if self._allows(c.Acknowledge, alarm=alarm.id)}
        self._menders = {each.view.role for each in suggestions.current()}
        self._decisions = list(self._allowed_decisions())

    def _open_keyed_bets(self) -> tuple[bool, list[Spot]]:
        """Whether any win can be taken back, and the bets whose win can be keyed or changed."""
        played = self._rounds.current or self._rounds.last
        if played is None or not played.log.game.spec.keyed_spots:
            return False, []
        spec, wins = played.log.game.spec, played.log.wins
        found = [
            spot
            for spot in played.log.bets
            for row in spec.spot[spot.name].pays[:1]
            if self._allows(c.ClearWin if spot in wins else c.Win, seat=spot.seat, spot=spot.name, row=row.name)
        ]
        return any(spot in wins for spot in found), found

    def for_dealer(self) -> list[str]:
        asked = self._rounds.log.asked if self._rounds.log else []
        can_key = self._allows(c.KeyCard, card="AS", n=asked[0].n if asked else None)
        more = _names(
            {c.KeyCard: can_key, c.Bet: self.can_bet, c.ClearBet: self.can_clear, c.Mend: "dealer" in self._menders}
        )
        more += _names({c.Follow: self.can_follow, c.Win: self.can_win, c.ClearWin: self._can_clear_win})
        return list(dict.fromkeys([*(name for name, _seat in self._decisions), *self._tried(DEALER), *more]))

    def for_seat(self, seat: int) -> list[str]:
        return [name for name, whose in self._decisions if whose == seat]

    def for_supervisor(self) -> list[str]:
        first_spot = self._rounds.game.spec.spots[0].name
        first_bet = self._cards_aside and self._allows(c.Correct, change="insert", seat=1, spot=first_spot)
        more = _names(
            {c.Correct: first_bet, c.Acknowledge: self.can_acknowledge, c.Mend: self._menders == {"supervisor"}}
        )
        return list(
            dict.fromkeys(
                [*_names({c.Ruling: self.rulings}), *self._tried(SUPERVISOR), *more, *self._for_ledger_and_seats()]
            )
        )

    def _for_ledger_and_seats(self) -> list[str]:
        """A closed table still takes a slip that is entered late."""
        book = self._ledger.book
        offered: dict[type[BaseCommand], object] = {
            day.Fill: book.entries,
            day.Credit: book.entries,
            day.AmendEntry: book.entries,
        }
        return _names(
            offered
            | {day.SetLimits: True, day.SeatPlayer: not book.closed, day.UnseatPlayer: self._commands.seating.taken()}
        )

    def _allowed_decisions(self) -> Iterator[tuple[str, int | None]]:
        """Gives each decision that would be taken now, with the seat that it is for."""
        rounds, rows = self._rounds, self._commands.rows
        live = rounds.current if rounds.is_being_completed else rounds.live
        if live is None or not live.log.in_the_open:
            # While cards are still due in the deal, Next is taken only as a sign that the count is wrong.
            is_due = live is None or live.log.guarding
            yield from [(c.Next.name(), None)] * (is_due and self._allows(c.Next))
            return
        log = live.log
        for spec in log.game.spec.decisions:
            if spec.seat != "required" and self._allows(rows[spec.name].model):
                yield spec.name, None
        for seat in log.round.seats:
            for spec in log.game.spec.decisions:
                card = {"card": next((c.value for c in log.cards if c.place.seat == seat), None)} if spec.card else {}
                if (spec.seat == "required" or spec.out_of_turn) and self._allows(
                    rows[spec.name].model, seat=seat, **card
                ):
                    yield spec.name, seat

    def _tried(self, roles: frozenset[str]) -> list[str]:
        rows = self._commands.rows.items()
        return [
            do
            for do, row in rows
            if row.roles == roles and row.tried_with is not None and self._allows(row.model, **row.tried_with)
        ]

    def _allows(self, model: type[BaseCommand], **fields: Any) -> bool:
        """A wrong amount counts as allowed, since it is checked last and some other amount would pass."""
        plan = self._commands.plan(_command(model, **fields), _ANYONE)
        return not isinstance(plan, Refusal) or plan.code == "bad_amount"


def _names(offered: dict[type[BaseCommand], object]) -> list[str]:
    return [model.name() for model, is_offered in offered.items() if is_offered]


@lru_cache(2048)
def _command(model: type[BaseCommand], **fields: Any) -> BaseCommand:
    return model.model_construct(id="offer", do=model.name(), **fields)
