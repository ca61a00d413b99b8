"""What a pit remembers of the archive, to save queries. It is updated from each record that another pit adds."""

import hashlib
import json
from collections import OrderedDict
from dataclasses import dataclass
from typing import Final
from weakref import WeakValueDictionary

from croupier.pit.archive.records import OF_THE_FLOOR, ArchiveRecord

_MAX_EVENTS: Final = 20_000


@dataclass(slots=True, weakref_slot=True)
class Stream:
    """One journal of one table."""

    id: int
    table: str
    journal: str
    last_seq: int = 0  # This is the highest `seq` that is held.
    whole_from: int = 1  # Every `seq` from here to `last_seq` is known to be held.

    def holds(self, seq: int) -> None:
        if seq > self.last_seq + 1:
            self.whole_from = seq
        self.last_seq = max(self.last_seq, seq)


class News:
    def __init__(self) -> None:
        # Only the streams that something follows are kept.
        self.streams: WeakValueDictionary[int, Stream] = WeakValueDictionary()
        self.alarms: set[int] = set()  # Another pit has raised or acknowledged these.
        # Another pit has stored an adjustment in these streams, which an alarm may take in.
        self.adjusted: set[int] = set()
        self.of_the_floor = True  # The suspensions or the floor's alarms must be read again.
        self.statuses: dict[str, int] = {}  # By table, this is when this pit learnt that another had noted a status.
        # A hash of each event that another pit has stored, and that this one is thus about to hear.
        self._events: OrderedDict[tuple[int, int], bytes] = OrderedDict()

    def learn(self, record: ArchiveRecord, now_ms: int) -> None:
        if record.seq is not None:
            if '"type":"round_adjusted"' in record.body:
                self.adjusted.add(record.stream or 0)
            if stream := self.streams.get(record.stream or 0):
                stream.holds(record.seq)
                if record.kind == "event":
                    self._events[stream.id, record.seq] = _digest(record.body)
                    if len(self._events) > _MAX_EVENTS:
                        self._events.popitem(last=False)
        elif record.kind in ("alarm", "acknowledged"):
            self.alarms.add(record.id if record.kind == "alarm" else json.loads(record.body)["alarm"])
        elif record.kind in OF_THE_FLOOR:
            self.of_the_floor = True
        elif record.kind == "status":
            self.statuses[json.loads(record.body)["table"]] = now_ms

    def is_repeat(self, stream: Stream, seq: int, body: str) -> bool:
        """Whether another pit is known to have stored this very event. False proves nothing."""
        return self._events.pop((stream.id, seq), None) == _digest(body)


def _digest(body: str) -> bytes:
    return hashlib.sha256(body.encode()).digest()
