"""Who is at the table, and on what limits."""

from dataclasses import dataclass, replace
from typing import Final

from croupier.games.terms import Refusal, not_allowed
from croupier.messages import day_events
from croupier.messages.day_commands import SeatPlayer, SetLimits, UnseatPlayer
from croupier.money import MAX_AMOUNT
from croupier.table.commands.plan import NO_SUCH_SEAT, Plan, check_bettor
from croupier.table.outgoing import Outgoing, Position, Sender
from croupier.table.round.rounds import Rounds
from croupier.words import Words, _

_ALREADY_SEATED: Final = not_allowed(_("That player is seated there already. Check the seat."))
_NOT_SEATED: Final = not_allowed(_("No such player is seated there. Check the seat."))
_OTHER_CURRENCY: Final = _("This table plays in {currency}. Give its limits in that currency.")
_OUT_OF_ORDER: Final = _("A minimum of {least} is above a maximum of {most}. Check both amounts.")
_TOO_LOW: Final = _("The minimum cannot be under {least}, the smallest chip. Check it and its decimal point.")
_TOO_HIGH: Final = _("The maximum cannot be over {most} here. Check it and its decimal point.")


@dataclass
class Seating:
    rounds: Rounds
    out: Outgoing

    def set_limits(self, command: SetLimits, sender: Sender) -> Plan:
        limits = self.rounds.next_limits
        if command.currency not in (None, limits.currency):
            return Refusal("bad_amount", _OTHER_CURRENCY.fill(currency=limits.currency))
        if any(seat > self.rounds.setup.seats for seat in command.keep_seats):
            return NO_SUCH_SEAT
        if fault := self._fault_of(command):
            return Refusal("bad_amount", fault)

        def set_limits() -> None:
            played_at = self.rounds.setup.limits
            old = {seat: played_at.least_at(seat) for seat in command.keep_seats} | limits.seat_minimums
            kept = {seat: least for seat, least in sorted(old.items()) if least < command.min_bet}
            wanted = replace(limits, min_bet=command.min_bet, max_bet=command.max_bet, seat_minimums=kept)
            self.rounds.post_limits(wanted, sender.by)

        return set_limits

    def _fault_of(self, wanted: SetLimits) -> Words | None:
        limits = self.rounds.next_limits
        if wanted.min_bet > wanted.max_bet:
            return _OUT_OF_ORDER.fill(least=limits.say(wanted.min_bet), most=limits.say(wanted.max_bet))
        # Below the smallest chip a win could round to nothing. Above `most`, the cap would pay under even money.
        if wanted.min_bet < limits.smallest_chip:
            return _TOO_LOW.fill(least=limits.say(limits.smallest_chip))
        paid_in_full = limits.max_payout // self.rounds.game.spec.largest_share if limits.max_payout else MAX_AMOUNT
        most = max(paid_in_full, limits.max_bet)
        return _TOO_HIGH.fill(most=limits.say(most)) if wanted.max_bet > most else None

    def seat_player(self, command: SeatPlayer, sender: Sender) -> Plan:
        position = Position(command.seat, command.bettor)

        def seat() -> None:
            if position in self.out.players:
                self._vacate([position], sender)
            self.out.players[position] = command.player
            self.out.emit(
                day_events.PlayerSeated(**position._asdict(), player=command.player, **self.out.signed(sender))
            )

        if command.seat > self.rounds.setup.seats:
            return NO_SUCH_SEAT
        if self.out.players.get(position) == command.player:
            return _ALREADY_SEATED
        return check_bettor(command.bettor, self.rounds) or seat

    def unseat_player(self, command: UnseatPlayer, sender: Sender) -> Plan:
        position = Position(command.seat, command.bettor)
        if position not in self.taken() or command.player not in (None, self.out.players.get(position)):
            return _NOT_SEATED
        return lambda: self._vacate([position], sender)

    def taken(self) -> list[Position]:
        """The positions of players who are rated, or keep an old minimum."""
        return sorted({*self.out.players, *map(Position, self.rounds.next_limits.seat_minimums)})

    def clear_the_table(self, sender: Sender) -> None:
        self._vacate(self.taken(), sender)

    def _vacate(self, positions: list[Position], sender: Sender) -> None:
        for position in positions:
            if player := self.out.players.pop(position, None):
                self.out.emit(day_events.PlayerUnseated(**position._asdict(), player=player, **self.out.signed(sender)))
        limits = self.rounds.next_limits
        kept = {seat: least for seat, least in limits.seat_minimums.items() if Position(seat) not in positions}
        if kept != limits.seat_minimums:
            coming = self.rounds.posted.coming  # Whoever set new limits stays named for them.
            self.rounds.post_limits(replace(limits, seat_minimums=kept), coming.by if coming else sender.by)
