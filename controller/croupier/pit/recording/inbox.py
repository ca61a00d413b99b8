"""Messages on their way from the broker to the archive: a bounded queue for each table, served in turn.

A table that floods fills only its own queue. An event that is dropped leaves a gap, which `resend` fills.
"""

import threading
from collections import defaultdict, deque
from dataclasses import dataclass, field
from functools import partial
from typing import Final, NamedTuple

from croupier.pit.recording.vetting import MAX_BYTES, Why

MAX_TABLES: Final = 5000
MAX_QUEUED: Final = 500
MAX_TABLE_BYTES: Final = 1024 * 1024  # Beside this, there is room for one reply of any legal size.
MAX_FLOOR_BYTES: Final = 64 * 1024 * 1024

_TURN_BYTES: Final = 16 * 1024
_BATCH_BYTES: Final = 256 * 1024
_GLANCE: Final = 8  # A state is only glanced at, so its bytes count for less. A commit is then shared by more events.
_BATCH_TABLES: Final = 256  # Each table takes one of a database server's locks.


class BrokerMessage(NamedTuple):
    kind: str
    payload: bytes
    retained: bool = False


@dataclass(slots=True)
class Post:
    """What one table has sent. Only its latest state, status and link matter, so those are never crowded out."""

    messages: deque[BrokerMessage] = field(default_factory=deque)
    latest: dict[str, BrokerMessage] = field(default_factory=dict)
    refused: defaultdict[tuple[str, Why], int] = field(default_factory=partial(defaultdict, int))
    size: int = 0


class FloorInbox:
    def __init__(self) -> None:
        self._posts: dict[str, Post] = {}  # They are in the order in which they will be served.
        self._changed = threading.Condition()
        self._woken = False
        self.size = 0
        self.backlogged = False  # Says that the last batch could not take all that there was.

    def put(self, table: str, message: BrokerMessage) -> bool:
        """Gives False if there is no room for one more table."""
        with self._changed:
            if (post := self._posts.get(table)) is None:
                if len(self._posts) >= MAX_TABLES:
                    return False
                post = self._posts[table] = Post()
                self._changed.notify()
            size = len(message.payload)
            if size > MAX_BYTES[message.kind]:
                post.refused[message.kind, "oversized"] += 1
            elif message.kind in ("state", "status", "link"):
                post.latest[message.kind] = message
            elif len(post.messages) >= MAX_QUEUED or post.size > MAX_TABLE_BYTES or self._floor_is_full(post):
                post.refused[message.kind, "overflow"] += 1
            else:
                post.messages.append(message)
                post.size += size
                self.size += size
            return True

    def take(self, wait_s: float) -> list[tuple[str, Post]]:
        """A turn's worth from each of the tables that have waited longest."""
        with self._changed:
            self._changed.wait_for(lambda: self._posts or self._woken, wait_s)
            self._woken, batch, size = False, [], 0
            for table in list(self._posts):
                batch.append((table, turn := self._turn(table)))
                size += turn.size + sum(len(message.payload) for message in turn.latest.values()) // _GLANCE
                if size >= _BATCH_BYTES or len(batch) >= _BATCH_TABLES:
                    break
            self.backlogged = bool(self._posts)
            return batch

    def wake(self) -> None:
        with self._changed:
            self._woken = True
            self._changed.notify()

    def _floor_is_full(self, post: Post) -> bool:
        """A table that is keeping to a trickle is still heard."""
        return self.size > MAX_FLOOR_BYTES and post.size > _TURN_BYTES

    def _turn(self, table: str) -> Post:
        post = self._posts.pop(table)
        if post.size <= _TURN_BYTES:
            self.size -= post.size
            return post
        turn = Post(latest=post.latest, refused=post.refused)
        while post.messages and turn.size < _TURN_BYTES:
            turn.messages.append(post.messages.popleft())
            turn.size += len(turn.messages[-1].payload)
        self.size -= turn.size
        if post.messages:
            self._posts[table] = Post(post.messages, size=post.size - turn.size)
        return turn
