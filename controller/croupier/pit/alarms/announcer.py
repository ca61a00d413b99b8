"""Publishing the pit's own alarms on MQTT, each as it is raised and as it is answered."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any, Final, Protocol

from pydantic_core import to_json

from croupier.journal.times import rfc3339
from croupier.messages.payload import VERSION
from croupier.messages.topics import FLOOR, alarm_topic
from croupier.pit.alarms import floor_alarms, table_alarms
from croupier.pit.archive.engines.database import UnavailableError
from croupier.pit.archive.reads import past_alarms
from croupier.pit.archive.reads.administration import FloorAlarm
from croupier.pit.archive.writer import Archive, PitAlarm

EVERY_ALARM: Final = alarm_topic("+")

_MOST_WAITING: Final = 10_000  # This many are kept while the broker is away.


class Publisher(Protocol):
    def publish(self, topic: str, payload: bytes) -> bool: ...

    def hears(self, topic: str) -> bool: ...


class Announcer:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._open: dict[str, dict[int, dict[str, Any]]] = {}
        self._waiting: deque[tuple[str, bytes]] = deque(maxlen=_MOST_WAITING)

    def of_table(self, table: str, open_: Collection[PitAlarm]) -> None:
        """An alarm that is not yet in the archive has no number, so it is announced only once it has been stored."""
        if open_ or table in self._open:
            self._note(table, {each.id: _about_a_table(table, each) for each in open_ if each.id > 0})

    def of_floor(self, open_: Iterable[FloorAlarm]) -> None:
        self._note(FLOOR, {each.alarm: _about_the_floor(each) for each in open_})

    def send(self, sender: Publisher) -> None:
        """Some brokers hang up on a denied publish, so nothing goes to one that refused the subscription."""
        if self._waiting and sender.hears(EVERY_ALARM):
            while self._waiting and sender.publish(*self._waiting[0]):
                self._waiting.popleft()

    def _note(self, table: str, now: dict[int, dict[str, Any]]) -> None:
        before = self._open.pop(table, {})
        if now:
            self._open[table] = now
        for alarm in sorted(before.keys() - now.keys()):
            self._queue(table, "alarm_cleared", alarm, before[alarm] | self._answer_to(alarm))
        for alarm in sorted(now.keys() - before.keys()):
            self._queue(table, "alarm_raised", alarm, now[alarm])

    def _answer_to(self, alarm: int) -> dict[str, Any]:
        by = reason = None
        with suppress(UnavailableError):
            by, reason = past_alarms.answer_to(self._archive.db, alarm)
        return {"time": rfc3339(self._archive.clock_ms()), "by": by, "reason": reason}

    def _queue(self, table: str, type_: str, alarm: int, fields: Mapping[str, Any]) -> None:
        self._waiting.append((alarm_topic(table), to_json({"v": VERSION, "type": type_, "alarm": alarm, **fields})))


def _about_a_table(table: str, alarm: PitAlarm) -> dict[str, Any]:
    place = {"table": table, "journal": alarm.journal, "seq": alarm.seq, "round": alarm.round}
    return {"code": alarm.code, "time": rfc3339(alarm.at_ms), "text": table_alarms.words_of(alarm), **place}


def _about_the_floor(alarm: FloorAlarm) -> dict[str, Any]:
    place = dict.fromkeys(("table", "journal", "seq", "round"))
    return {"code": alarm.code, "time": rfc3339(alarm.at_ms), "text": floor_alarms.words_of(alarm), **place}
