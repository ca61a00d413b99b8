"""A round's file from the pit's archive, which holds no card that was never shown."""

import json

from croupier.pit.archive.engines.database import Database
from croupier.pit.archive.reads import lookup, of_round
from croupier.pit.dispute.evidence import ArchiveExhibit, FromArchive
from croupier.pit.dispute.scope import is_of_play


def gather(db: Database, journal: lookup.ArchivedJournal, number: int) -> FromArchive | None:
    """Gives None if the archive has no such round."""
    exhibits = []
    for record, previous in of_round.chained(db, journal.stream, number):
        if not record.follows(previous):
            raise db.damaged(f"record {record.id} has been changed or moved")
        if record.seq is None or is_of_play(json.loads(record.body)):
            hashes = {"previous": previous.hex(), "hash": record.hash.hex()}
            exhibits.append(ArchiveExhibit.model_validate(record._asdict() | hashes))
    if all(each.kind != "event" for each in exhibits):
        return None
    return FromArchive(
        table=journal.table,
        journal=journal.journal,
        round=number,
        simulated=journal.simulated,
        missing=lookup.replay(db, journal, number).missing,
        records=exhibits,
    )
