"""What a gaming day's report reads. Amounts are in minor units, and results are the house's."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from croupier.pit.archive import ledgers
from croupier.pit.archive.batches import ENDLESS, for_each
from croupier.pit.archive.database import Database, Engine, total
from croupier.pit.archive.ledgers.trays import IS_A_COUNT
from croupier.pit.archive.lookup import last_record

_COUNTS: Final = f"tray_entries INDEXED BY tray_counts WHERE {IS_A_COUNT}"


class Entry(NamedTuple):
    entry: int
    seq: int
    round: int  # a count is made between rounds, and has the coming one
    at_ms: int
    kind: str  # the type of its event
    amount: int
    currency: str
    decimals: int
    signed_by: str
    dealer: str
    slip: str | None
    concerns: int | None
    was: int | None
    reason: str | None
    expected: int
    unknown_stakes: int


class Drop(NamedTuple):
    first_count: int
    last_count: int
    at_ms: int
    amount: int
    signed_by: str


@dataclass(slots=True)
class Book:
    """Part of one table's ledger, with whatever has been entered since to mend that part."""

    entries: list[Entry] = field(default_factory=list)  # in order, but for the buy-ins
    buy_ins: dict[int, int] = field(default_factory=dict)  # their amounts, by entry
    drops: list[Drop] = field(default_factory=list)  # the latest last
    is_the_start: bool = True  # the archive has no count before these
    is_the_end: bool = False  # no count has come after these


class Stint(NamedTuple):
    """Those of a journal's rounds, up to but not at `to_round`, that ended in this time."""

    stream: int
    from_round: int
    to_round: int
    from_ms: int
    to_ms: int


class Result(NamedTuple):
    stint: int  # its place among those asked about
    currency: str
    decimals: int
    rounds: int
    house: int
    unknown_stakes: int


class Upset(NamedTuple):
    stream: int
    at_ms: int
    seq: int
    round: int
    kind: str
    seat: int | None
    amount: int | None
    currency: str | None
    decimals: int | None
    dealer: str


class SlipUse(NamedTuple):
    slip: str
    table: str
    simulated: bool
    stream: int
    entry: int
    at_ms: int


def is_up_to_date(db: Engine) -> bool:
    """False where the last pit to write to it was of the first release."""
    progress, last = ledgers.progress(db), last_record(db)
    return all(progress.get(ledger.name, 0) >= last for ledger in ledgers.LATER)


def books(db: Database, from_ms: int, to_ms: int) -> dict[int, Book]:
    """By stream: from the count before this time to the one after it, however far off those are."""
    query = f"""SELECT stream,
            coalesce((SELECT max(entry) FROM {_COUNTS} AND stream = near.stream AND entry < near.first_after), 0),
            coalesce((SELECT min(entry) FROM {_COUNTS} AND stream = near.stream AND entry > near.last_before), :endless)
        FROM (SELECT stream, coalesce(min(entry) FILTER (WHERE at_ms >= :from_ms), :endless) AS first_after,
                     coalesce(max(entry) FILTER (WHERE at_ms < :to_ms), 0) AS last_before
              FROM {_COUNTS} GROUP BY stream) AS near"""
    spans = db.rows(query, {"from_ms": from_ms, "to_ms": to_ms, "endless": ENDLESS})
    found = {stream: Book(is_the_start=not low, is_the_end=high == ENDLESS) for stream, low, high in spans}

    def within(columns: str, source: str, test: str) -> list[tuple[int, ...]]:
        query = f"SELECT stream, {columns} FROM given CROSS JOIN {source} WHERE stream = id AND {test}"
        return for_each(db, "id, low, high", spans, query)

    fields, between = ", ".join(Entry._fields), "entry BETWEEN low AND high"
    for stream, *row in (
        *within(fields, "tray_entries", f"{between} AND kind <> 'bought_in' ORDER BY stream, entry"),
        *within(
            fields, "tray_entries INDEXED BY tray_mends", "concerns >= low AND entry > high ORDER BY stream, entry"
        ),
    ):
        found[stream].entries.append(Entry._make(row))
    for stream, entry, amount in within("entry, amount", "tray_entries", f"{between} AND kind = 'bought_in'"):
        found[stream].buy_ins[entry] = amount
    overlapping = "last_count > low AND first_count < high ORDER BY record"
    for stream, *row in within(", ".join(Drop._fields), "counted_drops", overlapping):
        found[stream].drops.append(Drop._make(row))
    return found


def has_counts(db: Database, stream: int, first: int, last: int) -> bool:
    query = f"SELECT count(*) FROM {_COUNTS} AND stream = ? AND entry IN (?, ?)"
    return first < last and db.value(query, (stream, first, last)) == 2


def games(db: Database) -> dict[int, str | None]:
    """By stream. None until a round has been dealt."""
    latest = "SELECT game FROM rounds WHERE stream = streams.id AND game IS NOT NULL ORDER BY round DESC LIMIT 1"
    return dict(db.rows(f"SELECT id, ({latest}) FROM streams"))


def dealt(db: Database, streams: Collection[int], from_ms: int, to_ms: int) -> dict[int, range]:
    """By stream, a range with every round that ended in this time, even if the table's clock has jumped."""
    begun, given = "rounds INDEXED BY rounds_by_time WHERE stream = id", [(each, from_ms, to_ms) for each in streams]
    found: dict[int, list[int]] = {stream: [] for stream in streams}
    for query in (
        f"""SELECT id, (SELECT round FROM {begun} AND at_ms < from_ms ORDER BY at_ms DESC, round DESC LIMIT 1)
            FROM given""",
        f"""SELECT id, min(round), max(round) FROM given CROSS JOIN {begun} AND at_ms >= from_ms AND at_ms < to_ms
            GROUP BY id""",
    ):
        for stream, *rounds in for_each(db, "id, from_ms, to_ms", given, query):
            found[stream] += filter(None, rounds)
    return {stream: range(min(rounds, default=1), max(rounds, default=0) + 1) for stream, rounds in found.items()}


def results(db: Database, stints: Sequence[Stint]) -> list[Result]:
    query = f"""SELECT place, currency, decimals, count(*), {total("house")}, {total("stakes - known")}
        FROM given CROSS JOIN rounds
        WHERE stream = id AND round >= from_round AND round < to_round
          AND ended_ms >= from_ms AND ended_ms < to_ms AND result = 'settled'
        GROUP BY place, currency, decimals"""
    given = [(place, *stint) for place, stint in enumerate(stints)]
    return list(map(Result._make, for_each(db, "place, id, from_round, to_round, from_ms, to_ms", given, query)))


def upsets(db: Database, times: Sequence[tuple[int, int, int]]) -> defaultdict[int, list[Upset]]:
    """By stream, for each stream's own time from and to."""
    query = f"""SELECT {", ".join(Upset._fields)} FROM given CROSS JOIN upsets
        WHERE stream = id AND at_ms BETWEEN from_ms AND to_ms ORDER BY stream, seq"""
    found = defaultdict(list)
    for upset in map(Upset._make, for_each(db, "id, from_ms, to_ms", times, query)):
        found[upset.stream].append(upset)
    return found


def slip_uses(db: Database, slips: Sequence[str]) -> list[SlipUse]:
    """At any table and time, in any letter case. One that has been struck is no use."""
    query = """SELECT slip, table_id, simulated, stream, entry, at_ms
        FROM given CROSS JOIN tray_entries AS used INDEXED BY tray_slips CROSS JOIN streams
        WHERE folded_slip = wanted AND streams.id = stream AND NOT EXISTS (
            SELECT 1 FROM tray_entries AS mend INDEXED BY tray_mends WHERE mend.stream = used.stream
            AND mend.concerns = used.entry AND mend.kind = 'entry_amended' AND mend.amount = 0)
        ORDER BY at_ms, stream, entry"""
    wanted = [(slip,) for slip in sorted({slip.casefold() for slip in slips})]
    return [SlipUse(row[0], row[1], bool(row[2]), *row[3:]) for row in for_each(db, "wanted", wanted, query)]


def offline_tables(db: Database) -> list[tuple[str, int]]:
    """As the pit last knew, each with the time since when."""
    return db.rows("SELECT table_id, since_ms FROM statuses WHERE online = 0")


def open_alarms(db: Database) -> list[tuple[str, str]]:
    """The pit's own: each table and code."""
    return db.rows(
        "SELECT table_id, code FROM alarms JOIN streams ON streams.id = stream WHERE acknowledged_by IS NULL"
    )


def last_heard_ms(db: Database) -> int:
    return int(db.value("SELECT at_ms FROM records ORDER BY id DESC LIMIT 1"))
