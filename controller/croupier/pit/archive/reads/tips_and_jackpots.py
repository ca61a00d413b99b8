"""Reading what the bets for the dealer won, and what the cage paid in jackpots. Each counts when it was paid."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from croupier.pit.archive.engines.database import Database, total
from croupier.pit.archive.projections.trays import really_happened
from croupier.pit.archive.reads.batches import for_each
from croupier.pit.archive.reads.reports import Period

# A revision gives the round's tips anew, so what they had come to before it is taken off.
_TIPS: Final = f"""won + moved - CASE WHEN kind = 'round_revised' THEN coalesce((
    SELECT won FROM tips_and_jackpots AS earlier INDEXED BY tips_by_round
    WHERE (earlier.stream, earlier.round, earlier.seat) = (paid.stream, paid.round, paid.seat)
      AND earlier.seq < paid.seq AND earlier.at_ms <= paid.at_ms AND earlier.kind <> 'round_adjusted'
      AND {really_happened("earlier")}
    ORDER BY earlier.at_ms DESC, earlier.seq DESC LIMIT 1), 0) ELSE 0 END"""
# A revision names no currency. A round that a restored journal played wholly as variants has no row in `rounds`.
_MONEY: Final = ", ".join(
    f"""coalesce({name}, (SELECT {name} FROM rounds WHERE stream = paid.stream AND round = paid.round),
        (SELECT min({name}) FROM tips_and_jackpots WHERE stream = paid.stream AND round = paid.round), {default})"""
    for name, default in (("currency", "''"), ("decimals", 0))
)
_PAID: Final = "tips_and_jackpots AS paid INDEXED BY tips_by_time"


class DealersTips(NamedTuple):
    dealer: str
    table: str
    simulated: bool
    currency: str
    decimals: int
    tips: int
    jackpots: int


class TipsInTime(NamedTuple):
    time: int  # This is the index of its time, among those that were asked about.
    stream: int
    currency: str
    decimals: int
    tips: int
    jackpots: int
    latest_record: int


class Jackpot(NamedTuple):
    stream: int
    currency: str
    decimals: int
    at_ms: int
    round: int
    seat: int
    dealer: str
    amount: int


def by_dealer(db: Database, period: Period) -> list[DealersTips]:
    query = f"""SELECT dealer, table_id, simulated, {_MONEY}, {total(_TIPS)}, {total("jackpots")}
        FROM {_PAID} JOIN streams ON streams.id = stream AND table_id = coalesce(:table, table_id)
        WHERE at_ms >= :from_ms AND at_ms < :to_ms AND record <= :record AND {really_happened("paid")}
        GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5"""
    rows = db.rows(query, period.values())
    return [DealersTips(row[0], row[1], bool(row[2]), *row[3:]) for row in rows if any(row[-2:])]


def by_time(db: Database, times: Sequence[tuple[int, int]]) -> list[TipsInTime]:
    query = f"""SELECT place, stream, {_MONEY}, {total(_TIPS)}, {total("jackpots")}, max(record)
        FROM given CROSS JOIN {_PAID} WHERE at_ms >= from_ms AND at_ms < to_ms AND {really_happened("paid")}
        GROUP BY 1, 2, 3, 4"""
    given = [(place, *time) for place, time in enumerate(times)]
    return list(map(TipsInTime._make, for_each(db, "place, from_ms, to_ms", given, query)))


def jackpots(db: Database, from_ms: int, to_ms: int) -> list[Jackpot]:
    query = f"""SELECT stream, currency, decimals, at_ms, round, seat, dealer, jackpots FROM {_PAID}
        WHERE at_ms >= ? AND at_ms < ? AND jackpots <> 0 AND {really_happened("paid")}"""
    return list(map(Jackpot._make, db.rows(query, (from_ms, to_ms))))
