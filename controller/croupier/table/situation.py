"""All that a table knows. The modules beside this one change it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from croupier.cards import Card
from croupier.games.terms import Refusal, Source
from croupier.messages import events
from croupier.messages.events import AlarmCode, DeckReport, Event, InRound
from croupier.messages.state import Layout, PastRound
from croupier.table.felt import Felt
from croupier.table.play import Drawn, Play
from croupier.table.setup import Setup
from croupier.table.shoe import Shoe
from croupier.words import Words

MAX_OPEN_ALARMS: Final = 50

# Either why a command is refused, or what it will do. Making a plan changes nothing.
Plan = Refusal | Callable[[], None]


class Sender(NamedTuple):
    role: str
    who: str

    @property
    def by(self) -> str:
        return f"{self.role}/{self.who}"

    @property
    def source(self) -> Source:
        return "platform" if self.role == "platform" else "keyed"


@dataclass(frozen=True, slots=True)
class Alarm:
    """One that does not stop play."""

    id: int
    code: AlarmCode
    round: int
    seat: int | None = None
    spot: str | None = None
    device: str | None = None
    detail: Words | None = None


@dataclass(frozen=True, slots=True)
class Hold:
    id: int
    code: AlarmCode
    card: Drawn | None = None
    cause: str = ""  # tells apart the causes that share a code


@dataclass(slots=True)
class Memory:
    """What a table carries from one round into the next. A checkpoint is this and nothing more."""

    setup: Setup
    now_ms: int = 0
    round: int = 1
    turn: int = 0
    dealer: str | None = None
    felt: Felt = field(default_factory=Felt)
    shoe: Shoe = field(default_factory=Shoe)
    modules: dict[str, list[str]] = field(default_factory=dict)
    links: dict[str, bool | None] = field(default_factory=dict)
    pressed_ms: dict[str, int] = field(default_factory=dict)
    alarms: list[Alarm] = field(default_factory=list)
    last_alarm: int = 0
    check_no_reads: int | None = None  # not None during a read-through
    last_check: DeckReport | None = None
    last_layout: Layout | None = None
    recent: list[PastRound] = field(default_factory=list)


class Situation:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.felt, self.shoe = memory.felt, memory.shoe
        self.game = memory.setup.make_game()
        self.next_setup: Setup | None = None  # a changed config waits for the open round to end
        self.play: Play | None = None
        self.ended: list[tuple[int, Play]] = []  # rounds not yet drawn into `last_layout` and `recent`
        self.aside: list[Drawn] = []
        self.waiting: list[Card] = []  # read, and waiting for spots to settle
        self.holds: list[Hold] = []
        self.events: list[InRound] = []

    @property
    def setup(self) -> Setup:
        return self.memory.setup

    @property
    def dealer(self) -> str | None:
        return self.memory.dealer

    @property
    def live(self) -> Play | None:
        """The round, between its first card and its settlement."""
        return None if self.play is None or self.play.settled else self.play

    @property
    def held(self) -> bool:
        return bool(self.holds or (self.play and self.play.asked()))

    @property
    def checking(self) -> bool:
        return self.memory.check_no_reads is not None

    @property
    def phase(self) -> str:
        return "held" if self.held else self.stage

    @property
    def stage(self) -> str:
        """The phase under any hold."""
        if play := self.play:
            return "paying" if play.settled else "dealing" if play.withheld else play.round.phase
        if self.checking:
            return "checking"
        return "shuffling" if self.shoe.cut else "burning" if self.shoe.burn_left else "betting"

    def emit(self, event: Event, *, round_: int | None = None, secret: Card | None = None) -> None:
        self.events.append(InRound(round_ or self.memory.round, event, secret))

    def raise_alarm(
        self,
        code: AlarmCode,
        *,
        seat: int | None = None,
        spot: str | None = None,
        device: str | None = None,
        detail: Words | None = None,
    ) -> None:
        alarms = self.memory.alarms
        if len(alarms) >= MAX_OPEN_ALARMS:
            self.clear(min(alarms, key=lambda alarm: alarm.code not in ("late_bet", "bet_removed")))
        alarm = Alarm(self._next_alarm(), code, self.memory.round, seat, spot, device, detail)
        alarms.append(alarm)
        self.emit(
            events.AlarmRaised(alarm=alarm.id, code=code, seat=seat, spot=spot, device=device, dealer=self.dealer)
        )

    def hold(self, code: AlarmCode, card: Drawn | None = None, cause: str = "") -> None:
        hold = Hold(self._next_alarm(), code, card, cause)
        self.holds.append(hold)
        self.emit(events.AlarmRaised(alarm=hold.id, code=code, dealer=self.dealer))

    def holding(self, code: AlarmCode) -> list[Hold]:
        return [hold for hold in self.holds if hold.code == code]

    def clear(self, alarm: Alarm | Hold, by: str | None = None, reason: str | None = None) -> None:
        if isinstance(alarm, Hold):
            self.holds.remove(alarm)
        else:
            self.memory.alarms.remove(alarm)
        self.emit(events.AlarmCleared(alarm=alarm.id, code=alarm.code, by=by, reason=reason))

    def clear_holds(self, code: AlarmCode, by: str | None, card: Drawn | None = None) -> None:
        for hold in self.holding(code):
            if card is None or hold.card is card:
                self.clear(hold, by)

    def _next_alarm(self) -> int:
        self.memory.last_alarm += 1
        return self.memory.last_alarm
