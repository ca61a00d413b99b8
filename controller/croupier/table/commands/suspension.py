"""`suspend` and `reinstate`: a name whose commands the table refuses, whatever the broker lets through."""

from dataclasses import dataclass
from typing import Final

from croupier.games.terms import not_allowed
from croupier.messages import events
from croupier.messages.commands import Reinstate, Suspend
from croupier.table.commands.plan import Plan
from croupier.table.outgoing import Outgoing, Sender
from croupier.words import _

MOST_SUSPENDED: Final = 500

_TOO_MANY: Final = not_allowed(
    _("The table keeps no more suspensions. Take people who have left off the floor’s list, and reinstate them.")
)


@dataclass
class Suspension:
    """Both commands may be sent again, as the pit does to a table that was away, and then change nothing."""

    out: Outgoing

    def suspend(self, command: Suspend, sender: Sender) -> Plan:
        out, person = self.out, command.person

        def suspend() -> None:
            if person in out.suspended:
                return
            out.suspended.append(person)
            out.emit(events.PersonSuspended(person=person, reason=command.reason, **out.signed(sender)))
            if out.dealer == person:
                out.dealer = None
                out.emit(events.DealerChanged(**out.signed(sender)))

        return _TOO_MANY if person not in out.suspended and len(out.suspended) >= MOST_SUSPENDED else suspend

    def reinstate(self, command: Reinstate, sender: Sender) -> Plan:
        out, person = self.out, command.person

        def reinstate() -> None:
            if person in out.suspended:
                out.suspended.remove(person)
                out.emit(events.PersonReinstated(person=person, reason=command.reason, **out.signed(sender)))

        return reinstate
