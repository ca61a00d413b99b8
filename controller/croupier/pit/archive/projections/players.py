"""Who sat where and what they staked, under which rules, and from which shoe.

A restored journal uses numbers again, so its events are taken even where the archive keeps them as variants.
"""

import hashlib
from typing import Final

from pydantic_core import to_json

from croupier.journal.times import epoch_ms
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.fields import Fields, Reference, Whole, read
from croupier.pit.archive.projections.projection import Body, Projection
from croupier.pit.archive.records import Record

SHOE_ENDS: Final = ("new_shoe", "check_deck")  # not the cut card, after which a round may still be dealt

_SCHEMA: Final = (
    """CREATE TABLE seatings (
        stream INTEGER NOT NULL, seat INTEGER NOT NULL, seq INTEGER NOT NULL, at_ms INTEGER NOT NULL,
        player TEXT NOT NULL, sits INTEGER NOT NULL, record INTEGER NOT NULL, is_variant INTEGER NOT NULL,
        PRIMARY KEY (stream, seat, seq, at_ms)
    ) WITHOUT ROWID""",
    "CREATE INDEX seatings_by_time ON seatings (at_ms)",
    "CREATE INDEX seatings_by_player ON seatings (player, at_ms)",
    # `stakes` is a JSON object of each bet's sum, null where that is unknown. `house` is what the house won.
    """CREATE TABLE rated_rounds (
        stream INTEGER NOT NULL, seat INTEGER NOT NULL, seq INTEGER NOT NULL, round INTEGER NOT NULL,
        at_ms INTEGER NOT NULL, player TEXT NOT NULL, currency TEXT NOT NULL, decimals INTEGER NOT NULL,
        stakes TEXT NOT NULL, house INTEGER NOT NULL, is_variant INTEGER NOT NULL,
        PRIMARY KEY (stream, seat, seq, at_ms)
    ) WITHOUT ROWID""",
    # Rounds with one `digest` had one game and the same rules.
    """CREATE TABLE round_rules (
        stream INTEGER NOT NULL, round INTEGER NOT NULL, digest INTEGER NOT NULL, PRIMARY KEY (stream, round)
    ) WITHOUT ROWID""",
    # By the first round of each.
    "CREATE TABLE shoes (stream INTEGER NOT NULL, round INTEGER NOT NULL, PRIMARY KEY (stream, round)) WITHOUT ROWID",
)


class _Seating(Fields):
    seat: Whole
    player: Reference


def stakes_of(settled: Body, seat: int) -> tuple[dict[str, int | None], int]:
    """A seat's stakes by bet, and what the house won of those that are known."""
    stakes: dict[str, int | None] = {}
    lines = [line for line in settled["payouts"] if line["seat"] == seat]
    for line in lines:
        so_far = stakes.get(line["bet"], 0)
        stakes[line["bet"]] = None if so_far is None or line["stake"] is None else so_far + line["stake"]
    return stakes, -sum(line["net"] or 0 for line in lines)


def players_of(settled: Body) -> dict[int, str]:
    given = settled.get("players")
    seats = {str(line["seat"]) for line in settled["payouts"]}
    seatings = (
        read(_Seating, {"seat": int(seat), "player": player})
        for seat, player in (given.items() if isinstance(given, dict) else ())
        if seat in seats
    )
    return {each.seat: each.player for each in seatings if each}


def _enter(db: Database, record: Record, event: Body) -> None:
    is_variant, once = int(record.kind == "variant"), "ON CONFLICT (stream, seat, seq, at_ms) DO NOTHING"
    match event["type"]:
        case "round_started":
            digest = int.from_bytes(hashlib.sha256(to_json([event["game"], event["rules"]])).digest()[:6])
            query = "INSERT INTO round_rules VALUES (?, ?, ?) ON CONFLICT (stream, round) DO NOTHING"
            db.write(query, (record.stream, record.round, digest))
        case "round_settled" if event.get("players"):
            for seat, player in players_of(event).items():
                stakes, house = stakes_of(event, seat)
                when = (record.stream, seat, record.seq, record.round, epoch_ms(event["time"]))
                money = (event["currency"], event["decimals"], to_json(stakes).decode(), house)
                db.write(f"INSERT INTO rated_rounds VALUES (?{', ?' * 10}) {once}", (*when, player, *money, is_variant))
        case "shoe_changed" if not is_variant and event["do"] in SHOE_ENDS:
            query = "INSERT INTO shoes VALUES (?, ?) ON CONFLICT (stream, round) DO NOTHING"
            db.write(query, (record.stream, record.round))
        case "player_seated" | "player_unseated" as kind if each := read(_Seating, event):
            seating = (each.seat, record.seq, epoch_ms(event["time"]), each.player, int(kind == "player_seated"))
            query = f"INSERT INTO seatings VALUES (?{', ?' * 7}) {once}"
            db.write(query, (record.stream, *seating, record.id, is_variant))


_KEYS: Final = {
    "seatings": "stream, seat, seq, at_ms",
    "rated_rounds": "stream, seat, seq, at_ms",
    "round_rules": "stream, round",
    "shoes": "stream, round",
}
_EVENTS: Final = ("round_started", "round_settled", "shoe_changed", "player_seated", "player_unseated")
PROJECTION: Final = Projection("ratings", _SCHEMA, _KEYS, _enter, _EVENTS, ("variant",), replaces=("players",))
