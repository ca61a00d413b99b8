"""Tables of which the archive may lack some play."""

from collections.abc import Iterable, Mapping
from typing import Any, Final, Literal, NamedTuple

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads import administration, lookup, trays
from croupier.pit.board import FloorBoard, Tile

_LOSSES: Final = ("events_missing", "rolled_back", "journal_changed", "two_tables")


class Gap(NamedTuple):
    table: str
    why: Literal["offline", "silent", "behind", "doubtful", "restored"]
    since_ms: int | None = None  # This is None if any time may be touched.


def gaps_on(board: FloorBoard) -> list[Gap]:
    tiles = board.since().tiles
    found = {gap.table: gap for tile in tiles if (gap := _gap(tile, connected=board.connected))}
    losses = [each.about for each in board.floor_alarms if each.code == "archive_restored"]
    return sorted((found | _restored(losses, [tile.table for tile in tiles])).values())


def gaps_last_known(db: Database) -> list[Gap]:
    """Finds them for a reader that has only the archive."""
    found = {table: Gap(table, "offline", since_ms) for table, since_ms in trays.offline_tables(db)}
    found |= {table: Gap(table, "doubtful") for table, code in trays.open_alarms(db) if code in _LOSSES}
    unanswered = [each for each in administration.floor_alarms(db) if each.answer is None]
    losses = [each.about for each in unanswered if each.code == "archive_restored"]
    return sorted((found | _restored(losses, [each.table for each in lookup.journals(db)])).values())


def _restored(losses: Iterable[Mapping[str, Any]], every_table: list[str]) -> dict[str, Gap]:
    tables: set[str] = set()
    for loss in losses:
        tables.update([each["table"] for each in loss["entered"]] if loss["listed_whole"] else every_table)
    return {table: Gap(table, "restored") for table in tables if table}


def _gap(tile: Tile, *, connected: bool) -> Gap | None:
    if any(alarm.of == "pit" and alarm.code in _LOSSES for alarm in tile.alarms):
        return Gap(tile.table, "doubtful")
    if tile.behind:
        return Gap(tile.table, "behind")
    # A table plays on without its broker, which then calls it offline.
    if tile.link != "online":
        return Gap(tile.table, tile.link, tile.link_since_ms)
    return None if connected else Gap(tile.table, "silent")
