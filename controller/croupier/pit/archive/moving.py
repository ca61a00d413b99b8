"""Moving an archive from its file to a server, with every record's id and hash as they were."""

import json
from itertools import islice
from pathlib import Path
from typing import Final

from croupier.config.archive import Server
from croupier.journal.records import JournalError
from croupier.pit.archive import audit, engines, projections, schema
from croupier.pit.archive.engines import sqlite

_AT_ONCE: Final = 5000


def move(path: Path, server: Server) -> str:
    """One transaction, committed only once the copy has verified. Gives what `verify` says of the copy."""
    with sqlite.reading_at_rest(path) as source, engines.writing(server, beside_others=False) as target:
        target.lock()
        if target.stored_format() is not None:
            raise JournalError(f"{server} holds an archive already, and two cannot be joined. Name an empty database.")
        audit.verify(source)
        last_id, last_hash = schema.checked_end(source)
        records, takers = audit.records(source), projections.Takers(projections.FIRST + projections.LATER)
        schema.create(target, next(records))
        schema.add_projections(target)
        while some := list(islice(records, _AT_ONCE)):
            target.insert_records(some)
            for record in some:
                takers.enter(target, record, json.loads(record.body))
        schema.write_tail(target, last_id, last_hash)
        target.write("UPDATE ledgers SET record = ?", (last_id,))
        target.add_views()
        found = audit.verify(target, last_hash.hex())
        target.commit()
    return found
