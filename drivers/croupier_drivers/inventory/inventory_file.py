"""The inventory's file, which may be replaced while the table runs."""

from collections.abc import Callable
from pathlib import Path

from croupier_drivers.inventory.chip_index import ChipIndex
from croupier_drivers.inventory.loading import AmountOf, InventoryError, load_inventory


class InventoryFile:
    def __init__(self, path: Path, amount_of: AmountOf) -> None:
        self.path, self.amount_of = path, amount_of
        self._tried: tuple[int, ...] | None = None
        self._seen: tuple[int, ...] | None = None

    def read(self, rest: Callable[[], object] = lambda: None) -> ChipIndex:
        """Raises InventoryError."""
        self._tried = self.stamp()
        inventory = load_inventory(self.path, self.amount_of, rest)
        if not len(inventory):
            raise InventoryError(f"{self.path} lists no chip. Add a row for each, or enrol them with the doctor.")
        return inventory

    def replacement(self, rest: Callable[[], object]) -> ChipIndex | None:
        """Gives the new inventory if the file has changed.

        A file that is still being written is left alone, and a bad one raises only once.
        """
        before, self._seen = self._seen, self.stamp()
        if self._seen != before or self._seen == self._tried:
            return None
        inventory = self.read(rest)
        return inventory if self.stamp() == before else None

    def stamp(self) -> tuple[int, ...]:
        """Gives a value that differs after any change to the file. It is empty if the file is missing."""
        try:
            status = self.path.stat()
        except OSError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
