"""Looking up alarms, the tables' and the pit's alike, by table, cause and time."""

import heapq
import json
from collections import Counter
from collections.abc import Iterator
from typing import Any, Final, Literal, NamedTuple

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.trays import really_happened
from croupier.pit.archive.reads import administration
from croupier.pit.archive.reads.reports import Period

_OF_TABLE: Final = "JOIN streams ON streams.id = raised.stream AND table_id = coalesce(:table, table_id)"
_WITHIN: Final = "raised.at_ms >= :from_ms AND raised.at_ms < :to_ms"
_OF_TABLES: Final = f"""(SELECT * FROM stoppages INDEXED BY stoppages_by_time
    WHERE kind = 'raised' AND at_ms >= :from_ms AND at_ms < :to_ms AND record <= :record
    AND {really_happened("stoppages")}) AS raised {_OF_TABLE}"""
_OF_THE_PIT: Final = f"alarms AS raised {_OF_TABLE} AND {_WITHIN} AND raised.id <= :record"
_LATEST_FIRST: Final = "WHERE raised.code = coalesce(:code, raised.code) ORDER BY raised.at_ms DESC, 1 DESC"


class PastAlarm(NamedTuple):
    record: int
    of: Literal["table", "pit"]
    at_ms: int
    code: str
    table: str | None  # This is None if it concerns the whole floor.
    journal: str | None
    simulated: bool
    round: int | None
    dealer: str | None
    held: bool
    ended_ms: int | None
    by: str | None  # This is None if it is open, or ended by itself.
    reason: str | None
    stream: int | None
    about: dict[str, Any]  # The table's event, or the pit's record.


def end_of_alarm(raised: str) -> str:
    """SQL for the record that cleared a table's alarm.

    A restored journal numbers its alarms again, so the end of a later alarm of the same number must not be taken.
    """
    alike = "INDEXED BY stoppages_by_alarm WHERE {0}.stream = {1}.stream AND {0}.alarm = {1}.alarm"
    return f"""(SELECT min(record) FROM stoppages AS cleared {alike.format("cleared", raised)}
        AND cleared.kind = 'cleared' AND cleared.record <= :record AND NOT EXISTS (
            SELECT 1 FROM stoppages AS namesake {alike.format("namesake", raised)} AND namesake.kind = 'raised'
            AND (namesake.at_ms > {raised}.at_ms AND namesake.at_ms <= cleared.at_ms
                 OR namesake.at_ms < {raised}.at_ms AND cleared.at_ms < {raised}.at_ms)))"""


def during(db: Database, period: Period, code: str | None) -> Iterator[PastAlarm]:
    """Gives the period's alarms, the latest first."""
    values = period.values() | {"code": code}
    of_floor = [each for each in _of_the_floor(db, period) if code in (None, each.code)]
    sources = (_of_tables(db, values), _of_the_pit(db, values), of_floor)
    return heapq.merge(*sources, key=lambda each: (each.at_ms, each.record), reverse=True)


def counts(db: Database, period: Period) -> Counter[str]:
    """Counts the period's alarms by code."""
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


def last_raised(db: Database, stream: int, alarm: int) -> tuple[int, int] | None:
    """The `seq` and the time of the latest of a table's alarms to have this number."""
    query = """SELECT seq, at_ms FROM stoppages INDEXED BY stoppages_by_alarm
        WHERE stream = ? AND alarm = ? AND kind = 'raised' ORDER BY at_ms DESC, record DESC LIMIT 1"""
    return db.row(query, (stream, alarm))


def money_of(db: Database, stream: int, round_: int, at_ms: int) -> tuple[str, int] | None:
    """The currency and decimals of a table's alarm, which names neither.

    They are its round's, if that had begun. Otherwise the alarm is about the tray, and they are its last entry's.
    """
    dealt = """SELECT currency, decimals FROM rounds WHERE stream = :stream AND round <= :round
        AND at_ms <= :at_ms AND currency IS NOT NULL {} ORDER BY round DESC"""
    entered = (
        "SELECT currency, decimals FROM tray_entries WHERE stream = :stream AND at_ms <= :at_ms ORDER BY entry DESC"
    )
    values = {"stream": stream, "round": round_, "at_ms": at_ms}
    found = (
        db.row(f"{query} LIMIT 1", values) for query in (dealt.format("AND round = :round"), entered, dealt.format(""))
    )
    return next(filter(None, found), None)


def _of_tables(db: Database, values: dict[str, Any]) -> Iterator[PastAlarm]:
    query = f"""SELECT raised.record, 'table', raised.at_ms, raised.code, table_id, journal, simulated, raised.round,
            raised.dealer, raised.holds, ended.at_ms, ended.sender, ended.reason, raised.stream,
            (SELECT body FROM records WHERE id = raised.record)
        FROM {_OF_TABLES} LEFT JOIN stoppages AS ended ON ended.record = {end_of_alarm("raised")} {_LATEST_FIRST}"""
    return (PastAlarm._make((*row, json.loads(body))) for *row, body in db.scan(query, values))


def _of_the_pit(db: Database, values: dict[str, Any]) -> Iterator[PastAlarm]:
    """One that is about an event is linked to that event's round."""
    answers = {
        each.body["alarm"]: (each.at_ms, each.body["by"], each.body["reason"])
        for each in administration.history(db, ["acknowledged"], values["from_ms"], 2**53, values["table"], 2**31)
        if each.record <= values["record"]
    }
    query = f"""SELECT raised.id, 'pit', raised.at_ms, code, table_id, journal, simulated,
            coalesce((SELECT round FROM records WHERE id = raised.id), (SELECT min(round) FROM records INDEXED BY by_seq
                WHERE stream = raised.stream AND seq = raised.seq AND kind = 'event')),
            raised.stream, (SELECT body FROM records WHERE id = raised.id)
        FROM {_OF_THE_PIT} {_LATEST_FIRST}"""
    for *row, stream, body in db.scan(query, values):
        yield PastAlarm._make((*row, None, False, *answers.get(row[0], (None, None, None)), stream, json.loads(body)))


def _of_the_floor(db: Database, period: Period) -> Iterator[PastAlarm]:
    for alarm, code, at_ms, about, answer in reversed([] if period.table else administration.floor_alarms(db)):
        if period.from_ms <= at_ms < period.to_ms and alarm <= period.record:
            ended: tuple[Any, ...] = (None, None, None)
            if answer and answer.record <= period.record:
                ended = (answer.at_ms, answer.body["by"], answer.body["reason"])
            raised = (alarm, "pit", at_ms, code, None, None, False, None, None, False)
            yield PastAlarm._make((*raised, *ended, None, about))
