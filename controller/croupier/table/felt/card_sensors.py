"""The light sensors under the cloth that cards, and the chips of a decision, come to cover; and which are believed."""

from collections.abc import Iterable
from functools import lru_cache

from croupier.games.game import AnyGame
from croupier.games.spec import SignKind, SignSpec
from croupier.messages.base_command import MAX_SEATS
from croupier.table.alarms import Alarms
from croupier.table.round.rounds import Rounds


class CardSensors:
    def __init__(self, rounds: Rounds, alarms: Alarms) -> None:
        self._rounds, self._alarms = rounds, alarms
        self.levels: dict[str, bool | None] = {}  # By wired name. A level is None while it is unknown.
        self.in_use = False
        self._disbelieved: set[str] = set()  # Each is believed again when it is next bare.

    def rewire(self, levels: dict[str, bool | None]) -> None:
        self.levels, self.in_use = levels, bool(levels)

    @property
    def _meanings(self) -> dict[str, tuple[SignSpec, int | None]]:
        return _meanings_in(self._rounds.game)

    def meaning(self, name: str) -> tuple[SignSpec, int | None] | None:
        return self._meanings.get(name)

    def set(self, name: str, on: bool | None) -> bool:
        """Notes a level, and gives whether a sensor that is believed was seen to change."""
        was, self.levels[name] = self.levels[name], on
        believed = name not in self._disbelieved
        if on is False:
            self._disbelieved.discard(name)
        return believed and None not in (was, on) and was != on

    def level(self, kind: SignKind, seat: int | None = None) -> bool | None:
        """Whether that sensor is covered, or None unless it is wired, working and believed."""
        for name, _sign in _by_place(self._rounds.game).get((kind, seat), ()) if self.in_use else ():
            if name in self.levels and name not in self._disbelieved:
                return self.levels[name]
        return None

    def decision_chips(self, seats: Iterable[int]) -> tuple[frozenset[tuple[int, str]], frozenset[tuple[int, str]]]:
        """By seat, the decisions whose sensors are covered, and those whose sensors are bare."""
        levels = {(seat, s.name): self.levels[name] for seat in seats for name, s in self._believed("chips", seat)}
        covered, bare = (frozenset(each for each, on in levels.items() if on is level) for level in (True, False))
        return covered, bare

    def covered(self, *kinds: SignKind) -> list[str]:
        return [name for name, (sign, _seat) in self._meanings.items() if sign.kind in kinds and self.levels.get(name)]

    def disbelieve(self, names: Iterable[str]) -> None:
        for name in names:
            if self.levels[name]:
                self._disbelieved.add(name)
            self._alarms.suspect(name)

    def _believed(self, kind: SignKind, seat: int | None) -> list[tuple[str, SignSpec]]:
        found = _by_place(self._rounds.game).get((kind, seat), ())
        return [(name, sign) for name, sign in found if name in self.levels and name not in self._disbelieved]


@lru_cache(256)
def _meanings_in(game: AnyGame) -> dict[str, tuple[SignSpec, int | None]]:
    """Where no card is dealt face down, the sensors for one say nothing."""
    names = game.spec.sign_names(MAX_SEATS)
    return {name: (sign, seat) for name, (sign, seat) in names.items() if sign.per_seat or game.deals_face_down}


@lru_cache(256)
def _by_place(game: AnyGame) -> dict[tuple[SignKind, int | None], list[tuple[str, SignSpec]]]:
    found: dict[tuple[SignKind, int | None], list[tuple[str, SignSpec]]] = {}
    for name, (sign, seat) in _meanings_in(game).items():
        found.setdefault((sign.kind, seat), []).append((name, sign))
    return found
