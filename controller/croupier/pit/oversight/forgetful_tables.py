"""Answering the `tray_differs` of a table that judged a count without knowing all that came before it.

A restored journal has forgotten some entries, and a computer that comes back knows nothing of its spare's. The pit has
them all, and raises an alarm of its own if the tray really differs. So it answers the table's, whose amount is wrong.
"""

import secrets
from collections.abc import Iterable, Iterator
from typing import Final

from pydantic_core import to_json

from croupier.pit.archive.news import Stream
from croupier.pit.archive.reads import past_alarms
from croupier.pit.archive.writer import Archive
from croupier.pit.oversight.book_alarms import BookAlarms
from croupier.words import _

_AGAIN_S: Final = 30.0
_JUDGED: Final = _("The table had not got all the entries before this count. The pit has judged it instead.")


class ForgetfulTable:
    def __init__(self, archive: Archive, books: BookAlarms) -> None:
        self._archive, self._books = archive, books
        self._due_s: dict[int, float] = {}

    def answers(self, stream: Stream, alarms: Iterable[int], now_s: float) -> Iterator[bytes]:
        """Gives commands for some of these open alarms. The archive must have caught up with the table."""
        self._due_s = {alarm: self._due_s.get(alarm, now_s) for alarm in alarms}
        for alarm in [each for each, due_s in self._due_s.items() if now_s >= due_s]:
            self._due_s[alarm] = now_s + _AGAIN_S
            raised = past_alarms.last_raised(self._archive.db, stream.id, alarm)
            if raised and self._books.judged_instead(stream, *raised):
                reason = f"{_JUDGED.en} / {_JUDGED.fr}"
                command = {"do": "acknowledge", "journal": stream.journal, "alarm": alarm, "reason": reason}
                yield to_json({"id": secrets.token_hex(8), **command})
