"""Looking up alarms, the tables' and the pit's alike, by table, cause and time."""

import heapq
from collections import Counter
from collections.abc import Iterator
from typing import Any, Final, Literal, NamedTuple

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads import administration
from croupier.pit.archive.reads.reports import Period

_OF_TABLE: Final = "JOIN streams ON streams.id = raised.stream AND table_id = coalesce(:table, table_id)"
_WITHIN: Final = "raised.at_ms >= :from_ms AND raised.at_ms < :to_ms"
_OF_TABLES: Final = f"""(SELECT * FROM stoppages INDEXED BY stoppages_by_time
    WHERE kind = 'raised' AND at_ms >= :from_ms AND at_ms < :to_ms AND record <= :record) AS raised {_OF_TABLE}"""
_OF_THE_PIT: Final = f"alarms AS raised {_OF_TABLE} AND {_WITHIN} AND raised.id <= :record"
_LATEST_FIRST: Final = "WHERE raised.code = coalesce(:code, raised.code) ORDER BY raised.at_ms DESC, 1 DESC"


class PastAlarm(NamedTuple):
    record: int
    of: Literal["table", "pit"]
    at_ms: int
    code: str
    table: str | None  # None if it concerns the whole floor
    journal: str | None
    simulated: bool
    round: int | None
    dealer: str | None
    held: bool
    ended_ms: int | None
    by: str | None  # None if it is open, or ended by itself
    reason: str | None


def during(db: Database, period: Period, code: str | None) -> Iterator[PastAlarm]:
    """The latest first."""
    values = period.values() | {"code": code}
    of_floor = [each for each in _of_the_floor(db, period) if code in (None, each.code)]
    sources = (_of_tables(db, values), _of_the_pit(db, values), of_floor)
    return heapq.merge(*sources, key=lambda each: (each.at_ms, each.record), reverse=True)


def counts(db: Database, period: Period) -> Counter[str]:
    """By code."""
    found = Counter(each.code for each in _of_the_floor(db, period))
    for source in (_OF_TABLES, _OF_THE_PIT):
        query = f"SELECT code, count(*) FROM {source} WHERE code IS NOT NULL GROUP BY code"
        found.update(dict(db.rows(query, period.values())))
    return found


def answer_to(db: Database, alarm: int) -> tuple[str | None, str | None]:
    """Who acknowledged one of the pit's own, and what they said."""
    if row := db.row("SELECT acknowledged_by, reason FROM alarms WHERE id = ?", (alarm,)):
        return row[0], row[1]
    answer = next((each.answer for each in administration.floor_alarms(db) if each.alarm == alarm), None)
    return (answer.body["by"], answer.body["reason"]) if answer else (None, None)


def _of_tables(db: Database, values: dict[str, Any]) -> Iterator[PastAlarm]:
    query = f"""SELECT raised.record, 'table', raised.at_ms, raised.code, table_id, journal, simulated, raised.round,
            raised.dealer, raised.holds, ended.at_ms, ended.sender, ended.reason
        FROM {_OF_TABLES} LEFT JOIN stoppages AS ended ON ended.record = (
            SELECT min(record) FROM stoppages INDEXED BY stoppages_by_alarm
            WHERE stream = raised.stream AND alarm = raised.alarm AND kind = 'cleared' AND record <= :record)
        {_LATEST_FIRST}"""
    return map(PastAlarm._make, db.scan(query, values))


def _of_the_pit(db: Database, values: dict[str, Any]) -> Iterator[PastAlarm]:
    """One that is about an event is linked to that event's round."""
    answers = {
        each.body["alarm"]: (each.at_ms, each.body["by"], each.body["reason"])
        for each in administration.history(db, ["acknowledged"], values["from_ms"], 2**53, values["table"], 2**31)
        if each.record <= values["record"]
    }
    query = f"""SELECT raised.id, 'pit', raised.at_ms, code, table_id, journal, simulated,
            coalesce((SELECT round FROM records WHERE id = raised.id), (SELECT min(round) FROM records INDEXED BY by_seq
                WHERE stream = raised.stream AND seq = raised.seq AND kind = 'event'))
        FROM {_OF_THE_PIT} {_LATEST_FIRST}"""
    for row in db.scan(query, values):
        yield PastAlarm._make((*row, None, False, *answers.get(row[0], (None, None, None))))


def _of_the_floor(db: Database, period: Period) -> Iterator[PastAlarm]:
    for alarm, code, at_ms, _, answer in reversed([] if period.table else administration.floor_alarms(db)):
        if period.from_ms <= at_ms < period.to_ms and alarm <= period.record:
            ended: tuple[Any, ...] = (None, None, None)
            if answer and answer.record <= period.record:
                ended = (answer.at_ms, answer.body["by"], answer.body["reason"])
            yield PastAlarm(alarm, "pit", at_ms, code, None, None, False, None, None, False, *ended)
