"""Which of the pits that have the same share sends its notifications, so that a phone gets each alarm once."""

import hashlib
import secrets
from collections.abc import Sequence
from typing import Final

from croupier.pit.archive.writer import Archive
from croupier.pit.board import FloorBoard

LEASE_MS: Final = 10_000
_RENEWED_EVERY_S: Final = 2.0


class NotifyingDuty:
    """The duty is leased, so it passes on by itself from a pit that has died or frozen."""

    def __init__(self, archive: Archive, board: FloorBoard, share: Sequence[str]) -> None:
        self._archive, self._board, self._holder = archive, board, secrets.token_hex(8)
        self._duty = f"notifying {hashlib.sha256(' '.join(sorted(share)).encode()).hexdigest()}"
        self._due_s = 0.0

    def tend(self, now_s: float) -> None:
        """A pit that has lost its broker, or whose notifications fail, gives the duty up to any other that is there."""
        board, now_ms = self._board, self._archive.clock_ms()
        if board.notifies and now_s >= self._due_s:
            self._due_s, is_able = now_s + _RENEWED_EVERY_S, board.connected and not board.undelivered
            until_ms = now_ms + LEASE_MS * is_able
            board.stands_by = not self._archive.chain.db.lease(self._duty, self._holder, now_ms, until_ms)
