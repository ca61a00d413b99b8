"""A supervisor's void, adjustment and acknowledgement."""

from dataclasses import dataclass
from typing import Final

from croupier.games.terms import Refusal, not_allowed
from croupier.messages import events
from croupier.messages.commands import Acknowledge, Adjust, Void
from croupier.money import MAX_AMOUNT
from croupier.table.alarms import Alarms
from croupier.table.commands.plan import NO_ROUND, RESULT_STANDS, Plan
from croupier.table.felt.drawing import Drawing
from croupier.table.inputs import RoundMoney
from croupier.table.money.accounts import Accounts
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round import disclosure
from croupier.table.round.rounds import Rounds
from croupier.table.shoe.second_opinion import SecondOpinion
from croupier.words import _

_NOT_ENDED: Final = not_allowed(
    _("Only a round that has ended is adjusted, for a seat of this table. Check both numbers.")
)
_BAD_ADJUSTMENT: Final = Refusal(
    "bad_amount", _("An adjustment is not zero, and not beyond what a table handles. Check the amount.")
)
_BAD_CAGE: Final = Refusal("bad_amount", _("What the cage pays is a part of the amount. Check both."))
_CURRENCY_UNKNOWN: Final = not_allowed(
    _(
        "That round’s sealed file has left this table, so its currency is not known. "
        "Have a technician put the file back, or send the command with `currency`."
    )
)
_OTHER_CURRENCY: Final = _("That round was played in {currency}. Give the amount in that currency.")
_NOT_TO_ACKNOWLEDGE: Final = not_allowed(
    _("No such alarm waits to be acknowledged. A hold needs its remedy, and a lost device clears by itself.")
)


@dataclass
class Remedies:
    rounds: Rounds
    opinion: SecondOpinion
    drawing: Drawing
    accounts: Accounts
    alarms: Alarms
    out: Outgoing

    def void(self, command: Void, sender: Sender) -> Plan:
        current = self.rounds.current
        if current and current.settled:
            return RESULT_STANDS

        def void() -> None:
            self.accounts.seats_have_moved(command.moved)
            if current:
                current.payouts.follow([])
                current.voided = True
            self.drawing.burn_by_ruling(self.opinion.of_this_round())
            self.alarms.clear(self.alarms.holds, sender.by)
            lay = disclosure.laid_out(current.log if current else None)
            self.out.emit(events.RoundVoided(reason=command.reason, **lay, **self.out.signed(sender)))
            if current:
                self.rounds.report_afterwards(current)
            self.rounds.close()

        return void if current or self.alarms.holds else NO_ROUND

    def adjust(self, command: Adjust, sender: Sender) -> Plan:
        setup, last_ended = self.rounds.setup, self.out.round - (self.rounds.stage != "paying")
        then = sender.then or RoundMoney(setup.limits.currency, setup.limits.decimals, setup.seats)
        if command.round > last_ended or command.seat > then.seats:
            return _NOT_ENDED
        if not then.currency:
            return _CURRENCY_UNKNOWN
        if command.currency not in (None, then.currency):
            return Refusal("bad_amount", _OTHER_CURRENCY.fill(currency=then.currency))

        def adjust() -> None:
            fields = command.model_dump(include={"seat", "bettor", "amount", "cage", "reason"}) | self.out.signed(
                sender
            )
            self.out.emit(
                events.RoundAdjusted(**fields, currency=then.currency, decimals=then.decimals), round_=command.round
            )

        if not min(0, command.amount) <= command.cage <= max(0, command.amount):
            return _BAD_CAGE
        return adjust if 0 < abs(command.amount) <= MAX_AMOUNT else _BAD_ADJUSTMENT

    def acknowledge(self, command: Acknowledge, sender: Sender) -> Plan:
        found = [alarm for alarm in self.alarms.open if alarm.id == command.alarm and alarm.code != "device_lost"]
        if sender.role == "pit":  # It knows what a restored or replaced table has forgotten, and answers nothing else.
            found = [alarm for alarm in found if alarm.code in events.TRAY_ALARMS]
        return (lambda: self.alarms.clear(found, sender.by, command.reason)) if found else _NOT_TO_ACKNOWLEDGE
