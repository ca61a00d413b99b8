"""The table: one input in, events out. It has no clock, thread, I/O or randomness.

Each input takes the same way. It is decided and recorded by the part that it concerns. Then the cards set aside are
placed, what has changed is disclosed, and what the round now shows is paid.
"""

from typing import Final, NamedTuple, assert_never

from croupier.games.round import Round
from croupier.games.terms import Refusal
from croupier.messages.commands import BaseCommand, CutCard, Press
from croupier.messages.events import InRound
from croupier.messages.state import View
from croupier.table import inputs
from croupier.table.alarms import Alarms
from croupier.table.bets import Bets
from croupier.table.commands.rows import Commands
from croupier.table.dealing import Dealing
from croupier.table.devices import Devices
from croupier.table.inputs import AnyInput
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.prompts import Prompts
from croupier.table.round_log import LoggedCard
from croupier.table.rounds import Rounds
from croupier.table.setup import Setup
from croupier.table.shoe_count import ShoeCount
from croupier.table.suggestions import Suggestions
from croupier.table.view import Viewer

_WIRED_KEY: Final = Sender("dealer", "(key)")
_THE_SHOE: Final = Sender("dealer", "(shoe)")
_CUT_CARD: Final = CutCard(id="shoe", do="cut_card")


class Outcome(NamedTuple):
    events: list[InRound]
    refusal: Refusal | None  # of a command or a wired key


class Table:
    """Its first input is `Started`. Its parts are in view only so that a checkpoint can save and restore them."""

    def __init__(self, setup: Setup, shoe: ShoeCount | None = None) -> None:
        out = self.out = Outgoing()
        shoe = self.shoe = shoe or ShoeCount()
        alarms = self.alarms = Alarms(out)
        bets = self.bets = Bets(alarms, out)
        rounds = self.rounds = Rounds(setup, bets, shoe, alarms, out)
        dealing = self._dealing = Dealing(rounds, bets, shoe, alarms, out)
        self.devices = Devices(rounds, dealing, bets, alarms, out)
        prompts = Prompts(rounds, shoe, alarms)
        suggestions = self.suggestions = Suggestions(rounds, dealing, alarms)
        self.commands = Commands(rounds, dealing, bets, shoe, alarms, prompts, suggestions, out)
        self._viewer = Viewer(
            rounds, dealing, bets, shoe, alarms, self.devices, prompts, suggestions, self.commands, out
        )
        self.turn = 0
        self._awaited: object = None

    def handle(self, happened: AnyInput, at_ms: int) -> Outcome:
        out = self.out
        out.events, out.now_ms = [], max(out.now_ms, at_ms)
        self._awaited = self._awaited or self._decision_awaited()
        deadline = self.deadline_ms
        if deadline is not None and deadline <= at_ms and not isinstance(happened, inputs.Started | inputs.Stalled):
            self._end_wait()
        was_held = self.rounds.held
        refusal = self._decide(happened)
        if was_held and self.rounds.current:  # a hold stops the timer, and it starts afresh
            self.rounds.current.timed_from_ms = at_ms
        if was_held and not self.rounds.held:
            self._dealing.last_card_ms = None  # the pause was for the hold
        self._follow_through()
        return Outcome(out.events, refusal)

    @property
    def deadline_ms(self) -> int | None:
        """When the table next needs `TimePassed`."""
        current = self.rounds.current
        if current is None or not (current.settled or current.log.guarding) or self.rounds.held:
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

    def closes_bets(self, happened: AnyInput) -> bool:
        """Whether this may close spots, so that chips which are still settling should be counted first."""
        if isinstance(happened, inputs.CardRead | inputs.NoRead):
            return self.rounds.current is None and not self.rounds.held
        sent, live = _as_command(happened), self.rounds.live
        return bool(
            sent and live and self.commands.is_of_play(sent[0]) and (live.log.withheld or live.log.round.open_spots())
        )

    def _decide(self, happened: AnyInput) -> Refusal | None:
        match happened:
            case inputs.CardRead(waits=True):
                self._dealing.waiting.append(happened.card)
            case inputs.CardRead():
                self._dealing.take(LoggedCard(happened.card))
            case inputs.Commanded() | inputs.KeyPressed():
                bounced = isinstance(happened, inputs.KeyPressed) and self.devices.is_bounce(happened.key)
                if not bounced and (sent := _as_command(happened)):
                    return self.commands.run(*sent, self.turn, self._end_wait)
            case inputs.SpotChanged():
                self.devices.sense(happened.spot, happened.on)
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

    def _end_wait(self) -> None:
        """End whichever of the deal guard and the paying time is running."""
        if live := self.rounds.live:
            live.log.release()
        else:
            self.rounds.close()
        self._follow_through()

    def _follow_through(self) -> None:
        self._dealing.place()
        self._dealing.announce()
        rounds, current = self.rounds, self.rounds.current
        if current and current.revision:
            rounds.conclude_revision(current, current.revision)
        elif current and not current.settled and not current.log.withheld:
            rounds.pay(current)
        if current and current.settled:
            self._dealing.play_aside()  # any card that is left is one too many
        if rounds.reopened and not rounds.held:
            rounds.close()
        awaited = self._decision_awaited()
        if awaited != self._awaited:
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
