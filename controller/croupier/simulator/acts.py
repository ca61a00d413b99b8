"""The things that a simulated dealer does, however the table is reached."""

from collections.abc import Iterator
from typing import Any, Final, NamedTuple

from croupier.table import inputs
from croupier.table.setup import Setup


class Act(NamedTuple):
    """A command with its fields, or else `CARD` or `WAIT`."""

    do: str
    seat: int | None = None
    spot: str | None = None
    amount: int | None = None
    card: str | None = None
    n: int | None = None
    row: str | None = None
    remedy: str | None = None
    reason: str | None = None
    role: str = "dealer"

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value is not None}


CARD: Final = Act("card")
WAIT: Final = Act("wait")  # The dealer waits for the table's deadline.
END_DEAL: Final = Act("next")
END_PAYING: Final = Act("next")

BARE: Final = 0
COVERED: Final = 1  # This stands for the amount on a place where nothing reads one.


class Lay(NamedTuple):
    """Hands leave that much on a spot or a card sensor, which is named as it is wired."""

    place: str
    amount: int

    def seen(self, setup: Setup) -> Iterator[inputs.AnyInput]:
        """What the table's devices make of it."""
        if any(self.place in places for places in setup.modules.values()):
            yield inputs.SpotChanged(self.place, self.amount != BARE)
        if any(self.place in places for places in setup.readers.values()):
            yield inputs.StackRead(self.place, self.amount)


Deed = Act | Lay


def bare_cloth(setup: Setup) -> Iterator[inputs.AnyInput]:
    """The first word of each sensor module and reader."""
    for module, places in setup.modules.items():
        yield inputs.LinkUp(module, dict.fromkeys(places, False))
    for reader, places in setup.readers.items():
        yield inputs.LinkUp(reader, {})
        yield from (inputs.StackRead(place, BARE) for place in places)
