"""While the database is away. It is sought on another thread, so that the floor stays live."""

import logging
import threading
from concurrent.futures import Future
from typing import Final

from croupier.pit.archive.engines.database import UnavailableError
from croupier.pit.archive.writer import Archive

log = logging.getLogger(__name__)

RETRY_S: Final = 1.0
_LOGGED_EVERY_S: Final = 60.0


class ArchiveOutage:
    def __init__(self, archive: Archive, cause: str, now_s: float) -> None:
        self._archive, self._tried_s = archive, now_s
        self._attempt: Future[None] | None = None
        self._log(cause, now_s)

    def is_over(self, now_s: float) -> bool:
        """Raises the JournalError of an archive that has come back damaged, or newer."""
        if self._attempt is None and now_s >= self._tried_s + RETRY_S:
            self._attempt = Future()
            threading.Thread(target=self._reopen, args=(self._attempt,), name="reopen", daemon=True).start()
        if self._attempt is None or not self._attempt.done():
            return False
        attempt, self._attempt, self._tried_s = self._attempt, None, now_s
        try:
            attempt.result()
        except UnavailableError as error:
            if now_s >= self._logged_s + _LOGGED_EVERY_S:
                self._log(str(error), now_s)
            return False
        self._archive.resume()
        log.info("The archive is back.")
        return True

    def _reopen(self, attempt: Future[None]) -> None:
        try:
            self._archive.reopen()
        except Exception as error:
            attempt.set_exception(error)
        else:
            attempt.set_result(None)

    def _log(self, cause: str, now_s: float) -> None:
        self._logged_s = now_s
        log.warning("No archive: %s The pit keeps trying, and will fetch what it misses.", cause)
