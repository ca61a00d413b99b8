"""Editing a journal as its owner could."""

import sqlite3
from contextlib import closing

from croupier.journal.chain import Chain
from croupier.journal.records import tail_hash


def edit(path, *statements):
    """With every body as text, which is as good as packed."""
    with closing(sqlite3.connect(path)) as db, db:
        bodies = [(record.body, record.id) for record in Chain(db, path).records("")]
        db.executemany("UPDATE records SET body = ? WHERE id = ?", bodies)
        for statement in statements:
            db.execute(statement)


def rehash(path):
    with closing(sqlite3.connect(path)) as db, db:
        chain = Chain(db, path)
        last = bytes.fromhex(chain.header.start.hash)
        for record in list(chain.records("ORDER BY id")):
            last = record.digest(last)
            db.execute("UPDATE records SET hash = ? WHERE id = ?", (last, record.id))
        db.execute("UPDATE tail SET published_seq = 0, seal = ?", (tail_hash(record.id, last, 0),))
