"""Figures for a period, from the archive's ledgers. Currencies are never added up, nor simulated play to live."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Final, Literal, NamedTuple

from croupier.games import GAMES
from croupier.games.spec import DecisionSpec
from croupier.journal.times import rfc3339
from croupier.money import major
from croupier.pit.archive import lookup
from croupier.pit.archive.ledgers import HOUR_MS

MISTAKES: Final = (
    *("unexpected_card", "unreadable_card", "surplus_card", "read_differed", "action_refused"),
    *("deal_doubtful", "out_of_step"),
)
REMEDIES: Final = ("ruling_made", "round_corrected", "round_voided", "round_adjusted")

_KEYS: Final = {"hour": "hour", "table": "table_id"}
_IN_PERIOD: Final = "hour >= :first AND hour < :end AND table_id = coalesce(:table, table_id)"
# An adjustment belongs to the hour and the dealer of the round that it adjusts, whenever it was made.
_ADJUSTED: Final = f"""(SELECT *, coalesce(ended_ms, at_ms) / {HOUR_MS} AS hour
                        FROM rounds INDEXED BY rounds_adjusted WHERE adjustments > 0)"""

Sheet = tuple[Sequence[str], Iterator[Sequence[object]]]


class Period(NamedTuple):
    """Whole hours since 1970, `end` excluded."""

    first: int
    end: int
    table: str | None = None


@dataclass(slots=True)
class Takings:
    """Of one hour or table, in one currency. Amounts are the house's, in minor units, over the known stakes."""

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
    dealer: str  # empty while nobody was signed on
    simulated: bool
    rounds: int = 0
    counts: dict[str, int] = field(default_factory=dict)


def card_decisions() -> list[DecisionSpec]:
    """A table records these as interventions, since the dealer keys the card."""
    return list({each.name: each for game in GAMES.values() for each in game.spec.decisions if each.card}.values())


def interventions() -> list[str]:
    return ["back", "move_card", "mend", "key_card", *(each.name for each in card_decisions()), "bet", "play_resumed"]


def _counted() -> list[str]:
    """Whatever else is recorded, such as a lost device or a player's late chips, is not held against the dealer."""
    return [*MISTAKES, *interventions(), *REMEDIES, "other"]


def takings(db: sqlite3.Connection, period: Period, by: Literal["hour", "table"]) -> list[Takings]:
    rest = f"JOIN streams ON streams.id = stream WHERE {_IN_PERIOD} GROUP BY 1, 2, 3, 4"
    key = f"{_KEYS[by]}, currency, decimals, simulated"
    sums = ", ".join(map(_sum, ("rounds", "stakes", "known", "staked", "house")))
    rows = db.execute(f"SELECT {key}, {sums} FROM hours {rest}", period._asdict())
    found = {row[:4]: Takings(row[0], row[1], row[2], bool(row[3]), *row[4:]) for row in rows}
    for row in db.execute(f"SELECT {key}, {_sum('adjusted')} FROM {_ADJUSTED} {rest}", period._asdict()):
        found.setdefault(row[:4], Takings(row[0], row[1], row[2], bool(row[3]))).adjusted = row[4]
    return [found[each] for each in sorted(found)]


def conduct(db: sqlite3.Connection, period: Period) -> list[Conduct]:
    counted = _counted()
    counts: defaultdict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
    for source, what, count in (
        ("hours", "NULL", "rounds"),
        ("incidents", "what", "count"),
        (_ADJUSTED, "'round_adjusted'", "adjustments"),
    ):
        query = f"""SELECT coalesce(dealer, ''), simulated, {what}, sum({count}) FROM {source}
                    JOIN streams ON streams.id = stream WHERE {_IN_PERIOD} GROUP BY 1, 2, 3"""
        for dealer, simulated, name, total in db.execute(query, period._asdict()):
            counts[dealer, bool(simulated)]["rounds" if name is None else name if name in counted else "other"] += total
    return [
        Conduct(*who, each["rounds"] + each["round_voided"], {name: each[name] for name in counted})
        for who, each in sorted(counts.items())
    ]


def takings_sheet(db: sqlite3.Connection, period: Period, by: Literal["hour", "table"]) -> Sheet:
    header = (by, "simulated", "currency", "rounds", "stakes", "stakes_known", "staked", "house", "adjusted", "result")
    rows = (
        [
            rfc3339(each.key * HOUR_MS) if isinstance(each.key, int) else each.key,
            *(_yes(each.simulated), each.currency, each.rounds, each.stakes, each.known),
            *_majors(each.decimals, each.staked, each.house, each.adjusted, each.house + each.adjusted),
        ]
        for each in takings(db, period, by)
    )
    return header, rows


def dealers_sheet(db: sqlite3.Connection, period: Period) -> Sheet:
    rows = ([each.dealer, _yes(each.simulated), each.rounds, *each.counts.values()] for each in conduct(db, period))
    return ("dealer", "simulated", "rounds", *_counted()), rows


def rounds_sheet(db: sqlite3.Connection, period: Period) -> Sheet:
    header = ("table", "journal", "simulated", "round", "started", "ended", "result", "game", "dealer", "currency")
    rows = (
        [
            *(journal.table, journal.journal, _yes(journal.simulated), each.round, rfc3339(each.at_ms)),
            *(rfc3339(each.ended_ms or 0), each.result, each.game, each.dealer, each.currency, each.stakes, each.known),
            *_majors(each.decimals or 0, each.staked, each.house, each.adjusted),
        ]
        for journal in lookup.journals(db, period.table)
        for each in lookup.rounds_ended(db, journal, period.first * HOUR_MS, period.end * HOUR_MS)
    )
    return (*header, "stakes", "stakes_known", "staked", "house", "adjusted"), rows


def _sum(column: str) -> str:
    """Exact up to 2**53. Unlike `sum`, one table's absurd amounts cannot make it fail for the whole floor."""
    return f"CAST(total({column}) AS INTEGER)"


def _majors(decimals: int, *amounts: int | None) -> list[Decimal | None]:
    return [None if amount is None else Decimal(major(int(amount), decimals)) for amount in amounts]


def _yes(truth: bool) -> str:
    return "yes" if truth else "no"
