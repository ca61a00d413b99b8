"""The pit's own alarms, each of which says that a table's record cannot be taken on trust."""

import logging
from typing import Final, Literal

from croupier.pit.archive.writer import Alarm, Archive, Stream
from croupier.words import Words, _

log = logging.getLogger(__name__)

Code = Literal["event_differs", "chain_differs", "rolled_back", "journal_changed", "events_missing"]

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
}


def words_of(alarm: Alarm) -> Words:
    return WORDS[alarm.code].fill(seq=alarm.seq, journal=alarm.journal)


class Alarms:
    """Those that are open on one table: at most one of each code."""

    def __init__(self, archive: Archive, table: str) -> None:
        self._archive, self._table = archive, table
        self.open = archive.open_alarms(table)

    def raise_(self, stream: Stream, code: Code, seq: int) -> None:
        if all(alarm.code != code for alarm in self.open):
            self._archive.raise_alarm(stream, code, seq)
            self.open = self._archive.open_alarms(self._table)
            log.warning("ALARM %s on table %s. %s", code, self._table, words_of(self.open[-1]).en)

    def raise_once(self, stream: Stream, code: Code, seq: int) -> None:
        """Not again for the same event, once a supervisor has acknowledged it."""
        if not self._archive.was_alarmed(stream, code, seq):
            self.raise_(stream, code, seq)

    def acknowledge(self, alarm: int, by: str, reason: str) -> bool:
        if all(each.id != alarm for each in self.open):
            return False
        self._archive.acknowledge(alarm, by, reason)
        self.open = self._archive.open_alarms(self._table)
        return True
