"""The last time that a dealer signed on or off, in each journal."""

from typing import Final

from croupier.journal.times import epoch_ms
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.entries import dealer_of
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import ArchiveRecord

_SCHEMA: Final = (
    """CREATE TABLE sign_ons (
        stream INTEGER PRIMARY KEY, seq INTEGER NOT NULL, at_ms INTEGER NOT NULL, dealer TEXT NOT NULL
    )""",
)


def _enter(db: Database, record: ArchiveRecord, event: Body) -> None:
    if event["type"] != "dealer_changed":
        return
    # A restored journal uses its numbers again, so only its time shows that a variant is the later.
    by_time = "(excluded.at_ms, excluded.seq) > (sign_ons.at_ms, sign_ons.seq)"
    is_later = by_time if record.kind == "variant" else "excluded.seq > sign_ons.seq"
    db.write(
        f"""INSERT INTO sign_ons VALUES (?, ?, ?, ?) ON CONFLICT (stream) DO UPDATE
           SET seq = excluded.seq, at_ms = excluded.at_ms, dealer = excluded.dealer WHERE {is_later}""",
        (record.stream, record.seq, epoch_ms(event["time"]), dealer_of(event)),
    )


PROJECTION: Final = Projection(
    "last_sign_ons", _SCHEMA, {"sign_ons": "stream"}, _enter, ("dealer_changed",), ("variant",), replaces=("sign_ons",)
)
