"""The figures of a table, or of many, for a shift, a day or several. Amounts are the house's, in minor units."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from operator import attrgetter
from typing import Final, Literal, NamedTuple, TypeVar

from croupier.pit.archive.reads.trays import TrayEntry
from croupier.pit.day.stretches import Stretch
from croupier.words import Words, _

KeyT = TypeVar("KeyT")
FigureNote = Literal[
    "not_counted",
    "no_ledger",
    "missing",
    "elsewhere",
    "long",
    "other_day",
    "several_days",
    "bridged",
    "unknown",
    "amended",
    "slip_twice",
    "reopened",
    "corrected",
]

NOTES: Final[dict[FigureNote, Words]] = {
    "not_counted": _(
        "No count has ended some of this play. Its fills, credits and drop are shown, but no win or variance."
    ),
    "no_ledger": _("Some play or adjustment was outside any opening of the table. It has only the cards’ result."),
    "missing": _("The archive lacks entries between two counts, so that play has no win or variance."),
    "elsewhere": _("The tray was not counted around this shift, whose play is in another shift’s figures."),
    "long": _("The time between two counts takes in most of another shift too."),
    "other_day": _("The tray was not counted on this day, whose play is in a later day’s figures."),
    "several_days": _("The time between two counts takes in earlier days too, and their play is in these figures."),
    "bridged": _(
        "The table’s journal was replaced or restored between two counts. Play that it never sent to the pit shows as "
        "a variance."
    ),
    "unknown": _("Some stakes had no amount. The variance is only what no stake within the limits could account for."),
    "amended": _("An entry was amended, or entered late."),
    "slip_twice": _("A slip’s number was used more than once."),
    "reopened": _("The table opened again with another count than it had closed with. That is in no win."),
    "corrected": _(
        "Something has changed since the day was closed. It is shown beside these figures, and not in them."
    ),
}
INCOMPLETE: Final[frozenset[FigureNote]] = frozenset({"not_counted", "missing"})


class Heading(NamedTuple):
    """What figures are of. Those of one currency and kind of play may be added up, and no others."""

    simulated: bool
    currency: str
    decimals: int
    game: str  # This is empty for all games.
    table: str  # This is empty for all tables.
    day: date | None  # This is None for all the days that were asked for.
    shift: int  # This is 0 for the whole day.


class SignedCount(NamedTuple):
    stream: int
    entry: int
    record: int
    at_ms: int
    signed_by: str
    dealer: str

    @classmethod
    def of(cls, made: TrayEntry) -> "SignedCount":
        return cls(made.stream, made.entry, made.record, made.at_ms, made.signed_by, made.dealer)


@dataclass(slots=True)
class DaySums:
    # Only stretches that a count has ended are counted here, and have an opening, a closing, a win and a variance.
    stretches: int = 0
    opening: int = 0
    closing: int = 0
    while_closed: int = 0  # Openings differed by this much from the close before.
    fills: int = 0
    credits: int = 0
    drop: int = 0
    keyed_drop: int = 0
    counted_drops: int = 0  # This is how many of the stretches have the count room's figure.
    win: int = 0
    cards: int = 0
    unknown_stakes: int = 0
    known_variance: int = 0  # This is the variance of the stretches in which every stake was known.
    unexplained: int = 0  # This adds what the other stretches had beyond any stakes within the limits.
    wrong_pays: int = 0
    mispaid: int = 0
    uncounted_rounds: int = 0
    uncounted_cards: int = 0
    uncounted_unknown_stakes: int = 0
    # The parts of `fills`, `credits` and `drop` that are in no win.
    uncounted_fills: int = 0
    uncounted_credits: int = 0
    uncounted_drop: int = 0
    # Each of these counts in the shift in which it was paid. The tips are part of `cards`, and the jackpots are not.
    tips: int = 0
    jackpots: int = 0
    # By how much each has changed since its day was closed.
    corrected_while_closed: int = 0
    corrected_fills: int = 0
    corrected_credits: int = 0
    corrected_drop: int = 0
    corrected_win: int = 0
    corrected_cards: int = 0
    corrected_unexplained: int = 0
    corrected_uncounted_cards: int = 0
    corrected_uncounted_drop: int = 0
    corrected_tips: int = 0
    corrected_jackpots: int = 0


SUMS: Final = tuple(each.name for each in fields(DaySums))
CORRECTED: Final = {name: name.removeprefix("corrected_") for name in SUMS if name.startswith("corrected_")}

sums_of: Final = attrgetter(*SUMS)


@dataclass(slots=True, kw_only=True)
class Figures(DaySums):
    of: Heading
    stream: int = 0  # At one table, this is the last journal in which one of its stretches began.
    first: SignedCount | None = None
    last: SignedCount | None = None
    notes: set[FigureNote] = field(default_factory=set)
    latest_record: int = 0  # This is the latest of the entries and drops that bear on them.
    corrected_ms: int | None = None  # This is when the archive got the last correction.
    # For a table's shift that has been corrected since it was closed, these are today's figures.
    now: "Figures | None" = None

    @property
    def variance(self) -> int | None:
        return self.known_variance if self.stretches and not self.unknown_stakes else None

    @property
    def hold(self) -> float | None:
        counted_drop = self.drop - self.uncounted_drop
        return self.win / counted_drop if counted_drop else None

    def as_corrected(self) -> "Figures":
        """A closed day's sums as they now stand."""
        return replace(self, **{what: getattr(self, what) + getattr(self, by) for by, what in CORRECTED.items()})

    @property
    def has_entries(self) -> bool:
        return bool(self.stretches or self.notes & INCOMPLETE)

    @property
    def drop_from(self) -> Literal["keyed", "count_room", "both"] | None:
        if not self.counted_drops:
            return "keyed" if self.has_entries else None
        return "count_room" if self.counted_drops == self.stretches and not self.uncounted_drop else "both"

    def add_stretch(self, stretch: Stretch, last: TrayEntry) -> None:
        """Adds the table's next stretch. They must be added in order."""
        sums = stretch.sums(last)
        if self.first is None:
            self.first, self.opening = SignedCount.of(stretch.first), sums.opening
        self.last, self.closing = SignedCount.of(last), sums.closing
        self.stretches += 1
        self.fills += sums.fills
        self.credits += sums.credits
        self.drop += sums.drop
        self.keyed_drop += stretch.keyed_drop
        self.counted_drops += stretch.counted_drop is not None
        self.win += sums.win
        self.cards += sums.cards.known
        self.unknown_stakes += sums.cards.unknown_stakes
        self.known_variance += sums.variance or 0
        self.unexplained += sums.unexplained or 0
        if sums.cards.unknown_stakes:
            self.notes.add("unknown")

    def add_uncounted(self, entry: TrayEntry) -> None:
        """A fill, a credit or a buy-in that no count takes in."""
        names = {"tray_filled": ["fills"], "tray_credited": ["credits"], "bought_in": ["drop", "keyed_drop"]}[
            entry.kind
        ]
        for name in (*names, f"uncounted_{names[0]}"):
            setattr(self, name, getattr(self, name) + entry.amount)


def whole_days(shifts: Iterable[Figures]) -> list[Figures]:
    """Adds up each table's days from its shifts, which are in order."""
    days = [_in_turn(Heading(*of, 0), parts) for of, parts in _grouped(shifts, lambda of: of[:-1])]
    for day in days:
        if "long" in day.notes or "other_day" in day.notes:
            day.notes -= {"long", "elsewhere"}
    return days


def whole_periods(days: Iterable[Figures]) -> list[Figures]:
    """Adds up each table's period from its days, which are in order."""
    return [_in_turn(Heading(*of, None, 0), parts) for of, parts in _grouped(days, lambda of: of[:-2])]


def totals(tables: Iterable[Figures]) -> list[Figures]:
    """Adds up the tables for each game, and for all of them. Either each of these has a day, or none has."""
    games = [_added(Heading(*of), parts) for of, parts in _grouped(tables, lambda of: (*of[:4], "", *of[5:]))]
    every_game = [_added(of, parts) for of, parts in _grouped(games, lambda of: of._replace(game=""))]
    return sorted([*(each for each in games if each.of.game), *every_game], key=lambda each: each.of)


def _grouped(parts: Iterable[Figures], key: Callable[[Heading], KeyT]) -> Iterable[tuple[KeyT, list[Figures]]]:
    found = defaultdict(list)
    for each in parts:
        found[key(each.of)].append(each)
    return found.items()


def _added(of: Heading, parts: Sequence[Figures]) -> Figures:
    return Figures(
        *map(sum, zip(*map(sums_of, parts), strict=True)),
        of=of,
        notes={note for each in parts for note in each.notes},
        corrected_ms=max(each.corrected_ms or 0 for each in parts) or None,
    )


def _in_turn(of: Heading, parts: Sequence[Figures]) -> Figures:
    """Adds up one table's figures in order.

    What lies between two counts of its tray is no opening or closing of the whole.
    """
    whole = _added(of, parts)
    whole.stream = parts[-1].stream
    if counted := [each for each in parts if each.stretches]:
        whole.first, whole.opening = counted[0].first, counted[0].opening
        whole.last, whole.closing = counted[-1].last, counted[-1].closing
    return whole
