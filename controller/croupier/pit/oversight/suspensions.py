"""Suspending a person at every table.

The archive says who is suspended, and each table's state says whom it refuses. The pit sends a command wherever the
two differ, until they agree. So a table that was away, or has a new computer, needs nothing of its own.
"""

import secrets
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Final

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic_core import to_json

from croupier.journal.times import rfc3339
from croupier.messages.topics import is_name
from croupier.pit.archive.engines.database import UnavailableError
from croupier.pit.archive.reads import administration
from croupier.pit.archive.reads.administration import NotedRecord
from croupier.pit.archive.writer import Archive
from croupier.pit.recording.watch import Watch
from croupier.words import _

MAX_SUSPENDED: Final = 200

BAD_SUSPENSION: Final = _("Give a name as it is on the roster, and a reason of up to 400 characters.")
TOO_MANY_SUSPENDED: Final = _("200 people are suspended already. Reinstate those who have left the roster.")

_FIRST_WAIT_S: Final = 1.0  # Doubled each time that the table does not comply.
_LONGEST_WAIT_S: Final = 30.0
_AT_ONCE: Final = 16  # One table is sent this many commands at a time.


def _as_on_the_roster(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed).replace("’", "'").replace("\u00a0", " ")
    if not is_name(name) or name.startswith("("):  # "(key)" stands for a table's wired keys.
        raise ValueError("is not a name")
    return name


class SuspensionOrder(BaseModel):
    """A suspension, as the page sends it. With `suspended` false, it is a reinstatement."""

    model_config = ConfigDict(frozen=True, strict=True, str_strip_whitespace=True)

    person: Annotated[str, AfterValidator(_as_on_the_roster)]
    suspended: bool
    reason: str = Field(min_length=1, max_length=400)

    def enter(self, archive: Archive, by: str) -> bool:
        already = {name for name, last in administration.last_words(archive.db).items() if last.body["suspended"]}
        if self.suspended and self.person in already:
            return True
        if self.suspended and len(already) >= MAX_SUSPENDED:
            return False
        archive.note("suspension", self.model_dump() | {"by": by})
        return True


@dataclass(slots=True)
class _Sent:
    records: list[int]  # The table was told of these.
    comebacks: int
    wait_s: float
    at_s: float


class Suspensions:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._last: dict[str, NotedRecord] = {}
        self._suspended: set[str] = set()
        # Each table refuses these names on an order that was not this archive's.
        self._at_tables: dict[str, set[str]] = {}
        self._sent: dict[str, _Sent] = {}
        self._undecided: set[str] = set()  # The archive must first catch up with these tables.
        self._all_due = False

    @property
    def barred(self) -> frozenset[str]:
        """The people who may not sign in to the pit."""
        return frozenset(self._suspended.union(*self._at_tables.values()))

    def recall(self) -> None:
        self._last = administration.last_words(self._archive.db)
        self._suspended = {name for name, last in self._last.items() if last.body["suspended"]}
        self._all_due = True

    def due(self, watches: Mapping[str, Watch], changed: Collection[str], now_s: float) -> Iterator[tuple[str, bytes]]:
        """Tables, and the commands to send them now."""
        tables, self._all_due = {*(watches if self._all_due else changed), *self._sent, *self._undecided}, False
        self._undecided.clear()
        for table in self._at_tables.keys() - watches.keys():
            del self._at_tables[table]
        for table in tables:
            watch = watches.get(table)
            orders = self._orders_for(watch)[:_AT_ONCE] if watch else []
            if not (orders and watch and watch.in_share and watch.worth_asking):
                self._sent.pop(table, None)
            elif self._is_time(watch, [each.record for each in orders], now_s):
                yield from ((table, _command(each)) for each in orders)

    def _orders_for(self, watch: Watch) -> list[NotedRecord]:
        if watch.suspended is None or not (watch.suspended or self._suspended or self._at_tables):
            return []
        others, lifted = set(watch.suspended) - self._suspended, []
        for name in others & self._last.keys():
            lifts = None
            with suppress(UnavailableError):
                lifts = self._lifts(self._last[name], watch)
            if lifts is None:
                self._undecided.add(watch.table)
            elif lifts:
                lifted.append(self._last[name])
            if lifts is not False:
                others.remove(name)
        if others:
            self._at_tables[watch.table] = others
        else:
            self._at_tables.pop(watch.table, None)
        return [self._last[name] for name in sorted(self._suspended.difference(watch.suspended))] + sorted(lifted)

    def _lifts(self, reinstatement: NotedRecord, watch: Watch) -> bool | None:
        """Gives False if the table's suspension is a later one, made at the table or lost in a restore of the archive.

        None until the archive has caught up with the table, and can say.
        """
        stream, db, name = watch.follower.stream, self._archive.db, reinstatement.body["person"]
        if stream is None or not watch.follower.caught_up:
            return None
        theirs = administration.last_suspended_at_table(db, stream.id, name)
        if theirs is None or theirs.record < reinstatement.record:
            return True
        return theirs.body.get("reason") in [_reason(each) for each in administration.suspensions_of(db, name)]

    def _is_time(self, watch: Watch, records: list[int], now_s: float) -> bool:
        sent = self._sent.get(watch.table)
        if sent is None or (sent.records, sent.comebacks) != (records, watch.comebacks):
            self._sent[watch.table] = _Sent(records, watch.comebacks, _FIRST_WAIT_S, now_s)
        elif now_s >= sent.at_s + sent.wait_s:
            sent.wait_s, sent.at_s = min(2 * sent.wait_s, _LONGEST_WAIT_S), now_s
        else:
            return False
        return True


def _reason(order: NotedRecord) -> str:
    """The table records the pit as the sender, so this says who gave the order, and when."""
    return f"{order.body['reason']} ({order.body['by']}, {rfc3339(order.at_ms)[:19]}Z)"


def _command(order: NotedRecord) -> bytes:
    do = "suspend" if order.body["suspended"] else "reinstate"
    return to_json({"id": secrets.token_hex(8), "do": do, "person": order.body["person"], "reason": _reason(order)})
