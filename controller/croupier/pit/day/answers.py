"""What the page and `croupier report` may ask about gaming days."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from typing import IO, Any, Final

from croupier.journal.times import now_ms
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads import lookup, players
from croupier.pit.day import sheets, visits
from croupier.pit.day.asked_days import Asked
from croupier.pit.day.calendar import DAY, Calendar
from croupier.pit.day.closing import ALREADY_CLOSED, DayClosing
from croupier.pit.day.figures import NOTES, SUMS, Figures, sums_of
from croupier.pit.day.journal_runs import JournalRuns
from croupier.pit.day.period import added_up
from croupier.pit.day.report import Listing, Report, day_report, reports
from croupier.pit.day.surveillance import HIGH_COUNT, Study
from croupier.pit.day.table_days import Signed
from croupier.pit.reports.queries import Gaps, Query, QueryError, save
from croupier.pit.reports.sheets import lacking
from croupier.words import _

MOST_ROUNDS_READ: Final = 6000  # One request from a page may read this many, event by event.
SHEETS: Final = tuple(sheets.COLUMNS)

_LISTINGS: Final[dict[str, Listing]] = {"entries": "signed", "buy_ins": "buy_ins"}
_OF_SIGNED: Final = [each.name for each in fields(Signed)[1:]]
_NO_VISIT: Final = _("The archive has no such visit. Choose a player from the ratings.")
_TOO_MANY_ROUNDS: Final = _("That is too many rounds to go through at once. Choose one shift.")
_NOT_ENDED: Final = _("That gaming day has not ended. Close it once it has, and its counts are in.")
_CHANGED: Final = _("The day’s figures have changed since you were shown them. Show it again, and check them.")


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
        asked = Asked.read(query, self._calendar)
        shown = self._one_day(db, asked) if asked.is_one_day else self._several_days(db, asked)
        return self._setting(asked, gaps) | shown | {"notes": NOTES}

    def _one_day(self, db: Database, asked: Asked) -> dict[str, Any]:
        day, shift = asked.during.day, asked.during.number
        made = day_report(db, self._calendar, day, now_ms())
        return {
            "lines": [_shown(each) for each in (*made.by_shift, *made.by_table) if shift in (0, each.of.shift)],
            "totals": [_shown(each) for each in made.totals if shift in (0, each.of.shift)],
            "signed": [_listed(each) for each in made.signed if shift in (0, each.of.shift)],
            "repeated_slips": [[use._asdict() for use in uses] for uses in made.repeated_slips],
            "closed": [each._asdict() for each in made.closed],
            "incomplete": sorted(made.incomplete.get(day, ())),
            "digest": DayClosing(day, made.by_shift, ()).digest,
        }

    def _several_days(self, db: Database, asked: Asked) -> dict[str, Any]:
        period = added_up(self._reports(db, asked), asked.during.number)
        return {
            "lines": list(map(_shown, period.by_table)),
            "totals": list(map(_shown, period.totals)),
            "days": list(map(_shown, period.by_day)),
            "repeated_slips": [[use._asdict() for use in uses] for uses in period.repeated_slips],
            "closed": [each._asdict() for each in period.closed],
            "incomplete": sorted(period.incomplete),
        }

    def closing(self, db: Database, message: Mapping[str, Any], gaps: Gaps = ()) -> DayClosing:
        """Prepares to close the `day` in a page's message, whose `seen` is the `digest` that it was shown."""
        asked = Asked.read({"day": str(message.get("day") or "?")}, self._calendar)
        if now_ms() < asked.during.to_ms:
            raise QueryError(_NOT_ENDED)
        made = day_report(db, self._calendar, asked.first, now_ms(), None)
        if made.closed:
            raise QueryError(ALREADY_CLOSED)
        away = (gap.table for gap in asked.gaps_among(gaps))
        closing = DayClosing(asked.first, made.by_shift, {*made.incomplete.get(asked.first, ()), *away})
        if message.get("seen") != closing.digest:
            raise QueryError(_CHANGED)
        return closing

    def ratings(self, db: Database, query: Query, gaps: Gaps = ()) -> dict[str, Any]:
        asked = Asked.read(query, self._calendar)
        found, judged = self._visits(db, asked, query)
        rows = [
            each.journal._asdict()
            | each.sitting._asdict()
            | each.rating.shown()
            | {"visit": f"{each.sitting.stream}-{each.sitting.record}", "minutes": each.minutes, "game": each.game}
            | {"currency": each.currency, "decimals": each.decimals, "began_earlier": each.began_earlier}
            | {"jackpots": each.jackpots}
            for each in found
        ]
        return self._setting_of_player(asked, gaps, _player(db, query)) | {"visits": rows, "judged": judged}

    def surveillance(self, db: Database, query: Query, gaps: Gaps = ()) -> dict[str, Any]:
        asked = Asked.read({**query, "from": ""}, self._calendar)
        during, table, player = asked.during, query.get("table") or None, _player(db, query)
        journals = lookup.journals(db, table) if table or player else []
        if player:
            seated_at = players.streams_of(db, player, during.from_ms, during.to_ms)
            journals = [each for each in journals if each.stream in seated_at]
        runs = JournalRuns(db, [each.stream for each in journals])
        dealt = runs.dealt(during.from_ms, during.to_ms)
        if sum(map(len, dealt.values())) > self._most_rounds_read:
            raise QueryError(_TOO_MANY_ROUNDS)
        study, of_stream = Study(during, player), {each.stream: each for each in journals}
        for (stream, run), rounds in dealt.items():
            study.read(runs, of_stream[stream], run, rounds)
        rows = [of._asdict() | each.shown() | {"dealt": study.shoes.get(of)} for of, each in study.watched.items()]
        about = [gap for gap in gaps if gap.table in {each.table for each in journals}]
        return self._setting_of_player(asked, about, player) | {"watched": rows, "high_count": HIGH_COUNT}

    def _setting_of_player(self, asked: Asked, gaps: Gaps, player: str | None) -> dict[str, Any]:
        return self._setting(asked, gaps) | {"player": player}

    def write_sheet(self, db: Database, name: str, query: Query, file: IO[bytes], gaps: Gaps = ()) -> set[str]:
        """Gives the tables that have play which no count has ended, or of which the archive lacks entries."""
        asked, calendar = Asked.read(query, self._calendar), self._calendar
        shift, as_of, away = (
            asked.during.number,
            calendar.local(now_ms()),
            {gap.table for gap in asked.gaps_among(gaps)},
        )
        # The key is what a row begins with, which is its day.
        incomplete: defaultdict[Any, set[str]] = defaultdict(set)

        def made() -> Iterator[Report]:
            for report in self._reports(db, asked, _LISTINGS.get(name)):
                incomplete.update(report.incomplete)
                yield report

        rows: Iterable[sheets.CsvRow]
        if name == "visits":
            rows = sheets.visits(self._visits(db, asked, query)[0], calendar)
        elif name in ("period", "period_games"):
            period = added_up(made(), shift)
            lines = period.by_table if name == "period" else [each for each in period.totals if each.of.game]
            rows, incomplete[asked.first] = sheets.period(lines, period.closed, asked, calendar), period.incomplete
        else:
            rows = (row for report in made() for row in sheets.OF_A_REPORT[name](report, calendar, shift))
        before, after = sheets.COLUMNS[name]
        # Every row says what it covers, since a row is what gets pasted elsewhere.
        dated = (
            [*row[: len(before)], as_of, lacking(sorted(away | incomplete[row[0]])), *row[len(before) :]]
            for row in rows
        )
        save(((*before, "as_of", "incomplete_tables", *after), dated), query, file)
        return set().union(*incomplete.values())

    def _reports(self, db: Database, asked: Asked, listing: Listing = None) -> Iterator[Report]:
        return reports(db, self._calendar, asked.first, asked.during.day, now_ms(), listing)

    def _visits(self, db: Database, asked: Asked, query: Query) -> tuple[list[visits.Visit], bool]:
        days = (asked.first + number * DAY for number in range((asked.during.day - asked.first).days + 1))
        shift = asked.during.number
        times = (
            [self._calendar.shifts(day)[shift - 1][2:] for day in days]
            if shift
            else [(asked.from_ms, asked.during.to_ms)]
        )
        found = visits.visits(db, times, query.get("table") or None, _searched(db, query), earlier="begun" not in query)
        if judged := visits.rounds_to_judge(found) <= self._most_rounds_read:
            visits.judge(db, found)
        return found, judged

    def _setting(self, asked: Asked, gaps: Gaps) -> dict[str, Any]:
        return asked.during._asdict() | {
            "from": asked.first,
            "from_ms": asked.from_ms,
            "zone": str(self._calendar.zone),
            "shifts": [each._asdict() for each in self._calendar.shifts(asked.during.day)],
            "as_of_ms": now_ms(),
            "gaps": [gap._asdict() for gap in asked.gaps_among(gaps)],
        }


def _player(db: Database, query: Query) -> str | None:
    return _player_of(db, *_numbers(query["visit"], 2)) if query.get("visit") else None


def _searched(db: Database, query: Query) -> Callable[[str], bool]:
    """`like` gives what was typed in a search: a visit that it found, and where it starts and ends in that number."""
    if player := _player(db, query):
        return player.__eq__
    if not query.get("like"):
        return lambda _number: True
    if query["like"] == "nobody":
        return lambda _number: False
    stream, record, start, end = _numbers(query["like"], 4)
    typed = _player_of(db, stream, record).lower()[start:end]
    return lambda number: typed in number.lower()


def _numbers(text: str, how_many: int) -> list[int]:
    parts = text.split("-")
    if len(parts) == how_many and all(part.isascii() and part.isdigit() and len(part) < 16 for part in parts):
        return list(map(int, parts))
    raise QueryError(_NO_VISIT)


def _player_of(db: Database, stream: int, record: int) -> str:
    if player := players.player_seated_at(db, stream, record):
        return player
    raise QueryError(_NO_VISIT)


def _shown(figures: Figures) -> dict[str, Any]:
    worked_out = ("stream", "variance", "hold", "drop_from", "has_entries", "corrected_ms")
    counts = {name: count and count._asdict() for name, count in (("first", figures.first), ("last", figures.last))}
    return (
        figures.of._asdict()
        | dict(zip(SUMS, sums_of(figures), strict=True))
        | {name: getattr(figures, name) for name in worked_out}
        | counts
        | {"as_corrected": _headline(figures.as_corrected()) if "corrected" in figures.notes else None}
        | {"notes": [note for note in NOTES if note in figures.notes], "now": figures.now and _shown(figures.now)}
    )


def _headline(figures: Figures) -> dict[str, Any]:
    return {
        name: getattr(figures, name)
        for name in ("drop", "win", "hold", "unexplained", "while_closed", "tips", "jackpots")
    }


def _listed(signed: Signed) -> dict[str, Any]:
    return signed.of._asdict() | {name: getattr(signed, name) for name in _OF_SIGNED}
