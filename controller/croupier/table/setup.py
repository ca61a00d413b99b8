"""The part of a config that play depends on. The journal stores it by these names, as it does the inputs."""

from dataclasses import dataclass, field
from typing import Any, Final

from croupier.games import GAMES
from croupier.games.game import AnyGame
from croupier.money import Limits
from croupier.words import Language

SHOE: Final = "shoe"
INVENTORY: Final = "inventory"  # The chips' file counts as a device, which is down while the file cannot be used.


@dataclass(frozen=True, slots=True)
class Setup:
    game: str
    seats: int
    limits: Limits
    rules: dict[str, Any]
    pay_ms: int
    deal_guard_ms: int
    key_guard_ms: int
    carry_stakes: bool
    language: Language
    modules: dict[str, list[str]]  # Each sensor module's name, and its spots and card sensors.
    simulated: bool = False
    deal_pause_ms: int = 0
    landing_ms: int = 0
    reveal_ms: int = 0
    readers: dict[str, list[str]] = field(default_factory=dict)  # Each device of chip readers, and its spots.
    alert_payout: int | None = None
    tray_tolerance: int = 0
    verdicts: bool = True  # Its presence in a journal says that the deal's end and the tracker's verdicts are inputs.

    def make_game(self) -> AnyGame:
        game = GAMES[self.game]
        return game(game.rules_model.model_validate(self.rules), self.limits)
