"""Gaming days as rows for a spreadsheet, in the casino's time and major units. Each row begins with its day."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Final

from croupier.pit.archive.reads.closed_days import ClosedDay
from croupier.pit.day.asked_days import Asked
from croupier.pit.day.calendar import Calendar
from croupier.pit.day.figures import CORRECTED, Figures, Heading
from croupier.pit.day.report import Report
from croupier.pit.day.visits import Visit
from croupier.pit.reports.sheets import majors, yes

CsvRow = list[object]

_HEADING: Final = ("shift", "table", "game", "simulated", "currency")
_FIGURES: Final = (
    *(*_HEADING, "opened", "closed", "opening", "closing", "while_closed"),
    *("fills", "credits", "drop", "drop_from", "keyed_drop", "win", "hold_percent", "cards", "unknown_stakes"),
    *("variance", "known_variance", "wrong_pays", "mispaid"),
    *("uncounted_rounds", "uncounted_cards", "uncounted_unknown_stakes"),
    *("opened_by", "opening_dealer", "closed_by", "closing_dealer", "notes"),
)
# A spreadsheet reads by position, so these follow the `as_of` and `incomplete_tables` of an earlier release.
_LATER_FIGURES: Final = (
    *("unexplained", "uncounted_fills", "uncounted_credits", "uncounted_drop"),
    *("day_closed", "day_closed_by", "corrected", *CORRECTED, "tips", "jackpots"),
)
_ENTRIES: Final = (
    *(*_HEADING, "time", "entry", "what", "amount", "was", "concerns"),
    *("slip", "slip_also_at", "round", "seat", "by", "dealer", "reason"),
)
_BUY_INS: Final = (*_HEADING, "time", "entry", "seat", "player", "amount", "was", "by", "dealer")
_VISITS: Final = (
    *("player", "table", "game", "simulated", "currency", "seat", "seated", "left", "minutes", "rounds"),
    *("rounds_with_unknown_stakes", "average_bet", "theoretical_win", "edge", "win", "decisions", "basic_strategy"),
)
# Of each sheet: those before `as_of` and `incomplete_tables`, and those after.
COLUMNS: Final[dict[str, tuple[Sequence[str], Sequence[str]]]] = {
    **dict.fromkeys(("day", "shifts", "games"), (("gaming_day", *_FIGURES), _LATER_FIGURES)),
    **dict.fromkeys(("period", "period_games"), (("from", "to", *_FIGURES), _LATER_FIGURES)),
    "entries": (("gaming_day", *_ENTRIES), ()),
    "buy_ins": (("gaming_day", *_BUY_INS), ()),
    "visits": (("gaming_day", *_VISITS), ("began_earlier", "bettor", "jackpots")),
}


def period(lines: Iterable[Figures], days: Sequence[ClosedDay], asked: Asked, calendar: Calendar) -> Iterator[CsvRow]:
    """It is closed once each of its days is, and then by whoever closed the last."""
    is_closed = len(days) > (asked.during.day - asked.first).days
    closed = max(days, key=lambda each: each.record) if is_closed else None
    for each in lines:
        _day, _shift, *row = _figures(each, calendar, closed)
        yield [asked.first, asked.during.day, asked.during.number or None, *row]


def _day(report: Report, calendar: Calendar, shift: int) -> Iterator[CsvRow]:
    return _shifts(report, calendar, shift) if shift else _by_day(report.by_table, report, calendar)


def _shifts(report: Report, calendar: Calendar, shift: int) -> Iterator[CsvRow]:
    return _by_day((each for each in report.by_shift if shift in (0, each.of.shift)), report, calendar)


def _games(report: Report, calendar: Calendar, shift: int) -> Iterator[CsvRow]:
    return _by_day((each for each in report.totals if each.of.game and each.of.shift == shift), report, calendar)


def _by_day(lines: Iterable[Figures], report: Report, calendar: Calendar) -> Iterator[CsvRow]:
    closed = {each.day: each for each in report.closed}
    for each in sorted(lines, key=lambda each: str(each.of.day)):
        yield _figures(each, calendar, closed.get(str(each.of.day)))


def _figures(each: Figures, calendar: Calendar, closed: ClosedDay | None) -> CsvRow:
    counts, decimals = (each.first, each.last), each.of.decimals

    def given(truth: object, *amounts: int | None) -> list[Decimal | None]:
        return majors(decimals, *(amount if truth else None for amount in amounts))

    counted, entered = each.stretches, each.has_entries
    return [
        *_heading(each.of),
        *(count and calendar.local(count.at_ms) for count in counts),
        *given(counted, each.opening, each.closing),
        *given(entered, each.while_closed, each.fills, each.credits, each.drop),
        *(each.drop_from, *given(entered, each.keyed_drop), *given(counted, each.win)),
        None if each.hold is None else Decimal(f"{100 * each.hold:.1f}"),
        *(*given(counted, each.cards), each.unknown_stakes, *given(counted, each.variance, each.known_variance)),
        *(each.wrong_pays, *majors(decimals, each.mispaid)),
        *(each.uncounted_rounds, *majors(decimals, each.uncounted_cards), each.uncounted_unknown_stakes),
        *(name for count in counts for name in ((count.signed_by, count.dealer) if count else (None, None))),
        " ".join(sorted(each.notes)),
        *given(counted, each.unexplained),
        *given(entered, each.uncounted_fills, each.uncounted_credits, each.uncounted_drop),
        *((calendar.local(closed.at_ms), closed.signed_by) if closed else (None, None)),
        each.corrected_ms and calendar.local(each.corrected_ms),
        *given("corrected" in each.notes, *(getattr(each, name) for name in CORRECTED)),
        *majors(decimals, each.tips, each.jackpots),
    ]


def _entries(report: Report, calendar: Calendar, shift: int) -> Iterator[CsvRow]:
    others = {
        use.record: " ".join(other.table for other in uses if other != use)
        for uses in report.repeated_slips
        for use in uses
    }
    return (
        [
            *(*_heading(each.of), calendar.local(each.at_ms), each.entry, each.kind),
            *(*majors(each.of.decimals, each.amount, each.was), each.concerns, each.slip),
            *(others.get(each.record), each.round, each.seat, each.by, each.dealer, each.reason),
        ]
        for each in report.signed
        if shift in (0, each.of.shift)
    )


def _buy_ins(report: Report, calendar: Calendar, shift: int) -> Iterator[CsvRow]:
    return (
        [
            *(*_heading(of), calendar.local(made.at_ms), made.entry, seat, player),
            *(*majors(of.decimals, made.amount, made.was), made.signed_by, made.dealer),
        ]
        for of, (made, seat, player) in report.buy_ins
        if shift in (0, of.shift)
    )


def visits(among: Iterable[Visit], calendar: Calendar) -> Iterator[CsvRow]:
    for visit in among:
        sitting, rating = visit.sitting, visit.rating
        yield [
            calendar.day_at(sitting.from_ms),
            *(sitting.player, visit.journal.table, visit.game, yes(visit.journal.simulated), visit.currency),
            *(sitting.seat, calendar.local(sitting.from_ms), sitting.to_ms and calendar.local(sitting.to_ms)),
            *(visit.minutes, rating.rounds, rating.unknown_rounds),
            *majors(visit.decimals, rating.average_bet, rating.theoretical),
            "absent" if rating.theoretical is None else "assumed" if rating.assumed else "exact",
            *majors(visit.decimals, rating.win),
            *((rating.decisions, rating.followed) if rating.decisions else (None, None)),
            *(yes(visit.began_earlier), sitting.bettor, *majors(visit.decimals, visit.jackpots)),
        ]


def _heading(of: Heading) -> tuple[object, ...]:
    return of.day, of.shift or None, of.table, of.game, yes(of.simulated), of.currency


OF_A_REPORT: Final = {"day": _day, "shifts": _shifts, "games": _games, "entries": _entries, "buy_ins": _buy_ins}
