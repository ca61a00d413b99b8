"""The table itself: the one door to everything in this folder."""

from typing import Final, NamedTuple, assert_never

from croupier.games.game import Round
from croupier.games.terms import Refusal
from croupier.messages import events
from croupier.messages.commands import WIRED_KEYS, AnyCommand
from croupier.messages.events import InRound
from croupier.messages.state import View
from croupier.table import betting, dealing, devices, inputs, legality, paying, shift, views
from croupier.table.inputs import AnyInput
from croupier.table.play import Drawn
from croupier.table.situation import Memory, Sender, Situation

WIRED_KEY: Final = Sender("dealer", "(key)")
_THE_SHOE: Final = Sender("dealer", "(shoe)")


class Outcome(NamedTuple):
    events: list[InRound]
    refusal: Refusal | None  # of a command or a wired key


class Table:
    """A new table is `Table(Memory(setup))`, and its first input is `Started`."""

    def __init__(self, memory: Memory) -> None:
        self._s = Situation(memory)
        self._awaited = self._decision_awaited()

    def handle(self, happened: AnyInput, at_ms: int) -> Outcome:
        s = self._s
        s.events = []
        s.memory.now_ms = max(s.memory.now_ms, at_ms)
        deadline = self.deadline_ms
        if deadline is not None and deadline <= at_ms and not isinstance(happened, inputs.Started):
            self._expire()
        was_held = s.held
        refusal = self._apply(happened)
        if was_held and s.play:  # a hold stops both timers, and they start afresh
            s.play.quiet_from_ms, s.play.pay_until_ms = at_ms, at_ms + s.setup.pay_ms
        self._catch_up()
        return Outcome(s.events, refusal)

    @property
    def deadline_ms(self) -> int | None:
        """When the table next needs `TimePassed`."""
        s, play = self._s, self._s.play
        if play is None or not (play.settled or play.guarding) or s.held:
            return None
        return play.pay_until_ms if play.settled else play.quiet_from_ms + s.setup.deal_guard_ms

    @property
    def now_ms(self) -> int:
        return self._s.memory.now_ms

    @property
    def round(self) -> int:
        return self._s.memory.round

    @property
    def phase(self) -> str:
        return self._s.phase

    @property
    def game_round(self) -> Round | None:
        """The game's own round, face-down cards and all. For simulated players only."""
        return self._s.play.round if self._s.play else None

    def view(self) -> View:
        return views.view(self._s)

    def checkpoint(self) -> Memory | None:
        """All that is needed to go on from here, if the table is at rest between rounds."""
        s = self._s
        if s.play or s.aside or s.holds or s.waiting:
            return None
        views.draw_ended_rounds(s)
        return s.memory

    def closes_bets(self, happened: AnyInput) -> bool:
        """Whether this may close spots, so that chips which are still settling should be counted first."""
        s = self._s
        if isinstance(happened, inputs.CardRead | inputs.NoRead):
            return s.play is None and not s.held
        do = happened.key if isinstance(happened, inputs.KeyPressed) else None
        if isinstance(happened, inputs.Commanded):
            do = happened.command.do
        return bool(s.live and do in ("next", *s.game.moves) and (s.live.withheld or s.live.round.open_spots()))

    def _apply(self, happened: AnyInput) -> Refusal | None:
        s = self._s
        match happened:
            case inputs.CardRead(waits=True):
                s.waiting.append(happened.card)
            case inputs.CardRead():
                dealing.take_card(s, Drawn(happened.card))
            case inputs.Commanded():
                return self._command(happened.command, Sender(happened.role, happened.who))
            case inputs.KeyPressed():
                return self._press(happened.key)
            case inputs.SpotChanged():
                betting.sense(s, happened.spot, happened.on)
            case inputs.SpotsSettled():
                devices.take_waiting_cards(s)
            case inputs.NoRead():
                dealing.take_card(s, Drawn(None, unread=True))
            case inputs.CutCardRead():
                if not s.checking and not isinstance(cut := shift.plan_cut_card(s, _THE_SHOE), Refusal):
                    cut()
            case inputs.LinkUp():
                devices.link_up(s, happened.device, happened.spots)
            case inputs.LinkDown():
                devices.link_down(s, happened.device)
            case inputs.Started():
                devices.start(s, happened)
            case inputs.Faulted():
                devices.fault(s, happened.card)
            case inputs.TimePassed() | inputs.Noted():
                pass
            case _:
                assert_never(happened)
        return None

    def _press(self, key: str) -> Refusal | None:
        memory = self._s.memory
        last = memory.pressed_ms.get(key)
        if last is not None and memory.now_ms - last < memory.setup.key_guard_ms:
            return None
        memory.pressed_ms[key] = memory.now_ms
        return self._command(WIRED_KEYS[key], WIRED_KEY)

    def _command(self, command: AnyCommand, sender: Sender) -> Refusal | None:
        s = self._s
        refusal = legality.admitted(s, command, sender)
        if refusal is None and legality.ends_the_wait(s, command):
            self._expire()
        plan = refusal or legality.plan(s, command, sender)
        if isinstance(plan, Refusal):
            s.emit(events.ActionRefused(do=command.do, code=plan.code, by=sender.by, dealer=s.dealer))
            return plan
        plan()
        return None

    def _expire(self) -> None:
        """End whichever of the deal guard and the paying time is running."""
        s = self._s
        if s.live:
            s.live.release()
        else:
            paying.close_round(s)
        self._catch_up()

    def _catch_up(self) -> None:
        """After any change: play the cards that fit, and publish what follows from the round as it now stands."""
        s = self._s
        play = s.play
        if play and play.misfit and not s.holding("round_inconsistent"):
            s.hold("round_inconsistent")
        if play and not play.begun and not s.aside:
            s.play = None  # the no-read that closed the bets was no card
            if s.next_setup:
                paying.adopt(s, s.next_setup)
        if s.aside:
            dealing.play_aside(s)
        dealing.announce(s)
        play = s.play
        if play and not play.settled and play.in_the_open:
            betting.follow_open_spots(s, play)
            if not s.held:
                paying.pay(s, play)
                dealing.play_aside(s)
        awaited = self._decision_awaited()
        if awaited != self._awaited:
            self._awaited = awaited
            s.memory.turn += 1

    def _decision_awaited(self) -> tuple[object, ...]:
        s = self._s
        under_way = (s.play.version, s.play.settled) if s.play else (s.stage, s.shoe.burn_left)
        return s.memory.round, under_way, tuple(s.holds), len(s.aside)
