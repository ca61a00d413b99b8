"""Reading the archive for a page, on a few threads beside the recorder's."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Final, TypeVar

from croupier.journal.records import JournalError
from croupier.pit.archive.engines import reading
from croupier.pit.archive.engines.database import Database
from croupier.pit.recording.recorder import Recorder
from croupier.pit.reports.queries import QueryError
from croupier.web.signin import refusal
from croupier.words import Words, _

log = logging.getLogger(__name__)

BUSY: Final = _("The pit is busy. Try again in a moment.")
_UNREADABLE: Final = _("The archive cannot be read. Have a technician see the pit’s log.")
_AWAY: Final = _("The archive’s database is out of reach. Try again once it is back.")

_MAX_QUERIES: Final = 32

T = TypeVar("T")


class DeclinedError(Exception):
    def __init__(self, code: str, words: Words) -> None:
        self.code, self.answer = code, refusal(code, words)


class QueryThreads:
    def __init__(self, recorder: Recorder) -> None:
        self._board, self._place = recorder.board, recorder.archive.place
        self._threads, self._queries = ThreadPoolExecutor(3, "query"), 0

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def read(self, query: Callable[[Database], T]) -> T:
        """Raises DeclinedError."""

        def run() -> T:
            with reading(self._place) as db:
                return query(db)

        if not self._board.archiving:
            raise DeclinedError("unreadable", _AWAY)
        if self._queries >= _MAX_QUERIES:
            raise DeclinedError("busy", BUSY)
        self._queries += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, run)
        except QueryError as error:
            raise DeclinedError("bad_request", error.words) from None
        except JournalError as error:
            log.error("%s", error)
            raise DeclinedError("unreadable", _UNREADABLE) from None
        finally:
            self._queries -= 1
