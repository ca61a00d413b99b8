"""What the page may ask of the archive. Each query reads on a connection of its own, beside the recorder."""

import io
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import IO, Any, Final

from croupier.journal.spreadsheet import write_csv
from croupier.journal.times import now_ms
from croupier.messages.story import Story
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.hours import HOUR_MS
from croupier.pit.archive.reads import lookup, of_round, past_alarms, pilot, reports, tips_and_jackpots
from croupier.pit.archive.reads.reports import Period
from croupier.pit.replay.past_felt import layouts
from croupier.pit.reports import sheets
from croupier.pit.reports.alarm_texts import text_of
from croupier.pit.reports.gaps import Gap
from croupier.pit.reports.sheets import Sheet
from croupier.words import Language, Words, _, joined

MAX_HOURS: Final = 366 * 24
MAX_SHEET_ROWS: Final = 1_000_000  # A spreadsheet opens no more.
MAX_ALARMS_SHOWN: Final = 500
_IN_TRANSIT_MS: Final = 5000  # An event that takes no longer to reach the archive is not late.

Query = Mapping[str, str]
Gaps = Sequence[Gap]

NO_ROUND: Final = _("The archive has no such round of this table. Look it up by time.")


class QueryError(Exception):
    def __init__(self, words: Words) -> None:
        self.words = words


def tables(db: Database, _query: Query, _gaps: Gaps = ()) -> dict[str, Any]:
    return {"tables": list(dict.fromkeys(each.table for each in lookup.journals(db)))}


def rounds(db: Database, query: Query, gaps: Gaps = ()) -> dict[str, Any]:
    """Lists the rounds around a time or a round's number.

    `found` is the place in the list of the one that was in play.
    """
    journals = {each.stream: each for each in _journals(db, query)}
    among, numbered = list(journals.values()), None
    if "round" in query:
        found = (lookup.round_numbered(db, each, _number(query, "round") or -1) for each in reversed(among))
        if (numbered := next(filter(None, found), None)) is None:
            raise QueryError(NO_ROUND)
    at_ms = numbered.at_ms if numbered else _number(query, "at") if "at" in query else now_ms() + 24 * HOUR_MS
    near = lookup.rounds_near(db, among, at_ms, before=20, after=10)
    if numbered and numbered not in near:
        near = [numbered]
    begun = sum(each.at_ms <= at_ms for each in near)
    listed = [each._asdict() | journals[each.stream]._asdict() for each in near]
    lacking = [gap._asdict() for gap in gaps if gap.table == among[0].table]
    return {"rounds": listed, "found": near.index(numbered) if numbered else max(0, begun - 1), "gaps": lacking}


def chosen_round(db: Database, query: Query) -> tuple[lookup.ArchivedJournal, int]:
    return _journals(db, query)[-1], _number(query, "round")


def one_round(db: Database, query: Query, _gaps: Gaps = ()) -> dict[str, Any]:
    journal, number = chosen_round(db, query)
    replay = lookup.replay(db, journal, number)
    if not replay.events:
        raise QueryError(NO_ROUND)
    story = Story.of(replay.events, labelled=True)
    told, variants_told = (
        [joined(story.sentences(event), " · ") for event in events] for events in (replay.events, replay.variants)
    )
    setting = {"spec": story.spec, "limits": {"currency": story.currency, "decimals": story.decimals}}
    shown = {"told": told, "variants_told": variants_told, "layouts": list(layouts(replay.events, story.spec.name))}
    return (
        journal._asdict() | replay._asdict() | setting | shown | {"notes": of_round.notes(db, journal.stream, number)}
    )


def report(db: Database, query: Query, gaps: Gaps = ()) -> dict[str, Any]:
    period = period_of(db, query)
    return period.values() | {
        "gaps": [gap._asdict() for gap in _gaps_in(db, period, gaps)],
        "hours": reports.takings(db, period, "hour"),
        "tables": reports.takings(db, period, "table"),
        "dealers": reports.conduct(db, period),
        "payments": reports.payments(db, period),
        "tips": [each._asdict() for each in tips_and_jackpots.by_dealer(db, period)],
        "pilot": pilot.stoppages(db, period),
        "kinds": {
            "mistakes": reports.MISTAKES,
            "devices": reports.DEVICES_FAULTS,
            "interventions": reports.interventions(),
            "remedies": reports.REMEDIES,
        },
        "decisions": reports.card_decisions(),
    }


def alarms(db: Database, query: Query, gaps: Gaps = ()) -> dict[str, Any]:
    period, code = period_of(db, query), query.get("code") or None
    return period.values() | {
        "code": code,
        "counts": past_alarms.counts(db, period),
        "alarms": [_past_alarm(db, each) for each in islice(past_alarms.during(db, period, code), MAX_ALARMS_SHOWN)],
        "gaps": [gap._asdict() for gap in _gaps_in(db, period, gaps)],
    }


def _past_alarm(db: Database, alarm: past_alarms.PastAlarm) -> dict[str, Any]:
    """Its record stays here, since that may hold more than a page should get."""
    return {name: value for name, value in alarm._asdict().items() if name != "about"} | {"text": text_of(db, alarm)}


def _rounds_sheet(db: Database, period: Period, _query: Query) -> Sheet:
    if sum(each.rounds for each in reports.takings(db, period, "table")) > MAX_SHEET_ROWS:
        raise QueryError(_("That is over a million rounds. Choose a shorter period, or one table."))
    return sheets.rounds(db, period)


ANSWERS: Final[dict[str, Callable[[Database, Query, Gaps], dict[str, Any]]]] = {
    "tables": tables,
    "rounds": rounds,
    "round": one_round,
    "report": report,
    "alarms": alarms,
}
SHEETS: Final[dict[str, Callable[[Database, Period, Query], Sheet]]] = {
    "hours": lambda db, period, _query: sheets.takings(db, period, "hour"),
    "tables": lambda db, period, _query: sheets.takings(db, period, "table"),
    "dealers": lambda db, period, _query: sheets.dealers(db, period),
    "payments": lambda db, period, _query: sheets.payments(db, period),
    "pilot": lambda db, period, _query: sheets.stoppages(db, period),
    "alarms": lambda db, period, query: sheets.alarms(db, period, query.get("code") or None, language_of(query)),
    "tips": lambda db, period, _query: sheets.tips(db, period),
    "rounds": _rounds_sheet,
}


def write_sheet(db: Database, name: str, query: Query, file: IO[bytes], gaps: Gaps = ()) -> None:
    period = period_of(db, query)
    incomplete = [gap.table for gap in _gaps_in(db, period, gaps)]
    save(sheets.dated(SHEETS[name](db, period, query), period, incomplete), query, file)


def save(sheet: Sheet, query: Query, file: IO[bytes]) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    try:
        write_csv(text, *sheet, language=language_of(query))
    finally:
        text.detach()


def language_of(query: Query) -> Language:
    return "fr" if query.get("lang") == "fr" else "en"


def _journals(db: Database, query: Query) -> list[lookup.ArchivedJournal]:
    if found := lookup.journals(db, query.get("table", ""), query.get("journal")):
        return found
    raise QueryError(_("The archive has no such table. Choose one from the list."))


def period_of(db: Database, query: Query) -> Period:
    """Reads the period from a query. With an earlier answer's `record` and `as_of`, it is as the archive stood then."""
    from_ms, to_ms = _number(query, "from"), _number(query, "to")
    if not 0 < to_ms - from_ms <= MAX_HOURS * HOUR_MS:
        raise QueryError(_("A period ends after it starts, and lasts a year at most. Change its dates."))
    then = "record" in query
    as_of = (_number(query, "record"), _number(query, "as_of")) if then else (lookup.last_record(db), now_ms())
    return Period(from_ms, to_ms, query.get("table") or None, *as_of)


def _gaps_in(db: Database, period: Period, gaps: Gaps) -> list[Gap]:
    late = reports.tables_heard_later(db, period, period.as_of_ms - _IN_TRANSIT_MS)
    end_ms = min(period.to_ms, period.as_of_ms)
    found = {table: Gap(table, "behind") for table in late}
    found |= {gap.table: gap for gap in gaps if period.table in (None, gap.table) and (gap.since_ms or 0) < end_ms}
    return sorted(found.values())


def _number(query: Query, name: str) -> int:
    text = query.get(name, "").strip()
    if not (text.isascii() and text.isdigit() and len(text) <= 14):
        raise QueryError(_("`{name}` is missing or is not a whole number. Check the date or the number.", name=name))
    return int(text)
