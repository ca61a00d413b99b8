"""A supervisor's answers to holds and alarms, corrections apart."""

from dataclasses import dataclass
from typing import Final

from croupier.games.terms import Refusal, not_allowed
from croupier.messages import events
from croupier.messages.commands import Acknowledge, Adjust, Ruling, Void
from croupier.money import MAX_AMOUNT
from croupier.table.alarms import Alarms
from croupier.table.commands.plan import NO_ROUND, RESULT_STANDS, Plan
from croupier.table.felt.dealing import Dealing
from croupier.table.inputs import RoundMoney
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.rounds import Rounds
from croupier.words import _

_NO_SUCH_RULING: Final = not_allowed(
    _("That ruling does not answer what is holding the table. Choose one that is offered.")
)
_ONLY_IN_A_ROUND: Final = not_allowed(_("A card is used next only within a round. Burn it."))
_NOT_ENDED: Final = not_allowed(
    _("Only a round that has ended is adjusted, for a seat of this table. Check both numbers.")
)
_BAD_ADJUSTMENT: Final = Refusal(
    "bad_amount", _("An adjustment is not zero, and not beyond what a table handles. Check the amount.")
)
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
    dealing: Dealing
    alarms: Alarms
    out: Outgoing

    def ruling(self, command: Ruling, sender: Sender) -> Plan:
        live, log, current = self.rounds.live, self.rounds.log, self.rounds.current
        revising = current is not None and current.revision is not None
        if command.remedy == "play_on":
            holds = self.alarms.holding("surplus_card") + [h for h in self.alarms.holds if h.cause == "replay" and live]
            holds = holds or [hold for hold in self.alarms.holds if hold.cause == "revision"]
        elif command.remedy == "next_round":
            holds = self.alarms.holding("unexpected_card") if self.rounds.stage == "paying" and not revising else []
        else:
            holds = self.alarms.holding("unexpected_card") + self.alarms.holding("out_of_step")
        if not holds or command.remedy in ("dead_hand", "reshuffled"):
            return _NO_SUCH_RULING

        def rule() -> None:
            self.out.emit(events.RulingMade(remedy=command.remedy, reason=command.reason, **self.out.signed(sender)))
            self.alarms.clear(holds, sender.by)
            if log:
                log.fence()
            if command.remedy == "next_round" or holds[0].cause == "revision":
                self.rounds.close()
            if command.remedy in ("play_on", "next_round"):
                return
            if command.remedy == "burn":
                self.alarms.clear(self.alarms.holding("unreadable_card"), sender.by)
                self.dealing.burn(card for card in self.dealing.aside if card.unread or not card.ruled)
            for card in self.dealing.aside:
                card.ruled = card.doubted = True
            if log and log.guarding:
                log.release()  # the supervisor has seen that the deal is as the table counted it

        return _ONLY_IN_A_ROUND if command.remedy == "use_next" and not live else rule

    def void(self, command: Void, sender: Sender) -> Plan:
        current = self.rounds.current
        if current and current.settled:
            return RESULT_STANDS

        def void() -> None:
            if current:
                current.payouts.follow([])
                current.voided = True
            self.dealing.burn(self.dealing.aside)
            self.alarms.clear(self.alarms.holds, sender.by)
            self.out.emit(events.RoundVoided(reason=command.reason, **self.out.signed(sender)))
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
            fields = command.model_dump(include={"seat", "amount", "reason"}) | self.out.signed(sender)
            self.out.emit(
                events.RoundAdjusted(**fields, currency=then.currency, decimals=then.decimals), round_=command.round
            )

        return adjust if 0 < abs(command.amount) <= MAX_AMOUNT else _BAD_ADJUSTMENT

    def acknowledge(self, command: Acknowledge, sender: Sender) -> Plan:
        found = [alarm for alarm in self.alarms.open if alarm.id == command.alarm and alarm.code != "device_lost"]
        return (lambda: self.alarms.clear(found, sender.by, command.reason)) if found else _NOT_TO_ACKNOWLEDGE
