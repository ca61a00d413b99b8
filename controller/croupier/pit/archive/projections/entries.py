"""What reports count, event by event, so that a period can end at any instant and at any record."""

from typing import Final, Literal, NamedTuple

from croupier.journal.times import epoch_ms
from croupier.messages.topics import MAX_NAME
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import Record

_SCHEMA: Final = (
    """CREATE TABLE entries (
        record INTEGER PRIMARY KEY, stream INTEGER NOT NULL, round INTEGER NOT NULL, at_ms INTEGER NOT NULL,
        dealer TEXT NOT NULL, kind TEXT NOT NULL, what TEXT NOT NULL, amount INTEGER, currency TEXT, decimals INTEGER,
        stakes INTEGER, known INTEGER, staked INTEGER
    )""",
    "CREATE INDEX entries_by_time ON entries (kind, at_ms)",
)

# The field that says which kind of incident an event is, if its type does not.
INCIDENTS: Final = {
    "alarm_raised": "code",
    "dealer_intervened": "do",
    "play_resumed": "type",
    "action_refused": "type",
    "read_differed": "type",
    "ruling_made": "type",
    "round_corrected": "type",
    "round_voided": "type",
}


class ReportedEvent(NamedTuple):
    at_ms: int
    dealer: str  # empty while nobody was signed on
    kind: Literal["settled", "adjusted", "incident", "payment"]
    what: str
    amount: int | None = None  # the house's, in minor units
    currency: str | None = None
    decimals: int | None = None
    stakes: int | None = None
    known: int | None = None
    staked: int | None = None


def dealer_of(event: Body) -> str:
    return str(event.get("dealer") or "")[:MAX_NAME]


def settlement(event: Body) -> tuple[int, str, int, int, int, int]:
    """An entry's fields from `amount` on."""
    lines = event["payouts"]
    known = [line["stake"] for line in lines if line["stake"] is not None]
    house = -sum(line["net"] or 0 for line in lines)
    return house, event["currency"], event["decimals"], len(lines), len(known), sum(known)


def reported_event(event: Body) -> ReportedEvent | None:
    kind, when = event["type"], (epoch_ms(event["time"]), dealer_of(event))
    if kind == "round_settled":
        return ReportedEvent._make((*when, "settled", kind, *settlement(event)))
    if kind == "round_adjusted":
        return ReportedEvent(*when, "adjusted", kind, -event["amount"])
    if kind == "payment_checked":
        return _payment(event, *when)
    # A supervisor's or a platform's refused command says nothing of the dealer.
    if kind == "action_refused" and not event["by"].startswith("dealer/"):
        return None
    return ReportedEvent(*when, "incident", event[INCIDENTS[kind]][:MAX_NAME])


def _payment(event: Body, at_ms: int, dealer: str) -> ReportedEvent | None:
    """The first release kept these events without looking into them."""
    match event:
        case {"result": "wrong", "expected": int(due), "seen": int(seen)} if abs(due - seen) < 2**53:
            return ReportedEvent(at_ms, dealer, "payment", "wrong", due - seen)
        case {"result": "wrong" | "unchecked" as result}:
            return ReportedEvent(at_ms, dealer, "payment", result)
    return None


def _enter(db: Database, record: Record, event: Body) -> None:
    if entry := reported_event(event):
        db.write(
            f"INSERT INTO entries VALUES (?, ?, ?{', ?' * len(entry)})",
            (record.id, record.stream, record.round, *entry),
        )


PROJECTION: Final = Projection(
    "entries",
    _SCHEMA,
    {"entries": "record"},
    _enter,
    (*INCIDENTS, "round_settled", "round_adjusted", "payment_checked"),
)
