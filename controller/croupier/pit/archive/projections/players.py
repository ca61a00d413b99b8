"""Who sat where and what they staked, under which rules, and from which shoe.

A restored journal uses numbers again, so its events are taken even where the archive keeps them as variants.
"""

import hashlib
from collections.abc import Iterable
from typing import Final, NamedTuple

from pydantic_core import to_json

from croupier.journal.times import epoch_ms
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.entries import adjusted_for_the_house, from_the_cage, wagers, won_by_the_house
from croupier.pit.archive.projections.fields import Fields, Reference, Whole, read
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import ArchiveRecord

# The cut card is not among these, since a round may still be dealt after it.
SHOE_ENDS: Final = ("new_shoe", "check_deck")

_SCHEMA: Final = (
    """CREATE TABLE seatings (
        stream INTEGER NOT NULL, seat INTEGER NOT NULL, bettor TEXT NOT NULL, seq INTEGER NOT NULL,
        at_ms INTEGER NOT NULL, player TEXT NOT NULL, sits INTEGER NOT NULL, record INTEGER NOT NULL,
        is_variant INTEGER NOT NULL, PRIMARY KEY (stream, seat, bettor, seq, at_ms)
    ) WITHOUT ROWID""",
    "CREATE INDEX seatings_by_time ON seatings (at_ms)",
    "CREATE INDEX seatings_by_player ON seatings (player, at_ms)",
    # `stakes` is a JSON object of each bet's sum, null where that is unknown. `house` is what the house won.
    """CREATE TABLE rated_rounds (
        stream INTEGER NOT NULL, seat INTEGER NOT NULL, bettor TEXT NOT NULL, seq INTEGER NOT NULL,
        round INTEGER NOT NULL, at_ms INTEGER NOT NULL, player TEXT NOT NULL, currency TEXT NOT NULL,
        decimals INTEGER NOT NULL, stakes TEXT NOT NULL, house INTEGER NOT NULL, jackpots TOTAL NOT NULL,
        is_variant INTEGER NOT NULL, PRIMARY KEY (stream, seat, bettor, seq, at_ms)
    ) WITHOUT ROWID""",
    """CREATE TABLE bettors_adjustments (
        stream INTEGER NOT NULL, round INTEGER NOT NULL, seq INTEGER NOT NULL, at_ms INTEGER NOT NULL,
        seat INTEGER NOT NULL, bettor TEXT NOT NULL, house INTEGER NOT NULL, jackpots INTEGER NOT NULL,
        is_variant INTEGER NOT NULL, PRIMARY KEY (stream, round, seq, at_ms)
    ) WITHOUT ROWID""",
    # Rounds with one `digest` had one game and the same rules.
    """CREATE TABLE round_rules (
        stream INTEGER NOT NULL, round INTEGER NOT NULL, digest INTEGER NOT NULL, PRIMARY KEY (stream, round)
    ) WITHOUT ROWID""",
    # Each shoe is known by its first round.
    """CREATE TABLE shoes (
        stream INTEGER NOT NULL, round INTEGER NOT NULL, seq INTEGER NOT NULL, at_ms INTEGER NOT NULL,
        is_variant INTEGER NOT NULL, PRIMARY KEY (stream, round, seq, at_ms)
    ) WITHOUT ROWID""",
)
_KEYS: Final = {
    "seatings": "stream, seat, bettor, seq, at_ms",
    "rated_rounds": "stream, seat, bettor, seq, at_ms",
    "bettors_adjustments": "stream, round, seq, at_ms",
    "round_rules": "stream, round",
    "shoes": "stream, round, seq, at_ms",
}


class BettorAtSeat(NamedTuple):
    """A seat's own player, or someone else who bets on that seat's hand."""

    seat: int
    bettor: str = "seat"

    @classmethod
    def of(cls, paid: Body) -> "BettorAtSeat":
        """Reads it from a line or an adjustment. Those of an earlier release name no bettor."""
        return cls(paid["seat"], str(paid.get("bettor") or "seat"))

    @property
    def key(self) -> str:
        """How an event names it among others, as "1" or "1.behind"."""
        return str(self.seat) if self.bettor == "seat" else f"{self.seat}.{self.bettor}"


class _Bettor(Fields):
    seat: Whole
    bettor: Reference = "seat"


class _Seating(_Bettor):
    player: Reference


def lines_of(settled: Body, position: BettorAtSeat) -> list[Body]:
    return [line for line in settled["payouts"] if BettorAtSeat.of(line) == position]


def stakes_of(lines: Iterable[Body]) -> dict[str, int | None]:
    """Adds up their stakes by bet."""
    stakes: dict[str, int | None] = {}
    for line in wagers(lines):
        so_far = stakes.get(line["bet"], 0)
        stakes[line["bet"]] = None if so_far is None or line["stake"] is None else so_far + line["stake"]
    return stakes


def players_of(settled: Body) -> dict[BettorAtSeat, str]:
    """The rated players who have a line in this settlement."""
    given = (settled.get("players"), settled.get("players_behind"))
    numbers = {key: number for each in given if isinstance(each, dict) for key, number in each.items()}
    positions = dict.fromkeys(map(BettorAtSeat.of, settled["payouts"])) if numbers else ()
    seatings = (
        read(_Seating, each._asdict() | {"player": numbers[each.key]}) for each in positions if each.key in numbers
    )
    return {BettorAtSeat(each.seat, each.bettor): each.player for each in seatings if each}


def _enter(db: Database, record: ArchiveRecord, event: Body) -> None:
    stream, seq, is_variant = record.stream, record.seq, int(record.kind == "variant")

    def insert(table: str, *values: object) -> None:
        places = ", ".join("?" * len(values))
        db.write(f"INSERT INTO {table} VALUES ({places}) ON CONFLICT ({_KEYS[table]}) DO NOTHING", values)

    match event["type"]:
        case "round_started":
            digest = int.from_bytes(hashlib.sha256(to_json([event["game"], event["rules"]])).digest()[:6])
            insert("round_rules", stream, record.round, digest)
        case "round_settled":
            for position, player in players_of(event).items():
                lines, at_ms = lines_of(event, position), epoch_ms(event["time"])
                money = (event["currency"], event["decimals"], to_json(stakes_of(lines)).decode())
                results = (won_by_the_house(lines), sum(map(from_the_cage, lines)))
                insert(
                    "rated_rounds", stream, *position, seq, record.round, at_ms, player, *money, *results, is_variant
                )
        case "round_adjusted" if whose := read(_Bettor, event):
            what = (whose.seat, whose.bettor, adjusted_for_the_house(event), from_the_cage(event))
            insert("bettors_adjustments", stream, record.round, seq, epoch_ms(event["time"]), *what, is_variant)
        case "shoe_changed" if event["do"] in SHOE_ENDS:
            insert("shoes", stream, record.round, seq, epoch_ms(event["time"]), is_variant)
        case "player_seated" | "player_unseated" as kind if each := read(_Seating, event):
            what_happened = (seq, epoch_ms(event["time"]), each.player, int(kind == "player_seated"))
            insert("seatings", stream, each.seat, each.bettor, *what_happened, record.id, is_variant)


_EVENTS: Final = (
    "round_started",
    "round_settled",
    "round_adjusted",
    "shoe_changed",
    "player_seated",
    "player_unseated",
)
PROJECTION: Final = Projection(
    "bettors", _SCHEMA, _KEYS, _enter, _EVENTS, ("variant",), replaces=("players", "ratings")
)
