"""Verifying and sealing the journal of a table that is played by plain calls."""

from croupier.daemon.sealer import Sealer
from croupier.journal import reader, sealing
from croupier.table import inputs


def verify(path):
    with reader.opened(path) as db:
        return reader.verify(db, path)


def sealed_files(path):
    return sorted(path.parent.glob(f"{path.stem}.sealed-*"))


def seal(table):
    """As if the broker had every event. Gives the sealed file."""
    engine, journal = table.engine, table.journal
    journal.published_seq, part = journal.last_seq, journal.header.part
    sealing.request(journal.path).touch()
    Sealer(engine, None).seal_if_due(lambda: engine.apply(inputs.TimePassed(), engine.table.now_ms, ""))
    assert journal.header.part == part + 1
    return journal.path.with_name(journal.header.follows.file)
