"""A row for each round. Its events arrive in any order, so a column is a sum, a least, or is set by one of them."""

from typing import Final

from croupier.journal.times import epoch_ms
from croupier.messages.events import ROUND_ENDS
from croupier.messages.topics import MAX_NAME
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.entries import adjusted_for_the_house, dealer_of, settlement
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import ArchiveRecord

_SCHEMA: Final = (
    """CREATE TABLE rounds (
        stream INTEGER NOT NULL, round INTEGER NOT NULL, at_ms INTEGER NOT NULL, ended_ms INTEGER, result TEXT,
        game TEXT, dealer TEXT, currency TEXT, decimals INTEGER, stakes INTEGER, known INTEGER, staked INTEGER,
        house INTEGER, adjustments INTEGER NOT NULL DEFAULT 0, adjusted TOTAL NOT NULL DEFAULT 0,
        PRIMARY KEY (stream, round)
    ) WITHOUT ROWID""",
    "CREATE INDEX rounds_by_time ON rounds (stream, at_ms)",
    "CREATE INDEX rounds_adjusted ON rounds (ended_ms) WHERE adjustments > 0",
)
_ENDED: Final = "ended_ms = ?, result = ?, dealer = coalesce(?, dealer)"


def _enter(db: Database, record: ArchiveRecord, event: Body) -> None:
    key, at_ms, dealer = (record.stream, record.round), epoch_ms(event["time"]), dealer_of(event) or None
    values: tuple[object, ...]
    match event["type"]:
        case "round_started":
            changes, values = "game = ?, dealer = coalesce(dealer, ?)", (event["game"][:MAX_NAME], dealer)
        case "round_voided":
            changes, values = _ENDED, (at_ms, "voided", dealer)
        case "round_settled":
            changes = f"{_ENDED}, house = ?, currency = ?, decimals = ?, stakes = ?, known = ?, staked = ?"
            values = (at_ms, "settled", dealer, *settlement(event))
        case _:
            changes = """adjustments = adjustments + 1, adjusted = adjusted + ?,
                         currency = coalesce(currency, ?), decimals = coalesce(decimals, ?)"""
            values = (adjusted_for_the_house(event), event["currency"], event["decimals"])
    db.write(
        """INSERT INTO rounds (stream, round, at_ms) VALUES (?, ?, ?)
           ON CONFLICT (stream, round) DO UPDATE SET at_ms = excluded.at_ms WHERE excluded.at_ms < rounds.at_ms""",
        (*key, at_ms),
    )
    db.write(f"UPDATE rounds SET {changes} WHERE stream = ? AND round = ?", (*values, *key))


PROJECTION: Final = Projection(
    "rounds", _SCHEMA, {"rounds": "stream, round"}, _enter, ("round_started", "round_adjusted", *ROUND_ENDS)
)
