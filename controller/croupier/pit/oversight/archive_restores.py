"""Noticing that the archive has gone back, by a restore or a failover. The tables give their events again, but what
people entered on the page is nowhere else."""

import logging
from pathlib import Path
from typing import Final

from croupier.pit.alarms.floor_alarms import FloorAlarms
from croupier.pit.archive.mark import Loss, Mark, mark_of
from croupier.pit.archive.reads import administration
from croupier.pit.archive.writer import Archive

log = logging.getLogger(__name__)

_EVERY_S: Final = 10.0


class ArchiveRestores:
    def __init__(self, archive: Archive, alarms: FloorAlarms, file: Path | None) -> None:
        """With no `file` for the mark, only what happens while this pit runs is noticed."""
        self._archive, self._alarms, self._file = archive, alarms, file
        self._mark = Mark.read(file) if file else None
        self._started = self._checked = self._failing = False
        self._kept_s = 0.0

    def check(self) -> None:
        """Call it whenever the archive has been opened, and before anything is added to it."""
        self._checked = False
        self._archive.chain.lock()
        loss = self._mark.loss_in(self._archive.db) if self._mark else None
        if loss and self._mark and self._is_known(loss, self._mark):
            return
        if loss := loss or self._unmarked_copy():
            self._alarms.raise_("archive_restored", **loss.model_dump())
            for line in loss.told():
                log.error("%s", line)

    def keep_mark(self, now_s: float, *, at_once: bool = False) -> None:
        """Call it after a commit, so that the mark is never ahead of an archive that has lost nothing."""
        archive, before = self._archive, self._mark if self._checked else None
        if before and (before.record == archive.head[0] or not (at_once or now_s >= self._kept_s + _EVERY_S)):
            return
        self._mark = mark_of(archive.db, archive.head, archive.clock_ms(), before)
        self._checked, self._kept_s = True, now_s
        if self._written(self._mark) and not self._started:
            self._started = True
            if isinstance(archive.place, Path) and not self._has_had_a_mark():
                archive.note("marked", {})
        archive.commit()

    def _written(self, mark: Mark) -> bool:
        if self._file is None:
            return False
        try:
            mark.write(self._file)
        except OSError as error:
            if not self._failing:
                log.error(
                    "%s cannot be written (%s), so a restore of the archive may go unnoticed. Let the pit write there.",
                    self._file,
                    error.strerror,
                )
            self._failing = True
        else:
            self._failing = False
        return not self._failing

    def _unmarked_copy(self) -> Loss | None:
        """A file that came back without its mark, as on a new computer, or with a mark from the same backup."""
        if self._started or self._file is None or not isinstance(self._archive.place, Path):
            return None
        if (self._mark and not self._mark.was_copied_to(self._file)) or not self._has_had_a_mark():
            return None
        return Loss(after_ms=self._archive.db.value("SELECT at_ms FROM records ORDER BY id DESC LIMIT 1"))

    def _has_had_a_mark(self) -> bool:
        return bool(administration.latest(self._archive.db, ["marked"], 1))

    def _is_known(self, loss: Loss, mark: Mark) -> bool:
        """Another pit has noticed it, or this one did and was stopped before it could move its mark."""
        lost = {each.hash for each in loss.entered}
        return any(
            alarm.at_ms >= mark.at_ms and lost <= {each["hash"] for each in alarm.about["entered"]}
            for alarm in administration.floor_alarms(self._archive.db)
            if alarm.code == "archive_restored"
        )
