"""A technician's side of a seal. The table itself does the sealing, since only it knows when it is between rounds."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Final

from croupier.journal import reader, sealing
from croupier.journal.chain import Chain
from croupier.journal.file import has_writer
from croupier.journal.records import JournalError, explained

_LOOK_S: Final = 0.1


def ask_for_seal(path: Path, wait_s: float, say: Callable[[str], object]) -> Path:
    """Gives the sealed file. If this gives up, the request stands."""
    with reader.opened(path) as db:
        chain = Chain(db, path)
        if chain.end()[0].kind == "sealed":
            raise JournalError(f"{path} is sealed already. Name the table's own `journal`.")
    request, until_s = sealing.request(path), time.monotonic() + wait_s
    with explained(request):
        running = has_writer(path)
        request.touch()
    stands = f"Deleting {request} takes the request back."
    if not running:
        raise JournalError(f"No table is running on {path}. Start the table, and it will seal it. {stands}")
    say("Asked. The table seals its journal between rounds, once its broker has every event.")
    while request.exists():  # The journal itself stays closed, since any reader puts the seal off.
        if time.monotonic() >= until_s:
            raise JournalError(f"{path} is not sealed yet. The table will do it when it can, and log it. {stands}")
        time.sleep(_LOOK_S)
    with reader.opened(path) as db:
        link = Chain(db, path).header.start
    if link == chain.header.start:
        raise JournalError(f"{path} is not sealed, since {request} was deleted. Ask again.")
    return path.resolve().with_name(link.file)
