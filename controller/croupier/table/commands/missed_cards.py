"""The dealer's answers to a card that was not read, and to an interruption."""

from dataclasses import dataclass
from functools import partial
from itertools import dropwhile, takewhile
from typing import Final

from croupier.games.terms import NOT_NOW, not_allowed
from croupier.messages import events
from croupier.messages.commands import KeyCard, Resume
from croupier.table.alarms import Alarms, Hold
from croupier.table.commands.plan import Plan
from croupier.table.felt.dealing import MAX_ASIDE, Dealing
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.record import LoggedCard
from croupier.table.round.rounds import Rounds
from croupier.table.sight import Sight
from croupier.words import _

_VALUE_NEEDED: Final = not_allowed(_("This card lies face up. Key its value."))
_NOT_ASKED: Final = not_allowed(_("The table is not asking for that card. The supervisor can correct it."))
_TOO_MANY_TO_RESUME: Final = not_allowed(
    _("More than one card has been drawn since the no-read. Key the card that was not read.")
)


@dataclass
class MissedCards:
    rounds: Rounds
    dealing: Dealing
    sight: Sight
    alarms: Alarms
    out: Outgoing

    def key_card(self, command: KeyCard, sender: Sender) -> Plan:
        aside, live, holds = self.dealing.aside, self.rounds.live, self.alarms.holds
        if unread := next((card for card in aside if card.unread and command.n in (None, card.n)), None):
            return self._key_unread(unread, command, sender)
        if command.n is not None:
            return self._key_asked(command, sender)
        key = partial(self._key_missed, command, sender)
        if self.rounds.stage == "checking":
            return _VALUE_NEEDED if command.card is None else key
        if live and self.alarms.holding("interrupted") and 0 < sum(card.before_gap for card in aside) < MAX_ASIDE:
            return key
        only_interrupted = all(hold.code == "interrupted" for hold in holds) and not (live and live.log.asked())
        if not only_interrupted or (holds and not live) or (place := self.dealing.due()) is None:
            return NOT_NOW
        return _VALUE_NEEDED if command.card is None and place.face_up else key

    def _key_missed(self, command: KeyCard, sender: Sender) -> None:
        card, live = LoggedCard(command.card), self.rounds.live
        if self.alarms.holds and live:
            # It left the shoe during the interruption: after the cards set aside before that, and ahead of those since.
            live.log.number(card)
            if earlier := sum(other.before_gap for other in self.dealing.aside):
                card.before_gap = True
                self.dealing.aside.insert(earlier, card)
            else:
                self.dealing.play(live, card)
            self.dealing.count(card)
        else:
            self.dealing.last_card_ms = None  # keying takes longer than dealing
            self.dealing.take(card)
            self.dealing.last_card_ms = None
        self._note(card, command, sender)

    def _key_unread(self, card: LoggedCard, command: KeyCard, sender: Sender) -> Plan:
        def key() -> None:
            card.value, card.unread = command.card, False
            self._note(card, command, sender)
            self.alarms.clear((hold for hold in self.alarms.holding("unreadable_card") if hold.card is card), sender.by)
            self.dealing.play_aside(up_to=card)
            self.dealing.count(card)

        place = self.dealing.due() if card is self.dealing.aside[0] else None
        return _VALUE_NEEDED if command.card is None and place and place.face_up else key

    def _key_asked(self, command: KeyCard, sender: Sender) -> Plan:
        current, value = self.rounds.current, command.card
        card = next((card for card in current.log.asked() if card.n == command.n), None) if current else None
        if current is None or card is None:
            return _NOT_ASKED
        if value is None:
            return _VALUE_NEEDED

        def key() -> None:
            was = card.value
            current.log.key(card, value)
            self._note(card, command, sender)
            self.dealing.count(card, was)

        return key

    def _note(self, card: LoggedCard, command: KeyCard, sender: Sender) -> None:
        self.out.emit(events.DealerIntervened(do=command.do, n=card.n, **self.out.signed(sender)))

    def resume(self, _command: Resume, sender: Sender) -> Plan:
        # An interruption is answered first, so that "the cloth agrees" is never taken for "no card left the shoe".
        if interruptions := self.alarms.holding("interrupted"):
            return partial(self._resume, interruptions, sender)
        since_no_read = list(dropwhile(lambda card: not card.unread, self.dealing.aside))
        tries = list(takewhile(lambda card: card.unread, since_no_read))
        if not tries:
            return self._resume_doubt(sender)

        def rescanned() -> None:
            for scan in since_no_read[len(tries) :]:  # it left the shoe at the first try
                scan.pause_ms, scan.refused = tries[0].pause_ms, tries[0].refused + scan.refused
                scan.landed_at, scan.chips = scan.landed_at or tries[0].landed_at, scan.chips or tries[0].chips
            for card in reversed(tries):
                self.dealing.aside.remove(card)
                if log := self.rounds.log:
                    log.give_back_number(card)
            self._resume([hold for hold in self.alarms.holds if hold.card in tries], sender)

        return _TOO_MANY_TO_RESUME if len(since_no_read) > len(tries) + 1 else rescanned

    def _resume_doubt(self, sender: Sender) -> Plan:
        """The dealer's word that the record is as the felt."""
        holds, log = self.alarms.holds, self.rounds.log
        unseen = log is not None and log.guarding and self.sight.watches_the_deal  # the sensor may have missed the card
        if (
            log is None
            or not (holds or unseen)
            or any(hold.code not in ("deal_doubtful", "out_of_step") for hold in holds)
        ):
            return NOT_NOW

        def resume() -> None:
            for card in log.cards:
                card.covered_the_hole = False
            if log.guarding and not self.alarms.holding("out_of_step"):
                log.release()
            self._resume(holds, sender)

        return resume

    def _resume(self, holds: list[Hold], sender: Sender) -> None:
        self.out.emit(events.PlayResumed(code=holds[0].code if holds else "deal_doubtful", **self.out.signed(sender)))
        self.alarms.clear(holds, sender.by)
