"""Tables that make look-ups and reports quick. To add one, write its file and name it in `LATER`."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Final

from croupier.pit.archive.database import Database, Engine
from croupier.pit.archive.ledgers import (
    administration,
    alarms,
    entries,
    hours,
    players,
    rounds,
    sign_ons,
    statuses,
    stoppages,
    streams,
    trays,
)
from croupier.pit.archive.ledgers.ledger import Body, Ledger
from croupier.pit.archive.records import Record

# Every archive has these from its first record.
FIRST: Final = (streams.LEDGER, statuses.LEDGER, alarms.LEDGER, rounds.LEDGER, hours.LEDGER)
# A stored archive may lack these, so it notes the last record entered in each, and the rest are filled in at a start.
LATER: Final = (
    entries.LEDGER,
    sign_ons.LEDGER,
    trays.LEDGER,
    players.LEDGER,
    administration.LEDGER,
    stoppages.LEDGER,
)

PROGRESS: Final = "CREATE TABLE ledgers (name TEXT PRIMARY KEY, record INTEGER NOT NULL) WITHOUT ROWID"

# What entering a record can raise once it has been tampered with.
MISSHAPEN: Final = (ValueError, LookupError, TypeError, AttributeError, OverflowError)


class Takers:
    """Which of some ledgers take which records."""

    def __init__(self, ledgers: Iterable[Ledger]) -> None:
        self._of: defaultdict[tuple[str, str], list[Ledger]] = defaultdict(list)
        for ledger in ledgers:
            for key in [*(("event", each) for each in ledger.events), *((each, "") for each in ledger.records)]:
                self._of[key].append(ledger)

    def of(self, record: Record, body: Body) -> list[Ledger]:
        return self._of.get((record.kind, body["type"] if record.kind == "event" else ""), [])

    def enter(self, db: Database, record: Record, body: Body) -> None:
        for ledger in self.of(record, body):
            ledger.enter(db, record, body)


def progress(db: Engine) -> dict[str, int]:
    """The last record entered in each of the later ledgers that the archive has."""
    return dict(db.rows("SELECT name, record FROM ledgers")) if db.has_table("ledgers") else {}
