"""A round from its first card to the end of paying, and the results that stay on show after that."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final, Literal

from croupier.games.terms import Match
from croupier.messages import state
from croupier.messages.events import Adjustment, Line
from croupier.table.round import disclosure
from croupier.table.round.payouts import Payouts
from croupier.table.round.record import LoggedCard, RoundLog
from croupier.table.round.revision import Revision
from croupier.table.setup import Setup
from croupier.table.shoe.reports import ToldRound

RECENT_ROUNDS: Final = 8


@dataclass(slots=True, eq=False)
class OpenRound:
    number: int
    setup: Setup
    log: RoundLog
    payouts: Payouts
    begun: bool = False  # Whether `round_started` has been published.
    settled: bool = False
    voided: bool = False
    timed_from_ms: int = 0  # When the deal guard or the paying time began to run.
    is_quiet: bool = False  # The deal's count is complete, and the shoe has been still for the guard's time.
    offered_until_ms: int = 0  # Until then, a wired Next is too soon after the deal was shown to close any spot.
    settles_ms: int | None = None  # The round is over, but waits until then to be settled.
    weighed: object = None  # The state of the record and the evidence at the last verdict.
    doubted: tuple[int, ...] = ()  # The seats whose results that verdict left in doubt.
    asking: bool = False
    offered: set[Match] = field(default_factory=set)  # The dealer has had the chance to key a follow for these.
    # Their decisions entered the record after their cards, so nobody has yet said whether these bettors followed.
    follows_in_doubt: list[Match] = field(default_factory=list)
    told: ToldRound | None = None  # The round as it is told by a shoe that plays the game itself.
    large_lines: set[str] = field(default_factory=set)  # The ids of the lines that have raised `large_payout`.
    dead: list[int] = field(default_factory=list)  # The seats whose hands have been ruled dead.
    # After settlement
    revision: Revision | None = None
    adjustments: list[Adjustment] = field(default_factory=list)
    shoe_drawn: int | None = None  # The shoe's count when the round closed, if its cards were still in that count.

    def layout(self, aside: Iterable[LoggedCard] = ()) -> state.Layout:
        """Draws the round, with any cards of `aside` that lie in a hand and wait for their values."""
        seats, shared = disclosure.hands(self.log, aside)
        bank = shared.pop(self.log.game.spec.bank)
        return state.Layout(
            round=self.number,
            hands=seats,
            bank=bank,
            other_hands=shared,
            payouts=self.payouts.views(),
            undo=self.payouts.views(reversed_=True),
            voided=self.voided,
            adjustments=list(self.adjustments),
            dead=list(self.dead),
        )


class _Drawn:
    """A past round, which is drawn when it is first looked at, since a simulation never looks."""

    def __init__(self, draw: Callable[[], state.Layout]) -> None:
        self._draw = draw

    @cached_property
    def layout(self) -> state.Layout:
        return self._draw()

    @cached_property
    def in_brief(self) -> state.PastRound:
        return _in_brief(self.layout)


class History:
    def __init__(self, last: state.Layout | None = None, recent: Iterable[state.PastRound] = ()) -> None:
        self._last = _Drawn(lambda: last) if last else None
        self._recent = deque[_Drawn | state.PastRound](recent, maxlen=RECENT_ROUNDS)

    def add(self, draw: Callable[[], state.Layout]) -> None:
        self._last = _Drawn(draw)
        self._recent.appendleft(self._last)

    def take_back(self) -> None:
        """The latest round, which is being revised and will be added again."""
        self._recent.popleft()

    def last(self) -> state.Layout | None:
        return self._last.layout if self._last else None

    def recent(self) -> list[state.PastRound]:
        return [past.in_brief if isinstance(past, _Drawn) else past for past in self._recent]


def _in_brief(layout: state.Layout) -> state.PastRound:
    seats = sorted({*layout.hands, *(line.seat for line in layout.payouts)})
    own = [line for line in layout.payouts if line.bettor == "seat"]
    outcomes = {seat: _outcome([line for line in own if line.seat == seat]) for seat in seats}
    return state.PastRound(round=layout.round, voided=layout.voided, bank=layout.bank, seats=outcomes)


def _outcome(lines: Sequence[Line]) -> Literal["win", "lose", "push", "mixed"]:
    moved = {line.outcome for line in lines} - {"push"}
    if len(moved) < 2:
        return moved.pop() if moved else "push"
    if any(line.net is None for line in lines):
        return "mixed"
    net = sum(line.net or 0 for line in lines)
    return "win" if net > 0 else "lose" if net < 0 else "push"
