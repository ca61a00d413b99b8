"""Closing a gaming day. Its figures go into the archive's chain, and any later change is shown beside them."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from operator import attrgetter
from typing import Any, Final

from pydantic_core import from_json, to_json

from croupier.pit.archive import closed_days
from croupier.pit.archive.closed_days import ClosedDay
from croupier.pit.archive.database import Database
from croupier.pit.archive.writer import Archive
from croupier.pit.day.calendar import Calendar
from croupier.pit.day.figures import CORRECTED, SUMS, Count, Figures, Heading
from croupier.words import _

ALREADY_CLOSED: Final = _("That day has been closed already. Show it again to see by whom.")

# A stored row is read by these names, so none is ever renamed. Its sums follow them.
_ABOUT: Final = ("simulated", "currency", "decimals", "game", "table", "shift", "stream", "first", "last", "notes")
_KEPT_SUMS: Final = tuple(name for name in SUMS if name not in CORRECTED)

_correctable: Final = attrgetter(*CORRECTED.values())


@dataclass(frozen=True, slots=True)
class Closing:
    day: date
    by_shift: Sequence[Figures]
    incomplete: Collection[str]

    @property
    def digest(self) -> str:
        """The page sends it back, so that nobody closes other figures than those that they read."""
        return hashlib.sha256(to_json(self._rows())).hexdigest()

    def enter(self, archive: Archive, by: str) -> bool:
        """False if the day is closed already."""
        day = self.day.isoformat()
        if closed_days.between(archive.db, day, day):
            return False
        figures = {"columns": (*_ABOUT, *_KEPT_SUMS), "rows": self._rows()}
        archive.note("day_closed", {"day": day, "by": by, "incomplete": sorted(self.incomplete), **figures})
        return True

    def _rows(self) -> list[list[object]]:
        return [
            [
                *(*each.of[:5], each.of.shift, each.stream, each.first, each.last, sorted(each.notes)),
                *(getattr(each, name) for name in _KEPT_SUMS),
            ]
            for each in self.by_shift
        ]


def as_closed(db: Database, calendar: Calendar, closed: Iterable[ClosedDay], now: list[Figures]) -> list[Figures]:
    """`now`, but with each of these days as it was closed, and what has changed since in its `corrected` sums."""
    days = {date.fromisoformat(each.day): each for each in closed}
    if not days:
        return now
    shown = {each.of: each for day, of in days.items() for each in _stored(day, from_json(closed_days.body_of(db, of)))}
    live = {each.of: each for each in now}
    corrected: list[tuple[Figures, ClosedDay, int]] = []
    for of in {**live, **shown}:
        if of.day is None or of.day not in days:
            shown[of] = live[of]
            continue
        then, since = shown.get(of) or Figures(of=of, stream=live[of].stream), live.get(of) or Figures(of=of)
        if _correctable(since) != _correctable(then):
            for name, of_what in CORRECTED.items():
                setattr(then, name, getattr(since, of_what) - getattr(then, of_what))
            then.notes.add("corrected")
            then.now = since
            shown[of] = then
            corrected.append((then, days[of.day], since.latest_record))
    _date(db, calendar, corrected)
    return sorted(shown.values(), key=lambda each: (each.of.table, each.of.simulated, each.of.day, each.of.shift))


def _stored(day: date, body: dict[str, Any]) -> Iterator[Figures]:
    names = body["columns"][len(_ABOUT) :]
    for simulated, currency, decimals, game, table, shift, stream, first, last, notes, *sums in body["rows"]:
        yield Figures(
            of=Heading(simulated, currency, decimals, game, table, day, shift),
            stream=stream,
            first=first and Count(*first),
            last=last and Count(*last),
            notes=set(notes),
            **dict(zip(names, sums, strict=True)),
        )


def _date(db: Database, calendar: Calendar, corrected: Sequence[tuple[Figures, ClosedDay, int]]) -> None:
    """By the last entry that bears on each, or else by the table's last play of that day to arrive."""
    late_play: dict[str, dict[str, int]] = {}
    records = []
    for figures, closed, latest_record in corrected:
        if latest_record < closed.record and closed.day not in late_play:
            whole = calendar.whole(date.fromisoformat(closed.day))
            late_play[closed.day] = closed_days.last_play_received(db, closed, whole.from_ms, whole.to_ms)
        records.append(
            latest_record if latest_record > closed.record else late_play[closed.day].get(figures.of.table, 0)
        )
    times = closed_days.times_received(db, set(records))
    for (figures, _closed, _latest), record in zip(corrected, records, strict=True):
        figures.corrected_ms = times.get(record)
