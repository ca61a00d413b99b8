"""A report's figures as rows for a spreadsheet, in UTC and major units."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Final, Literal

from croupier.journal.times import rfc3339
from croupier.money import major
from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.projections.hours import HOUR_MS
from croupier.pit.archive.reads import past_alarms, pilot, reports, tips_and_jackpots
from croupier.pit.archive.reads.reports import Period
from croupier.pit.reports.alarm_texts import text_of
from croupier.words import Language

Sheet = tuple[Sequence[str], Iterator[Sequence[object]]]

# A spreadsheet reads by position, so each count keeps the column in which it was released.
_FIRST_COUNTS: Final = ("unexpected_card", "unreadable_card")
_LAST_COUNTS: Final = ("deal_doubtful", "out_of_step", "wrong_pay", "mend")
_AFTER_THE_DATES: Final = ("text",)


def takings(db: Database, period: Period, by: Literal["hour", "table"]) -> Sheet:
    header = (by, "simulated", "currency", "rounds", "stakes", "stakes_known", "staked", "house", "adjusted", "result")
    rows = (
        [
            rfc3339(each.key * HOUR_MS) if isinstance(each.key, int) else each.key,
            *(yes(each.simulated), each.currency, each.rounds, each.stakes, each.known),
            *majors(each.decimals, each.staked, each.house, each.adjusted, each.house + each.adjusted),
        ]
        for each in reports.takings(db, period, by)
    )
    return header, rows


def dealers(db: Database, period: Period) -> Sheet:
    names = sorted(reports.counted(), key=lambda name: (name not in _FIRST_COUNTS) + (name in _LAST_COUNTS))
    rows = (
        [each.dealer, yes(each.simulated), each.rounds, *(each.counts[name] for name in names)]
        for each in reports.conduct(db, period)
    )
    return ("dealer", "simulated", "rounds", *names), rows


def payments(db: Database, period: Period) -> Sheet:
    rows = (
        [
            *(each.dealer, each.table, yes(each.simulated), each.currency, each.mispaid),
            *(*majors(each.decimals, each.over, each.short), each.unchecked),
        ]
        for each in reports.payments(db, period)
    )
    return ("dealer", "table", "simulated", "currency", "mispaid", "over", "short", "unchecked"), rows


def tips(db: Database, period: Period) -> Sheet:
    rows = (
        [each.dealer, each.table, yes(each.simulated), each.currency, *majors(each.decimals, each.tips, each.jackpots)]
        for each in tips_and_jackpots.by_dealer(db, period)
    )
    return ("dealer", "table", "simulated", "currency", "tips", "jackpots"), rows


def rounds(db: Database, period: Period) -> Sheet:
    header = ("table", "journal", "simulated", "round", "started", "ended", "result", "game", "dealer", "currency")
    rows = (
        [
            *(each.table, each.journal, yes(each.simulated), each.round),
            *(None if each.at_ms is None else rfc3339(each.at_ms), rfc3339(each.ended_ms)),
            *("settled" if each.settled else "voided", each.game, each.dealer, each.currency, each.stakes, each.known),
            *majors(each.decimals or 0, each.staked, each.house, each.adjusted),
        ]
        for each in reports.rounds(db, period)
    )
    return (*header, "stakes", "stakes_known", "staked", "house", "adjusted"), rows


def stoppages(db: Database, period: Period) -> Sheet:
    counts = ("asked", "asked_needless", "held_dealer", "held_device", "corrected_dealer", "corrected_device")
    rows = (
        [
            *(each.table, yes(each.simulated), each.rounds, *(getattr(each, name) for name in counts)),
            *(round(Decimal(ms) / 60_000, 1) for ms in (each.dealer_ms, each.device_ms, each.needless_ms)),
            each.unended,
        ]
        for each in pilot.stoppages(db, period)
    )
    minutes = ("minutes_dealer", "minutes_device", "minutes_needless")
    return ("table", "simulated", "rounds", *counts, *minutes, "unended"), rows


def alarms(db: Database, period: Period, code: str | None, language: Language) -> Sheet:
    header = ("raised", "table", "journal", "simulated", "round", "code", "raised_by", "held", "dealer")

    def told(alarm: past_alarms.PastAlarm) -> str | None:
        text = text_of(db, alarm)
        return text.in_(language) if text else None

    rows = (
        [
            *(rfc3339(each.at_ms), each.table, each.journal, yes(each.simulated), each.round, each.code, each.of),
            *(yes(each.held), each.dealer, each.ended_ms and rfc3339(each.ended_ms), each.by, each.reason),
            told(each),
        ]
        for each in past_alarms.during(db, period, code)
    )
    return (*header, "ended", "answered_by", "reason", "text"), rows


def dated(sheet: Sheet, period: Period, incomplete: Sequence[str]) -> Sheet:
    """Every row says what it covers, since a row is what gets pasted elsewhere."""
    header, rows = sheet
    covers = [*map(rfc3339, (period.from_ms, period.to_ms, period.as_of_ms)), lacking(incomplete)]
    at = len([name for name in header if name not in _AFTER_THE_DATES])
    names = (*header[:at], "from", "to", "as_of", "incomplete_tables", *header[at:])
    return names, ([*row[:at], *covers, *row[at:]] for row in rows)


def lacking(tables: Sequence[str]) -> str:
    return " ".join(tables[:10]) + (f" +{len(tables) - 10}" if tables[10:] else "")


def majors(decimals: int, *amounts: int | None) -> list[Decimal | None]:
    return [None if amount is None else Decimal(major(int(amount), decimals)) for amount in amounts]


def yes(truth: bool) -> str:
    return "yes" if truth else "no"
