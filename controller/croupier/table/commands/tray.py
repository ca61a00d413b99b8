"""The ledger's commands: opening, counting and closing the table, and chips that come and go between."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Final

from croupier.games.terms import Refusal, not_allowed
from croupier.messages import day_events
from croupier.messages.day_commands import (
    AmendEntry,
    BuyIn,
    CloseTable,
    CountTable,
    Credit,
    Fill,
    OpenTable,
    TrayCommand,
)
from croupier.messages.day_events import Reckoning
from croupier.messages.events import InRound
from croupier.money import MAX_AMOUNT
from croupier.table.alarms import Alarms
from croupier.table.commands.plan import NO_SUCH_SEAT, Plan, check_bettor
from croupier.table.commands.seating import Seating
from croupier.table.ledger import LateStakes, Ledger, UsedSlip
from croupier.table.money.bets import Bets
from croupier.table.outgoing import Outgoing, Position, Sender
from croupier.table.round.rounds import Rounds
from croupier.table.tray_alarms import judging
from croupier.words import _

_MOST_MAXIMUM_BETS: Final = 10_000  # No tray holds this many, so a larger amount is mistyped.

_ALREADY_OPEN: Final = not_allowed(_("The table is open already. Count it or close it, or amend its opening count."))
_NOT_OPEN: Final = not_allowed(_("The table is not open. A supervisor opens it with the tray’s count."))
_IN_A_ROUND: Final = not_allowed(_("The tray is counted between rounds. Finish this round and its payouts first."))
_SLIP_USED: Final = not_allowed(
    _("That slip has been entered already. Check its number. If the first entry was wrong, amend it.")
)
_NO_COUNT_YET: Final = not_allowed(_("The tray has not been counted since it opened. Enter the slip as usual."))
_NO_SUCH_ENTRY: Final = not_allowed(
    _("No such entry can be amended. Give the number of a recent one since the table opened, as it was first made.")
)
_STRUCK: Final = not_allowed(_("That entry has been struck. Enter it again."))
_UNCHANGED: Final = Refusal("bad_amount", _("The entry has that amount already. Check its number and the amount."))
_OUT_OF_RANGE: Final = _("That amount is not from {least} to {most} {currency}. Check it and its decimal point.")
_CHIPS_DIFFER: Final = _("The chips add up to {chips}, and the amount is {amount}. Count again, or give no chips.")


@dataclass
class Tray:
    ledger: Ledger
    rounds: Rounds
    bets: Bets
    seating: Seating
    alarms: Alarms
    out: Outgoing

    def follow(self, happened: Iterable[InRound]) -> None:
        """Takes the events of each input, once they are all there."""
        for late in self.ledger.follow(happened):
            self._enter_stakes(late)

    def _enter_stakes(self, late: LateStakes) -> None:
        with self._judging(late.revision.by):
            self.ledger.enter_stakes(late)
            book, learnt = self.ledger.book, late.learnt
            self.out.emit(
                day_events.StakesGiven(
                    entry=book.last_number,
                    amount=learnt.known,
                    chips=[],
                    currency=book.currency,
                    decimals=book.decimals,
                    by=late.revision.by,
                    dealer=late.revision.dealer,
                    before=late.before,
                    stakes=-learnt.unknown_stakes,
                    least=-learnt.least,
                    most=-learnt.most,
                )
            )

    def open_table(self, command: OpenTable, sender: Sender) -> Plan:
        def open_table() -> None:
            limits = self.rounds.setup.limits
            self.ledger.begin(limits.currency, limits.decimals)
            with self._judging(sender.by):
                self.ledger.enter(command.do, command.amount)
                self.ledger.counted_by(each.value for each in command.chips)
                entered = self._entered(command, sender)
                while_closed = None if self.ledger.book.opened_after_a_restore else self.ledger.while_closed
                self.out.emit(day_events.TableOpened(**entered, while_closed=while_closed))

        if self.ledger.is_open:
            return _ALREADY_OPEN
        return _IN_A_ROUND if self.rounds.current else self._check_amount(command, least=0) or open_table

    def count(self, command: CountTable | CloseTable, sender: Sender) -> Plan:
        def count() -> None:
            closing = isinstance(command, CloseTable)
            if closing:
                self.seating.clear_the_table(sender)
                self.bets.keyed.take_back_all(sender)
            with self._judging(sender.by):
                self.ledger.enter(command.do, command.amount)
                self.ledger.counted_by(each.value for each in command.chips)
                fields = self._entered(command, sender) | dict(self.ledger.reckoning() or ())
                self.out.emit((day_events.TableClosed if closing else day_events.TableCounted)(**fields))

        if not self.ledger.is_open:
            return _NOT_OPEN
        return _IN_A_ROUND if self.rounds.current else self._check_amount(command, least=0) or count

    def transfer(self, command: Fill | Credit, sender: Sender) -> Plan:
        def transfer() -> None:
            was = self.ledger.reckoning()
            made = day_events.TrayFilled if isinstance(command, Fill) else day_events.TrayCredited
            with self._judging(sender.by):
                entry = self.ledger.enter(
                    command.do, command.amount, slip=command.slip, year=command.year, late=command.late
                )
                told = {"slip": command.slip, "year": command.year, "before": entry.before}
                self.out.emit(made(**self._entered(command, sender) | told, reckoning=self._changed_since(was)))

        if command.late and not self.ledger.book.counts:
            return _NO_COUNT_YET
        if not (self.ledger.is_open or command.late):
            return _NOT_OPEN
        used = self.ledger.has_used(UsedSlip(command.slip.casefold(), command.do, command.year))
        return self._check_amount(command, least=1) or (_SLIP_USED if used else transfer)

    def buy_in(self, command: BuyIn, sender: Sender) -> Plan:
        def buy_in() -> None:
            self.ledger.enter(command.do, command.amount, seat=command.seat)
            player = self.out.players.get(Position(command.seat or 0, command.bettor))
            entered = self._entered(command, sender)
            self.out.emit(day_events.BoughtIn(**entered, seat=command.seat, bettor=command.bettor, player=player))

        if not self.ledger.is_open:
            return _NOT_OPEN
        if (command.seat or 0) > self.rounds.setup.seats:
            return NO_SUCH_SEAT
        return check_bettor(command.bettor, self.rounds) or self._check_amount(command, least=1) or buy_in

    def amend(self, command: AmendEntry, sender: Sender) -> Plan:
        if (entry := self.ledger.find(command.entry)) is None:
            return _NO_SUCH_ENTRY
        if entry.slip and not entry.amount:
            return _STRUCK  # Its slip may have been used again since.

        def amend() -> None:
            was = self.ledger.reckoning()
            told = {"amends": entry.number, "was": entry.amount, "reason": command.reason}
            with self._judging(sender.by):
                self.ledger.amend(entry, command.amount)
                fields = self._entered(command, sender) | told
                self.out.emit(day_events.EntryAmended(**fields, reckoning=self._changed_since(was)))

        return self._check_amount(command, least=0) or (_UNCHANGED if command.amount == entry.amount else amend)

    def _check_amount(self, command: TrayCommand | BuyIn, *, least: int) -> Refusal | None:
        limits = self.rounds.setup.limits
        most = min(
            MAX_AMOUNT, _MOST_MAXIMUM_BETS * max(limits.max_bet, (self.rounds.posted.instead_of or limits).max_bet)
        )
        if not least <= command.amount <= most:
            return Refusal(
                "bad_amount",
                _OUT_OF_RANGE.fill(least=limits.say(least), most=limits.say(most), currency=limits.currency),
            )
        if isinstance(command, TrayCommand) and command.chips:
            worth = sum(each.value * each.count for each in command.chips)
            if worth != command.amount:
                return Refusal(
                    "bad_amount", _CHIPS_DIFFER.fill(chips=limits.say(worth), amount=limits.say(command.amount))
                )
        return None

    def _entered(self, command: TrayCommand | BuyIn, sender: Sender) -> dict[str, Any]:
        book, chips = self.ledger.book, command.chips if isinstance(command, TrayCommand) else []
        return {
            "entry": book.last_number,
            "amount": command.amount,
            "chips": [each.model_dump() for each in chips],
            "currency": book.currency,
            "decimals": book.decimals,
            **self.out.signed(sender),
        }

    def _changed_since(self, was: Reckoning | None) -> Reckoning | None:
        now = self.ledger.reckoning()
        return None if now == was else now

    def _judging(self, by: str) -> AbstractContextManager[None]:
        return judging(self.ledger, self.rounds.setup.tray_tolerance, self.alarms, by)
