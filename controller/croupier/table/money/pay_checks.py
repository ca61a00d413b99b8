"""A reader's watch over one payment: what the spot held, what it should come to hold, and what became of it."""

from dataclasses import dataclass
from typing import Literal

from croupier.games.terms import Spot
from croupier.messages.events import CheckResult
from croupier.messages.state import PayCheckView
from croupier.money import Limits
from croupier.table.money.spot_readings import STEADY_MS
from croupier.words import _

Seen = Literal["right", "over", "left_wrong", "left_unpaid", "came_back"]


@dataclass(slots=True)
class PayCheck:
    lines: list[str]
    before: int | None  # The reading before any of what is still owed had moved.
    expected: int | None
    highest: int | None = None  # The highest reading since then.
    now: int | None = None
    result: CheckResult | None = None  # This is None until a result has been published.
    is_open: bool = True  # The reader still decides what has moved.
    held: int = 0  # What the spot held when chips were last seen on it.
    left: bool = False  # The stack has gone, so whatever comes now may be the next bet.
    since_ms: int | None = None  # When an overpayment began, or when an unpaid stack left.
    is_whole: bool = True  # Every stack on the antenna has its line.
    reopened: bool = False  # The spot had been right before.

    @property
    def progress(self) -> int:
        """What the reader has seen go to the player, while the check is open."""
        return self.held - self.before if self.is_open and self.before is not None else 0

    @property
    def awaits_more_lines(self) -> bool:
        """Once a correction has been made good, any further line starts a check of its own."""
        return not (self.is_whole or (self.reopened and self.result == "right"))

    @property
    def deadline_ms(self) -> int | None:
        waits = self.is_open and self.result is None and self.since_ms is not None
        return self.since_ms + STEADY_MS if waits and self.since_ms is not None else None

    def can_go_on_from(self, reading: int | None) -> bool:
        """Whether a reader that was lost finds the spot as it left it, or as it should come to be."""
        was_cut_off = not (self.is_open or self.left or self.expected is None)
        return was_cut_off and reading in (self.held, self.expected)

    def allow_for_a_stake(self, reading: int | None, stake: int | None) -> None:
        """A whole stake that is put on a stack that is partly collected does not undo the collection."""
        if not (self.is_open and stake and reading and self.now and self.highest) or reading != self.now + stake:
            return
        if self.progress < 0 and reading != self.highest:
            self.highest += stake

    def read(self, now: int | None, now_ms: int) -> Seen | None:
        self.now = now
        if now is None or self.before is None or self.expected is None:
            self.since_ms = None if self.is_open else self.since_ms
            return None
        if not self.is_open:
            is_back = self.left and now == self.before and now_ms < (self.since_ms or 0) + STEADY_MS
            return "came_back" if is_back and self.result == "unchecked" else None
        if self.left:
            # The rest can be put on the spot. But chips that follow an overpayment do not give it back.
            return "right" if self.held < self.expected and now in (self.expected, self.expected - self.held) else None
        self.highest = max(self.highest or 0, now)
        if now and not self.is_whole:  # The seat is still playing, so chips that were added are a further stake.
            now = max(0, now - max(0, self.highest - max(self.before, self.expected)))
        if now == self.expected and (now or self.held <= self.before):  # A loser that was paid has not been collected.
            return "right"
        if now == 0 and self.highest:
            # A player picks a stack up in several moves, so a short one is taken to have left at its fullest.
            self.held, self.left = self.held if self.held > self.expected else self.highest, True
            return "left_wrong" if self.highest > self.before else "left_unpaid"
        self.held = now
        is_over = self.is_whole and now > max(self.before, self.expected)
        self.since_ms = None if not is_over else now_ms if self.since_ms is None else self.since_ms
        return "over" if (due_ms := self.deadline_ms) is not None and due_ms <= now_ms else None

    def view(self, spot: Spot, limits: Limits) -> PayCheckView:
        note, off = None, (self.now or 0) - (self.expected or 0)
        if self.is_open and not self.left and off and self.now not in (None, 0, self.before):
            text = _("{amount} over on seat {seat}") if off > 0 else _("{amount} short on seat {seat}")
            note = text.fill(amount=limits.say(abs(off)), seat=spot.seat)
        return PayCheckView(
            seat=spot.seat,
            spot=spot.name,
            lines=self.lines,
            expected=self.expected,
            seen=self.now,
            status=self.result or "open",
            note=note,
        )
