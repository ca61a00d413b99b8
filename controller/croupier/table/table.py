"""The table: one input in, events out. It has no clock, thread, I/O or randomness.

Each input takes the same way. It is decided and recorded by the part that it concerns. Then the cards set aside are
placed, what has changed is disclosed, and what the round now shows is paid.
"""

from collections.abc import Collection
from typing import Final, NamedTuple, assert_never

from croupier.games.round import Round
from croupier.games.terms import Refusal, Spot
from croupier.messages.base_command import BaseCommand
from croupier.messages.commands import CutCard, Press
from croupier.messages.events import InRound
from croupier.messages.state import View
from croupier.table import inputs
from croupier.table.alarms import Alarms
from croupier.table.commands.rows import Commands
from croupier.table.devices import Devices
from croupier.table.felt.card_sensors import CardSensors
from croupier.table.felt.dealing import Dealing
from croupier.table.felt.suggestions import Suggestions
from croupier.table.inputs import AnyInput
from croupier.table.landing import Landing
from croupier.table.ledger import Ledger
from croupier.table.money.bets import Bets
from croupier.table.money.pay_checks import PayChecks
from croupier.table.money.stacks import Stacks
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.record import LoggedCard
from croupier.table.round.rounds import Rounds
from croupier.table.setup import Setup
from croupier.table.shoe.count import ShoeCount
from croupier.table.shoe.second_opinion import compare_kept_result, compare_result
from croupier.table.sight import Sight
from croupier.table.view.prompts import Prompts
from croupier.table.view.viewer import Viewer

_WIRED_KEY: Final = Sender("dealer", "(key)")
_THE_SHOE: Final = Sender("dealer", "(shoe)")
_CUT_CARD: Final = CutCard(id="shoe", do="cut_card")


class Outcome(NamedTuple):
    events: list[InRound]
    refusal: Refusal | None  # of a command or a wired key


class Table:
    """Its first input is `Started`. Its parts are in view only so that a checkpoint can save and restore them."""

    def __init__(self, setup: Setup, shoe: ShoeCount | None = None, ledger: Ledger | None = None) -> None:
        out = self.out = Outgoing()
        shoe = self.shoe = shoe or ShoeCount()
        ledger = self.ledger = ledger or Ledger()
        alarms = self.alarms = Alarms(out)
        bets = self.bets = Bets(alarms, out)
        rounds = self.rounds = Rounds(setup, bets, shoe, ledger, alarms, out)
        dealing = self._dealing = Dealing(rounds, bets, shoe, alarms, out)
        sensors = self.card_sensors = CardSensors(rounds, alarms)
        self._landing = Landing(sensors, rounds, dealing, bets, alarms, out)
        sight = self._sight = dealing.eyes = Sight(sensors, self._landing, rounds, dealing, alarms, out)
        checks = self.pay_checks = PayChecks(alarms, out)
        stacks = self._stacks = Stacks(rounds, bets, checks, alarms, out)
        self.devices = Devices(rounds, dealing, bets, sensors, sight, stacks, alarms, out)
        prompts = Prompts(rounds, shoe, alarms, sight)
        suggestions = self.suggestions = Suggestions(rounds, dealing, alarms)
        self.commands = Commands(rounds, dealing, bets, shoe, ledger, alarms, prompts, suggestions, sight, stacks, out)
        self._viewer = Viewer(
            rounds,
            dealing,
            bets,
            shoe,
            ledger,
            alarms,
            self.devices,
            prompts,
            suggestions,
            self.commands,
            sensors,
            sight,
            checks,
            out,
        )
        self.turn = 0
        self._awaited: object = None
        self._chips: object = None
        self._unsure = False

    def handle(self, happened: AnyInput, at_ms: int) -> Outcome:
        out = self.out
        out.events, out.now_ms = [], max(out.now_ms, at_ms)
        self._awaited = self._awaited or self._decision_awaited()
        current, deadline = self.rounds.current, self.deadline_ms
        told, advances = (current.payouts.told, current.log.advances) if current else (0, 0)
        if deadline is not None and deadline <= at_ms and not isinstance(happened, inputs.Started | inputs.Stalled):
            self._end_wait(by_key=False)
        was_held = self.rounds.held
        refusal = self._decide(happened)
        if was_held and self.rounds.current:  # a hold stops the timer, and it starts afresh
            self.rounds.current.timed_from_ms = at_ms
        if was_held and not self.rounds.held:
            self._dealing.last_card_ms = None  # the pause was for the hold
        self._follow_through()
        if current and told and current.log.advances != advances:
            current.payouts.have_moved(told)
        self.commands.tray.follow(out.events)
        return Outcome(out.events, refusal)

    @property
    def deadline_ms(self) -> int | None:
        """When the table next needs `TimePassed`."""
        current = self.rounds.current
        if current is None or not (current.settled or current.log.guarding):
            return self._sight.deadline_ms
        if self.rounds.held or (not current.settled and self._sight.watches_the_deal):
            return None
        return current.timed_from_ms + (current.setup.pay_ms if current.settled else current.guard_ms)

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
        """The game's own round, face-down cards and all. For simulated players only."""
        return self.rounds.current.log.round if self.rounds.current else None

    @property
    def at_rest(self) -> bool:
        """Between rounds, with no card or hold waiting, so that a checkpoint holds all there is to know."""
        return not (self.rounds.current or self._dealing.aside or self._dealing.waiting or self.alarms.holds)

    def view(self) -> View:
        return self._viewer.view(self.turn, self.phase)

    @property
    def guarding(self) -> bool:
        """Only the deal guard stands between the deal and the displays."""
        return self.rounds.log is not None and self.rounds.log.guarding and not self.rounds.held

    def is_for_after_the_guard(self, happened: AnyInput) -> bool:
        sent = _as_command(happened)
        return sent is not None and self.commands.is_for_after_the_guard(*sent, self.turn)

    def awaits_sensors(self, happened: AnyInput, settling: Collection[str]) -> bool:
        """Whether one of these, which began to change before this came, bears on what it does."""
        if not settling or self.rounds.held:
            return False
        sent, live = _as_command(happened), self.rounds.live
        is_card = isinstance(happened, inputs.CardRead | inputs.NoRead)
        if live is None or not (is_card or (sent and self.commands.is_of_play(sent[0]))):
            return is_card and self.rounds.current is None
        closes_spots = live.log.round.open_spots() if is_card else live.log.withheld or live.log.round.open_spots()
        return bool(closes_spots and (sent or self.card_sensors.in_use)) or any(
            name in self.card_sensors.levels for name in settling
        )

    def _decide(self, happened: AnyInput) -> Refusal | None:
        match happened:
            case inputs.CardRead() if happened.waits:
                self._dealing.waiting.append(happened.card)
            case inputs.CardRead():
                self._dealing.take(LoggedCard(happened.card, shoe_said=happened.said))
            case inputs.ShoeResult():
                compare_result(happened, self.rounds, len(self._dealing.aside), self.alarms)
            case inputs.Commanded() | inputs.KeyPressed():
                bounced = isinstance(happened, inputs.KeyPressed) and self.devices.is_bounce(happened.key)
                if not bounced and (sent := _as_command(happened)):
                    return self.commands.run(*sent, self.turn, self._end_wait)
            case inputs.SpotChanged():
                self.devices.sense(happened.spot, happened.on)
            case inputs.StackRead():
                self._stacks.read(
                    Spot.parse(happened.spot), happened.amount, "chips", unknown_chip=happened.unknown_chip
                )
            case inputs.SpotsSettled():
                self._dealing.take_waiting()
            case inputs.NoRead():
                self._dealing.take(LoggedCard(None, unread=True))
            case inputs.CutCardRead():
                if not isinstance(cut := self.commands.plan(_CUT_CARD, _THE_SHOE), Refusal):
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
                if self.guarding:
                    self._end_wait()
            case inputs.Stalled():
                self.devices.stalled()
            case inputs.Chattering():
                self.devices.chattering(happened.sensor)
            case inputs.TimePassed() | inputs.Noted():
                pass
            case _:
                assert_never(happened)
        return None

    def _end_wait(self, *, by_key: bool = True) -> None:
        """End whichever wait is running: the deal guard's, a card's for its sign, or the paying time."""
        live = self.rounds.live
        if live is None:
            self.rounds.close()
        elif live.log.guarding and not self._sight.watches_the_deal:
            live.log.release()
        elif by_key:
            self._landing.give_up_waiting()
        self._follow_through()

    def _follow_through(self) -> None:
        if sees := self.card_sensors.in_use:
            self._sight.follow()
        self._dealing.place()
        if sees:
            self._sight.follow()  # the cards just placed may have begun a round, or ended its deal
        self._dealing.announce()
        rounds, current, reads_chips = self.rounds, self.rounds.current, bool(self.bets.readings)
        # Chips that moved while the table was making sure are judged only once it has paid what they may have been for.
        was_unsure, self._unsure = self._unsure, reads_chips and (self._sight.is_waiting or rounds.held)
        if reads_chips:
            self._stacks.watch(ahead=was_unsure or self._unsure)
        if current and current.revision:
            rounds.conclude_revision(current, current.revision)
        elif current and not current.settled and not current.log.withheld:
            rounds.pay(current)
        if current:
            current.making_sure = sees and self._sight.is_waiting
            if not current.making_sure:
                self.bets.judge_gone(current)
        if reads_chips:
            self._stacks.check_payments()
        if was_unsure and not self._unsure:
            self._stacks.watch(ahead=False)
        if current and current.settled:
            compare_kept_result(current, self.alarms)
            self._dealing.play_aside()  # any card that is left is one too many
        if rounds.reopened and not rounds.held:
            rounds.close()
        awaited = self._decision_awaited()
        # Suggestions follow the chips, so a tap on one that was on show before they moved must be stale.
        chips_were, self._chips = self._chips, current and self.suggestions.are_called_for and current.log.chips()
        if awaited != self._awaited or (chips_were and self._chips and chips_were != self._chips):
            self._awaited, self.turn = awaited, self.turn + 1

    def _decision_awaited(self) -> object:
        current = self.rounds.current
        under_way = (current.log.version, current.settled) if current else (self.rounds.stage, self.shoe.burn_left)
        return self.out.round, under_way, tuple(self.alarms.holds), len(self._dealing.aside)


def _as_command(happened: AnyInput) -> tuple[BaseCommand, Sender] | None:
    if isinstance(happened, inputs.KeyPressed):
        return Press(id="key", do="press", key=happened.key), _WIRED_KEY
    return (
        (happened.command, Sender(happened.role, happened.who, happened.then))
        if isinstance(happened, inputs.Commanded)
        else None
    )
