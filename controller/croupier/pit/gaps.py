"""Tables of which the archive may lack some play."""

from typing import Final, Literal, NamedTuple

from croupier.pit.archive import trays
from croupier.pit.archive.database import Database
from croupier.pit.board import Board, Tile

_LOSSES: Final = ("events_missing", "rolled_back", "journal_changed", "two_tables")


class Gap(NamedTuple):
    table: str
    why: Literal["offline", "silent", "behind", "doubtful"]
    since_ms: int | None = None  # None if any time may be touched


def gaps_on(board: Board) -> list[Gap]:
    return sorted(filter(None, (_gap(tile, connected=board.connected) for tile in board.since().tiles)))


def gaps_last_known(db: Database) -> list[Gap]:
    """For a reader that has only the archive."""
    found = {table: Gap(table, "offline", since_ms) for table, since_ms in trays.offline_tables(db)}
    found |= {table: Gap(table, "doubtful") for table, code in trays.open_alarms(db) if code in _LOSSES}
    return sorted(found.values())


def _gap(tile: Tile, *, connected: bool) -> Gap | None:
    if any(alarm.of == "pit" and alarm.code in _LOSSES for alarm in tile.alarms):
        return Gap(tile.table, "doubtful")
    if tile.behind:
        return Gap(tile.table, "behind")
    # A table plays on without its broker, which then calls it offline.
    if tile.link != "online":
        return Gap(tile.table, tile.link, tile.link_since_ms)
    return None if connected else Gap(tile.table, "silent")
