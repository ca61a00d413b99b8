"""The figures of a table, or of many, for a shift or a day. Amounts are the house's, in minor units."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Final, Literal, NamedTuple

from croupier.pit.archive.trays import Entry
from croupier.pit.day.stretches import Stretch
from croupier.words import Words, _

Note = Literal[
    "not_counted", "no_ledger", "missing", "elsewhere", "long", "unknown", "amended", "slip_twice", "reopened"
]

NOTES: Final[dict[Note, Words]] = {
    "not_counted": _("The tray has not been counted yet. Play since its last count is in no win or variance."),
    "no_ledger": _("Some play or adjustment was outside any opening of the table. It has only the cards’ result."),
    "missing": _("The archive lacks entries between two counts, so that play has only the cards’ result."),
    "elsewhere": _("The tray was not counted around this shift, whose play is in another shift’s figures."),
    "long": _("The time between two counts takes in most of another shift too."),
    "unknown": _("Some stakes had no amount. The cards’ result leaves them out, and their variance is unknown."),
    "amended": _("An entry was amended, or entered late."),
    "slip_twice": _("A slip’s number was used more than once."),
    "reopened": _("The table opened again with another count than it had closed with. That is in no win."),
}


class Heading(NamedTuple):
    """What figures are of. Those of one currency and kind of play may be added up, and no others."""

    simulated: bool
    currency: str
    decimals: int
    game: str  # empty for all games, or at a table that has dealt no round
    table: str  # empty for all tables
    stream: int
    shift: int  # 0 for the whole day


@dataclass(slots=True)
class Sums:
    """Up to `wrong_pays`, these cover only the play between two counts."""

    stretches: int = 0
    opening: int = 0
    closing: int = 0
    while_closed: int = 0  # by which openings differed from the close before
    fills: int = 0
    credits: int = 0
    drop: int = 0
    keyed_drop: int = 0
    counted_drops: int = 0  # how many of the stretches have the count room's figure
    win: int = 0
    cards: int = 0
    unknown_stakes: int = 0
    known_variance: int = 0  # of the stretches in which every stake was known
    wrong_pays: int = 0
    mispaid: int = 0
    uncounted_rounds: int = 0
    uncounted_cards: int = 0
    uncounted_unknown_stakes: int = 0


_SUMS: Final = [each.name for each in fields(Sums)]


@dataclass(slots=True, kw_only=True)
class Figures(Sums):
    of: Heading
    first: Entry | None = None  # the counts, at one table
    last: Entry | None = None
    notes: set[Note] = field(default_factory=set)

    @property
    def variance(self) -> int | None:
        return self.known_variance if self.stretches and not self.unknown_stakes else None

    @property
    def hold(self) -> float | None:
        return self.win / self.drop if self.drop else None

    @property
    def drop_from(self) -> Literal["keyed", "count_room", "both"] | None:
        if not self.counted_drops:
            return "keyed" if self.stretches else None
        return "count_room" if self.counted_drops == self.stretches else "both"

    def add(self, other: "Figures") -> None:
        """Another table's."""
        for name in _SUMS:
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.notes |= other.notes

    def extend(self, later: "Figures") -> None:
        """The same table's. What lies between two counts of its tray is no opening or closing of the whole."""
        opening, closing = self.opening, self.closing
        self.add(later)
        if self.last and later.first:
            self.opening, self.closing = opening, later.closing
            self.while_closed += later.opening - closing
            if later.first.kind == "table_opened" and later.opening != closing:
                self.notes.add("reopened")
        self.first, self.last = self.first or later.first, later.last or self.last


def reckon(of: Heading, stretch: Stretch, last: Entry) -> Figures:
    first, fills, credits = stretch.first, stretch.moved("tray_filled"), stretch.moved("tray_credited")
    drop = stretch.keyed_drop if stretch.counted_drop is None else stretch.counted_drop
    win, cards = last.amount - first.amount - fills + credits + drop, last.expected - first.expected
    unknown = last.unknown_stakes - first.unknown_stakes
    return Figures(
        of=of,
        first=first,
        last=last,
        stretches=1,
        opening=first.amount,
        closing=last.amount,
        fills=fills,
        credits=credits,
        drop=drop,
        keyed_drop=stretch.keyed_drop,
        counted_drops=int(stretch.counted_drop is not None),
        win=win,
        cards=cards,
        unknown_stakes=unknown,
        known_variance=0 if unknown else win - cards,
        notes={"unknown"} if unknown else set(),
    )


def whole_days(shifts: Iterable[Figures]) -> list[Figures]:
    """Of each table, from its shifts in order."""
    days: dict[Heading, Figures] = {}
    for each in shifts:
        of = each.of._replace(shift=0)
        days.setdefault(of, Figures(of=of)).extend(each)
    for day in days.values():
        day.notes -= {"long", "elsewhere"} if "long" in day.notes else set()
    return list(days.values())


def totals(tables: Iterable[Figures]) -> list[Figures]:
    """For each game, and for all of them."""
    found: dict[Heading, Figures] = {}
    for each in tables:
        for game in {each.of.game, ""}:
            of = each.of._replace(game=game, table="", stream=0)
            found.setdefault(of, Figures(of=of)).add(each)
    return [found[of] for of in sorted(found)]
