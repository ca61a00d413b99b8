"""The recorder's work that concerns the whole floor: the roster, suspensions, restores and certificates."""

from pathlib import Path

from croupier.config.roster import Roster
from croupier.pit.alarms.announcer import Announcer
from croupier.pit.alarms.floor_alarms import FloorAlarms, words_of
from croupier.pit.archive.writer import Archive
from croupier.pit.board import FloorBoard, FloorNotice
from croupier.pit.oversight.archive_restores import ArchiveRestores
from croupier.pit.oversight.house_policy import HousePolicy
from croupier.pit.oversight.suspensions import Suspensions


class FloorDuties:
    def __init__(
        self,
        archive: Archive,
        board: FloorBoard,
        rules: HousePolicy,
        announcer: Announcer,
        mark_file: Path | None,
        certificate_ends_ms: int | None,
    ) -> None:
        self._archive, self._board, self._rules, self._announcer = archive, board, rules, announcer
        self._certificate_ends_ms = certificate_ends_ms
        self.alarms, self.suspensions = FloorAlarms(archive), Suspensions(archive)
        self._restores = ArchiveRestores(archive, self.alarms, mark_file)
        self._noted_roster: Roster | None = None
        board.roster = rules.roster

    def open(self, now_s: float) -> None:
        """Call it whenever the archive has been opened, and before anything else is added to it."""
        self._noted_roster = None
        self._restores.check()
        self._archive.commit()
        self.tend(now_s)

    def tend(self, now_s: float, *, entered: bool = False) -> None:
        """Call it between two transactions. `entered` says that the last one had something from the page."""
        archive, roster = self._archive, self._rules.roster
        if roster is not self._noted_roster:
            self._rules.note_roster(archive)
        ends_ms = {"floor": roster.certificate_ends_ms if roster else None, "page": self._certificate_ends_ms}
        self.alarms.mind_certificates(ends_ms)
        archive.commit()
        self._noted_roster = roster
        self._restores.keep_mark(now_s, at_once=entered)
        if archive.floor_has_changed():
            self.suspensions.recall()
            self.alarms.recall()
            self._board.barred = self.suspensions.barred
            self._board.floor_alarms = [
                FloorNotice(each.alarm, each.code, words_of(each), each.at_ms, each.about) for each in self.alarms.open
            ]
            self._announcer.of_floor(self.alarms.open)
