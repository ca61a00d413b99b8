"""The pit's alarms that concern the whole floor, and no one table."""

import logging
from collections.abc import Mapping
from typing import Final, Literal

from croupier.journal.times import rfc3339
from croupier.pit.archive.reads import administration
from croupier.pit.archive.reads.administration import FloorAlarm
from croupier.pit.archive.writer import Archive
from croupier.words import Words, _

log = logging.getLogger(__name__)

FloorAlarmCode = Literal["archive_restored", "certificate_expiring"]

WARNED_DAYS_BEFORE: Final = (60, 14, 0)

_DAY_MS: Final = 86_400_000

NAMES: Final[dict[str, Words]] = {
    "archive_restored": _("Archive restored"),
    "certificate_expiring": _("Certificate expiring"),
}

_LOST: Final = _(
    "The archive has gone back to an earlier state. The tables’ events are fetched again, but the entries that are "
    "listed here are lost. Enter them again, and find out who restored it."
)
_NOTHING_LOST: Final = _(
    "The archive has gone back to an earlier state. The tables’ events are fetched again, and nothing that was entered "
    "at this pit is lost. Find out who restored it."
)
_PERHAPS_LOST: Final = _(
    "The archive has been restored or copied. The tables’ events are fetched again, but later drops, closed days, "
    "notes, acknowledgements and suspensions may be lost. Check them against the paper records."
)
_EXPIRING: Final = {
    "floor": _(
        "A certificate of the floor is good only until {date}. After that, tables cannot reach the floor’s broker. "
        "Have a technician renew it."
    ),
    "page": _(
        "The certificate of the pit’s page is good only until {date}. Have a technician renew it, and restart the pit."
    ),
}


def words_of(alarm: FloorAlarm) -> Words:
    about = alarm.about
    if alarm.code == "certificate_expiring":
        return _EXPIRING[about["of"]].fill(date=rfc3339(about["ends_ms"])[:10])
    return _PERHAPS_LOST if not about["listed_whole"] else _LOST if about["entered"] else _NOTHING_LOST


class FloorAlarms:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._all: list[FloorAlarm] = []

    @property
    def open(self) -> list[FloorAlarm]:
        return [each for each in self._all if each.answer is None]

    def recall(self) -> None:
        self._all = administration.floor_alarms(self._archive.db)

    def raise_(self, code: FloorAlarmCode, **about: object) -> None:
        self._archive.note("floor_alarm", {"code": code, **about})
        self.recall()
        log.warning("ALARM %s. %s", code, words_of(self._all[-1]).en)

    def acknowledge(self, alarm: int, by: str, reason: str) -> bool:
        """Gives False if it is not open."""
        self.recall()
        if found := next((each for each in self.open if each.alarm == alarm), None):
            self._archive.note("floor_acknowledged", {"alarm": alarm, "by": by, "reason": reason, "code": found.code})
        return found is not None

    def mind_certificates(self, ends_ms: Mapping[str, int | None]) -> None:
        """Raises an alarm at each of `WARNED_DAYS_BEFORE`, since the first may be answered and then forgotten."""
        now_ms = self._archive.clock_ms()
        for of, end_ms in ends_ms.items():
            reached = [days for days in WARNED_DAYS_BEFORE if end_ms and now_ms >= end_ms - days * _DAY_MS]
            about = {"of": of, "ends_ms": end_ms, "days": min(reached, default=None)}
            if reached and not self._has(about):
                self._archive.chain.lock()
                self.recall()  # Another pit may just have raised it.
                if not self._has(about):
                    self.raise_("certificate_expiring", **about)

    def _has(self, about: Mapping[str, object]) -> bool:
        return any(about.items() <= each.about.items() for each in self._all)
