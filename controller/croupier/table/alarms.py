"""The open alarms. A hold is one that stops play until it is answered."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from croupier.messages import events
from croupier.messages.events import AlarmCode
from croupier.table.outgoing import Outgoing
from croupier.table.round.record import LoggedCard
from croupier.words import Words

MAX_OPEN_ALARMS: Final = 50


@dataclass(frozen=True, slots=True)
class Alarm:
    id: int
    code: AlarmCode
    round: int
    seat: int | None = None
    spot: str | None = None
    device: str | None = None
    detail: Words | None = None
    amounts: tuple[int | None, int | None] | None = None  # The amount that was expected, and the amount that was seen.


@dataclass(frozen=True, slots=True)
class Hold:
    id: int
    code: AlarmCode
    card: LoggedCard | None = None
    cause: str = ""  # It tells apart the causes that share a code.


class Alarms:
    def __init__(self, out: Outgoing) -> None:
        self._out = out
        self.open: list[Alarm] = []
        self.holds: list[Hold] = []
        self.last_id = 0

    def raise_(
        self,
        code: AlarmCode,
        seat: int | None = None,
        spot: str | None = None,
        *,
        device: str | None = None,
        detail: Words | None = None,
        amounts: tuple[int | None, int | None] | None = None,
        amount: int | None = None,
        round_: int | None = None,
    ) -> None:
        if len(self.open) >= MAX_OPEN_ALARMS:
            self.clear([min(self.open, key=lambda alarm: alarm.code not in ("late_bet", "bet_removed"))])
        self.last_id += 1
        self.open.append(Alarm(self.last_id, code, round_ or self._out.round, seat, spot, device, detail, amounts))
        expected, seen = amounts or (None, None)
        raised = events.AlarmRaised(
            alarm=self.last_id,
            code=code,
            holds=False,
            seat=seat,
            spot=spot,
            device=device,
            expected=expected,
            seen=seen,
            amount=amount,
            dealer=self._out.dealer,
        )
        self._out.emit(raised, round_=round_)

    def raise_once(self, code: AlarmCode, seat: int | None, spot: str) -> None:
        """Raises it unless the same alarm is still open."""
        if all((alarm.code, alarm.seat, alarm.spot) != (code, seat, spot) for alarm in self.open):
            self.raise_(code, seat, spot)

    def raise_once_for_a_round(self, code: AlarmCode, round_: int | None = None) -> None:
        """Raises it unless it is open for that round, which by default is the one that the table is at."""
        if all((alarm.code, alarm.round) != (code, round_ or self._out.round) for alarm in self.open):
            self.raise_(code, round_=round_)

    def suspect(self, sensor: str) -> None:
        owner, _dot, name = sensor.partition(".")
        self.raise_once("sensor_suspect", *((int(owner), name) if owner.isdigit() else (None, sensor)))

    def hold(self, code: AlarmCode, card: LoggedCard | None = None, cause: str = "") -> None:
        self.last_id += 1
        self.holds.append(Hold(self.last_id, code, card, cause))
        self._out.emit(events.AlarmRaised(alarm=self.last_id, code=code, holds=True, dealer=self._out.dealer))

    def holding(self, code: AlarmCode) -> list[Hold]:
        return [hold for hold in self.holds if hold.code == code]

    def clear(self, alarms: Iterable[Alarm | Hold], by: str | None = None, reason: str | None = None) -> None:
        for alarm in list(alarms):
            if isinstance(alarm, Hold):
                self.holds.remove(alarm)
            else:
                self.open.remove(alarm)
            self._out.emit(events.AlarmCleared(alarm=alarm.id, code=alarm.code, by=by, reason=reason))
