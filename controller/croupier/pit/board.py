"""The floor as it is now. The recorder's thread writes it, and pages and metrics read it."""

import threading
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from croupier.config.roster import Roster
from croupier.words import Words

Reachability = Literal["online", "offline", "silent"]


@dataclass(frozen=True, slots=True)
class TileAlarm:
    alarm: int
    code: str
    text: Words | None
    of: Literal["table", "pit"]
    holds: bool
    can_acknowledge: bool
    doubts: bool = False  # Says whether it puts the table's record in doubt.
    past_round: tuple[str, int] | None = None  # These are the journal and the round that it concerns.
    made_by: tuple[str, ...] = ()  # These people may not acknowledge it.


@dataclass(slots=True)
class Tile:
    """It is never changed. It is not frozen only because one is made for every state, which that makes far slower."""

    table: str
    link: Reachability
    link_since_ms: int | None
    game: str | None
    title: Words | None
    phase: str | None
    phase_label: Words | None  # There is one only for a phase that the game declares.
    round: int | None
    dealer: str | None
    hold: Words | None
    simulated: bool
    alarms: list[TileAlarm]
    needed_since_ms: int | None
    behind: int  # This many events are being fetched.
    unanswered: bool  # It plays, but does not answer `resend`.
    skipped: int
    journal: str | None  # A command names it, so as to reach no other table.
    doubt: Words | None  # This says why a command might reach another table.
    bet_ranges: list[tuple[int | None, int | None]]  # These are the limits in force, and any that are coming.
    suspended: list[str] | None  # The table refuses these names.
    in_share: bool


@dataclass(frozen=True, slots=True)
class FloorNotice:
    """An open alarm about the whole floor."""

    alarm: int
    code: str
    text: Words
    at_ms: int
    about: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Undelivered:
    """A notification service that is failing or slow."""

    service: str
    waiting: int
    given_up: int


class Changes(NamedTuple):
    version: int
    tiles: list[Tile]
    whole: bool  # Says whether these are all the tiles that there are.


class FloorBoard:
    def __init__(self) -> None:
        self.connected = False
        self.archiving = True
        self.roster: Roster | None = None
        self.barred: frozenset[str] = frozenset()  # These people are suspended, here or at any table.
        self.floor_alarms: list[FloorNotice] = []
        self.undelivered: list[Undelivered] = []
        self.notifies = False  # Whether this pit has any notification service.
        self.stands_by = False  # Whether another pit sends the notifications for this one's share.
        self._lock = threading.Lock()
        self._tiles: dict[str, tuple[int, Tile]] = {}
        self._states: dict[str, bytes | None] = {}
        self._version = self._removed_at = 1

    def show(self, tile: Tile, state: bytes | None) -> None:
        with self._lock:
            self._states[tile.table] = state
            if tile.table not in self._tiles or self._tiles[tile.table][1] != tile:
                self._version += 1
                self._tiles[tile.table] = (self._version, tile)

    def remove(self, table: str) -> None:
        with self._lock:
            self._version = self._removed_at = self._version + 1
            self._tiles.pop(table, None)
            self._states.pop(table, None)

    def since(self, version: int = 0) -> Changes:
        """However slow a reader is, it costs nothing but the number that it last saw."""
        with self._lock:
            whole = version < self._removed_at
            tiles = [tile for changed, tile in self._tiles.values() if whole or changed > version]
            return Changes(self._version, tiles, whole)

    def tile(self, table: str) -> Tile | None:
        found = self._tiles.get(table)
        return found[1] if found else None

    def state(self, table: str) -> bytes | None:
        return self._states.get(table)
