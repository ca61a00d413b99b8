"""Sending on, through Apprise, the alarms that nobody has answered.

A notification names the table and the kind of alarm, and nothing that a table wrote, so it can hold no card or player
number. Each service has a thread of its own, and the board is all that they share with the rest of the pit.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Final

import apprise

from croupier.config.credentials import credential, unread_secret
from croupier.config.reading import ConfigError
from croupier.pit.alarms.names import NAMES
from croupier.pit.board import FloorBoard, Tile, Undelivered
from croupier.words import Language, Words, _, joined, verbatim
from croupier_drivers.files.text_file import TextFileError, read_text

log = logging.getLogger(__name__)

MAX_SERVICES: Final = 16
MAX_LINES: Final = 40  # One notification has this many lines, and the rest are only counted.
RETRIES_S: Final = (5.0, 15.0, 60.0, 300.0)
SLOW_S: Final = 10.0

_LOOK_EVERY_S: Final = 0.5

_TITLE: Final = _("Croupier: nobody has answered")
_SOME_ALARM: Final = _("Alarm")
_SIMULATED: Final = _("Simulated")
_NO_BROKER: Final = _("The pit has no link to the floor’s broker")
_NO_ARCHIVE: Final = _("The pit has no link to its archive")

_Key = tuple[object, ...]


class Service:
    """One line of the file. It is known by its number and kind, since its URL is a secret."""

    def __init__(self, name: str, send: Callable[[str, str], bool]) -> None:
        self.name, self._send = name, send
        self._lines: list[str] = []
        self._more = self._given_up = 0
        self._failing = False
        self._sending_since_s: float | None = None
        self._changed = threading.Condition()

    def add(self, lines: Sequence[str]) -> None:
        with self._changed:
            room = MAX_LINES - len(self._lines)
            self._lines += lines[:room]
            self._more += len(lines[room:])
            self._changed.notify()

    @property
    def trouble(self) -> Undelivered | None:
        since_s = self._sending_since_s
        slow = since_s is not None and time.monotonic() > since_s + SLOW_S
        waiting = len(self._lines) + self._more
        return Undelivered(self.name, waiting, self._given_up) if self._failing or slow else None

    def run(self, language: Language) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._lines)
            for wait_s in (*RETRIES_S, None):
                if self._try(language, last=wait_s is None) or wait_s is None:
                    break
                time.sleep(wait_s)

    def _try(self, language: Language, *, last: bool) -> bool:
        with self._changed:
            lines, more = list(self._lines), self._more
        self._sending_since_s = time.monotonic()
        sent = self._send(_TITLE.in_(language), "\n".join([*lines, *[f"+ {more}"] * bool(more)]))
        if not sent and (last or not self._failing):
            remedy = "The pit has given up on it." if last else "The pit will try again."
            log.warning("A notification did not reach %s. %s Check that line, and the network.", self.name, remedy)
        with self._changed:
            self._sending_since_s, self._failing = None, not sent
            self._given_up = 0 if sent else self._given_up + (len(lines) + more) * last
            if sent or last:
                self._lines, self._more = self._lines[len(lines) :], self._more - more
                if self._more and not self._lines:
                    self._lines, self._more = [f"+ {self._more}"], 0
        return sent


def read_services(path: Path) -> list[Service]:
    """Raises a ConfigError, which never quotes a line."""
    # Their own logs quote URLs, and hide only the parts that they take for secrets.
    logging.getLogger("apprise").disabled = True
    logging.getLogger("urllib3").setLevel(logging.CRITICAL)
    try:
        lines = [line.strip() for line in read_text(credential(path), 64 * 1024).splitlines()]
    except TextFileError as error:
        raise ConfigError(unread_secret("pit.notify_file", path, error)) from None
    given = {number: line for number, line in enumerate(lines, 1) if line and not line.startswith("#")}
    if not 0 < len(given) <= MAX_SERVICES:
        raise ConfigError(f"pit.notify_file: {path} has {len(given)} URLs. Give from 1 to {MAX_SERVICES}, one a line.")
    return [_service(path, number, url) for number, url in given.items()]


def _service(path: Path, number: int, url: str) -> Service:
    target = apprise.Apprise()
    if not target.add(url) or len(target) != 1:
        raise ConfigError(
            f"pit.notify_file: line {number} of {path} is not one URL that Apprise knows. Write one a line, such as "
            "ntfys://ntfy.example/pit."
        )

    def send(title: str, body: str) -> bool:
        return bool(target.notify(body, title, apprise.NotifyType.WARNING, apprise.NotifyFormat.TEXT))

    return Service(f"{target[0].service_name} ({path.name}:{number})", send)


class Notifications:
    def __init__(self, board: FloorBoard, services: Sequence[Service], after_s: float, language: Language) -> None:
        self._board, self._services, self._after_s, self._language = board, services, after_s, language
        board.notifies = True
        self._open_since_s: dict[_Key, float | None] = {}  # The time becomes None once it has been sent on.

    def start(self) -> None:
        for service in self._services:
            threading.Thread(target=service.run, args=(self._language,), name="notify", daemon=True).start()
        threading.Thread(target=self._look_for_ever, name="unanswered", daemon=True).start()

    def look(self, now_s: float) -> None:
        open_now = dict(_unanswered(self._board))
        since = self._open_since_s = {key: self._open_since_s.get(key, now_s) for key in open_now}
        due = [key for key, since_s in since.items() if since_s is not None and now_s >= since_s + self._after_s]
        # An alarm that is left to another pit stays due, in case that pit stops. With no archive the pits cannot
        # agree who sends, so each does.
        if self._board.stands_by and self._board.archiving:
            due = [key for key in due if open_now[key] is _NO_BROKER]
        since |= dict.fromkeys(due)
        if lines := list(dict.fromkeys(open_now[key].in_(self._language) for key in due)):
            for service in self._services:
                service.add(lines)
        self._board.undelivered = [trouble for service in self._services if (trouble := service.trouble)]

    def _look_for_ever(self) -> None:
        while True:
            self.look(time.monotonic())
            time.sleep(_LOOK_EVERY_S)


def _unanswered(board: FloorBoard) -> Iterator[tuple[_Key, Words]]:
    if not board.connected:
        yield ("broker",), _NO_BROKER
    if not board.archiving:
        yield ("archive",), _NO_ARCHIVE
    for each in board.floor_alarms:
        yield (each.alarm,), NAMES[each.code]
    for tile in sorted((each for each in board.since().tiles if each.in_share), key=lambda tile: tile.table):
        # A table that has been closed may be switched off for the night.
        if tile.link != "online" and tile.phase != "closed":
            yield (tile.table,), _at(tile, NAMES[tile.link])
        for alarm in tile.alarms:
            yield (tile.table, alarm.of, alarm.alarm, alarm.code), _at(tile, NAMES.get(alarm.code, _SOME_ALARM))


def _at(tile: Tile, what: Words) -> Words:
    return joined([verbatim(tile.table), what, *[_SIMULATED] * tile.simulated], " · ")
