"""Each table's own ledger as it was entered, the payments that bear on a tray, and what accountants have entered.

A restored journal uses numbers again, so its entries are taken even where the archive keeps them as variants.
"""

from typing import Final

from croupier.journal.times import epoch_ms
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.entries import dealer_of, from_the_cage
from croupier.pit.archive.projections.fields import Decimals, Fields, Reference, Text, Whole, read
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import ArchiveRecord

COUNTS: Final = ("table_opened", "table_counted", "table_closed")
IS_A_COUNT: Final = f"kind IN {COUNTS}"
ENTRIES: Final = (*COUNTS, "tray_filled", "tray_credited", "bought_in", "entry_amended", "stakes_given")
ANOTHER_JOURNAL: Final = 2**53  # This is past every entry.

_OF_ANY_ENTRY: Final = """stream INTEGER NOT NULL, entry INTEGER NOT NULL, record INTEGER NOT NULL,
    seq INTEGER NOT NULL, round INTEGER NOT NULL, at_ms INTEGER NOT NULL, is_variant INTEGER NOT NULL,
    amount INTEGER NOT NULL, currency TEXT NOT NULL, decimals INTEGER NOT NULL, signed_by TEXT NOT NULL,
    dealer TEXT NOT NULL"""
_SCHEMA: Final = (
    # `concerns` is the entry that an amendment amends, or the count that a late entry preceded. The five columns from
    # `expected` are the cards' result since the opening, or what `stakes_given` adds to it. `year` is that of a slip
    # which was not entered in its own.
    f"""CREATE TABLE tray_entries (
        {_OF_ANY_ENTRY}, kind TEXT NOT NULL, slip TEXT, concerns INTEGER, was INTEGER, reason TEXT,
        expected INTEGER NOT NULL, unknown_stakes INTEGER NOT NULL, ranged_stakes INTEGER NOT NULL,
        range_from INTEGER NOT NULL, range_to INTEGER NOT NULL, drop_so_far INTEGER NOT NULL, folded_slip TEXT,
        year INTEGER, PRIMARY KEY (stream, entry, record)
    ) WITHOUT ROWID""",
    f"CREATE INDEX tray_counts ON tray_entries (stream, entry, at_ms, is_variant) WHERE {IS_A_COUNT}",
    "CREATE INDEX tray_by_record ON tray_entries (record)",
    "CREATE INDEX tray_mends ON tray_entries (stream, concerns) WHERE concerns IS NOT NULL",
    "CREATE INDEX tray_slips ON tray_entries (folded_slip) WHERE folded_slip IS NOT NULL",
    f"""CREATE TABLE buy_ins (
        {_OF_ANY_ENTRY}, seat INTEGER, player TEXT, PRIMARY KEY (stream, entry, record)
    ) WITHOUT ROWID""",
    "CREATE INDEX buy_ins_by_record ON buy_ins (record)",
    "CREATE INDEX buy_ins_by_player ON buy_ins (player, at_ms) WHERE player IS NOT NULL",
    # How many of a journal's entries are held, variants apart. It shows at a glance that none is lacking.
    """CREATE TABLE entries_held (
        stream INTEGER PRIMARY KEY, held INTEGER NOT NULL, first_entry INTEGER NOT NULL, last_entry INTEGER NOT NULL
    )""",
    # A start that is a variant is that of a restored journal.
    """CREATE TABLE table_starts (
        stream INTEGER NOT NULL, seq INTEGER NOT NULL, record INTEGER NOT NULL, at_ms INTEGER NOT NULL,
        is_variant INTEGER NOT NULL, game TEXT NOT NULL, PRIMARY KEY (stream, seq, record)
    ) WITHOUT ROWID""",
    "CREATE INDEX restores ON table_starts (stream) WHERE is_variant = 1",
    # Each is the cash taken between two counts, given by their `entry` and, since that may be used again, `record`.
    # `up_to` is the last count, or ANOTHER_JOURNAL.
    """CREATE TABLE counted_drops (
        stream INTEGER NOT NULL, up_to INTEGER NOT NULL, record INTEGER NOT NULL, first_count INTEGER NOT NULL,
        first_record INTEGER, last_stream INTEGER NOT NULL, last_count INTEGER NOT NULL, last_record INTEGER,
        at_ms INTEGER NOT NULL, amount INTEGER NOT NULL, signed_by TEXT NOT NULL, PRIMARY KEY (stream, up_to, record)
    ) WITHOUT ROWID""",
    # Adjustments, and `wrong_pay` alarms. `amount` is the house's.
    """CREATE TABLE upsets (
        stream INTEGER NOT NULL, at_ms INTEGER NOT NULL, seq INTEGER NOT NULL, round INTEGER NOT NULL,
        kind TEXT NOT NULL, seat INTEGER, amount INTEGER, currency TEXT, decimals INTEGER, dealer TEXT NOT NULL,
        is_variant INTEGER NOT NULL, PRIMARY KEY (stream, at_ms, seq)
    ) WITHOUT ROWID""",
    "CREATE INDEX upsets_by_round ON upsets (stream, round)",
    # The record holds the day's figures.
    """CREATE TABLE closed_days (
        day TEXT PRIMARY KEY, record INTEGER NOT NULL, at_ms INTEGER NOT NULL, signed_by TEXT NOT NULL
    ) WITHOUT ROWID""",
)


def is_restore(start: str) -> str:
    """An SQL condition on a row of `table_starts`. A start that only came again with other contents is no restore."""
    return f"""{start}.is_variant = 1 AND NOT EXISTS (
        SELECT 1 FROM table_starts AS other WHERE other.stream = {start}.stream AND other.seq = {start}.seq
        AND other.at_ms = {start}.at_ms AND other.record < {start}.record)"""


def follows_a_restore(row: str) -> str:
    """An SQL condition on any row with a `stream` and an `at_ms`. Only such a variant is play, and not tampering."""
    return f"""EXISTS (SELECT 1 FROM table_starts AS restart
        WHERE restart.stream = {row}.stream AND restart.at_ms <= {row}.at_ms AND {is_restore("restart")})"""


def really_happened(row: str) -> str:
    """An SQL condition on a row that has an `is_variant` too."""
    return f"({row}.is_variant = 0 OR {follows_a_restore(row)})"


def as_amended(entry: str) -> str:
    """SQL for the amount, as last amended, of a row of `tray_entries` or `buy_ins`.

    A restored journal numbers its entries again, and an amendment means the latest to have had the number.
    """
    number_not_reused = " AND ".join(
        f"""NOT EXISTS (SELECT 1 FROM {table} AS namesake WHERE namesake.stream = {entry}.stream
            AND namesake.entry = {entry}.entry AND namesake.at_ms > {entry}.at_ms AND namesake.at_ms <= mend.at_ms
            AND {really_happened("namesake")})"""
        for table in ("tray_entries", "buy_ins")
    )
    return f"""coalesce((SELECT mend.amount FROM tray_entries AS mend INDEXED BY tray_mends
        WHERE mend.stream = {entry}.stream AND mend.concerns = {entry}.entry AND mend.kind = 'entry_amended'
          AND mend.at_ms >= {entry}.at_ms AND {really_happened("mend")} AND {number_not_reused}
        ORDER BY mend.at_ms DESC, mend.entry DESC LIMIT 1), {entry}.amount)"""


class _TrayFields(Fields):
    entry: Whole
    amount: Whole
    currency: Text
    decimals: Decimals
    by: Text
    slip: Reference | None = None
    year: Whole | None = None
    before: Whole | None = None
    amends: Whole | None = None
    was: Whole | None = None
    reason: Text | None = None
    seat: Whole | None = None
    player: Reference | None = None
    drop: Whole = 0
    expected: Whole = 0
    unknown_stakes: Whole = 0
    ranged_stakes: Whole = 0
    stakes: Whole = 0
    least: Whole = 0
    most: Whole = 0


class _Start(Fields):
    game: Reference


class _Upset(Fields):
    seat: Whole | None = None
    amount: Whole | None = None
    currency: Text | None = None
    decimals: Decimals | None = None
    expected: Whole | None = None
    seen: Whole | None = None


def _enter(db: Database, record: ArchiveRecord, body: Body) -> None:
    if record.kind == "drop":
        _enter_drop(db, record, body)
    elif record.kind == "day_closed":
        closing = (body["day"], record.id, record.at_ms, body["by"])
        db.write("INSERT INTO closed_days VALUES (?, ?, ?, ?) ON CONFLICT (day) DO NOTHING", closing)
    elif body["type"] in ENTRIES:
        _enter_entry(db, record, body)
    elif body["type"] == "table_started" and (start := read(_Start, body)):
        when = (record.stream, record.seq, record.id, epoch_ms(body["time"]), int(record.kind == "variant"))
        db.write("INSERT INTO table_starts VALUES (?, ?, ?, ?, ?, ?)", (*when, start.game))
    elif body["type"] == "round_adjusted" or (body["type"] == "alarm_raised" and body.get("code") == "wrong_pay"):
        _enter_upset(db, record, body)


def _enter_drop(db: Database, record: ArchiveRecord, drop: Body) -> None:
    last_stream = drop.get("last_stream", record.stream)
    db.write(
        f"INSERT INTO counted_drops VALUES (?{', ?' * 10})",
        (
            *(record.stream, drop["last_count"] if last_stream == record.stream else ANOTHER_JOURNAL, record.id),
            *(drop["first_count"], drop.get("first_record"), last_stream, drop["last_count"], drop.get("last_record")),
            *(record.at_ms, drop["amount"], drop["by"]),
        ),
    )


def _enter_entry(db: Database, record: ArchiveRecord, event: Body) -> None:
    if (each := read(_TrayFields, event)) is None:
        return
    common = (
        *(record.stream, each.entry, record.id, record.seq, record.round, epoch_ms(event["time"])),
        *(int(record.kind == "variant"), each.amount, each.currency, each.decimals, each.by, dealer_of(event)),
    )
    if record.kind == "event":
        db.write(
            """INSERT INTO entries_held VALUES (?, 1, ?, ?) ON CONFLICT (stream) DO UPDATE
               SET held = entries_held.held + 1, first_entry = least(entries_held.first_entry, excluded.first_entry),
                   last_entry = greatest(entries_held.last_entry, excluded.last_entry)""",
            (record.stream, each.entry, each.entry),
        )
    if event["type"] == "bought_in":
        db.write(f"INSERT INTO buy_ins VALUES (?{', ?' * 13})", (*common, each.seat, each.player))
        return
    cards = (each.expected, each.unknown_stakes, each.ranged_stakes, each.least, each.most)
    if event["type"] == "stakes_given":
        cards = (each.amount, -each.stakes, -each.stakes, -each.least, -each.most)
    year = None if str(each.year) == event["time"][:4] else each.year
    db.write(
        f"INSERT INTO tray_entries VALUES (?{', ?' * 24})",
        (
            *(*common, event["type"], each.slip, each.amends or each.before, each.was, each.reason),
            *(*cards, each.drop, each.slip and each.slip.casefold(), year),
        ),
    )


def _enter_upset(db: Database, record: ArchiveRecord, event: Body) -> None:
    if each := read(_Upset, event):
        mispaid = None if each.expected is None or each.seen is None else each.expected - each.seen
        adjusted = from_the_cage(event) - (each.amount or 0)
        kind, amount = ("wrong_pay", mispaid) if event["type"] == "alarm_raised" else ("adjusted", adjusted)
        db.write(
            f"INSERT INTO upsets VALUES (?{', ?' * 10}) ON CONFLICT (stream, at_ms, seq) DO NOTHING",
            (
                *(record.stream, epoch_ms(event["time"]), record.seq, record.round, kind, each.seat, amount),
                *(each.currency, each.decimals, dealer_of(event), int(record.kind == "variant")),
            ),
        )


_KEYS: Final = {
    "tray_entries": "stream, entry, record",
    "buy_ins": "stream, entry, record",
    "entries_held": "stream",
    "table_starts": "stream, seq, record",
    "counted_drops": "stream, up_to, record",
    "upsets": "stream, at_ms, seq",
    "closed_days": "day",
}
PROJECTION: Final = Projection(
    "books",
    _SCHEMA,
    _KEYS,
    _enter,
    (*ENTRIES, "table_started", "round_adjusted", "alarm_raised"),
    ("variant", "drop", "day_closed"),
    replaces=("trays",),
)
