"""What a projection is: tables that follow from the records alone, so that they can be filled in late and checked."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.records import ArchiveRecord, ArchiveRecordKind

Body = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Projection:
    """`enter` is given each record that the projection takes, once, in order of arrival and not of play.

    It only writes, and only to its own tables, since it may be filled in alone. It must take any body without raising:
    an older pit kept events that it did not know unchecked, and vetting bounds no number but a round's amounts.
    """

    name: str
    schema: Sequence[str]
    keys: Mapping[str, str]  # This names each of its tables, and the columns of its primary key.
    enter: Callable[[Database, ArchiveRecord, Body], None]
    events: tuple[str, ...] = ()  # It takes events of these types.
    records: tuple[ArchiveRecordKind, ...] = ()  # It also takes records of these kinds.
    replaces: tuple[str, ...] = ()  # It makes afresh the tables of these projections of an earlier release.
