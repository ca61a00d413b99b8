"""The day's report, kept in PostgreSQL for the view `table_days`. It depends on the config, so it is no projection."""

from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from croupier.pit.archive.engines.database import Database, DatabaseEngine
from croupier.pit.archive.projections.trays import IS_A_COUNT

AMOUNTS: Final = ("opening", "closing", "fills", "credits", "drop", "win", "cards", "variance", "uncounted_cards")
LATER_AMOUNTS: Final = (
    *("while_closed", "unexplained", "uncounted_drop"),
    *("corrected_drop", "corrected_win", "corrected_unexplained"),
)

LAST_AMOUNTS: Final = ("tips", "jackpots", "corrected_tips", "corrected_jackpots")
SCHEMA: Final = (
    f"""CREATE TABLE IF NOT EXISTS day_figures (
        day TEXT NOT NULL, stream INTEGER NOT NULL, game TEXT, currency TEXT NOT NULL, decimals INTEGER NOT NULL,
        opened_ms INTEGER, closed_ms INTEGER, drop_from TEXT, notes TEXT NOT NULL,
        {", ".join(f"{name} TOTAL" for name in AMOUNTS)}
    )""",
    """CREATE TABLE IF NOT EXISTS day_figures_made (
        calendar TEXT NOT NULL, record INTEGER NOT NULL, as_of_ms INTEGER NOT NULL
    )""",
    f"""ALTER TABLE day_figures ADD COLUMN IF NOT EXISTS corrected_ms INTEGER,
        {", ".join(f"ADD COLUMN IF NOT EXISTS {name} TOTAL" for name in (*LATER_AMOUNTS, *LAST_AMOUNTS))}""",
    # A closed day may have two rows for a stream.
    "ALTER TABLE day_figures DROP CONSTRAINT IF EXISTS day_figures_pkey",
    "CREATE INDEX IF NOT EXISTS day_figures_by_day ON day_figures (day)",
    "DELETE FROM day_figures_made",  # Every day is then worked out again.
)

_QUARTER_MS: Final = 900_000


class Made(NamedTuple):
    calendar: str
    record: int  # This is the last that the figures take in.
    as_of_ms: int


def take_turn(db: DatabaseEngine, calendar: str) -> Made:
    """Waits for any other pit that is writing the figures, and deletes those that were cut by another calendar."""
    db.claim(["no table/days"])  # No table can have this id.
    if row := db.row("SELECT * FROM day_figures_made WHERE calendar = ?", (calendar,)):
        return Made(*row)
    db.write("DELETE FROM day_figures")
    return Made(calendar, 0, 0)


def times_played(db: Database, after_record: int) -> list[int]:
    """Gives when the later records' play took place, to the quarter of an hour."""
    query = " UNION ".join(
        f"SELECT at_ms / {_QUARTER_MS} FROM {projection} WHERE record > :after"
        for projection in ("entries", "entries_again", "tray_entries", "buy_ins")
    )
    return [quarter * _QUARTER_MS for (quarter,) in db.rows(query, {"after": after_record})]


def earliest_touched_ms(db: Database, after_record: int) -> int | None:
    """The start of the earliest stretch that an entry or a drop has changed, however late that came.

    With no count before it in its own journal, that stretch began at the last count of the table's journal before.
    """
    query = f"""SELECT min(coalesce(
            (SELECT min(at_ms) FROM tray_entries WHERE {IS_A_COUNT} AND stream = new.stream AND entry = (
                SELECT max(entry) FROM tray_entries
                WHERE {IS_A_COUNT} AND stream = new.stream AND entry <= new.concerned)),
            (SELECT max(at_ms) FROM streams AS one JOIN streams AS other USING (table_id)
             JOIN tray_entries ON stream = other.id WHERE {IS_A_COUNT} AND one.id = new.stream AND other.id < one.id)))
        FROM (SELECT stream, coalesce(concerns, entry) - 1 AS concerned FROM tray_entries WHERE record > :after
              UNION SELECT stream, min(entry) FROM buy_ins WHERE record > :after GROUP BY stream
              UNION SELECT stream, first_count FROM counted_drops WHERE record > :after) AS new"""
    earliest: int | None = db.value(query, {"after": after_record})
    return earliest


def days_closed(db: Database, after_record: int) -> list[str]:
    return [each for (each,) in db.rows("SELECT day FROM closed_days WHERE record > ?", (after_record,))]


def days_from(db: Database, day: str) -> list[str]:
    return [each for (each,) in db.rows("SELECT DISTINCT day FROM day_figures WHERE day >= ?", (day,))]


def replace_day(db: Database, day: str, rows: Iterable[Sequence[object]]) -> None:
    """Each row has the columns from `stream` on."""
    db.write("DELETE FROM day_figures WHERE day = ?", (day,))
    for row in rows:
        db.write(f"INSERT INTO day_figures VALUES (?{', ?' * len(row)})", (day, *row))


def finish(db: DatabaseEngine, made: Made) -> None:
    db.write("DELETE FROM day_figures_made")
    db.write("INSERT INTO day_figures_made VALUES (?, ?, ?)", made)
    db.commit()
