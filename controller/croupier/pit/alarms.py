"""The pit's own alarms, each of which says that a table's record cannot be taken on trust."""

import logging
from contextlib import suppress
from typing import Final, Literal

from croupier.pit.archive.database import UnavailableError
from croupier.pit.archive.news import Stream
from croupier.pit.archive.writer import Alarm, Archive
from croupier.pit.clocks import Fault
from croupier.words import Words, _

log = logging.getLogger(__name__)

Code = (
    Literal["event_differs", "chain_differs", "rolled_back", "journal_changed", "events_missing", "two_tables"] | Fault
)

WORDS: Final[dict[str, Words]] = {
    "event_differs": _(
        "Event {seq} came again, and was different. Both are kept. Secure the table’s journal and verify it."
    ),
    "chain_differs": _("The journal no longer matches the head published with event {seq}. Secure it and verify it."),
    "rolled_back": _(
        "The journal has gone back to event {seq}. The archive keeps what followed. Find out who restored it."
    ),
    "journal_changed": _(
        "The table has left journal {journal}, after event {seq}. Find out why, and keep the old file."
    ),
    "events_missing": _(
        "Events from {seq} on cannot be had from the table. Verify its journal, and check its release."
    ),
    "two_tables": _(
        "Two tables have this id, so nothing is sent to either from here. Have a technician give each its own id and "
        "journal."
    ),
    "clock_forward": _(
        "The table’s clock jumped forward before event {seq}, or the pit’s jumped back. Rounds may be misdated. Check "
        "both."
    ),
    "clock_back": _(
        "The table’s clock jumped back before event {seq}, or the pit’s jumped forward. Rounds may be misdated. Check "
        "both."
    ),
    "clock_differs": _(
        "At event {seq}, the table’s clock was over a minute from the pit’s. Rounds may be misdated. Check both."
    ),
}


def words_of(alarm: Alarm) -> Words:
    return WORDS[alarm.code].fill(seq=alarm.seq, journal=alarm.journal)


class Alarms:
    """Those that are open on one table: at most one of each code."""

    def __init__(self, archive: Archive, table: str) -> None:
        self._archive, self._table = archive, table
        self.open: list[Alarm] = []

    def recall(self) -> None:
        """Takes them from the archive, and gives it any that were raised while it was away."""
        for alarm in list(self.open):
            stream = self._archive.stream(self._table, alarm.journal)
            if stream and not self._archive.was_alarmed(stream, alarm.code, alarm.seq):
                self._store(stream, alarm.code, alarm.seq)
        self.open = self._archive.open_alarms(self._table)

    def raise_(self, stream: Stream, code: Code, seq: int) -> None:
        if any(alarm.code == code for alarm in self.open):
            return
        unstored = Alarm(-1 - len(self.open), code, stream.journal, seq, self._archive.clock_ms())
        log.warning("ALARM %s on table %s. %s", code, self._table, words_of(unstored).en)
        self.open = [*self.open, unstored]
        with suppress(UnavailableError):
            self._store(stream, code, seq)
            self.open = self._archive.open_alarms(self._table)

    def raise_once(self, stream: Stream, code: Code, seq: int) -> None:
        """Not again for the same event, once a supervisor has acknowledged it."""
        if not self._archive.was_alarmed(stream, code, seq):
            self.raise_(stream, code, seq)

    def acknowledge(self, alarm: int, by: str, reason: str) -> bool:
        self.recall()  # another pit may just have answered it
        if all(each.id != alarm for each in self.open):
            return False
        self._archive.acknowledge(alarm, by, reason)
        self.open = self._archive.open_alarms(self._table)
        return True

    def _store(self, stream: Stream, code: str, seq: int) -> None:
        """Unless another pit has seen the same."""
        self._archive.chain.lock()
        if all(alarm.code != code for alarm in self._archive.open_alarms(self._table)):
            self._archive.raise_alarm(stream, code, seq)
