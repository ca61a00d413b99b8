"""What a gaming day's report reads. Amounts are in minor units, and results are the house's."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Final, NamedTuple

from croupier.messages.tray_sums import Cards
from croupier.pit.archive import projections
from croupier.pit.archive.engines.database import Database, DatabaseEngine, total
from croupier.pit.archive.projections.trays import IS_A_COUNT, as_amended, follows_a_restore, is_restore
from croupier.pit.archive.reads import turns
from croupier.pit.archive.reads.batches import ENDLESS, for_each
from croupier.pit.archive.reads.lookup import last_record
from croupier.pit.archive.reads.turns import TakenUp

_COUNTS: Final = f"tray_entries INDEXED BY tray_counts WHERE {IS_A_COUNT} AND is_variant = 0"
_EVENTS_AT_ONCE: Final = 2000
_LONGEST_STINT_MS: Final = 2 * 86_400_000  # A stint is a shift, and any play just before it that goes with it.


class TrayEntry(NamedTuple):
    stream: int
    entry: int
    record: int
    seq: int
    round: int  # A count is made between rounds, and has the number of the coming one.
    at_ms: int
    is_variant: int
    amount: int
    currency: str
    decimals: int
    signed_by: str
    dealer: str
    kind: str = "bought_in"  # This is the type of its event.
    slip: str | None = None
    concerns: int | None = None
    was: int | None = None
    reason: str | None = None
    expected: int = 0
    unknown_stakes: int = 0
    ranged_stakes: int = 0
    range_from: int = 0
    range_to: int = 0
    drop_so_far: int = 0  # At a count, this is the drop since the opening, as the table then had it.

    @property
    def cards(self) -> Cards:
        return Cards(self.expected, self.unknown_stakes, self.ranged_stakes, self.range_from, self.range_to)


OF_A_BUY_IN: Final = TrayEntry._fields[: TrayEntry._fields.index("kind")]


class Drop(NamedTuple):
    stream: int
    first_count: int
    first_record: int | None  # An earlier release gave neither record.
    last_stream: int
    last_count: int
    last_record: int | None
    record: int
    at_ms: int
    amount: int
    signed_by: str


class Restore(NamedTuple):
    """Where and when a journal went on from a backup."""

    at_ms: int
    seq: int
    round: int
    record: int


@dataclass(slots=True)
class LedgerPart:
    """Part of one journal's ledger, with whatever has been entered since to mend that part."""

    stream: int
    first_entry: int = 0  # This is 0 if the archive has no count before these.
    last_entry: int = ENDLESS  # This is endless if no count has come after these.
    entries: list[TrayEntry] = field(default_factory=list)  # Of the buy-ins, only those that were amended are here.
    drops: list[Drop] = field(default_factory=list)
    # With any restores or turns, this is the whole ledger. Both are in order.
    restores: list[Restore] = field(default_factory=list)
    turns: Sequence[TakenUp] = ()  # These are the turns of all the table's journals, if it went back to one.
    has_gaps: bool = True  # This is False if the archive lacks no entry between the first and the last that it has.

    @property
    def is_the_start(self) -> bool:
        return not self.first_entry

    @property
    def is_the_end(self) -> bool:
        return self.last_entry == ENDLESS


class Stint(NamedTuple):
    """Those of a journal's rounds, up to but not at `to_round`, that ended in a given time."""

    stream: int
    from_round: int
    to_round: int
    from_ms: int
    to_ms: int


class StintResult(NamedTuple):
    stint: int  # This is the stint's index among those that were asked about.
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
    is_variant: int


class SlipUse(NamedTuple):
    slip: str
    table: str
    simulated: bool
    kind: str
    year: int | None  # It is given only if it is not that of `at_ms`.
    record: int
    at_ms: int


def is_up_to_date(db: DatabaseEngine) -> bool:
    """Whether every projection has been filled in, which it has not if an earlier release wrote last."""
    progress, last = projections.progress(db), last_record(db)
    return all(progress.get(projection.name, 0) >= last for projection in projections.LATER)


def books(db: Database, tables: Sequence[Sequence[int]], from_ms: int, to_ms: int) -> dict[int, LedgerPart]:
    """Reads each stream's ledger, from two counts before this time to the one after it.

    Each table is given by its streams.
    """
    streams = [stream for of_table in tables for stream in of_table]
    before = f"SELECT entry FROM {_COUNTS} AND stream = near.id AND entry < near.first_after ORDER BY entry DESC"
    query = f"""SELECT id, coalesce(({before} LIMIT 1 OFFSET 1), 0),
            coalesce((SELECT min(entry) FROM {_COUNTS} AND stream = near.id AND entry > near.last_before), {ENDLESS})
        FROM (SELECT id, coalesce(min(entry) FILTER (WHERE at_ms >= from_ms), {ENDLESS}) AS first_after,
                     coalesce(max(entry) FILTER (WHERE at_ms < to_ms), 0) AS last_before
              FROM given CROSS JOIN {_COUNTS} AND stream = id GROUP BY id) AS near"""
    found = {stream: LedgerPart(stream) for stream in streams}
    for row in for_each(db, "id, from_ms, to_ms", [(stream, from_ms, to_ms) for stream in streams], query):
        found[row[0]] = LedgerPart(*row)
    query = "SELECT id FROM given CROSS JOIN entries_held WHERE stream = id AND held = last_entry - first_entry + 1"
    for (stream,) in for_each(db, "id", [(stream,) for stream in streams], query):
        found[stream].has_gaps = False
    for stream, restores in restored(db, streams).items():
        found[stream] = LedgerPart(stream, restores=restores)
    for stream, taken in turns.of_tables(db, tables).items():
        found[stream] = replace(found[stream], first_entry=0, last_entry=ENDLESS, turns=taken)
    spans = [(book.stream, book.first_entry, book.last_entry) for book in found.values()]

    def within(columns: Sequence[str], source: str, test: str) -> list[tuple[Any, ...]]:
        query = f"SELECT {', '.join(columns)} FROM given CROSS JOIN {source} WHERE stream = id AND {test}"
        return for_each(db, "id, low, high", spans, query)

    for row in (
        *within(TrayEntry._fields, "tray_entries", "entry BETWEEN low AND high"),
        *within(TrayEntry._fields, "tray_entries INDEXED BY tray_mends", "concerns >= low AND entry > high"),
    ):
        found[row[0]].entries.append(TrayEntry._make(row))
    amended = {(each.stream, each.concerns) for book in found.values() for each in book.entries if each.was is not None}
    query = f"SELECT {', '.join(OF_A_BUY_IN)} FROM given CROSS JOIN buy_ins WHERE stream = id AND entry = amends"
    for row in for_each(db, "id, amends", [each for each in amended if each[1]], query):
        found[row[0]].entries.append(TrayEntry(*row))
    for row in within(Drop._fields, "counted_drops", "up_to > low AND first_count < high"):
        found[row[0]].drops.append(Drop._make(row))
    return found


def restored(db: Database, streams: Sequence[int]) -> dict[int, list[Restore]]:
    query = f"""SELECT stream, at_ms, seq, (SELECT round FROM records WHERE records.id = again.record), record
        FROM given CROSS JOIN table_starts AS again INDEXED BY restores
        WHERE stream = id AND {is_restore("again")}
        ORDER BY at_ms, record"""
    found = defaultdict(list)
    for stream, *restore in for_each(db, "id", [(stream,) for stream in streams], query):
        found[stream].append(Restore(*restore))
    return dict(found)


def record_of_restore(restores: Sequence[Restore], seq: int) -> int:
    """Gives the record of the last restore to have freed this `seq`, or 0. Earlier records are of another event."""
    return max((each.record for each in restores if each.seq <= seq), default=0)


def events_from(db: Database, stream: int, seq: int) -> Iterator[tuple[int, bool, str]]:
    """Gives each event's `seq`, whether it is a variant, and its body, in order."""
    query = """SELECT seq, kind, body FROM records WHERE stream = ? AND seq >= ? AND seq < ?
               AND kind IN ('event', 'variant') ORDER BY seq, id"""
    last = db.value("SELECT max(seq) FROM records WHERE stream = ? AND seq IS NOT NULL", (stream,)) or 0
    for start in range(seq, last + 1, _EVENTS_AT_ONCE):
        rows = db.rows(query, (stream, start, start + _EVENTS_AT_ONCE))
        if not rows:
            return
        yield from ((each, kind == "variant", body) for each, kind, body in rows)


def find_count(db: Database, stream: int, entry: int, record: int | None) -> TrayEntry | None:
    """Finds a count by its number. With no record, it gives the first that had this number."""
    query = f"""SELECT {", ".join(TrayEntry._fields)} FROM tray_entries
        WHERE {IS_A_COUNT} AND stream = ? AND entry = ? AND record = coalesce(?, record) ORDER BY record LIMIT 1"""
    row = db.row(query, (stream, entry, record))
    return TrayEntry._make(row) if row else None


def games(db: Database) -> dict[int, str]:
    """Gives each stream's game, since a journal has only one."""
    dealt = "SELECT game FROM rounds WHERE stream = streams.id AND game IS NOT NULL ORDER BY round DESC LIMIT 1"
    started = "SELECT game FROM table_starts WHERE stream = streams.id ORDER BY seq, record LIMIT 1"
    return dict(db.rows(f"SELECT id, coalesce(({dealt}), ({started}), '') FROM streams"))


def last_rounds(db: Database) -> dict[int, int]:
    """Gives each stream's highest round number."""
    return dict(
        db.rows("SELECT id, coalesce((SELECT max(round) FROM rounds WHERE stream = streams.id), 0) FROM streams")
    )


def dealt(db: Database, streams: Collection[int], from_ms: int, to_ms: int) -> dict[int, range]:
    """Gives each stream a range with every round that ended in this time, even if its clock has jumped."""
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


def results(db: Database, stints: Sequence[Stint]) -> list[StintResult]:
    query = f"""SELECT place, currency, decimals, count(*), {total("house")}, {total("stakes - known")}
        FROM given CROSS JOIN rounds
        WHERE stream = id AND round >= from_round AND round < to_round
          AND ended_ms >= from_ms AND ended_ms < to_ms AND result = 'settled'
        GROUP BY place, currency, decimals"""
    given = [(place, *stint) for place, stint in enumerate(stints)]
    return list(map(StintResult._make, for_each(db, "place, id, from_round, to_round, from_ms, to_ms", given, query)))


def results_of_restored(db: Database, stints: Sequence[Stint]) -> list[StintResult]:
    """Does what `results` does, for journals that may have used a round's number twice.

    It reads the whole floor's settlements.
    """
    played = " UNION ALL ".join(
        f"""SELECT place, currency, decimals, amount, stakes - known AS unknown FROM given CROSS JOIN {source}
            WHERE kind = 'settled' AND at_ms >= greatest(from_ms, to_ms - {_LONGEST_STINT_MS}) AND at_ms < to_ms
              AND stream = id AND round >= from_round AND round < to_round {test}"""
        for source, test in (("entries", ""), ("entries_again AS again", f"AND {follows_a_restore('again')}"))
    )
    query = f"""SELECT place, currency, decimals, count(*), {total("amount")}, {total("unknown")}
        FROM ({played}) AS played GROUP BY place, currency, decimals"""
    given = [(place, *stint) for place, stint in enumerate(stints)]
    return list(map(StintResult._make, for_each(db, "place, id, from_round, to_round, from_ms, to_ms", given, query)))


def upsets(db: Database, times: Sequence[tuple[int, int, int]]) -> defaultdict[int, list[Upset]]:
    """Gives each stream's adjustments and wrong payments between that stream's two times."""
    query = f"""SELECT {", ".join(Upset._fields)} FROM given CROSS JOIN upsets
        WHERE stream = id AND at_ms BETWEEN from_ms AND to_ms ORDER BY stream, seq"""
    found = defaultdict(list)
    for upset in map(Upset._make, for_each(db, "id, from_ms, to_ms", times, query)):
        found[upset.stream].append(upset)
    return found


def slips_used_again(db: Database, among: Collection[LedgerPart]) -> list[SlipUse]:
    """Gives each use, at any table and time, of a number that is in these books and in some other entry too.

    Letter case makes no difference, and an entry that has been struck, or that only came again, is no use.
    """
    query = """SELECT DISTINCT folded_slip FROM given CROSS JOIN tray_entries AS used
        WHERE stream = id AND entry BETWEEN low AND high AND folded_slip IS NOT NULL AND EXISTS (
            SELECT 1 FROM tray_entries AS other INDEXED BY tray_slips
            WHERE other.folded_slip = used.folded_slip AND other.record <> used.record)"""
    spans = [(book.stream, book.first_entry, book.last_entry) for book in among]
    wanted = sorted(set(for_each(db, "id, low, high", spans, query)))
    query = f"""SELECT slip, table_id, simulated, kind, year, record, at_ms
        FROM given CROSS JOIN tray_entries AS used INDEXED BY tray_slips CROSS JOIN streams
        WHERE folded_slip = wanted AND streams.id = stream AND {as_amended("used")} <> 0 AND NOT EXISTS (
            SELECT 1 FROM tray_entries AS first_sent WHERE first_sent.stream = used.stream
            AND first_sent.entry = used.entry AND first_sent.record < used.record AND first_sent.at_ms = used.at_ms)
        ORDER BY at_ms, stream, entry"""
    return [SlipUse(row[0], row[1], bool(row[2]), *row[3:]) for row in for_each(db, "wanted", wanted, query)]


def offline_tables(db: Database) -> list[tuple[str, int]]:
    """Names the tables that were offline when the pit last knew, each with the time since when."""
    return db.rows("SELECT table_id, since_ms FROM statuses WHERE online = 0")


def open_alarms(db: Database) -> list[tuple[str, str]]:
    """Gives the table and the code of each of the pit's own alarms that is open."""
    return db.rows(
        "SELECT table_id, code FROM alarms JOIN streams ON streams.id = stream WHERE acknowledged_by IS NULL"
    )


def last_heard_ms(db: Database) -> int:
    return int(db.value("SELECT at_ms FROM records ORDER BY id DESC LIMIT 1"))
