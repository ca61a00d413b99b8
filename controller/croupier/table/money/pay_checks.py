"""Whether what a reader finds on a spot comes to what its payout lines say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from croupier.games.terms import Spot
from croupier.messages import events
from croupier.messages.events import CheckResult, Line
from croupier.messages.state import PayCheckView
from croupier.money import Limits
from croupier.table.alarms import Alarms
from croupier.table.outgoing import Outgoing
from croupier.words import Words, _


@dataclass(slots=True)
class PayCheck:
    lines: list[str]
    before: int | None  # the reading before the first of them that has not been seen paid
    expected: int | None
    highest: int | None = None  # the highest reading since
    now: int | None = None
    result: CheckResult | None = None  # None while it is open


class PayChecks:
    """Of one round. They outlast its paying time, since a dealer may, and end at the next round's first card."""

    def __init__(self, alarms: Alarms, out: Outgoing) -> None:
        self._alarms, self._out = alarms, out
        self.round = 0
        self.by_spot: dict[Spot, PayCheck] = {}

    def is_open(self, spot: Spot) -> bool:
        return spot in self.by_spot and self.by_spot[spot].result is None

    def follow(self, spot: Spot, lines: Sequence[Line], reading: int | None, round_: int) -> None:
        """`lines` are all that have fallen due on this antenna."""
        check, ids = self.by_spot.get(spot), [line.id for line in lines]
        if ids == (check.lines if check else []):
            return
        if check and not set(check.lines) <= set(ids):
            # A line was reversed, and nobody knows how much of it had been paid.
            self.give_up(spot)
            check.lines, check.before = ids, None
            return
        before, start = (check.before, check.expected) if check else (reading, reading)
        nets = [line.net for line in lines if not (check and line.id in check.lines)]
        expected = None if before is None or start is None or None in nets else start + sum(filter(None, nets))
        if check and check.result == "right":
            before = start  # the earlier lines' chips have moved, so a part payment is told from there
        self.round, self.by_spot[spot] = round_, PayCheck(ids, before, expected, before)
        if expected is None:
            self.give_up(spot)

    def read(self, amounts: Mapping[Spot, int | None]) -> None:
        for spot, check in self.by_spot.items():
            now = check.now = amounts.get(spot)
            if check.result is None and now is not None and check.before is not None and check.expected is not None:
                check.highest = max(check.highest or 0, now)
                if now == check.expected:
                    self._end(spot, "right")
                elif now > max(check.before, check.expected) or (now == 0 and check.highest > check.before):
                    self._end(spot, "wrong")
                elif now == 0:
                    self._end(spot, "unchecked")  # it may have been paid beside the antenna

    def give_up(self, spot: Spot) -> None:
        if self.is_open(spot):
            self._end(spot, "unchecked")

    def end_round(self) -> None:
        for spot, check in self.by_spot.items():
            if check.result is None:
                self._end(spot, "unchecked" if check.now is None else "wrong")
        self.by_spot = {}

    def _end(self, spot: Spot, result: CheckResult) -> None:
        check, out = self.by_spot[spot], self._out
        check.result = result
        seen = check.now if result == "right" else check.highest
        checked = events.PaymentChecked(
            seat=spot.seat, spot=spot.name, result=result, expected=check.expected, seen=seen, dealer=out.dealer
        )
        out.emit(checked, round_=self.round)
        if result == "wrong":
            self._alarms.raise_("wrong_pay", *spot, amounts=(check.expected, seen), round_=self.round)

    def view(self, limits: Limits) -> list[PayCheckView]:
        return [
            PayCheckView(
                seat=spot.seat,
                spot=spot.name,
                lines=check.lines,
                expected=check.expected,
                seen=check.now,
                status=check.result or "open",
                note=_note(spot.seat, check, limits),
            )
            for spot, check in self.by_spot.items()
        ]


def _note(seat: int, check: PayCheck, limits: Limits) -> Words | None:
    """Once chips have moved, and for as long as they lie there to be put right."""
    if (
        check.result not in (None, "wrong")
        or check.expected is None
        or check.now in (None, 0, check.before, check.expected)
    ):
        return None
    off = (check.now or 0) - check.expected
    text = _("{amount} over on seat {seat}") if off > 0 else _("{amount} short on seat {seat}")
    return text.fill(amount=limits.say(abs(off)), seat=seat)
