"""Adds chips to an inventory's file. Its rows stay as they are, and the file is whole at every moment."""

import csv
import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from croupier_drivers.files.text_file import open_text
from croupier_drivers.inventory.inventory_file import InventoryFile
from croupier_drivers.inventory.loading import MAX_FILE_BYTES, InventoryError, load_inventory, opened, uid_text


def enrol(file: InventoryFile, uids: Iterable[int], value: str) -> int:
    """Adds these chips, and gives the number that were new. Raises InventoryError, and then nothing has changed."""
    path, amount = file.path.resolve(), file.amount_of(value)
    try:
        with _locked(path.parent) as folder, tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft, stamp = Path(scratch, path.name), file.stamp()
            source = path if path.exists() else _blank(Path(scratch, f"blank-{path.name}"))
            before = load_inventory(source, file.amount_of)
            listed = {uid: before.value_of(uid) for uid in sorted(uids)}
            if other := [uid for uid, worth in listed.items() if worth not in (None, amount)]:
                raise InventoryError(
                    f"The chip {uid_text(other[0])} is in {path} at another value. Take it out, or correct its row."
                )
            if not (new := [uid for uid, worth in listed.items() if worth is None]):
                return 0
            _write(source, draft, new, value)
            after = load_inventory(draft, file.amount_of)
            if after.counts() != before.counts() | {amount: before.counts().get(amount, 0) + len(new)}:
                raise InventoryError(f"Rows added to {path} would be misread. Check its last lines for an open quote.")
            if file.stamp() != stamp:
                raise InventoryError(f"Another program has just changed {path}. Close it, and try again.")
            draft.replace(path)
            os.fsync(folder)
    except (OSError, UnicodeError) as error:
        raise InventoryError(f"{path} cannot be written ({error}). Check its folder, or use sudo.") from None
    return len(new)


@contextmanager
def _locked(folder: Path) -> Iterator[int]:
    """Two tables may share an inventory, and be enrolling at once."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield descriptor
    finally:
        os.close(descriptor)


def _blank(path: Path) -> Path:
    path.write_text("uid,value\n")
    path.chmod(0o644)
    return path


def _write(source: Path, draft: Path, uids: list[int], value: str) -> None:
    with opened(source) as (layout, _), open_text(source, MAX_FILE_BYTES) as text:
        encoding, ending = text.encoding, "\n"
    with (
        source.open(encoding=encoding, errors="surrogateescape", newline="") as old,
        draft.open("w", encoding=encoding, errors="surrogateescape", newline="") as new,
    ):
        for line in old:
            ending = line[len(line.rstrip("\r\n")) :] or ending
            new.write(line if line.endswith(ending) else line + ending)
        writer = csv.writer(new, delimiter=layout.separator, lineterminator=ending)
        for uid in uids:
            cells = {layout.anchor: uid_text(uid), layout.partner: value}
            writer.writerow(cells.get(column, "") for column in range(len(layout.headings)))
        new.flush()
        shutil.copymode(source, draft)
        if os.geteuid() == 0:  # After a run under sudo, the table's user must still be able to read the file.
            os.chown(draft, source.stat().st_uid, source.stat().st_gid)
        os.fsync(new.fileno())
