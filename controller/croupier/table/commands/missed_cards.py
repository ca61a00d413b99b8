"""The dealer's answers to a card that was not read, and to an interruption."""

from dataclasses import dataclass
from functools import partial
from itertools import dropwhile, takewhile
from typing import Final

from croupier.games.terms import NOT_NOW, not_allowed
from croupier.messages import events
from croupier.messages.commands import KeyCard, Resume
from croupier.table.alarms import Alarms, Hold
from croupier.table.commands.mending import Mending
from croupier.table.commands.plan import Plan
from croupier.table.felt.aside import MAX_ASIDE, Aside
from croupier.table.felt.dealing import Dealing
from croupier.table.felt.drawing import Drawing
from croupier.table.felt.evidence import Evidence
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.record import LoggedCard, RoundLog
from croupier.table.round.rounds import Rounds
from croupier.words import _

_VALUE_NEEDED: Final = not_allowed(_("This card lies face up. Key its value."))
_NOT_ASKED: Final = not_allowed(_("The table is not asking for that card. The supervisor can correct it."))
_TOO_MANY_TO_RESUME: Final = not_allowed(
    _("More than one card has been drawn since the no-read. Key the card that was not read.")
)
# Resume shows a doubtful deal in place of Next. A dealer may still press that from habit, and so close insurance.
_TIME_FOR_A_HABIT_MS: Final = 4000


@dataclass
class MissedCards:
    rounds: Rounds
    aside: Aside
    drawing: Drawing
    dealing: Dealing
    evidence: Evidence
    mending: Mending
    alarms: Alarms
    out: Outgoing

    def key_card(self, command: KeyCard, sender: Sender) -> Plan:
        aside, live, holds = self.aside.cards, self.rounds.live, self.alarms.holds
        if unread := next((card for card in aside if card.unread and command.n in (None, card.n)), None):
            return self._key_unread(unread, command, sender)
        if live and (plan := self._key_for_the_shoe(command, sender)):
            return plan
        if command.n is not None:
            return self._key_asked(command, sender)
        key = partial(self._key_missed, command, sender)
        if self.rounds.stage == "checking":
            return _VALUE_NEEDED if command.card is None else key
        if live and self.alarms.holding("interrupted") and 0 < sum(card.before_gap for card in aside) < MAX_ASIDE:
            return key
        only_interrupted = all(hold.code == "interrupted" for hold in holds) and not (live and live.log.asked)
        is_barred = (not only_interrupted or (holds and not live)) and not self.rounds.is_being_completed
        if is_barred or (place := self.dealing.due()) is None:
            return NOT_NOW
        return _VALUE_NEEDED if command.card is None and place.face_up else key

    def _key_missed(self, command: KeyCard, sender: Sender) -> None:
        card, live = LoggedCard(command.card), self.rounds.live
        self.drawing.forget_the_pace()  # Keying takes longer than dealing.
        if self.alarms.holds and live:
            # It left the shoe during the interruption: after the cards set aside before that, and ahead of those since.
            earlier = sum(other.before_gap for other in self.aside.cards)
            card.before_gap, card.fills_a_gap = bool(earlier), not earlier
            self.drawing.take(card, earlier)
        else:
            self.drawing.take(card)
        self.drawing.forget_the_pace()
        self._note(card, command, sender)

    def _key_for_the_shoe(self, command: KeyCard, sender: Sender) -> Plan | None:
        """What a shoe that plays the game has failed to send: a card, or the value of one."""
        awaited = [card for card in self.aside.cards if card.awaited and command.n in (None, card.n)]
        if command.n is None and any(hold.card is None for hold in self.alarms.holding("shoe_disagrees")):
            return self._key_lost(command, sender)
        # After an interruption, a card with no number is one that the table missed.
        if awaited and (command.n or not self.alarms.holding("interrupted")):
            return self._key_awaited(awaited[0], command, sender)
        return None

    def _key_awaited(self, card: LoggedCard, command: KeyCard, sender: Sender) -> Plan:
        def key() -> None:
            self.drawing.give_value(card, command.card)
            self._note(card, command, sender)
            self.alarms.clear((hold for hold in self.alarms.holds if hold.card is card), sender.by)

        return _VALUE_NEEDED if command.card is None else key

    def _key_lost(self, command: KeyCard, sender: Sender) -> Plan:
        """The card that is due, whose report was lost. It left the shoe ahead of any that are set aside."""

        def key() -> None:
            self.drawing.take(card := LoggedCard(command.card, queried=True), 0)
            self._note(card, command, sender)
            self.alarms.clear(self.alarms.holding("shoe_disagrees"), sender.by)

        place = self.dealing.due()
        return _VALUE_NEEDED if command.card is None and place and place.face_up else key

    def _key_unread(self, card: LoggedCard, command: KeyCard, sender: Sender) -> Plan:
        def key() -> None:
            self.drawing.give_value(card, command.card)
            self._note(card, command, sender)
            self.alarms.clear((hold for hold in self.alarms.holding("unreadable_card") if hold.card is card), sender.by)

        place = self.dealing.due() if card is self.aside.cards[0] else None
        return _VALUE_NEEDED if command.card is None and place and place.face_up else key

    def _key_asked(self, command: KeyCard, sender: Sender) -> Plan:
        current, value = self.rounds.current, command.card
        card = next((card for card in current.log.asked if card.n == command.n), None) if current else None
        if current is None or card is None:
            return _NOT_ASKED
        if value is None:
            return _VALUE_NEEDED

        def key() -> None:
            was = card.value
            current.log.key(card, value)
            self._note(card, command, sender)
            self.drawing.recount(card, was)

        return key

    def _note(self, card: LoggedCard, command: KeyCard, sender: Sender) -> None:
        self.out.emit(events.DealerIntervened(do=command.do, n=card.n, **self.out.signed(sender)))

    def resume(self, _command: Resume, sender: Sender) -> Plan:
        # An interruption is answered first, so that "the cloth agrees" is never taken for "no card left the shoe".
        if interruptions := self.alarms.holding("interrupted"):
            return partial(self._resume, interruptions, sender)
        since_no_read = list(dropwhile(lambda card: not card.unread, self.aside.cards))
        tries = list(takewhile(lambda card: card.unread, since_no_read))
        if not tries:
            return self._resume_doubt(sender)

        def rescanned() -> None:
            for scan in since_no_read[len(tries) :]:  # It left the shoe at the first try.
                scan.drawn_ms, scan.pause_ms = tries[0].drawn_ms, tries[0].pause_ms
                for tried in reversed(tries):
                    self.evidence.scanned_again(tried, scan)
            self.aside.remove(tries)
            for card in reversed(tries):
                if log := self.rounds.log:
                    log.give_back_number(card)
            self._resume([hold for hold in self.alarms.holds if hold.card in tries], sender)

        return _TOO_MANY_TO_RESUME if len(since_no_read) > len(tries) + 1 else rescanned

    def _resume_doubt(self, sender: Sender) -> Plan:
        """The dealer's word that the record is as the felt."""
        holds, log = self.alarms.holds, self.rounds.log
        if (live := self.rounds.live) and live.asking and all(hold.cause == "asking" for hold in holds):
            return partial(self.mending.keep_the_record, live, sender)
        # The sensor may have missed the face-down card.
        unseen = log is not None and log.guarding and self.dealing.watches_the_deal
        if (
            log is None
            or not (holds or unseen)
            or any(hold.code not in ("deal_doubtful", "out_of_step") for hold in holds)
        ):
            return NOT_NOW

        def resume() -> None:
            if self.alarms.holding("out_of_step"):
                self.evidence.forget_refused_keys(log.cards[-1:])
            else:
                self._trust_the_deal(log, is_over=all(hold.cause != "short" for hold in holds))
            self._resume(holds, sender)

        return resume

    def _trust_the_deal(self, log: RoundLog, *, is_over: bool) -> None:
        """Resume can become a reflex. So no card that a wrong count would expose is shown from the shoe's read."""
        for card in self.evidence.take_back_the_hole_covered(log.cards):
            log.distrust(card)
        if log.game.deal_needs_a_sign and self.aside.cards:
            log.distrust(log.cards[-1])
            if is_over:
                log.distrust_the_next_cards()
            for card in self.aside.cards:
                card.never_turned = True
        if log.guarding and is_over:
            log.release()
            if live := self.rounds.live:
                live.offered_until_ms = self.out.now_ms + _TIME_FOR_A_HABIT_MS

    def _resume(self, holds: list[Hold], sender: Sender) -> None:
        self.out.emit(events.PlayResumed(code=holds[0].code if holds else "deal_doubtful", **self.out.signed(sender)))
        self.alarms.clear(holds, sender.by)
