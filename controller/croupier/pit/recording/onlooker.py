"""A table of another pit's share. This pit shows it, and only watches that its events reach the archive."""

from typing import Final

from croupier.pit.recording.follower import Follower

LATE_S: Final = 5.0


class Onlooker(Follower):
    _journal: str | None = None
    _reached = _behind = 0
    _awaited = (0, 0.0)  # These are a `seq` that the table had reached, and by when.

    @property
    def behind(self) -> int:
        return self._behind

    @property
    def lagging(self) -> bool:
        return self._behind > 0

    def stated(self, journal: str, seq: int, *, simulated: bool) -> None:
        if journal != self._journal:
            self._journal, self._awaited, self.stream = journal, (0, 0.0), None
        self._reached = seq

    def due(self, now_s: float) -> None:
        seq, since_s = self._awaited
        if self._held() < seq:
            if now_s < since_s + LATE_S:
                return
            self.stream = self._archive.stream(self._table, self._journal)
        self._behind = self._reached - self._held() if self._held() < seq else 0
        self._awaited = self._reached, now_s

    def _held(self) -> int:
        return self.stream.last_seq if self.stream and self.stream.journal == self._journal else 0
