"""What ratings and surveillance's view read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Final, NamedTuple

from pydantic_core import from_json

from croupier.pit.archive.engines.database import Database, total
from croupier.pit.archive.reads.batches import ENDLESS, for_each

_NEXT: Final = """FROM seatings WHERE stream = sat.stream AND seat = sat.seat AND bettor = sat.bettor
    AND seq > sat.seq AND is_variant = 0 ORDER BY seq LIMIT 1"""


class Sitting(NamedTuple):
    """The time from a player's being seated until the next change at that position.

    A round is theirs if they sat there at its first card. So `to_seq` goes on past one that they left in the middle of.
    """

    stream: int
    seat: int
    bettor: str
    seq: int
    from_ms: int
    player: str
    to_ms: int | None
    to_seq: int
    record: int  # This is the record of the seating.
    # In a journal that has been restored, a sitting keeps to one run of it, which lasted for this time.
    run: int = 0
    run_from_ms: int = 0
    run_to_ms: int = ENDLESS


class SeatChange(NamedTuple):
    stream: int
    seat: int
    bettor: str
    seq: int
    at_ms: int
    player: str
    sits: int
    record: int
    is_variant: int


class BettorsAdjustment(NamedTuple):
    stream: int
    round: int
    seat: int
    bettor: str
    house: int
    jackpots: int
    seq: int
    at_ms: int
    is_variant: int


class Dated(NamedTuple):
    """Enough of an event to tell in which run of its journal it happened."""

    round: int
    seq: int
    at_ms: int
    is_variant: int


class Staked(NamedTuple):
    """Those rounds of a sitting that had the same rules and the same stakes."""

    currency: str
    decimals: int
    rules: int | None  # This is the digest of the rules.
    stakes: dict[str, int | None]
    rounds: int
    house: int
    jackpots: int
    first_round: int
    last_round: int
    last_ms: int


def sittings(db: Database, from_ms: int, to_ms: int) -> list[Sitting]:
    """Gives the sittings that began in this time, as if no journal had been restored.

    Each LIMIT keeps an engine from running a subquery again wherever it is named.
    """
    query = f"""SELECT stream, seat, bettor, seq, at_ms, player, left_ms, coalesce((
                SELECT seq FROM seatings WHERE stream = ended.stream AND seat = ended.seat AND bettor = ended.bettor
                AND seq > ended.left_seq AND seq < ended.next_rated AND player = ended.player AND sits = 1
                AND is_variant = 0 ORDER BY seq LIMIT 1
            ), next_rated + 1, left_seq, :endless), record
        FROM (SELECT sitting.*, (
                  SELECT min(seq) FROM rated_rounds WHERE stream = sitting.stream AND seat = sitting.seat
                  AND bettor = sitting.bettor AND seq > sitting.left_seq AND is_variant = 0) AS next_rated
              FROM (SELECT stream, seat, bettor, seq, at_ms, player, record, (SELECT seq {_NEXT}) AS left_seq,
                           (SELECT at_ms {_NEXT}) AS left_ms
                    FROM seatings AS sat WHERE sits = 1 AND is_variant = 0 AND at_ms >= :from_ms AND at_ms < :to_ms
                    LIMIT :endless) AS sitting LIMIT :endless) AS ended
        ORDER BY at_ms, stream, seq"""
    return [Sitting(*row) for row in db.rows(query, {"endless": ENDLESS, "from_ms": from_ms, "to_ms": to_ms})]


def seatings(db: Database, stream: int) -> list[SeatChange]:
    """Gives all of a journal's seatings, with any variants."""
    query = f"SELECT {', '.join(SeatChange._fields)} FROM seatings WHERE stream = ? ORDER BY record"
    return list(map(SeatChange._make, db.rows(query, (stream,))))


def player_seated_at(db: Database, stream: int, record: int) -> str | None:
    found: str | None = db.value("SELECT player FROM seatings WHERE stream = ? AND record = ?", (stream, record))
    return found


def streams_of(db: Database, player: str, from_ms: int, to_ms: int) -> set[int]:
    """Where the player was seated at any moment of this time. A restored journal that ever had them is included."""
    query = f"""SELECT DISTINCT stream FROM seatings AS sat WHERE player = ? AND sits = 1 AND at_ms < ?
        AND (coalesce((SELECT at_ms {_NEXT}), ?) >= ? OR EXISTS (
            SELECT 1 FROM table_starts AS again WHERE again.stream = sat.stream AND again.is_variant = 1))"""
    return {stream for (stream,) in db.rows(query, (player, to_ms, ENDLESS, from_ms))}


def staked(db: Database, among: Sequence[Sitting]) -> defaultdict[int, list[Staked]]:
    """Gives what was staked in each sitting, by that sitting's index among these."""
    query = f"""SELECT place, currency, decimals, digest, stakes, count(*), {total("house")}, {total("jackpots")},
            min(rated.round), max(rated.round), max(at_ms)
        FROM given CROSS JOIN rated_rounds AS rated
        LEFT JOIN round_rules ON round_rules.stream = rated.stream AND round_rules.round = rated.round
        WHERE rated.stream = id AND seat = at_seat AND bettor = as_bettor AND seq > from_seq AND seq < to_seq
          AND player = who AND at_ms >= run_from_ms AND at_ms < run_to_ms AND (is_variant = 0 OR run > 0)
        GROUP BY place, currency, decimals, digest, stakes"""
    given = [
        (place, each.stream, each.seat, each.bettor, each.seq, each.to_seq, each.player, *each[-3:])
        for place, each in enumerate(among)
    ]
    found = defaultdict(list)
    columns = "place, id, at_seat, as_bettor, from_seq, to_seq, who, run, run_from_ms, run_to_ms"
    for row in for_each(db, columns, given, query):
        found[row[0]].append(Staked(row[1], row[2], row[3], from_json(row[4]), *row[5:]))
    return found


def adjustments(db: Database, spans: Sequence[tuple[int, int, int]]) -> list[BettorsAdjustment]:
    """Gives the adjustments of each stream's rounds from a first to a last, whenever they were made."""
    query = f"""SELECT {", ".join(BettorsAdjustment._fields)} FROM given CROSS JOIN bettors_adjustments
        WHERE stream = id AND round BETWEEN first_round AND last_round"""
    return list(map(BettorsAdjustment._make, for_each(db, "id, first_round, last_round", spans, query)))


def shoes(db: Database, stream: int, first_round: int, last_round: int) -> list[Dated]:
    """Gives the start of each shoe that began in these rounds, with any variants."""
    query = "SELECT round, seq, at_ms, is_variant FROM shoes WHERE stream = ? AND round BETWEEN ? AND ?"
    return list(map(Dated._make, db.rows(query, (stream, first_round, last_round))))


def settled(db: Database, stream: int, from_ms: int, to_ms: int) -> list[Dated]:
    """The settlements of this time, with any variants. It looks through those of the whole floor."""
    query = " UNION ALL ".join(
        f"""SELECT round, (SELECT seq FROM records WHERE id = record), at_ms, {is_variant} FROM {table}
            WHERE kind = 'settled' AND at_ms >= :from_ms AND at_ms < :to_ms AND stream = :stream"""
        for is_variant, table in enumerate(("entries", "entries_again"))
    )
    return list(map(Dated._make, db.rows(query, {"stream": stream, "from_ms": from_ms, "to_ms": to_ms})))


def first_seq(db: Database, stream: int, from_round: int) -> int:
    query = """SELECT seq FROM records INDEXED BY by_round WHERE stream = ? AND round >= ? AND seq IS NOT NULL
               ORDER BY round, seq LIMIT 1"""
    return int(db.value(query, (stream, from_round)) or ENDLESS)


def events(db: Database, stream: int, first_round: int, last_round: int) -> Iterator[dict[str, Any]]:
    """Gives the events in order, from just before the first of these rounds until the last can no longer be revised."""
    start, end = (first_seq(db, stream, round_) for round_ in (first_round, last_round + 2))
    query = "SELECT body FROM records WHERE stream = ? AND seq >= ? AND seq < ? AND kind = 'event' ORDER BY seq"
    return (from_json(body) for (body,) in db.scan(query, (stream, start - 1, end)))
