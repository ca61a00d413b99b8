"""`suggest` and `mend`: ask the misdeal assistant, and take one of its readings."""

from dataclasses import dataclass
from typing import Final

from croupier.games.terms import NOT_NOW, Move, Refusal, not_allowed
from croupier.messages import events
from croupier.messages.commands import Mend, NewShoe, Suggest
from croupier.table.alarms import Alarms
from croupier.table.commands.decisions import Decisions
from croupier.table.commands.plan import FOR_A_SUPERVISOR, Plan
from croupier.table.felt.dealing import Dealing
from croupier.table.felt.suggestions import Suggestions
from croupier.table.missed_keys import Reading
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.disclosure import announce_move
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard
from croupier.table.round.rounds import Rounds
from croupier.table.shoe.count import ShoeCount
from croupier.words import _

_NO_SUCH_SUGGESTION: Final = not_allowed(_("The table makes no such suggestion now. Look at the display again."))


@dataclass
class Mending:
    rounds: Rounds
    dealing: Dealing
    suggestions: Suggestions
    decisions: Decisions
    shoe: ShoeCount
    alarms: Alarms
    out: Outgoing

    def suggest(self, _command: Suggest, _sender: Sender) -> Plan:
        live = self.rounds.live
        if live is None or not live.log.in_the_open or live.log.round.dealing:
            return NOT_NOW
        return lambda: setattr(live, "suspect", True)

    def mend(self, command: Mend, sender: Sender) -> Plan:
        current, offered = self.rounds.current, self.suggestions.current()
        if current is None or command.suggestion > len(offered):
            return _NO_SUCH_SUGGESTION
        view, reading = offered[command.suggestion - 1]

        def mend() -> None:
            first = view.keys[0]
            self.out.emit(
                events.DealerIntervened(do=command.do, n=first.before, seat=first.seat, **self.out.signed(sender))
            )
            if reading:
                self._take(reading, current, sender)
            else:
                self._count_afresh(current, sender)

        return FOR_A_SUPERVISOR if view.role == "supervisor" != sender.role else mend

    def _take(self, reading: Reading, live: OpenRound, sender: Sender) -> None:
        log, aside = live.log, self.dealing.aside
        self.alarms.clear(self.alarms.holds, sender.by)
        log.rewrite(reading.played[: reading.recorded])
        for at, step in enumerate(log.steps):
            if at == reading.missed and isinstance(step, Move):
                announce_move(step, sender, self.out)
        # The rest was worked out on guesses at cards that were not public, so each step is checked as it is played.
        for step in reading.tape[reading.recorded :]:
            if isinstance(step, Move) and not isinstance(plan := self.decisions.move(step, sender), Refusal):
                plan()
                if aside:
                    aside[0].refused = aside[0].refused[1:] if step in aside[0].refused[:1] else aside[0].refused
            elif isinstance(step, LoggedCard) and log.due() == reading.dealt_to[step]:
                self.dealing.play(live, aside.pop(0))
            else:
                if aside and log.due():
                    self.dealing.hold_out_of_step()
                break
        live.suspect = False
        log.fence()

    def _count_afresh(self, current: OpenRound, sender: Sender) -> None:
        self.shoe.recount([card.value for card in current.log.cards + self.dealing.aside])
        self.out.emit(events.ShoeChanged(do=NewShoe.name(), **self.out.signed(sender)))
        answered = [
            hold for hold in self.alarms.holding("surplus_card") if hold.card and not self.dealing.is_surplus(hold.card)
        ]
        self.alarms.clear(answered, sender.by)
