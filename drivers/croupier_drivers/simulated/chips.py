"""Made-up chips, enough to put any amount on each spot at once."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Final

from croupier_drivers.inventory.loading import uid_text

# These are in minor units. No value is more than five times the next, so four chips of each make any amount.
_VALUES: Final = (*(step * 10**power for power in range(10, 3, -1) for step in (5, 1)), 2500, 500, 100, 50, 25, 5, 1)
_OF_EACH: Final = 4
_FIRST_UID: Final = 0xE0040100_00000000
_FOREIGN: Final = 0xFFFF


class SimulatedChips:
    def __init__(self, spots: Sequence[str]) -> None:
        self._first = {spot: _FIRST_UID + (number << 16) for number, spot in enumerate(spots, 1)}

    def stack(self, spot: str, amount: int, *, foreign: bool = False) -> list[int]:
        """Gives the UIDs of the fewest chips that make the amount. `foreign` adds one that is not in the inventory."""
        if not 0 <= amount <= _VALUES[0] * _OF_EACH:
            raise ValueError(f"no stack is worth {amount}")
        uids = [self._first[spot] + _FOREIGN] if foreign else []
        for kind, value in enumerate(_VALUES):
            count, amount = divmod(amount, value)
            uids += [self._uid(spot, kind, index) for index in range(count)]
        return uids

    def write_inventory(self, path: Path, decimals: int) -> None:
        rows = (
            f"{uid_text(self._uid(spot, kind, index))},{Decimal(value).scaleb(-decimals):f}\n"
            for spot in self._first
            for kind, value in enumerate(_VALUES)
            for index in range(_OF_EACH)
        )
        path.write_text("uid,value\n" + "".join(rows))

    def _uid(self, spot: str, kind: int, index: int) -> int:
        return self._first[spot] + (kind << 8) + index
