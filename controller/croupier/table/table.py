"""The table: one input in, events out. It has no clock, thread, I/O or randomness.

Each input goes once through four stages. It becomes evidence, the record follows the evidence, what has changed is
disclosed, and the chips are accounted for. Nothing is paid on evidence that the tracker has not weighed, and its
verdict is an input of its own.
"""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Final, NamedTuple, assert_never

from croupier.games.round import Round
from croupier.games.terms import Refusal, Spot
from croupier.messages.base_command import BaseCommand
from croupier.messages.commands import CutCard, Mend, Press
from croupier.messages.events import InRound, StaffChanged
from croupier.messages.state import View
from croupier.table import inputs
from croupier.table.commands.rows import Commands
from croupier.table.deadlines import earliest
from croupier.table.devices import Devices
from croupier.table.felt import rhythm
from croupier.table.inputs import AnyInput, Weighed
from croupier.table.ledger import Ledger
from croupier.table.outgoing import A_SENSOR, THE_SHOE, WIRED_KEY, Sender
from croupier.table.parts import Parts
from croupier.table.round import disclosure
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard, RoundLog
from croupier.table.setup import Setup
from croupier.table.shoe.count import ShoeCount
from croupier.table.shoe.reports import CardReused, ShoeStarted, ValueGiven
from croupier.table.view.prompts import Prompts
from croupier.table.view.viewer import Viewer

_CUT_CARD: Final = CutCard(id="shoe", do="cut_card")
_CARDS: Final = (inputs.CardRead, inputs.NoRead)
# Any other input that comes after a deadline has the table pass that deadline first.
_TIMELY: Final = (inputs.TimePassed, inputs.Started, inputs.Stalled, Weighed)


class InputOutcome(NamedTuple):
    events: list[InRound]
    refusal: Refusal | None  # Why a command or a wired key was refused.


class Table(Parts):
    """Its first input is `Started`. Its parts are in view only so that a checkpoint can save and restore them."""

    def __init__(self, setup: Setup, shoe: ShoeCount | None = None, ledger: Ledger | None = None) -> None:
        super().__init__(setup, shoe or ShoeCount(), ledger or Ledger())
        prompts = Prompts(self.rounds, self.shoe, self.alarms, self.dealing, self.suggestions, self.accounts)
        self.devices, self.commands = Devices(self), Commands(self, prompts)
        self._viewer = Viewer(self, self.devices, prompts, self.commands)
        self.turn = 0
        self.wants_weighing = False
        self._awaited: object = None
        self._shown_for: object = None

    def handle(self, happened: AnyInput, at_ms: int) -> InputOutcome:
        """Takes the input and any verdict that it calls for, in one go."""
        return self.take(self.with_its_choice(happened), at_ms, self.weigh)

    def take(self, happened: AnyInput, at_ms: int, weigh: Callable[[], Weighed] | None = None) -> InputOutcome:
        """With no `weigh`, it is for the caller to look at `wants_weighing`, and to give the verdict as an input."""
        out = self.out
        out.events, out.now_ms = [], max(out.now_ms, at_ms)
        self._awaited = self._awaited or self._decision_awaited()
        self.accounts.note_what_was_told()
        current, sent = self.rounds.current, _as_command(happened)
        told, advances = (current.payouts.told, current.log.advances) if current else (0, 0)
        is_timely = isinstance(happened, _TIMELY)
        if not is_timely and (deadline_ms := self.deadline_ms) is not None and deadline_ms <= at_ms:
            self._pass(inputs.TimePassed(), weigh)
        if sent and self.commands.ends_a_wait(*sent, self.turn):
            self._pass(inputs.WaitEnded(), weigh)
        refusal = self._pass(happened, weigh)
        if current and told and current.log.advances != advances:
            current.payouts.have_moved(told)
        self._count_the_turn()
        if out.events:
            self.commands.tray.follow(out.events)
        return InputOutcome(out.events, refusal)

    def weigh(self) -> Weighed:
        """Gives the tracker's verdict. This changes nothing but what the tracker keeps for the next time."""
        live = self.rounds.live
        return self.weighing.verdict(live, self.aside.cards) if live else Weighed()

    def with_its_choice(self, happened: AnyInput) -> AnyInput:
        """A `mend` is given the suggestion that it names, as that is on show."""
        if not (isinstance(happened, inputs.Commanded) and isinstance(happened.command, Mend)):
            return happened
        offered = self.suggestions.current()[happened.command.suggestion - 1 :]
        return replace(happened, chosen=offered[0].choice if offered else None)

    @property
    def deadline_ms(self) -> int | None:
        """When the table next needs `TimePassed`."""
        current, of_the_round = self.rounds.current, None
        if current and not self.rounds.held:
            paid_ms = current.timed_from_ms + current.setup.pay_ms
            of_the_round = (
                paid_ms if current.settled else earliest(self.dealing.deadline_ms(current), current.settles_ms)
            )
        return earliest(of_the_round, self.accounts.deadline_ms, self.stacks.deadline_ms, self.disputes.deadline_ms)

    @property
    def now_ms(self) -> int:
        return self.out.now_ms

    @property
    def round(self) -> int:
        return self.out.round

    @property
    def phase(self) -> str:
        return "held" if self.rounds.held else self.rounds.stage

    @property
    def game_round(self) -> Round | None:
        """The game's own round, face-down cards and all. Nothing that is published may come from it."""
        return self.rounds.current.log.round if self.rounds.current else None

    @property
    def at_rest(self) -> bool:
        """Whether it is between rounds with nothing awaited, so that a checkpoint can hold all of it."""
        is_waiting = self.aside.cards or self.drawing.waiting or self.alarms.holds
        return not (self.rounds.current or is_waiting or self.stacks.glances.is_in_a_dip(self.now_ms))

    def view(self) -> View:
        return self._viewer.view(self.turn, self.phase)

    @property
    def guarding(self) -> bool:
        """Whether the deal is complete, and waits only for the sign that lets it be shown."""
        return self.rounds.log is not None and self.rounds.log.guarding and not self.rounds.held

    def is_for_after_the_guard(self, happened: AnyInput) -> bool:
        sent = _as_command(happened)
        return sent is not None and self.commands.is_for_after_the_guard(*sent, self.turn)

    def awaits_sensors(self, happened: AnyInput, settling: Collection[str]) -> bool:
        """Whether this input must wait for one of these sensors, which began to change before it came."""
        if not settling or self.rounds.held:
            return False
        sent, live, is_card = _as_command(happened), self.rounds.live, isinstance(happened, _CARDS)
        if live is None or not (is_card or (sent and self.commands.is_of_play(sent[0]))):
            return is_card and self.rounds.current is None
        closes_spots = live.log.round.open_spots() if is_card else live.log.withheld or live.log.round.open_spots()
        return bool(closes_spots and (sent or self.sensors.in_use)) or any(
            name in self.sensors.levels for name in settling
        )

    # The four stages

    def _pass(self, happened: AnyInput, weigh: Callable[[], Weighed] | None) -> Refusal | None:
        was_held, before = self.rounds.held, self.rounds.current
        was_turned = before is not None and before.log.turned
        refusal = self._take_evidence(happened, was_held=was_held)
        if was_held and (current := self.rounds.current):  # A hold stops the timer, and it starts afresh.
            current.timed_from_ms = self.out.now_ms
        if was_held and not self.rounds.held:
            self.drawing.forget_the_pace()
        self.dealing.follow()
        if not self.rounds.takes_on_trust:
            self.disputes.follow(self.rounds.live, self.out.now_ms)
        if before and before.log.turned and not (was_turned or was_held):
            # A dealer who turns the cards has gone on, whether a key or the sensors told the table.
            self.accounts.dealer_went_on(in_play=True)
        disclosure.announce_changes(self.rounds.log, self.aside.cards, self.out)
        self._account(before)
        if weigh and self.wants_weighing:
            self._pass(weigh(), None)
        return refusal

    def _take_evidence(self, happened: AnyInput, *, was_held: bool) -> Refusal | None:
        live = self.rounds.live
        if live and isinstance(happened, _CARDS) and not (was_held or live.asking):
            self.accounts.dealer_went_on(in_play=True)
        match happened:
            case inputs.CardRead():
                self.told.hear_of_a_card(happened)
                self.drawing.read(happened)
            case inputs.ShoeResult() | ValueGiven() | CardReused() | ShoeStarted():
                self.told.hear(happened)
            case inputs.Commanded() | inputs.KeyPressed():
                bounced = isinstance(happened, inputs.KeyPressed) and self.devices.is_bounce(happened.key)
                if not bounced and (sent := _as_command(happened)):
                    return self.commands.run(*sent, self.turn)
            case Weighed():
                if live:
                    self._take_verdict(happened, live)
            case inputs.SpotChanged():
                self.devices.sense(happened.spot, happened.on)
            case inputs.StackRead(spot, amount, unknown_chip, age_ms):
                self.readers.read(Spot.parse(spot), amount, "chips", unknown_chip=unknown_chip, age_ms=age_ms)
                self.commands.decisions.turn_if_in_time(Spot.parse(spot).seat, self.now_ms - age_ms)
            case inputs.SpotsSettled():
                self.drawing.take_waiting()
            case inputs.NoRead():
                self.drawing.take(LoggedCard(None, unread=True))
            case inputs.CutCardRead():
                if not isinstance(cut := self.commands.plan(_CUT_CARD, THE_SHOE), Refusal):
                    cut()
            case inputs.LinkUp():
                self.devices.link_up(happened.device, happened.spots)
            case inputs.LinkDown():
                self.devices.link_down(happened.device)
            case inputs.Started():
                self.devices.start(happened)
            case inputs.Faulted():
                self.devices.fault(happened.card)
            case inputs.WaitEnded():
                if live and not was_held:
                    self.dealing.end_the_wait(live)
            case inputs.Stalled():
                self.devices.stalled()
            case inputs.Chattering():
                self.devices.chattering(happened.sensor)
            case inputs.TimePassed():
                paid = self.rounds.current
                if paid and paid.settled and not was_held and paid.timed_from_ms + paid.setup.pay_ms <= self.now_ms:
                    self.rounds.close()
            case inputs.StaffChanged():
                self.out.emit(StaffChanged(staff=happened.staff))
            case inputs.Noted():
                pass
            case _:
                assert_never(happened)
        return None

    def _take_verdict(self, verdict: Weighed, live: OpenRound) -> None:
        if verdict.vouched:
            self.commands.mending.take(live, verdict.vouched, A_SENSOR)
        live.doubted, live.weighed = verdict.doubted, self._evidence_state(live)

    def _evidence_state(self, live: OpenRound) -> object:
        return live.log.version, self.evidence.version

    def _account(self, before: OpenRound | None) -> None:
        """`before` is the round that was open before this input, which a void has since closed."""
        rounds, current, live = self.rounds, self.rounds.current, self.rounds.live
        self.wants_weighing = False
        if live and live.begun:
            self._account_in_play(live)
        else:
            if current and current.revision:
                rounds.conclude_revision(current, current.revision)
            if before and before.voided:
                self.accounts.follow(before)
            self.accounts.follow(current)
            self.stacks.forget(self.aside.cards, is_paying=current is not None)
        if current and current.settled:
            self.told.compare_result(current)
        if not self.wants_weighing:
            self.dealing.hold_for_leftovers()
        if rounds.reopened and not rounds.held:
            rounds.close()

    def _account_in_play(self, live: OpenRound) -> None:
        log, bets, stacks, held = live.log, self.bets, self.stacks, self.rounds.held
        is_being_turned = self.sensors.in_use and any(self.signs.of_the_turn(log))
        self._follow_the_spots(log, is_being_turned=is_being_turned)
        is_weighed = self._is_weighed(live)
        if bets.seen.readings:
            stacks.fix_stakes(live)
        can_pay, live.settles_ms = log.in_the_open and not held and self.disputes.deadline_ms is None, None
        if can_pay:
            self.rounds.pay(live, is_weighed=is_weighed)
        self.accounts.follow(live)
        # During a hold, or while a sign awaits its confirmation, chips may rightly move ahead of the record.
        is_behind = held or is_being_turned or self.dealing.landing is not None
        paying = self.accounts.checks if self.accounts.parts else {}

        def is_sure_of(seat: int) -> bool:
            return live.settled or (is_weighed and not is_behind and seat not in live.doubted)

        bets.watch.judge_gone(live, is_sure_of)
        bets.later.judge_committed(live)
        stacks.judge(live, paying, is_sure_of)
        if can_pay and not is_weighed and (quiet_ms := self._quiet_ms(live)):
            live.settles_ms = quiet_ms
        elif can_pay and not is_weighed:
            has_lines = log.round.finished or live.payouts.lacks(log.round.results())
            self.wants_weighing = has_lines or (
                not is_behind and any((*bets.watch.unjudged(live), *stacks.unjudged(paying)))
            )

    def _follow_the_spots(self, log: RoundLog, *, is_being_turned: bool) -> None:
        if log.lifted or self.signs.has_lifted_bets:
            self.signs.follow_the_bets(log, self.aside.cards)
        later, is_past_the_deal = self.bets.later, bool(self.aside.cards) and not log.round.dealing
        if is_past_the_deal:
            later.note_a_card()
        later.shut(log, shut=is_past_the_deal or is_being_turned)
        if log.in_the_open:
            later.follow(log)

    def _is_weighed(self, live: OpenRound) -> bool:
        """Whether the last verdict still stands, or none is needed. In the second case no seat is left in doubt."""
        if not live.log.in_the_open or live.asking or live.weighed == self._evidence_state(live):
            return True
        if self.weighing.leaves_room_for_doubt(live):
            return False
        live.doubted = ()
        return True

    def _quiet_ms(self, live: OpenRound) -> int | None:
        """Until then, a further card may show that the table has taken the round to be over too soon."""
        may_wait = rhythm.has_a_rhythm(live) and not (self.aside.cards or self.rounds.takes_on_trust)
        due_ms = rhythm.quiet_ms(live.log) if may_wait else None
        return due_ms if due_ms and due_ms > self.now_ms else None

    def _count_the_turn(self) -> None:
        """Suggestions follow the keys and the chips, so a tap on one that was on show before those must be stale."""
        awaited, log = self._decision_awaited(), self.rounds.log
        shown_for = None
        if log and self.suggestions.are_called_for:
            shown_for = log.chips(), self.evidence.refusals, self.evidence.pictures_wanted
        # Pictures can be on show before anyone has called for them, once a hand has taken a card.
        may_be_on_show = self._shown_for or (log and len(log.cards) > log.deal_size)
        if awaited != self._awaited or (may_be_on_show and shown_for and shown_for != self._shown_for):
            self._awaited, self.turn = awaited, self.turn + 1
            self.suggestions.forget()
        elif bool(shown_for) != bool(self._shown_for):
            self.suggestions.forget()
        self._shown_for = shown_for

    def _decision_awaited(self) -> object:
        current = self.rounds.current
        in_play = current and (current.log.version, current.settled, current.asking)
        under_way = in_play or (self.rounds.stage, self.shoe.burn_left)
        return self.out.round, under_way, tuple(self.alarms.holds), len(self.aside.cards)


def _as_command(happened: AnyInput) -> tuple[BaseCommand, Sender] | None:
    if isinstance(happened, inputs.KeyPressed):
        return Press(id="key", do="press", key=happened.key), WIRED_KEY
    if isinstance(happened, inputs.Commanded):
        return happened.command, Sender(happened.role, happened.who, happened.then, happened.chosen)
    return None
