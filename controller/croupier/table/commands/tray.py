"""The ledger's commands: opening, counting and closing the table, and chips that come and go between."""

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
from croupier.money import MAX_AMOUNT
from croupier.table.alarms import Alarms
from croupier.table.bets import Bets
from croupier.table.commands.plan import NO_SUCH_SEAT, Plan
from croupier.table.commands.seating import Seating
from croupier.table.ledger import Ledger
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.rounds import Rounds
from croupier.words import _

_MOST_MAXIMUM_BETS: Final = 10_000  # no tray holds this many, so a larger amount is mistyped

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

    def open_table(self, command: OpenTable, sender: Sender) -> Plan:
        def open_table() -> None:
            limits = self.rounds.setup.limits
            self.ledger.begin(limits.currency, limits.decimals)
            self.ledger.enter(command.do, command.amount)
            self.ledger.counted_by(each.value for each in command.chips)
            self.out.emit(day_events.TableOpened(**self._entered(command, sender)))

        if self.ledger.is_open:
            return _ALREADY_OPEN
        return _IN_A_ROUND if self.rounds.current else self._check_amount(command, least=0) or open_table

    def count(self, command: CountTable | CloseTable, sender: Sender) -> Plan:
        def count() -> None:
            closing = isinstance(command, CloseTable)
            if closing:
                self.seating.clear_the_table(sender)
                self.bets.take_back_all(sender)
            self.ledger.enter(command.do, command.amount)
            self.ledger.counted_by(each.value for each in command.chips)
            fields = self._entered(command, sender) | dict(self.ledger.reckoning() or ())
            self.out.emit((day_events.TableClosed if closing else day_events.TableCounted)(**fields))
            self._judge()

        if not self.ledger.is_open:
            return _NOT_OPEN
        return _IN_A_ROUND if self.rounds.current else self._check_amount(command, least=0) or count

    def transfer(self, command: Fill | Credit, sender: Sender) -> Plan:
        def transfer() -> None:
            was = self.ledger.reckoning()
            entry = self.ledger.enter(command.do, command.amount, slip=command.slip, late=command.late)
            made = day_events.TrayFilled if isinstance(command, Fill) else day_events.TrayCredited
            again = self._changed_since(was)
            self.out.emit(
                made(**self._entered(command, sender), slip=command.slip, before=entry.before, reckoning=again)
            )
            self._judge_again(was, sender)

        if command.late and not self.ledger.counts:
            return _NO_COUNT_YET
        if not (self.ledger.is_open or command.late):
            return _NOT_OPEN
        return self._check_amount(command, least=1) or (_SLIP_USED if self.ledger.has_used(command.slip) else transfer)

    def buy_in(self, command: BuyIn, sender: Sender) -> Plan:
        def buy_in() -> None:
            self.ledger.enter(command.do, command.amount, seat=command.seat)
            player = self.out.players.get(command.seat or 0)
            self.out.emit(day_events.BoughtIn(**self._entered(command, sender), seat=command.seat, player=player))

        if not self.ledger.is_open:
            return _NOT_OPEN
        if (command.seat or 0) > self.rounds.setup.seats:
            return NO_SUCH_SEAT
        return self._check_amount(command, least=1) or buy_in

    def amend(self, command: AmendEntry, sender: Sender) -> Plan:
        if (entry := self.ledger.find(command.entry)) is None:
            return _NO_SUCH_ENTRY
        if entry.slip and not entry.amount:
            return _STRUCK  # its slip may have been used again since

        def amend() -> None:
            was = self.ledger.reckoning()
            self.ledger.amend(entry, command.amount)
            told = {"amends": entry.number, "was": entry.amount, "reason": command.reason}
            self.out.emit(
                day_events.EntryAmended(**self._entered(command, sender) | told, reckoning=self._changed_since(was))
            )
            self._judge_again(was, sender)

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

    def _judge(self) -> None:
        if variance := self._beyond_tolerance():
            said = self.rounds.setup.limits.say(abs(variance))
            detail = _("It is {amount} over.", amount=said) if variance > 0 else _("It is {amount} short.", amount=said)
            self.alarms.raise_("tray_differs", detail=detail, amount=variance)
            self.ledger.counts[-1].alarm = self.alarms.last_id

    def _beyond_tolerance(self) -> int | None:
        """A variance is raised at the count that finds it. Small ones that add up are raised once they do."""
        found, tolerance = self.ledger.reckoning(), self.rounds.setup.tray_tolerance
        if found is None or found.shift_variance is None:
            return None
        if abs(found.shift_variance) > tolerance:
            return found.shift_variance
        crossed = found.variance and abs(found.variance) > tolerance >= abs(found.variance - found.shift_variance)
        return found.variance if crossed else None

    def _judge_again(self, was: Reckoning | None, sender: Sender) -> None:
        now = self.ledger.reckoning()
        if was and now and was.shift_variance != now.shift_variance:
            raised = self.ledger.counts[-1].alarm
            self.alarms.clear((alarm for alarm in self.alarms.open if alarm.id == raised), sender.by)
            self._judge()
