"""A gaming day as rows for a spreadsheet, in the casino's time and major units."""

from collections.abc import Iterable
from decimal import Decimal

from croupier.pit.day.calendar import Calendar
from croupier.pit.day.figures import Figures, Heading
from croupier.pit.day.report import DayReport
from croupier.pit.day.visits import Visit
from croupier.pit.sheets import Sheet, majors, yes


def figures(among: Iterable[Figures], calendar: Calendar) -> Sheet:
    header = (
        *("shift", "table", "game", "simulated", "currency", "opened", "closed", "opening", "closing", "while_closed"),
        *("fills", "credits", "drop", "drop_from", "keyed_drop", "win", "hold_percent", "cards", "unknown_stakes"),
        *("variance", "known_variance", "wrong_pays", "mispaid"),
        *("uncounted_rounds", "uncounted_cards", "uncounted_unknown_stakes"),
        *("opened_by", "opening_dealer", "closed_by", "closing_dealer", "notes"),
    )

    def row(each: Figures) -> list[object]:
        counts, decimals = (each.first, each.last), each.of.decimals

        def counted(*amounts: int | None) -> list[Decimal | None]:
            return majors(decimals, *(amount if each.stretches else None for amount in amounts))

        return [
            *_heading(each.of),
            *(count and calendar.local(count.at_ms) for count in counts),
            *counted(each.opening, each.closing, each.while_closed, each.fills, each.credits, each.drop),
            *(each.drop_from, *counted(each.keyed_drop, each.win)),
            None if each.hold is None else Decimal(f"{100 * each.hold:.1f}"),
            *(*counted(each.cards), each.unknown_stakes, *counted(each.variance, each.known_variance)),
            *(each.wrong_pays, *majors(decimals, each.mispaid)),
            *(each.uncounted_rounds, *majors(decimals, each.uncounted_cards), each.uncounted_unknown_stakes),
            *(name for count in counts for name in ((count.signed_by, count.dealer) if count else (None, None))),
            " ".join(sorted(each.notes)),
        ]

    return header, map(row, among)


def entries(report: DayReport, calendar: Calendar) -> Sheet:
    header = (
        *("shift", "table", "game", "simulated", "currency", "time", "entry", "what", "amount", "was", "concerns"),
        *("slip", "slip_also_at", "round", "seat", "by", "dealer", "reason"),
    )
    others = {
        (use.stream, use.entry): " ".join(other.table for other in uses if other != use)
        for uses in report.repeated_slips
        for use in uses
    }
    rows = (
        [
            *(*_heading(each.of), calendar.local(each.at_ms), each.entry, each.kind),
            *(*majors(each.of.decimals, each.amount, each.was), each.concerns, each.slip),
            *(others.get((each.of.stream, each.entry or 0)), each.round, each.seat, each.by, each.dealer, each.reason),
        ]
        for each in report.signed
    )
    return header, rows


def visits(among: Iterable[Visit], calendar: Calendar) -> Sheet:
    header = (
        *("player", "table", "game", "simulated", "currency", "seat", "seated", "left", "minutes", "rounds"),
        *("rounds_with_unknown_stakes", "average_bet", "theoretical_win", "edge", "win", "decisions", "basic_strategy"),
    )

    def row(visit: Visit) -> list[object]:
        sitting, rating = visit.sitting, visit.rating
        return [
            *(sitting.player, visit.journal.table, visit.game, yes(visit.journal.simulated), visit.currency),
            *(sitting.seat, calendar.local(sitting.from_ms), sitting.to_ms and calendar.local(sitting.to_ms)),
            *(visit.minutes, rating.rounds, rating.unknown_rounds),
            *majors(visit.decimals, rating.average_bet, rating.theoretical),
            "absent" if rating.theoretical is None else "assumed" if rating.assumed else "exact",
            *majors(visit.decimals, rating.win),
            *((rating.decisions, rating.followed) if rating.decisions else (None, None)),
        ]

    return header, map(row, among)


def _heading(of: Heading) -> tuple[object, ...]:
    return of.shift or None, of.table, of.game, yes(of.simulated), of.currency
