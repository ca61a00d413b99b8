"""Figures for a period, from the archive's projections. Currencies are never added up, nor simulated play to live."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Final, Literal, NamedTuple

from croupier.games import GAMES
from croupier.games.spec import DecisionSpec
from croupier.messages.events import ROUND_ENDS
from croupier.pit.archive.engines.database import Database, SqlRow, total
from croupier.pit.archive.projections.entries_again import of_adjusted_end
from croupier.pit.archive.projections.hours import HOUR_MS
from croupier.pit.archive.projections.stoppages import DEALERS_CORRECTIONS
from croupier.pit.archive.projections.trays import follows_a_restore
from croupier.pit.archive.reads import of_round

MISTAKES: Final = (
    *("unexpected_card", "surplus_card", "read_differed", "action_refused"),
    *("deal_doubtful", "out_of_step", "wrong_pay"),
)
DEVICES_FAULTS: Final = ("unreadable_card",)  # These are shown with whoever was dealing, and not held against them.
REMEDIES: Final = ("ruling_made", "round_corrected", "round_voided", "round_adjusted")

_KEYS: Final = {"hour": "hour", "table": "table_id"}
_OF_TABLE: Final = "JOIN streams ON streams.id = stream AND table_id = coalesce(:table, table_id)"
_WITHIN: Final = "at_ms >= :from_ms AND at_ms < :to_ms"
_LATER: Final = "entries NOT INDEXED WHERE record > :record"

# What a restored journal gave under numbers that were taken. The hourly projections have none of it.
_AGAIN: Final = f"entries_again AS again WHERE record <= :record AND {follows_a_restore('again')}"
_EVERY: Final = f"""(SELECT * FROM entries INDEXED BY entries_by_time WHERE record <= :record AND {{test}}
    UNION ALL SELECT * FROM {_AGAIN} AND {{test}})"""
_PAYMENTS: Final = _EVERY.format(test=f"kind = 'payment' AND {_WITHIN}")
_ENDS: Final = _EVERY.format(test=f"kind IN ('settled', 'incident') AND what IN {ROUND_ENDS} AND {_WITHIN}")
# Whole hours come from the hourly projections. These entries make that exact: the two ends, less what has come since.
_WHOLE: Final = f"hour * {HOUR_MS} >= :whole_from_ms AND hour >= :first AND hour < :whole_to_ms / {HOUR_MS}"
_EDGE: Final = "SELECT *, 1 AS sign FROM entries INDEXED BY entries_by_time WHERE kind = {kind} AND record <= :record"
_REST: Final = f"""({_EDGE} AND at_ms >= :from_ms AND at_ms < :whole_from_ms
    UNION ALL {_EDGE} AND at_ms >= :whole_to_ms AND at_ms < :to_ms
    UNION ALL SELECT *, 1 FROM {_AGAIN} AND kind = {{kind}} AND {_WITHIN}
    UNION ALL SELECT *, -1 FROM {_LATER} AND kind = {{kind}} AND at_ms >= :whole_from_ms AND at_ms < :whole_to_ms)"""
_SETTLED: Final = f"""(
    SELECT hour, stream, dealer, currency, decimals, rounds, stakes, known, staked, house FROM hours WHERE {_WHOLE}
    UNION ALL SELECT at_ms / {HOUR_MS}, stream, dealer, currency, decimals,
        sign, sign * stakes, sign * known, sign * staked, sign * amount
    FROM {_REST.format(kind="'settled'")} AS rest)"""
_INCIDENTS: Final = f"""(SELECT stream, dealer, what, count FROM incidents WHERE {_WHOLE}
    UNION ALL SELECT stream, dealer, what, sign FROM {_REST.format(kind="'incident'")} AS rest)"""
# A round that a restored journal played wholly under numbers that were taken has no row in `rounds`.
_ADJUSTMENTS_MONEY: Final = ", ".join(
    f"""coalesce(rounds.{name}, (SELECT min({name}) FROM upsets
        WHERE stream = made.stream AND at_ms = made.at_ms AND round = made.round)) AS {name}"""
    for name in ("currency", "decimals")
)
# An adjustment belongs to the time and the dealer of the round that it adjusts, whenever it was made.
_ADJUSTED: Final = f"""(SELECT *, at_ms / {HOUR_MS} AS hour FROM (
    SELECT stream, round, what, amount, currency, decimals,
        coalesce(restored_ms, CASE WHEN ended THEN ended_ms ELSE made_ms END) AS at_ms,
        coalesce(restored_dealer, CASE WHEN ended THEN dealer ELSE '' END) AS dealer
    FROM (SELECT stream, round, what, amount, {_ADJUSTMENTS_MONEY}, ended_ms, rounds.dealer, made.at_ms AS made_ms,
            {of_adjusted_end("at_ms", "made", ":record")} AS restored_ms,
            {of_adjusted_end("dealer", "made", ":record")} AS restored_dealer,
            ended_ms IS NOT NULL
              AND (stream, round) NOT IN (SELECT stream, round FROM {_LATER} AND what IN {ROUND_ENDS}) AS ended
          FROM {_EVERY.format(test="kind = 'adjusted'")} AS made LEFT JOIN rounds USING (stream, round)) AS undated
    ) AS dated WHERE {_WITHIN})"""


class Period(NamedTuple):
    """A time that excludes `to_ms`, seen as the archive stood at `record`, which was at `as_of_ms`."""

    from_ms: int
    to_ms: int
    table: str | None
    record: int
    as_of_ms: int

    def values(self) -> dict[str, Any]:
        """`first` and `end` are the hours since 1970 that it touches, `end` excluded."""
        whole_from_ms = min(self.from_ms + -self.from_ms % HOUR_MS, self.to_ms)
        return self._asdict() | {
            "first": self.from_ms // HOUR_MS,
            "end": -(-self.to_ms // HOUR_MS),
            "whole_from_ms": whole_from_ms,
            "whole_to_ms": max(self.to_ms - self.to_ms % HOUR_MS, whole_from_ms),
        }


@dataclass(slots=True)
class Takings:
    """What one hour or table took, in one currency. Amounts are the house's, in minor units, over the known stakes."""

    key: int | str
    currency: str
    decimals: int
    simulated: bool
    rounds: int = 0
    stakes: int = 0
    known: int = 0
    staked: int = 0
    house: int = 0
    adjusted: int = 0


@dataclass(slots=True)
class Conduct:
    dealer: str  # This is empty while nobody was signed on.
    simulated: bool
    rounds: int = 0
    counts: dict[str, int] = field(default_factory=dict)


@dataclass(slots=True)
class Payments:
    """One dealer's wrong payments at one table.

    `over` is what players got beyond their due, and `short` what they did not get.
    """

    dealer: str
    table: str
    currency: str
    decimals: int
    simulated: bool
    mispaid: int
    over: int
    short: int
    unchecked: int


class EndedRound(NamedTuple):
    table: str
    journal: str
    simulated: bool
    round: int
    at_ms: int | None  # The start is not known of a round that a restored journal played under a `seq` that was taken.
    ended_ms: int
    settled: bool
    game: str | None
    dealer: str | None
    currency: str | None
    decimals: int | None
    stakes: int | None
    known: int | None
    staked: int | None
    house: int | None
    adjusted: int


def card_decisions() -> list[DecisionSpec]:
    """A table records these as interventions, since the dealer keys the card."""
    return list({each.name: each for game in GAMES.values() for each in game.spec.decisions if each.card}.values())


def interventions() -> list[str]:
    return [*DEALERS_CORRECTIONS, *(each.name for each in card_decisions()), "bet", "play_resumed"]


def counted() -> list[str]:
    """Names what is counted for each dealer. Anything else, such as a lost device, goes under "other"."""
    return [*MISTAKES, *DEVICES_FAULTS, *interventions(), *REMEDIES, "other"]


def takings(db: Database, period: Period, by: Literal["hour", "table"]) -> list[Takings]:
    rest = f"AS source {_OF_TABLE} GROUP BY 1, 2, 3, 4"
    key = f"{_KEYS[by]}, currency, decimals, simulated"
    sums = ", ".join(map(total, ("rounds", "stakes", "known", "staked", "house")))
    rows = db.rows(f"SELECT {key}, {sums} FROM {_SETTLED} {rest} HAVING sum(rounds) <> 0", period.values())
    found = {row[:4]: Takings(row[0], row[1], row[2], bool(row[3]), *row[4:]) for row in rows}
    for row in db.rows(f"SELECT {key}, {total('amount')} FROM {_ADJUSTED} {rest}", period.values()):
        found.setdefault(row[:4], Takings(row[0], row[1], row[2], bool(row[3]))).adjusted = row[4]
    return [found[each] for each in sorted(found)]


def settled_by_stream(db: Database, period: Period) -> list[SqlRow]:
    """Each row has a stream, a currency, its decimals, the rounds, the house's result, and the unknown stakes."""
    sums = ", ".join(map(total, ("rounds", "house", "stakes - known")))
    query = (
        f"SELECT stream, currency, decimals, {sums} FROM {_SETTLED} AS source GROUP BY 1, 2, 3 HAVING sum(rounds) <> 0"
    )
    return db.rows(query, period.values())


def conduct(db: Database, period: Period) -> list[Conduct]:
    names = counted()
    counts: defaultdict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for source, what, count in (
        (_SETTLED, "NULL", "rounds"),
        (_INCIDENTS, "what", "count"),
        (f"(SELECT * FROM {_ADJUSTED} AS made WHERE what <> 'keyed_win')", "what", "1"),
    ):
        query = f"""SELECT coalesce(dealer, ''), simulated, {what}, sum({count}) FROM {source} AS source {_OF_TABLE}
                    GROUP BY 1, 2, 3 HAVING sum({count}) <> 0"""
        for dealer, simulated, name, times in db.rows(query, period.values()):
            counts[dealer, bool(simulated)]["rounds" if name is None else name if name in names else "other"] += times
    return [
        Conduct(*who, each["rounds"] + each["round_voided"], {name: each[name] for name in names})
        for who, each in sorted(counts.items())
    ]


def payments(db: Database, period: Period) -> list[Payments]:
    """Adds up the payments that were wrong or could not be checked."""
    query = f"""SELECT entries.dealer, table_id, simulated, rounds.currency, rounds.decimals, stream,
            CASE WHEN rounds.currency IS NULL THEN round END, count(*) FILTER (WHERE what = 'wrong'),
            {total("CASE WHEN amount < 0 THEN -amount END")}, {total("CASE WHEN amount > 0 THEN amount END")},
            count(*) FILTER (WHERE what = 'unchecked')
        FROM {_PAYMENTS} AS entries
        LEFT JOIN rounds USING (stream, round) {_OF_TABLE}
        GROUP BY 1, 2, 3, 4, 5, 6, 7"""
    found: dict[tuple[str, str, str, int, bool], list[int]] = {}
    for dealer, table, simulated, currency, decimals, stream, unsettled, *sums in db.rows(query, period.values()):
        if unsettled is not None:
            currency, decimals = _money_at_start(db, stream, unsettled)
        key = (dealer, table, currency, decimals, bool(simulated))
        found[key] = [sum(pair) for pair in zip(sums, found.get(key, [0] * len(sums)), strict=True)]
    return [Payments(*key, *found[key]) for key in sorted(found)]


def rounds(db: Database, period: Period) -> Iterator[EndedRound]:
    """Gives the rounds that ended in the period, by table."""
    query = f"""SELECT table_id, journal, simulated, ended.round,
            CASE WHEN ended.at_ms = ended_ms THEN rounds.at_ms END, ended.at_ms, kind = 'settled',
            coalesce(game, CASE WHEN rounds.at_ms IS NULL THEN (
                SELECT game FROM rounds WHERE stream = ended.stream AND game IS NOT NULL ORDER BY round LIMIT 1) END),
            CASE WHEN ended.at_ms = ended_ms THEN rounds.dealer ELSE nullif(ended.dealer, '') END,
            coalesce(ended.currency, adjusted.currency), coalesce(ended.decimals, adjusted.decimals),
            ended.stakes, ended.known, ended.staked, ended.amount, coalesce(adjusted.amount, 0)
        FROM {_ENDS} AS ended LEFT JOIN rounds USING (stream, round) {_OF_TABLE}
        LEFT JOIN (SELECT stream AS of_stream, round AS of_round, at_ms, currency, decimals, {total("amount")} AS amount
            FROM {_ADJUSTED} AS adjustments GROUP BY 1, 2, 3, 4, 5) AS adjusted
            ON (of_stream, of_round, adjusted.at_ms) = (ended.stream, ended.round, ended.at_ms)
        ORDER BY table_id, taken_up, coalesce(rounds.at_ms, ended.at_ms), ended.round, ended.at_ms"""
    return (EndedRound(*row) for row in db.scan(query, period.values()))


def tables_heard_later(db: Database, period: Period, before_ms: int) -> list[str]:
    """Names the tables from which something has since come that the period should have had by then."""
    query = f"""SELECT DISTINCT table_id FROM (
        SELECT stream, at_ms FROM {_LATER} UNION ALL SELECT stream, at_ms FROM entries_again WHERE record > :record
        ) AS later {_OF_TABLE} WHERE {_WITHIN} AND at_ms < :before"""
    return [table for (table,) in db.rows(query, period.values() | {"before": before_ms})]


def _money_at_start(db: Database, stream: int, number: int) -> tuple[str, int]:
    """A line that is paid early may be checked in a round that is never settled, whose start gives the currency."""
    match of_round.start(db, stream, number):
        case {"limits": {"currency": str(currency), "decimals": int(decimals)}}:
            return currency, min(8, max(0, decimals))
    return "", 0
