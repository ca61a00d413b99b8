"""Closing a gaming day. Its figures go into the archive's chain, and any later change is shown beside them."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from operator import attrgetter
from typing import Any, Final

from pydantic_core import from_json, to_json

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads import closed_days
from croupier.pit.archive.reads.closed_days import ClosedDay
from croupier.pit.archive.writer import Archive
from croupier.pit.day.calendar import Calendar, GamingShift
from croupier.pit.day.figures import CORRECTED, SUMS, Figures, Heading, SignedCount
from croupier.words import _

ALREADY_CLOSED: Final = _("That day has been closed already. Show it again to see by whom.")

# A stored row is read by these names, so none is ever renamed. Its sums follow them.
_ABOUT: Final = ("simulated", "currency", "decimals", "game", "table", "shift", "stream", "first", "last", "notes")
_KEPT_SUMS: Final = tuple(name for name in SUMS if name not in CORRECTED)

_kept_sums: Final = attrgetter(*_KEPT_SUMS)


@dataclass(frozen=True, slots=True)
class DayClosing:
    day: date
    by_shift: Sequence[Figures]
    incomplete: Collection[str]

    @property
    def digest(self) -> str:
        """The page sends it back, so that nobody closes other figures than those that they read."""
        return hashlib.sha256(to_json(_kept(self.by_shift))).hexdigest()

    def enter(self, archive: Archive, by: str) -> bool:
        """Gives False if the day is closed already."""
        day = self.day.isoformat()
        if closed_days.between(archive.db, day, day):
            return False
        archive.note(
            "day_closed", {"day": day, "by": by, "incomplete": sorted(self.incomplete), **_kept(self.by_shift)}
        )
        return True


def _kept(by_shift: Iterable[Figures]) -> dict[str, object]:
    rows = [
        (*each.of[:5], each.of.shift, each.stream, each.first, each.last, sorted(each.notes), *_kept_sums(each))
        for each in by_shift
    ]
    return {"columns": (*_ABOUT, *_KEPT_SUMS), "rows": rows}


def as_closed(db: Database, calendar: Calendar, closed: Sequence[ClosedDay], now: list[Figures]) -> list[Figures]:
    """`now`, but with each of these days as it was closed, and what has changed since in its `corrected` sums."""
    by_day: defaultdict[date | None, list[Figures]] = defaultdict(list)
    for each in now if closed else ():
        by_day[each.of.day].append(each)
    any_differs = False
    for of_day in closed:
        day, body = date.fromisoformat(of_day.day), closed_days.body_of(db, of_day)
        # Most days are still just as they were, and their record ends with the same text.
        if not body.endswith(to_json(_kept(by_day[day])).decode().removeprefix("{")):
            any_differs, by_day[day] = True, _beside(_stored(day, from_json(body)), by_day[day])
            _date(db, calendar.whole(day), of_day, [each for each in by_day[day] if each.now])
    if not any_differs:
        return now
    shown = (each for of_a_day in by_day.values() for each in of_a_day)
    return sorted(shown, key=lambda each: (each.of.table, each.of.simulated, each.of.day, each.of.shift))


def _beside(stored: Iterable[Figures], now: Iterable[Figures]) -> list[Figures]:
    shown, live = ({each.of: each for each in among} for among in (stored, now))
    for of in {**shown, **live}:
        then, since = shown.get(of) or Figures(of=of, stream=live[of].stream), live.get(of) or Figures(of=of)
        changes = {name: getattr(since, what) - getattr(then, what) for name, what in CORRECTED.items()}
        if any(changes.values()):
            shown[of] = replace(then, notes=then.notes | {"corrected"}, now=since, **changes)
    return list(shown.values())


def _stored(day: date, body: dict[str, Any]) -> Iterator[Figures]:
    names = body["columns"][len(_ABOUT) :]
    for simulated, currency, decimals, game, table, shift, stream, first, last, notes, *sums in body["rows"]:
        yield Figures(
            of=Heading(simulated, currency, decimals, game, table, day, shift),
            stream=stream,
            first=first and SignedCount(*first),
            last=last and SignedCount(*last),
            notes=set(notes),
            **dict(zip(names, sums, strict=True)),
        )


def _date(db: Database, whole: GamingShift, closed: ClosedDay, corrected: Sequence[Figures]) -> None:
    """Dates each correction by the last entry that bears on it, or else by the last of that day's play to arrive."""
    records = [each.now.latest_record if each.now else 0 for each in corrected]
    if any(record < closed.record for record in records):
        late = closed_days.last_play_received(db, closed, whole.from_ms, whole.to_ms)
        pairs = zip(corrected, records, strict=True)
        records = [record if record > closed.record else late.get(each.of.table, 0) for each, record in pairs]
    times = closed_days.times_received(db, set(records))
    for each, record in zip(corrected, records, strict=True):
        each.corrected_ms = times.get(record)
