"""Judging a table's new events for what no table can judge: a large adjustment, and the name that a round is under."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

from croupier.config.reading import ConfigError
from croupier.config.roster import Roster
from croupier.journal.times import epoch_ms
from croupier.messages.topics import MAX_NAME
from croupier.pit.alarms import Alarms, Code
from croupier.pit.archive import of_round, of_staff
from croupier.pit.archive.news import Stream
from croupier.pit.archive.writer import Archive

log = logging.getLogger(__name__)

_LOOK_EVERY_S: Final = 5.0
_CLOCKS_DIFFER_MS: Final = 60_000  # any more has an alarm of its own


class HouseRules:
    """The thresholds are in hundredths of any currency. Raises ConfigError."""

    def __init__(
        self, alert_adjustment: int | None = None, roster_file: Path | None = None, alert_cash: int | None = None
    ) -> None:
        self.alert_adjustment, self.alert_cash, self._file = alert_adjustment, alert_cash, roster_file
        self._stamp, self._looked_s = self._file_stamp(), -_LOOK_EVERY_S
        self.roster = Roster.read(roster_file) if roster_file else None

    def refresh(self, now_s: float) -> None:
        """The brokers take a new list with no restart, and so does the pit."""
        if not self._file or now_s < self._looked_s + _LOOK_EVERY_S:
            return
        self._looked_s, before, self._stamp = now_s, self._stamp, self._file_stamp()
        if self._stamp != before:
            try:
                self.roster = Roster.read(self._file)
                log.info("The roster has changed, and has %d names.", len(self.roster.names))
            except ConfigError as error:
                log.error("%s Until then the last roster stands.", error)

    def _file_stamp(self) -> tuple[int, int, int] | None:
        try:
            found = self._file.stat() if self._file else None
        except OSError:
            return None
        return (found.st_ino, found.st_ctime_ns, found.st_size) if found else None


class Oversight:
    """Of one table. It is given each event once, when the archive first keeps it."""

    def __init__(self, archive: Archive, alarms: Alarms, rules: HouseRules) -> None:
        self._archive, self._alarms, self._rules = archive, alarms, rules
        self._known_ms = 0
        self._last: tuple[int, str | None, int] | None = None  # a stream, a name, and a round that an alarm covers

    def judge(self, stream: Stream, event: Mapping[str, Any]) -> None:
        least, roster = self._rules.alert_adjustment, self._rules.roster
        if event["type"] == "round_adjusted" and least and self._is_recent(stream, event):
            self._adjusted(stream, event, least)
        amiss = event["type"] == "round_started" and roster and not roster.admits(event["dealer"], stream.table)
        if amiss and self._is_recent(stream, event):
            self._wrongly_named(stream, event)

    def _adjusted(self, stream: Stream, event: Mapping[str, Any], least: int) -> None:
        made = of_round.unanswered_adjustments(self._archive.db, stream.id, event["round"])
        if 100 * sum(abs(each["amount"]) for each in made) >= least * 10 ** event["decimals"]:
            self._alarms.raise_about(stream, "large_adjustment", event["seq"], event["round"])

    def _wrongly_named(self, stream: Stream, event: Mapping[str, Any]) -> None:
        """One alarm covers a stint: all the rounds that follow one another under that name."""
        db, number, dealer = self._archive.db, event["round"], event["dealer"] and event["dealer"][:MAX_NAME]
        code: Code = "no_dealer" if dealer is None else "dealer_unlisted"
        known = [self._last[2]] if self._last and self._last[:2] == (stream.id, dealer) else []
        covered = [*known, *of_staff.alarmed_rounds(db, stream.id, code, dealer)]
        before = max((each for each in covered if each <= number), default=None)
        after = min((each for each in covered if each > number), default=None)  # a gap is filled late
        if all(of_staff.was_relieved(db, stream.id, dealer, each, number) for each in (before, after) if each):
            self._alarms.raise_about(stream, code, event["seq"], number, dealer=dealer)
        self._last = stream.id, dealer, number

    def _is_recent(self, stream: Stream, event: Mapping[str, Any]) -> bool:
        """What a table did before the archive knew of it is history."""
        self._known_ms = self._known_ms or of_staff.first_heard_ms(self._archive.db, stream.table)
        return epoch_ms(event["time"]) >= self._known_ms - _CLOCKS_DIFFER_MS
