"""Reading buy-ins, which far outnumber a ledger's other entries."""

from collections.abc import Sequence
from typing import NamedTuple

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.trays import as_amended
from croupier.pit.archive.reads.batches import for_each
from croupier.pit.archive.reads.trays import OF_A_BUY_IN, TrayEntry


class ArchivedBuyIn(NamedTuple):
    made: TrayEntry  # Its amount is as first entered.
    seat: int | None
    player: str | None


class Cash(NamedTuple):
    """A buy-in, with its amount as last amended."""

    stream: int
    entry: int
    at_ms: int
    amount: int


def listed(db: Database, spans: Sequence[tuple[int, int, int]]) -> list[tuple[int, ArchivedBuyIn]]:
    """Lists each stream's buy-ins between two entries, each with the index of its span. Variants are included."""
    query = f"""SELECT place, seat, player, {", ".join(OF_A_BUY_IN)} FROM given CROSS JOIN buy_ins
        WHERE stream = id AND entry > low AND entry < high ORDER BY place, entry, record"""
    rows = for_each(db, "place, id, low, high", [(place, *span) for place, span in enumerate(spans)], query)
    return [(place, ArchivedBuyIn(TrayEntry(*made), seat, player)) for place, seat, player, *made in rows]


def latest(db: Database, stream: int, entry: int) -> ArchivedBuyIn | None:
    """Gives the last buy-in that had this number."""
    namesakes = (each for _, each in listed(db, [(stream, entry - 1, entry + 1)]))
    return max(namesakes, key=lambda each: each.made.at_ms, default=None)


def of_player(db: Database, like: ArchivedBuyIn, within_ms: int) -> list[Cash]:
    """Gives the same player's buy-ins in the same currency, at any table, less than this long before or after."""
    made = like.made
    query = f"""SELECT DISTINCT stream, entry, at_ms, {as_amended("bought")}
        FROM buy_ins AS bought INDEXED BY buy_ins_by_player CROSS JOIN streams
        WHERE player = ? AND at_ms > ? AND at_ms < ? AND currency = ? AND decimals = ? AND streams.id = stream
          AND simulated = (SELECT simulated FROM streams WHERE id = ?)
        ORDER BY at_ms"""
    values = (like.player, made.at_ms - within_ms, made.at_ms + within_ms, made.currency, made.decimals, made.stream)
    return list(map(Cash._make, db.rows(query, values)))
