"""Turns the passes of all a table's antennas into steady amounts. It has no clock: times are given."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Final

from croupier_drivers.readings import StackRead

Tags = frozenset[int]
ValueOf = Callable[[int], int | None]

# After this many passes that neither bear out an amount nor agree on another, it is too old to stand.
UNSURE_PASSES: Final = 5
# A reader whose radio is interfered with says that it sees no tag, so a spot is bare only after this many passes and
# this long.
BARE_PASSES: Final = 3
BARE_S: Final = 0.75
# A stack that has moved leaves its old antenna's reading within so many passes, even on the quickest bus.
SHARED_PASSES: Final = 7

_NOTHING: Final[Tags] = frozenset()


@dataclass(slots=True, eq=False)
class _Antenna:
    spot: str
    told: StackRead
    counted: Tags = _NOTHING  # These are the chips in the amount that was last reported.
    last: Tags | None = None  # These are the tags of its latest complete pass.
    agreed: Tags | None = None
    unsure: int = 0
    bare: int = 0  # This counts the passes with no tag since the last pass that had one.
    last_from_s: float = 0.0  # The run of passes that listed `last` began at this time.
    agreed_from_s: float = 0.0
    shared: int = 0  # This counts the passes for which another antenna has claimed one of its chips.

    def hear(self, tags: Tags | None, began_s: float) -> None:
        if tags is not None:
            self.bare = 0 if tags else self.bare + 1
            self.last_from_s = self.last_from_s if tags == self.last else began_s
        is_bare = tags == _NOTHING and self.bare >= BARE_PASSES and began_s >= self.last_from_s + BARE_S
        if is_bare or (tags and tags == self.last):
            self.agreed_from_s = self.agreed_from_s if tags == self.agreed else self.last_from_s
            self.agreed = tags
        # In a tall stack every pass may miss some tag, and another each time.
        borne_out = tags is not None and self.agreed in (tags, tags | (self.last or _NOTHING))
        self.unsure = 0 if borne_out else self.unsure + (tags != _NOTHING or self.bare == 1)
        if self.unsure >= UNSURE_PASSES:
            self.agreed = None
        if tags is not None or self.unsure >= UNSURE_PASSES:
            self.last = tags


class SteadyStacks:
    """Each method gives the readings that have changed. Every amount is unknown at first."""

    def __init__(self, spots: Iterable[str], value_of: ValueOf) -> None:
        self._antennas = {spot: _Antenna(spot, StackRead(spot, None)) for spot in spots}
        self._value_of = value_of

    def expected(self, spot: str) -> Tags:
        return self._antennas[spot].agreed or _NOTHING

    def passed(self, spot: str, tags: Tags | None, began_s: float, now_s: float) -> list[StackRead]:
        """`tags` is None for a pass that failed or was incomplete."""
        antenna = self._antennas[spot]
        before = antenna.agreed
        antenna.hear(tags, began_s)
        if antenna.agreed == before and not antenna.shared and antenna.unsure != UNSURE_PASSES:
            return []
        antenna.shared += bool(antenna.shared)
        return self._changes(now_s)

    def lost(self, spot: str) -> list[StackRead]:
        self._antennas[spot] = _Antenna(spot, self._antennas[spot].told)
        return self._changes()

    def revalued(self, value_of: ValueOf) -> list[StackRead]:
        self._value_of = value_of
        return self._changes()

    def _changes(self, now_s: float | None = None) -> list[StackRead]:
        """Gives the readings that have changed. They have an age only if a pass gave `now_s`.

        A reading that ends two antennas' dispute over a chip has no age, however long its tags have been seen.
        """
        antennas = list(self._antennas.values())
        rivals = {
            each.spot: [other for other in antennas if other is not each and each.agreed & self.expected(other.spot)]
            for each in antennas
            if each.agreed
        }
        for each in antennas:
            each.shared = max(each.shared, 1) if rivals.get(each.spot) else 0
        # Until it is clear whether a chip has moved or lies between two antennas, both keep their amounts.
        waiting = [
            each
            for each in antennas
            if each.shared and min(one.shared for one in (each, *rivals[each.spot])) <= SHARED_PASSES
        ]
        free = [each for each in antennas if each not in waiting]
        # The list grows as it is read, since a chip that still counts on one spot must not yet count on another.
        for held in waiting:
            for each in [each for each in free if not each.shared and held.counted & self.expected(each.spot)]:
                free.remove(each)
                waiting.append(each)
        # A chip leaves one spot before it comes to another.
        free.sort(key=lambda each: bool(self.expected(each.spot) - each.counted))
        changes = []
        for each in free:
            reading = self._reading(each)
            each.counted = _NOTHING if reading.amount is None else self.expected(each.spot)
            if reading != each.told:
                is_dated = reading.amount is not None and each.told.doubt != "shared"
                age_s = now_s - each.agreed_from_s if now_s is not None and is_dated else 0
                each.told = reading
                changes.append(replace(reading, age_ms=round(age_s * 1000)))
        return changes

    def _reading(self, antenna: _Antenna) -> StackRead:
        if antenna.agreed is None:
            return StackRead(antenna.spot, None, "unsteady" if antenna.unsure >= UNSURE_PASSES else None)
        values = [self._value_of(uid) for uid in antenna.agreed]
        if None in values:
            return StackRead(antenna.spot, None, "unknown_chip")
        if antenna.shared:
            return StackRead(antenna.spot, None, "shared")
        return StackRead(antenna.spot, sum(filter(None, values)))
