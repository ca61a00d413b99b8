"""Finding a dealer who is signed on at two tables. It costs nothing while each name is at one."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Final

from croupier.pit.archive.reads import of_staff
from croupier.pit.archive.writer import Archive
from croupier.pit.board import Tile
from croupier.pit.recording.watch import Watch

GRACE_S: Final = 5.0  # A sign-off at one table may reach the pit after the sign-on at the next.
_AGAIN_S: Final = 30.0

_Name = tuple[str, bool]  # This is a dealer's name, and whether it is at a simulated table.


class DealersAtTwoTables:
    def __init__(self) -> None:
        self._at: dict[str, _Name] = {}
        self._tables: defaultdict[_Name, set[str]] = defaultdict(set)
        self._due_s: dict[_Name, float] = {}

    def note(self, table: str, tile: Tile | None, now_s: float) -> None:
        """Only a table that is in touch says who is there now."""
        name = (tile.dealer, tile.simulated) if tile and tile.dealer and tile.link == "online" else None
        if name == self._at.get(table):
            return
        if before := self._at.pop(table, None):
            self._tables[before].remove(table)
            if len(self._tables[before]) < 2:
                self._due_s.pop(before, None)
            if not self._tables[before]:
                del self._tables[before]
        if name:
            self._at[table] = name
            self._tables[name].add(table)
            if len(self._tables[name]) > 1:
                self._due_s[name] = now_s + GRACE_S

    def raise_due(self, archive: Archive, watches: Mapping[str, Watch], now_s: float) -> Iterator[str]:
        """Gives the tables concerned. Each sign-on but the earliest has an alarm, so every pit finds the same ones."""
        for name in [name for name, due_s in self._due_s.items() if now_s >= due_s]:
            self._due_s[name], dealer, found = now_s + _AGAIN_S, name[0], []
            for table in self._tables[name]:
                follower = watches[table].follower
                last = follower.stream and of_staff.last_sign_on(archive.db, follower.stream.id)
                for restore in follower.restores:
                    # A restore forgets later sign-ons, and brings back whoever was on in the backup.
                    if last and last.seq >= restore.seq and last.at_ms < restore.at_ms:
                        last = of_staff.LastSignOn(restore.at_ms, restore.seq, dealer)
                if follower.stream and last and last.dealer == dealer and not follower.behind:
                    found.append((last.at_ms, table, last.seq, follower.stream))
            found.sort()
            for _, table, seq, stream in found[1:]:
                about = {"dealer": dealer, "other": found[0][1]}
                watches[table].follower.alarms.raise_about(stream, "dealer_at_two_tables", seq, None, **about)
                yield table
