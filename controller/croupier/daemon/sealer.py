"""When a running table seals its journal: at a technician's request, or at the configured size."""

import logging
import time
from collections.abc import Callable
from typing import Final

from croupier.daemon.engine import Engine
from croupier.journal import sealing
from croupier.journal.writer import NotSealedError

log = logging.getLogger(__name__)

RETRY_S: Final = 20.0


class Sealer:
    def __init__(self, engine: Engine, at_mib: int | None, clock_s: Callable[[], float] = time.monotonic) -> None:
        self._engine, self._at_mib, self._clock_s = engine, at_mib, clock_s
        self._request = sealing.request(engine.journal.path)
        self._not_before_s = 0.0
        has_played = engine.table.round > engine.journal.header.start.round
        self._began_with = 0 if has_played else engine.journal.file.size

    @property
    def due(self) -> bool:
        if not self._engine.table.at_rest or self._clock_s() < self._not_before_s:
            return False
        return self._is_full() or self._request.exists()

    def _is_full(self) -> bool:
        """A new file begins with the commands that were carried over, and those alone may pass a small limit.

        So it must also have grown by half the limit.
        """
        if self._at_mib is None:
            return False
        size, limit = self._engine.journal.file.size, self._at_mib << 20
        return size >= max(limit, self._began_with + limit // 2)

    def seal_if_due(self, pass_time: Callable[[], object]) -> None:
        """A checkpoint is written only with an input, so `pass_time` gives the table one that does nothing."""
        engine, journal = self._engine, self._engine.journal
        if not (self.due and journal.all_published):
            return
        engine.checkpoint_soon()
        pass_time()
        if not engine.table.at_rest:
            return
        try:
            sealed = journal.seal(engine.table.round, has_book=engine.has_book)
        except NotSealedError as error:
            self._not_before_s = self._clock_s() + RETRY_S
            log.warning("The journal is not sealed yet. Play goes on, and the table keeps trying. %s", error)
        else:
            self._began_with = journal.file.size
            log.info("The journal up to round %d is sealed in %s.", engine.table.round - 1, sealed)
