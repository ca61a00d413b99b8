"""What the page may ask of the archive. Each query reads on a connection of its own, beside the recorder."""

import io
import sqlite3
from collections.abc import Callable, Mapping
from typing import IO, Any, Final

from croupier.journal.spreadsheet import write_csv
from croupier.journal.times import now_ms
from croupier.messages.story import Story
from croupier.pit import reports
from croupier.pit.archive import lookup
from croupier.pit.archive.ledgers import HOUR_MS
from croupier.pit.reports import Period, Sheet
from croupier.words import Words, _, joined

MAX_HOURS: Final = 366 * 24
MAX_SHEET_ROWS: Final = 1_000_000  # as many as a spreadsheet opens

Query = Mapping[str, str]

_NO_ROUND: Final = _("The archive has no such round of this table. Look it up by time.")


class QueryError(Exception):
    def __init__(self, words: Words) -> None:
        self.words = words


def tables(db: sqlite3.Connection, _query: Query) -> dict[str, Any]:
    return {"tables": list(dict.fromkeys(each.table for each in lookup.journals(db)))}


def rounds(db: sqlite3.Connection, query: Query) -> dict[str, Any]:
    """Those around a time or a round's number. `found` is the place in the list of the one that was in play."""
    journals = {each.stream: each for each in _journals(db, query)}
    among, numbered = list(journals.values()), None
    if "round" in query:
        found = (lookup.round_numbered(db, each, _number(query, "round") or -1) for each in reversed(among))
        if (numbered := next(filter(None, found), None)) is None:
            raise QueryError(_NO_ROUND)
    at_ms = numbered.at_ms if numbered else _number(query, "at") if "at" in query else now_ms() + 24 * HOUR_MS
    near = lookup.rounds_near(db, among, at_ms, before=20, after=10)
    if numbered and numbered not in near:
        near = [numbered]
    begun = sum(each.at_ms <= at_ms for each in near)
    listed = [each._asdict() | journals[each.stream]._asdict() for each in near]
    return {"rounds": listed, "found": near.index(numbered) if numbered else max(0, begun - 1)}


def one_round(db: sqlite3.Connection, query: Query) -> dict[str, Any]:
    journal = _journals(db, query)[-1]
    replay = lookup.replay(db, journal, _number(query, "round"))
    if not replay.events:
        raise QueryError(_NO_ROUND)
    story = Story(labelled=True)
    for event in reversed(replay.events):  # bets are keyed before the event that names the game and the currency
        story.learn(event)
    told, variants_told = (
        [joined(story.sentences(event), " · ") for event in events] for events in (replay.events, replay.variants)
    )
    setting = {"spec": story.spec, "limits": {"currency": story.currency, "decimals": story.decimals}}
    return journal._asdict() | replay._asdict() | setting | {"told": told, "variants_told": variants_told}


def report(db: sqlite3.Connection, query: Query) -> dict[str, Any]:
    period = _period(query)
    return period._asdict() | {
        "hours": reports.takings(db, period, "hour"),
        "tables": reports.takings(db, period, "table"),
        "dealers": reports.conduct(db, period),
        "kinds": {"mistakes": reports.MISTAKES, "interventions": reports.interventions(), "remedies": reports.REMEDIES},
        "decisions": reports.card_decisions(),
    }


def _rounds_sheet(db: sqlite3.Connection, period: Period) -> Sheet:
    if sum(each.rounds for each in reports.takings(db, period, "table")) > MAX_SHEET_ROWS:
        raise QueryError(_("That is over a million rounds. Choose a shorter period, or one table."))
    return reports.rounds_sheet(db, period)


ANSWERS: Final = {"tables": tables, "rounds": rounds, "round": one_round, "report": report}
SHEETS: Final[dict[str, Callable[[sqlite3.Connection, Period], Sheet]]] = {
    "hours": lambda db, period: reports.takings_sheet(db, period, "hour"),
    "tables": lambda db, period: reports.takings_sheet(db, period, "table"),
    "dealers": reports.dealers_sheet,
    "rounds": _rounds_sheet,
}


def write_sheet(db: sqlite3.Connection, name: str, query: Query, file: IO[bytes]) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    try:
        write_csv(text, *SHEETS[name](db, _period(query)))
    finally:
        text.detach()


def _journals(db: sqlite3.Connection, query: Query) -> list[lookup.Journal]:
    if found := lookup.journals(db, query.get("table", ""), query.get("journal")):
        return found
    raise QueryError(_("The archive has no such table. Choose one from the list."))


def _period(query: Query) -> Period:
    first, end = _number(query, "from") // HOUR_MS, -(-_number(query, "to") // HOUR_MS)
    if not 0 < end - first <= MAX_HOURS:
        raise QueryError(_("A period ends after it starts, and lasts a year at most. Change its dates."))
    return Period(first, end, query.get("table") or None)


def _number(query: Query, name: str) -> int:
    text = query.get(name, "").strip()
    if not (text.isascii() and text.isdigit() and len(text) <= 14):
        raise QueryError(_("`{name}` is missing or is not a whole number. Check the date or the number.", name=name))
    return int(text)
