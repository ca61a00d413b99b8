"""Whether two tables speak under one id. Each behind its own bridge, they cannot hear each other.

One table changes its journal, or goes back in it, only across a stop, and says "offline" when it stops.
"""

import secrets
from collections import deque
from typing import Final

from pydantic_core import to_json

# A clash lasts this long after its last sign. Bridges that throw each other off take turns within five seconds.
LASTS_S: Final = 20.0
_TELL_EVERY_S: Final = 1.0
_STEPS_BACK: Final = 3  # This many show a clash. One alone may be a stale state or a restored journal.


class DuplicateId:
    def __init__(self) -> None:
        self._journal, self._seq, self._stops = "", 0, 0
        self._stops_at_last_word = 0
        # Each is a journal, when it was last heard, and the number of stops by then.
        self._left: deque[tuple[str, float, int]] = deque(maxlen=8)
        self._steps_back_s: deque[float] = deque(maxlen=_STEPS_BACK)
        self._pair = ("", "")
        self._clash_until_s = self._unsure_until_s = self._told_s = -LASTS_S

    def stopped(self) -> None:
        self._stops += 1
        self._clash_until_s = self._unsure_until_s = -LASTS_S

    def spoke(self, journal: str, now_s: float, seq: int | None = None) -> bool:
        """A table gave its journal, in a reply or with its `seq` in a state. Says whether that shows a clash."""
        before, clash = self._journal, False
        stepped_back = seq is not None and seq < self._seq  # A copied disk has the same journal.
        if before != journal:
            returns = [stops for left, at_s, stops in self._left if left == journal and now_s < at_s + LASTS_S]
            clash, stepped_back, self._seq = self._stops in returns, bool(returns), 0
            self._left.append((before, now_s, self._stops_at_last_word))
            if before and self._stops == self._stops_at_last_word:
                self._unsure_until_s = now_s + LASTS_S / 2
        if stepped_back:
            self._steps_back_s.append(now_s)
            clash |= len(self._steps_back_s) == _STEPS_BACK and now_s < self._steps_back_s[0] + 2 * LASTS_S
        if clash:
            self._pair, self._clash_until_s = (journal, before), now_s + LASTS_S
        self._journal, self._seq, self._stops_at_last_word = journal, seq or self._seq, self._stops
        return clash

    def clashing(self, now_s: float) -> bool:
        return now_s < self._clash_until_s

    def unsure(self, now_s: float) -> bool:
        """The journal has changed with no stop, and the first may yet speak again."""
        return now_s < self._unsure_until_s

    def notice(self, now_s: float) -> bytes | None:
        """A `resend` of nothing, which tells whichever table gets it of the other."""
        if not self.clashing(now_s) or now_s < self._told_s + _TELL_EVERY_S:
            return None
        self._told_s = now_s
        journal, twin = self._pair
        return to_json(
            {"id": secrets.token_hex(8), "do": "resend", "journal": journal, "twin": twin, "from_seq": 2**52}
        )
