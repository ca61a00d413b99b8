"""Finding events and rounds in an archive. Every look-up goes by an index, so its cost does not grow with the floor."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Final, NamedTuple

from croupier.pit.archive.engines.database import Database

MAX_ROUND_EVENTS: Final = 5000

_ROUND: Final = """stream, round, at_ms, ended_ms, result, game, dealer, currency, decimals, stakes, known, staked,
                   house, adjustments, adjusted"""


class ArchivedJournal(NamedTuple):
    stream: int
    table: str
    journal: str
    simulated: bool


class ArchivedRound(NamedTuple):
    """Amounts are in minor units, and are the house's."""

    stream: int
    round: int
    at_ms: int
    ended_ms: int | None
    result: str | None
    game: str | None
    dealer: str | None
    currency: str | None
    decimals: int | None
    stakes: int | None  # This is how many stacks were settled.
    known: int | None  # This is how many of them had an amount.
    staked: int | None
    house: int | None
    adjustments: int
    adjusted: int


class Replay(NamedTuple):
    events: list[dict[str, Any]]
    variants: list[dict[str, Any]]  # These are what the table later said under a `seq` that was taken.
    missing: int  # This many events are not held, between the round's first and its end or its latest.


def journals(db: Database, table: str | None = None, journal: str | None = None) -> list[ArchivedJournal]:
    """Lists them by table, with the one in use last."""
    of_table = "table_id = coalesce(?, table_id)" if table is None else "table_id = ?"
    query = f"""SELECT id, table_id, journal, simulated FROM streams
               WHERE {of_table} AND journal = coalesce(?, journal) ORDER BY table_id, taken_up"""
    return [ArchivedJournal(row[0], row[1], row[2], bool(row[3])) for row in db.rows(query, (table, journal))]


def bodies(db: Database, among: Sequence[ArchivedJournal]) -> Iterator[str]:
    """Gives each journal's events in order, as they were first published."""
    query = "SELECT body FROM records WHERE stream = ? AND seq IS NOT NULL AND kind = 'event' ORDER BY seq"
    return (body for each in among for (body,) in db.scan(query, (each.stream,)))


def rounds_near(
    db: Database, among: Sequence[ArchivedJournal], at_ms: int, before: int, after: int
) -> list[ArchivedRound]:
    """Gives up to `before` rounds that had begun by then and `after` that had not, the earliest first."""
    sides: list[list[ArchivedRound]] = []
    for test, order, limit in (("<=", "DESC", before), (">", "ASC", after)):
        query = f"""SELECT {_ROUND} FROM rounds INDEXED BY rounds_by_time WHERE stream = ? AND at_ms {test} ?
                    ORDER BY at_ms {order}, round {order} LIMIT ?"""
        found = [ArchivedRound(*row) for each in among for row in db.rows(query, (each.stream, at_ms, limit))]
        sides.append(sorted(found, key=lambda each: (each.at_ms, each.round), reverse=order == "DESC")[:limit])
    return sides[0][::-1] + sides[1]


def last_record(db: Database) -> int:
    return int(db.value("SELECT max(id) FROM records"))


def round_numbered(db: Database, journal: ArchivedJournal, number: int | None) -> ArchivedRound | None:
    """Gives the round with this number, or the latest if there is no number."""
    query = f"SELECT {_ROUND} FROM rounds WHERE stream = ? AND round <= ? ORDER BY round DESC LIMIT 1"
    row = db.row(query, (journal.stream, number or 2**53))
    return ArchivedRound(*row) if row and number in (None, row[1]) else None


def replay(db: Database, journal: ArchivedJournal, number: int) -> Replay:
    query = """SELECT kind, body FROM records INDEXED BY by_round WHERE stream = ? AND round = ? AND seq IS NOT NULL
               ORDER BY seq, id LIMIT ?"""
    rows = db.rows(query, (journal.stream, number, MAX_ROUND_EVENTS))
    events, variants = ([json.loads(body) for kind, body in rows if kind == each] for each in ("event", "variant"))
    # An adjustment may come days later, and the events between are no part of this round.
    played = [event["seq"] for event in events if event["type"] != "round_adjusted"]
    if not played:
        return Replay(events, variants, 0)
    first = played[0] - (played[0] > 1)  # If the event before is not held, the round may have begun earlier.
    query = "SELECT count(*) FROM records WHERE stream = ? AND seq BETWEEN ? AND ? AND kind = 'event'"
    held = db.value(query, (journal.stream, first, played[-1]))
    return Replay(events, variants, played[-1] - first + 1 - held)
