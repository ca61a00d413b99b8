"""What every simulated device has in common."""

from abc import ABC, abstractmethod
from typing import Self


class SimulatedDevice(ABC):
    """It is plugged in when it is made, and unplugged at the end of a `with` block."""

    @abstractmethod
    def unplug(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.unplug()
