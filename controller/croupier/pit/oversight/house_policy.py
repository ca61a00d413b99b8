"""What the house has told the pit to watch for: its thresholds, and the roster, which may change at any time."""

import logging
from pathlib import Path
from typing import Final

from croupier.config.reading import ConfigError
from croupier.config.roster import Roster
from croupier.pit.archive.reads import administration
from croupier.pit.archive.writer import Archive

log = logging.getLogger(__name__)

CLOCKS_DIFFER_MS: Final = 60_000  # Any more has an alarm of its own.

_LOOK_EVERY_S: Final = 1.0
_MOST_REMEMBERED: Final = 16


class HousePolicy:
    """The thresholds are in hundredths of any currency. Raises ConfigError."""

    def __init__(
        self, alert_adjustment: int | None = None, roster_file: Path | None = None, alert_cash: int | None = None
    ) -> None:
        self.alert_adjustment, self.alert_cash, self._file = alert_adjustment, alert_cash, roster_file
        self._stamp, self._looked_s = self._file_stamp(), -_LOOK_EVERY_S
        self.roster = Roster.read(roster_file) if roster_file else None
        self._earlier: dict[str, Roster] = {}

    def refresh(self, now_s: float) -> None:
        """The brokers take a new list with no restart, and so does the pit."""
        if now_s >= self._looked_s + _LOOK_EVERY_S:
            self._looked_s = now_s
            self.latest_roster()

    def latest_roster(self) -> Roster | None:
        """Reads the roster again if need be, before an alarm is raised.

        A deployment may have installed the file only a moment ago.
        """
        before, self._stamp = self._stamp, self._file_stamp()
        if self._file and self._stamp != before:
            try:
                self.roster = Roster.read(self._file)
                log.info("The roster has changed, and has %d accounts.", len(self.roster.people))
            except ConfigError as error:
                log.error("%s Until then the last roster stands.", error)
        return self.roster

    def rosters_since(self, archive: Archive, at_ms: int) -> list[Roster]:
        """An event that is fetched late is judged by every roster since it happened, and any of them excuses it."""
        rosters = [latest] if (latest := self.latest_roster()) else []
        if at_ms < archive.clock_ms() - CLOCKS_DIFFER_MS:
            for record in administration.rosters_since(archive.db, at_ms):
                rosters.append(self._parsed(administration.body_of(archive.db, record)))
        return rosters

    def note_roster(self, archive: Archive) -> None:
        """The archive keeps each one, as the history of the staff and of what was approved."""
        if self.roster:
            archive.chain.lock()
            body = self.roster.model_dump()
            if [each.body for each in administration.latest(archive.db, ["roster"], 1)] != [body]:
                archive.note("roster", body)

    def _parsed(self, body: str) -> Roster:
        if body not in self._earlier:
            if len(self._earlier) >= _MOST_REMEMBERED:
                self._earlier.clear()
            self._earlier[body] = Roster.model_validate_json(body)
        return self._earlier[body]

    def _file_stamp(self) -> tuple[int, int, int] | None:
        try:
            found = self._file.stat() if self._file else None
        except OSError:
            return None
        return (found.st_ino, found.st_ctime_ns, found.st_size) if found else None
