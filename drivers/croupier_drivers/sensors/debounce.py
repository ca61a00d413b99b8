"""Turns samples of a module's inputs into settled spots and key presses. It has no clock: samples come stamped."""

from collections.abc import Mapping
from dataclasses import dataclass

from croupier_drivers.readings import Flickered, Pressed, Settled, Settling

KEY_PREFIX = "key."

# A round's first card waits for a settling spot, so one that flickers for ever must give up now and then.
_FLICKER_LIMIT = 10


@dataclass(frozen=True, slots=True)
class _Edges:
    first_s: float
    last_s: float


class Debouncer:
    """Starts from the levels at link-up, which are no edges: a key that is already down is no press."""

    def __init__(self, levels: Mapping[str, bool], debounce_ms: int) -> None:
        self._debounce_s = debounce_ms / 1000
        self._levels = dict(levels)
        self._keys = [name for name in levels if name.startswith(KEY_PREFIX)]
        self._spots = {name: on for name, on in levels.items() if not name.startswith(KEY_PREFIX)}
        self._settling: dict[str, _Edges] = {}
        self._at_rest = True

    @property
    def spots(self) -> dict[str, bool]:
        return dict(self._spots)

    def flickers(self, levels: Mapping[str, bool]) -> list[Flickered]:
        """Gives the settling spots that have changed again. Call it before `sample`, with the same levels."""
        return [Flickered(spot) for spot in self._settling if levels[spot] != self._levels[spot]]

    def sample(self, levels: Mapping[str, bool], now_s: float) -> list[Settling | Settled | Pressed]:
        """Spots come before keys, since a key acts on the chips that are down."""
        if self._at_rest and levels == self._levels:
            return []
        readings: list[Settling | Settled | Pressed] = [
            reading for spot in self._spots if (reading := self._spot(spot, levels[spot], now_s))
        ]
        readings += [Pressed(key.removeprefix(KEY_PREFIX)) for key in self._keys if levels[key] > self._levels[key]]
        self._levels = dict(levels)
        self._at_rest = not self._settling and all(levels[spot] == on for spot, on in self._spots.items())
        return readings

    def _spot(self, spot: str, on: bool, now_s: float) -> Settling | Settled | None:
        edges = self._settling.get(spot)
        if edges is None:
            if on == self._spots[spot]:
                return None
            if not self._debounce_s:
                return self._settle(spot, on)
            self._settling[spot] = _Edges(now_s, now_s)
            return Settling(spot)
        if on == self._levels[spot]:
            return self._settle(spot, on) if now_s >= edges.last_s + self._debounce_s else None
        if now_s >= edges.first_s + _FLICKER_LIMIT * self._debounce_s:
            return self._settle(spot, self._spots[spot])
        self._settling[spot] = _Edges(edges.first_s, now_s)
        return None

    def _settle(self, spot: str, on: bool) -> Settled:
        self._settling.pop(spot, None)
        self._spots[spot] = on
        return Settled(spot, on)
