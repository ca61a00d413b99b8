"""What reports count, event by event, so that a period can end at any instant and at any record."""

from collections.abc import Iterable
from functools import partial
from typing import Final, Literal, NamedTuple

from croupier.games import GAMES
from croupier.journal.times import epoch_ms
from croupier.messages.topics import MAX_NAME
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import ArchiveRecord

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
NO_WAGERS: Final = {each.name for game in GAMES.values() for each in game.widest_spec().stacks if not each.has_chips}


def schema_of(table: str) -> tuple[str, str]:
    columns = """record INTEGER PRIMARY KEY, stream INTEGER NOT NULL, round INTEGER NOT NULL, at_ms INTEGER NOT NULL,
        dealer TEXT NOT NULL, kind TEXT NOT NULL, what TEXT NOT NULL, amount INTEGER, currency TEXT, decimals INTEGER,
        stakes INTEGER, known INTEGER, staked INTEGER"""
    return f"CREATE TABLE {table} ({columns})", f"CREATE INDEX {table}_by_time ON {table} (kind, at_ms)"


class ReportedEvent(NamedTuple):
    at_ms: int
    dealer: str  # This is empty while nobody was signed on.
    kind: Literal["settled", "adjusted", "incident", "payment"]
    what: str
    amount: int | None = None  # This is the house's, in minor units.
    currency: str | None = None
    decimals: int | None = None
    stakes: int | None = None
    known: int | None = None
    staked: int | None = None


def dealer_of(event: Body) -> str:
    return str(event.get("dealer") or "")[:MAX_NAME]


def wagers(lines: Iterable[Body]) -> list[Body]:
    """Leaves out each further win on a stake that another line has, such as an ante's bonus."""
    return [line for line in lines if line["bet"] not in NO_WAGERS]


def from_the_cage(paid: Body) -> int:
    """The part of a line or an adjustment that is a jackpot. The cage pays it, so it is no part of a table's result."""
    cage = paid.get("cage")
    return cage if isinstance(cage, int) and abs(cage) < 2**53 else 0


def won_by_the_house(lines: Iterable[Body]) -> int:
    """A line whose stake is unknown counts for nothing."""
    return sum(from_the_cage(line) - line["net"] for line in lines if line["net"] is not None)


def adjusted_for_the_house(adjustment: Body) -> int:
    amount: int = adjustment["amount"]
    return from_the_cage(adjustment) - amount


def settlement(event: Body) -> tuple[int, str, int, int, int, int]:
    """An entry's fields from `amount` on."""
    lines = event["payouts"]
    staked = wagers(lines)
    known = [line["stake"] for line in staked if line["stake"] is not None]
    return won_by_the_house(lines), event["currency"], event["decimals"], len(staked), len(known), sum(known)


def reported_event(event: Body) -> ReportedEvent | None:
    kind, when = event["type"], (epoch_ms(event["time"]), dealer_of(event))
    if kind == "round_settled":
        return ReportedEvent._make((*when, "settled", kind, *settlement(event)))
    if kind == "round_adjusted":
        what = "keyed_win" if event.get("keyed_win") else kind
        return ReportedEvent(*when, "adjusted", what, adjusted_for_the_house(event))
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


def enter_in(table: str, db: Database, record: ArchiveRecord, event: Body) -> None:
    if entry := reported_event(event):
        db.write(
            f"INSERT INTO {table} VALUES (?, ?, ?{', ?' * len(entry)})",
            (record.id, record.stream, record.round, *entry),
        )


PROJECTION: Final = Projection(
    "entries",
    schema_of("entries"),
    {"entries": "record"},
    partial(enter_in, "entries"),
    (*INCIDENTS, "round_settled", "round_adjusted", "payment_checked"),
)
