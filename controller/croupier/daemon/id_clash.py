"""Whether another table has this one's id, and which commands are then surely meant for this one.

That other table is called the duplicate. On the same broker it is heard by its states. Behind another bridge it is
heard only by the pit, which says so.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Final

from pydantic import ValidationError

from croupier.games.terms import Refusal, not_allowed
from croupier.messages.base_command import BaseCommand
from croupier.messages.commands import Resend
from croupier.messages.state import Clash, StateHeader, Status
from croupier.words import _

log = logging.getLogger(__name__)

ANSWER_S: Final = 1.0  # A duplicate answers a state that is not its own within this time.
REPEAT_S: Final = 2.0  # Duplicates publish their states this often, to go on hearing each other.
# A clash lasts this long after the last sign of a duplicate.
LASTS_S: Final[dict[Clash, float]] = {"broker": 10.0, "floor": 30.0}
_REMEMBERED: Final = 8192  # This is more states than a session can have on their way.

_WHERE: Final[dict[Clash, str]] = {"broker": "on this broker", "floor": "on the floor, the pit says"}
_UNSURE: Final = Refusal("busy", _("The table is making sure that no other has its id. Send this again in a second."))
_CLASH: Final = not_allowed(
    _("Two tables have this id, so the command may be meant for the other. Have a technician give each its own id.")
)


class IdClash:
    """`publishing` and `must_speak` run on the table's thread, and the rest on the connection's."""

    def __init__(self, table: str, journal: str, clock_s: Callable[[], float] = time.monotonic) -> None:
        self._table, self._journal, self._clock_s = table, journal, clock_s
        self._lock = threading.Lock()
        # These are the hashes of the states that this run has published.
        self._own: deque[int] = deque(maxlen=_REMEMBERED)
        self._until_s: dict[Clash, float] = {"broker": 0.0, "floor": 0.0}
        self._duplicate = ""  # This is the id of its journal.
        self._copied_until_s = 0.0  # A duplicate made by copying a disk has this journal's id too.
        self._left_online = self._unsure = self._speak = False
        self._sure_s = self._spoke_s = 0.0
        self.clash: Clash | None = None

    def heard_status(self, payload: bytes, *, retained: bool) -> bool:
        """Whether the table has something to answer."""
        try:
            online = Status.model_validate_json(payload).online
        except ValidationError:
            return False
        with self._lock:
            if retained:
                self._left_online = online
            elif not online:  # This is the last word of a duplicate, or the late will of an earlier run.
                self._until_s["broker"] = min(self._until_s["broker"], self._clock_s() + ANSWER_S)
                self._speak = True
            return self._speak

    def heard_state(self, payload: bytes, *, retained: bool) -> bool:
        """Whether the table has something to answer."""
        with self._lock:
            if hash(payload) in self._own:
                return False
            try:
                journal = StateHeader.model_validate_json(payload).journal
            except ValidationError:
                return False
            if retained:  # It was left by a duplicate, or by a run that ended with no will.
                self._unsure = self._left_online
            else:
                self._note("broker", journal)
            return True

    def heard_pit(self, notice: Resend) -> None:
        with self._lock:
            if notice.twin is not None and self._clash_now() != "broker":
                self._note("floor", notice.journal if notice.twin == self._journal else notice.twin)

    def publishing(self, state: str) -> None:
        with self._lock:
            self._own.appendleft(hash(state.encode()))
            self._spoke_s = self._clock_s()

    def must_speak(self) -> bool:
        """Brings `clash` up to date, and says whether the state and the status are to be published again."""
        with self._lock:
            clash = self._clash_now()
            repeat = clash == "broker" and self._clock_s() >= self._spoke_s + REPEAT_S
            speak = self._speak or self._unsure or repeat or clash != self.clash
            if self._unsure:
                self._sure_s = self._clock_s() + ANSWER_S
            self._speak = self._unsure = False
        if clash and clash != self.clash:
            log.error(
                "Two tables have the id %s: this one, with journal %s, and another %s, with journal %r. Commands that "
                "may be meant for the other are refused; cards and wired keys go on. Give each its own id and journal.",
                *(self._table, self._journal, _WHERE[clash], self._duplicate[:64]),
            )
        elif self.clash and not clash:
            log.info("No other table with the id %s is heard any more.", self._table)
        self.clash = clash
        return speak

    def is_for_the_duplicate(self, command: BaseCommand) -> bool:
        """The duplicate has it too, and a refusal from here could overtake its answer."""
        with self._lock:
            return self._clash_now() == "broker" and command.journal == self._duplicate != self._journal

    def refusal(self, role: str, command: BaseCommand) -> Refusal | None:
        if isinstance(command, Resend):
            return None
        with self._lock:
            clash, now_s = self._clash_now(), self._clock_s()
            if clash is None:
                return _UNSURE if self._unsure or now_s < self._sure_s else None
            named = command.journal is not None and now_s >= self._copied_until_s
            # No bridge carries a dealer's command, so a duplicate on the floor never gets one.
            return None if named or (clash, role) == ("floor", "dealer") else _CLASH

    def _note(self, where: Clash, journal: str) -> None:
        self._duplicate, self._until_s[where] = journal, self._clock_s() + LASTS_S[where]
        if journal == self._journal:
            self._copied_until_s = self._until_s[where]

    def _clash_now(self) -> Clash | None:
        now_s = self._clock_s()
        return next((where for where, until_s in self._until_s.items() if now_s < until_s), None)
