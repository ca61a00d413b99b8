"""The dealer's keys in play: the game's decisions, and the two ways to take a mistake back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Final, NamedTuple

from croupier.games.terms import NOT_NOW, Move, Refusal, Stake, not_allowed
from croupier.messages import events
from croupier.messages.base_command import BaseCommand
from croupier.messages.commands import Back, Decide, MoveCard, Next
from croupier.table.alarms import Alarms
from croupier.table.commands.plan import NOT_THIS_GAME, Plan
from croupier.table.felt import face_value
from croupier.table.felt.aside import Aside
from croupier.table.felt.card_sensors import CardSensors
from croupier.table.felt.dealing import Dealing
from croupier.table.felt.evidence import Evidence, Key
from croupier.table.money.accounts import Accounts
from croupier.table.money.bets import Bets
from croupier.table.outgoing import A_SENSOR, WIRED_KEY, Outgoing, Sender
from croupier.table.round.disclosure import announce_move
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard, RoundLog, Step
from croupier.table.round.rounds import Rounds
from croupier.words import _

_NOTHING_TO_TAKE_BACK: Final = not_allowed(_("No key can be taken back now. Call the supervisor to correct the round."))
_OFFER_FIRST: Final = not_allowed(_("The deal has only just been shown. Take the bets that are open, then press Next."))
# A second press of the wired key would close insurance before anyone could take it, and no screen is there to say so.
_TIME_TO_OFFER_MS: Final = 1500


class _RefusedTurn(NamedTuple):
    do: str
    sender: Sender
    at_ms: int
    steps: Sequence[Step]  # The record as it then stood.


@dataclass
class Decisions:
    rounds: Rounds
    aside: Aside
    dealing: Dealing
    evidence: Evidence
    sensors: CardSensors
    bets: Bets
    accounts: Accounts
    alarms: Alarms
    out: Outgoing
    _refused_turn: _RefusedTurn | None = None

    @property
    def _log(self) -> RoundLog | None:
        """The round's log, but only while keys of play count."""
        current = self.rounds.current if self.rounds.is_being_completed else self.rounds.live
        return current.log if current and not (current.log.withheld or current.asking) else None

    def next(self, command: Next, sender: Sender) -> Plan:
        current = self.rounds.current
        if current is None:
            return self._go_on if self.accounts.awaits_the_dealer else NOT_NOW
        if current.settled:
            return self._go_on
        if current.log.withheld:
            return self._end_the_deal(current)
        if self.out.now_ms < current.offered_until_ms and sender == WIRED_KEY and current.log.round.open_spots():
            return _OFFER_FIRST
        return self._move(Move(command.do), sender)

    def _go_on(self) -> None:
        """The dealer has paid and collected."""
        self.accounts.dealer_went_on(in_play=False)
        if current := self.rounds.current:
            current.payouts.have_moved(current.payouts.told)
            self.rounds.close()

    def _end_the_deal(self, live: OpenRound) -> Plan:
        log = live.log
        if not log.game.deal_needs_a_sign or self.dealing.watches_the_deal:
            return NOT_NOW

        def show() -> None:
            log.release()
            live.offered_until_ms = self.out.now_ms + _TIME_TO_OFFER_MS

        if log.guarding:
            return show

        def doubt() -> None:
            for card in log.cards[1:][-1:]:
                log.distrust(card)  # If the deal is really over, this is its face-down card.
            self.alarms.hold("deal_doubtful", cause="short")

        return doubt if live.setup.deal_guard_ms else NOT_NOW

    def is_second_sign(self, command: BaseCommand) -> bool:
        """Whether it turns the cards, and a sensor already says that they are turned."""
        declared, live = self.rounds.game.spec.decision.get(command.do), self.rounds.live
        return bool(declared and declared.turns and live and self.dealing.way_to_the_turn(live.log))

    def decide(self, command: Decide, sender: Sender) -> Plan:
        if command.do not in self.rounds.game.spec.decision:
            return NOT_THIS_GAME
        if (live := self.rounds.live) and self.is_second_sign(command):
            return partial(self._turn, live.log, sender)
        seat, amount, card = command.details()
        stake = Stake() if amount is None else Stake(amount, sender.source)
        wanted = Move(command.do, seat, stake=stake, card=card, addressed=seat is not None)
        plan, log = self._move(wanted, sender), self._log
        is_watched = seat is not None and self.sensors.level("card", seat) is not None
        if isinstance(plan, Refusal) and log and is_watched and (way := face_value.way_for_a_key(log, wanted)):
            return partial(self._make_after, way, wanted, log, sender)
        return plan

    def _turn(self, log: RoundLog, sender: Sender) -> None:
        self.dealing.turn(log, sender)

    def _make_after(self, way: list[Move], wanted: Move, log: RoundLog, sender: Sender) -> None:
        self.dealing.make(way, log, A_SENSOR)
        if not isinstance(plan := self._move(wanted, sender, passes=True), Refusal):
            plan()

    def _move(self, wanted: Move, sender: Sender, *, passes: bool = False) -> Plan:
        if (log := self._log) is None:
            return NOT_NOW
        move = log.round.check(wanted)
        if isinstance(move, Refusal):
            return move

        def make() -> None:
            spec = log.game.spec
            # Only a key that falls on whichever hand is in turn can be a mistake. All can see turned cards.
            certain = sender.role == "platform" or wanted.addressed or spec.decision[move.do].turns
            self.evidence.note(log.cards[-1], Key(wanted, self._since(log.cards[-1]), certain=certain, passes=passes))
            if sender.role != "platform" and self.rounds.live:
                self.accounts.dealer_went_on(in_play=True)
            self.bets.later.remember(log)
            self.bets.later.decline(move, log)
            log.add_move(move)
            announce_move(move, sender, self.out)

        return make

    def note_refused(self, key: BaseCommand, sender: Sender) -> None:
        """A dealer who presses a key without looking may deal on as if it had been taken."""
        current = self.rounds.current
        if current is None or ((current.settled or current.asking) and not self.aside.cards):
            return
        log, declared = current.log, current.log.game.spec.decision.get(key.do)
        turns = declared is not None and declared.turns
        if turns and log.turned and self.sensors.in_use:
            return  # It was pressed from habit, after the sensors had turned the card.
        if isinstance(key, Next) and current.offered_until_ms > self.out.now_ms + _TIME_TO_OFFER_MS:
            current.offered_until_ms = self.out.now_ms + _TIME_TO_OFFER_MS  # That was the Next that ends a deal.
        if turns:
            self.bets.later.note_refused_turn(log)
            self._refused_turn = _RefusedTurn(key.do, sender, self.out.now_ms, log.steps)
        last = [*log.cards, *self.aside.cards][-1:]
        if declared and last and not log.round.dealing:
            self.evidence.refuse(last[0], Key(Move(key.do), self._since(last[0]), taken=False), once=turns)
        self.evidence.key_was_refused = True

    def turn_if_in_time(self, seat: int, seen_ms: int) -> None:
        """A key to turn the cards was refused for want of this seat's chips. It counts if they were seen by then."""
        refused, log = self._refused_turn, self._log
        if not (refused and log and refused.steps is log.steps and seen_ms < refused.at_ms and log.game.spec.declines):
            return
        if self.rounds.held or self.aside.cards or not log.in_the_open:
            return
        self.bets.later.moved_before_the_turn(seat, log)
        if not isinstance(turn := self._move(Move(refused.do), refused.sender), Refusal):
            self.evidence.forget_refused_keys(log.cards[-1:])
            self.evidence.key_was_refused = False
            turn()

    def _since(self, card: LoggedCard) -> int:
        return self.out.now_ms - card.drawn_ms

    def back(self, command: Back, sender: Sender) -> Plan:
        log = self._log
        if log is None or self.aside.cards:  # A card ruled to come next would fall on the reopened hand.
            return _NOTHING_TO_TAKE_BACK
        reopening = log.reopening()

        def back() -> None:
            if reopening:
                self.evidence.note(log.cards[-1], Key(reopening, 0, certain=True))
                log.add_move(reopening)
            else:
                steps = len(log.steps)
                self.bets.later.undo(log)
                if len(log.steps) < steps:
                    self.evidence.take_back_key(log.cards[-1])
            self.out.emit(events.DealerIntervened(do=command.do, **self.out.signed(sender)))

        return back if reopening or log.can_undo else _NOTHING_TO_TAKE_BACK

    def move_card(self, command: MoveCard, sender: Sender) -> Plan:
        if (log := self._log) is None:
            return NOT_NOW
        move = log.round.passing_on()
        if isinstance(move, Refusal):
            return move

        def move_card() -> None:
            log.put_before_last_card(move)
            before = log.steps[-3]
            if isinstance(before, LoggedCard) and before.place[1:3] == (move.seat, move.hand):
                # The hand took the card before that one too, so the key may have been missed sooner.
                self.evidence.note(before, Key(Move(move.do), 0))
                self.evidence.pictures_wanted = True
            else:
                self.evidence.make_certain(log.steps)
            self.out.emit(
                events.DealerIntervened(do=command.do, n=log.cards[-1].n, seat=move.seat, **self.out.signed(sender))
            )

        return move_card
