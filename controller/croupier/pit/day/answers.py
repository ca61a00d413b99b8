"""What the page and `croupier report` may ask about a gaming day."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from datetime import date
from typing import IO, Any, Final

from croupier.journal.times import now_ms
from croupier.pit.archive import lookup, players, trays
from croupier.pit.archive.database import Database
from croupier.pit.day import sheets, visits
from croupier.pit.day.calendar import FIRST_DAY, LAST_DAY, Calendar, Shift
from croupier.pit.day.figures import NOTES, Figures, Sums
from croupier.pit.day.report import day_report
from croupier.pit.day.surveillance import HIGH_COUNT, Study
from croupier.pit.day.table_day import Signed
from croupier.pit.gaps import Gap
from croupier.pit.queries import Gaps, Query, QueryError, save
from croupier.pit.sheets import lacking
from croupier.words import _

MOST_ROUNDS_READ: Final = 6000  # event by event, for one request from a page
SHEETS: Final = ("day", "shifts", "games", "entries", "visits")

_NO_DAY: Final = _("That is not a gaming day. Write its date as year, month and day, such as 2027-01-31.")
_NO_SHIFT: Final = _("The day has no such shift. Choose one from the list.")
_NO_VISIT: Final = _("The archive has no such visit. Choose a player from the ratings.")
_TOO_MANY_ROUNDS: Final = _("That is too many rounds to go through at once. Choose one shift.")


class DayAnswers:
    """A player is asked for by one of their visits, so that no number is ever part of an address."""

    def __init__(self, calendar: Calendar, most_rounds_read: int = MOST_ROUNDS_READ) -> None:
        self._calendar, self._most_rounds_read = calendar, most_rounds_read
        self.by_name: dict[str, Callable[[Database, Query, Gaps], dict[str, Any]]] = {
            "day": self.report,
            "ratings": self.ratings,
            "surveillance": self.surveillance,
        }

    def report(self, db: Database, query: Query, gaps: Gaps = ()) -> dict[str, Any]:
        during = self.during(query)
        made = day_report(db, self._calendar, during.day, now_ms())
        return self._setting(during, gaps) | {
            "lines": [_shown(each) for each in (*made.by_shift, *made.by_table) if during.number in (0, each.of.shift)],
            "totals": [_shown(each) for each in made.totals if during.number in (0, each.of.shift)],
            "signed": [_listed(each) for each in made.signed if during.number in (0, each.of.shift)],
            "repeated_slips": [[use._asdict() for use in uses] for uses in made.repeated_slips],
            "notes": NOTES,
        }

    def ratings(self, db: Database, query: Query, gaps: Gaps = ()) -> dict[str, Any]:
        during = self.during(query)
        found, judged = self._visits(db, during, query)
        rows = [
            each.journal._asdict()
            | each.sitting._asdict()
            | each.rating.shown()
            | {"visit": f"{each.sitting.stream}-{each.sitting.seq}", "minutes": each.minutes, "game": each.game}
            | {"currency": each.currency, "decimals": each.decimals}
            for each in found
        ]
        return self._setting(during, gaps) | {"visits": rows, "judged": judged, "player": _player(db, query)}

    def surveillance(self, db: Database, query: Query, gaps: Gaps = ()) -> dict[str, Any]:
        during, table, player = self.during(query), query.get("table") or None, _player(db, query)
        journals = lookup.journals(db, table) if table or player else []
        if player:
            seated_at = players.streams_of(db, player, during.from_ms, during.to_ms)
            journals = [each for each in journals if each.stream in seated_at]
        dealt = trays.dealt(db, [each.stream for each in journals], during.from_ms, during.to_ms)
        if sum(map(len, dealt.values())) > self._most_rounds_read:
            raise QueryError(_TOO_MANY_ROUNDS)
        study = Study(during, player)
        for journal in (each for each in journals if dealt[each.stream]):
            study.read(db, journal, dealt[journal.stream])
        rows = [of._asdict() | each.shown() | {"dealt": study.shoes.get(of)} for of, each in study.watched.items()]
        about = [gap for gap in gaps if gap.table in {each.table for each in journals}]
        return self._setting(during, about) | {"watched": rows, "player": player, "high_count": HIGH_COUNT}

    def write_sheet(self, db: Database, name: str, query: Query, file: IO[bytes], gaps: Gaps = ()) -> None:
        """Every row says what it covers, since a row is what gets pasted elsewhere."""
        during, as_of_ms, calendar = self.during(query), now_ms(), self._calendar
        if name == "visits":
            header, rows = sheets.visits(self._visits(db, during, query)[0], calendar)
        else:
            made = day_report(db, calendar, during.day, as_of_ms)
            games = [each for each in made.totals if each.of.game and not each.of.shift]
            lines = {"day": made.by_table, "shifts": made.by_shift, "games": games}
            header, rows = sheets.figures(lines[name], calendar) if name in lines else sheets.entries(made, calendar)
        incomplete = lacking([gap.table for gap in gaps_in(during, gaps)])
        rows = ([during.day, *row, calendar.local(as_of_ms), incomplete] for row in rows)
        save((("gaming_day", *header, "as_of", "incomplete_tables"), rows), query, file)

    def during(self, query: Query) -> Shift:
        """By default, the whole of the day that is under way."""
        day = None
        with suppress(ValueError):
            day = date.fromisoformat(query["day"].strip()) if query.get("day") else self._calendar.day_at(now_ms())
        if day is None or not FIRST_DAY <= day <= LAST_DAY:
            raise QueryError(_NO_DAY)
        shifts = {str(each.number): each for each in (self._calendar.whole(day), *self._calendar.shifts(day))}
        if (during := shifts.get(query.get("shift") or "0")) is None:
            raise QueryError(_NO_SHIFT)
        return during

    def _visits(self, db: Database, during: Shift, query: Query) -> tuple[list[visits.Visit], bool]:
        found = visits.visits(db, during, query.get("table") or None, _player(db, query))
        if judged := visits.rounds_to_judge(found) <= self._most_rounds_read:
            visits.judge(db, found)
        return found, judged

    def _setting(self, during: Shift, gaps: Gaps) -> dict[str, Any]:
        return during._asdict() | {
            "zone": str(self._calendar.zone),
            "shifts": [each._asdict() for each in self._calendar.shifts(during.day)],
            "as_of_ms": now_ms(),
            "gaps": [gap._asdict() for gap in gaps_in(during, gaps)],
        }


def gaps_in(during: Shift, gaps: Gaps) -> list[Gap]:
    return [gap for gap in gaps if (gap.since_ms or 0) < during.to_ms]


def _player(db: Database, query: Query) -> str | None:
    if not query.get("visit"):
        return None
    parts = query["visit"].split("-")
    sound = len(parts) == 2 and all(part.isascii() and part.isdigit() and len(part) < 16 for part in parts)
    if player := sound and players.player_seated_at(db, *map(int, parts)):
        return player
    raise QueryError(_NO_VISIT)


def _shown(figures: Figures) -> dict[str, Any]:
    names = (*(each.name for each in fields(Sums)), "variance", "hold", "drop_from")
    counts = {name: count and count._asdict() for name, count in (("first", figures.first), ("last", figures.last))}
    notes = [note for note in NOTES if note in figures.notes]
    return figures.of._asdict() | {name: getattr(figures, name) for name in names} | counts | {"notes": notes}


def _listed(signed: Signed) -> dict[str, Any]:
    return signed.of._asdict() | {each.name: getattr(signed, each.name) for each in fields(signed)[1:]}
