"""What has come from one table since the pit started."""

import logging
from collections import Counter
from typing import Final, get_args

from croupier.pit.archive.writer import Kept
from croupier.pit.recording.vetting import Why

log = logging.getLogger(__name__)

_REMEDIES: Final[dict[Why, str]] = {
    "malformed": "is malformed. Check what else publishes on its topics",
    "oversized": "is too large. Check what else publishes on its topics",
    "newer_version": "is of a newer version. Upgrade the pit",
    "wrong_table": "names another table. Check its table.id and its bridge",
    "overflow": "came faster than the pit takes them. Events will be asked for again",
}


class MessageTally:
    """Every key is there from the start, so another thread may read the counts while they change."""

    def __init__(self, table: str) -> None:
        self._table = table
        self.events: Counter[Kept] = Counter(dict.fromkeys(get_args(Kept), 0))
        self.skipped: Counter[Why] = Counter(dict.fromkeys(get_args(Why), 0))

    def skip(self, why: Why, count: int = 1) -> None:
        if not self.skipped[why]:
            log.warning(
                "A message from table %s %s. Such messages are counted and skipped.", self._table, _REMEDIES[why]
            )
        self.skipped[why] += count
