"""Adding records to the end of one file."""

import os
import sqlite3
from collections.abc import Sequence
from typing import Final

from croupier.journal.packing import Packing
from croupier.journal.records import COLUMNS, SCHEMA, Header, Kind, Record, tail_hash

_INSERT: Final = f"INSERT INTO records ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"


class Batch:
    """The records of one commit, which go on from a record's id and hash."""

    def __init__(self, last_id: int, last_hash: bytes) -> None:
        self.last_id, self.last_hash = last_id, last_hash
        self.records: list[Record] = []

    def add(
        self,
        kind: Kind,
        round_: int,
        body: str,
        *,
        seq: int | None = None,
        command: str | None = None,
        secret: str | None = None,
    ) -> Record:
        fields = (self.last_id + 1, kind, round_, seq, command, body, secret, os.urandom(16))
        record = Record(*fields, Record(*fields).digest(self.last_hash))
        self.records.append(record)
        self.last_id, self.last_hash = record.id, record.hash
        return record

    def write(self, db: sqlite3.Connection, packing: Packing, published_seq: int, first: Sequence[str] = ()) -> None:
        rows = [
            (*each[:5], each.body if each.kind == "header" else packing.pack(each.body), *each[6:])
            for each in self.records
        ]
        tail = (self.last_id, published_seq, tail_hash(self.last_id, self.last_hash, published_seq))
        db.execute("BEGIN IMMEDIATE")
        with db:
            for statement in first:
                db.execute(statement)
            db.executemany(_INSERT, rows)
            db.execute("UPDATE tail SET record = ?, published_seq = ?, seal = ?", tail)
            db.execute("COMMIT")  # The one that `with` would make is compiled anew each time.


def begin_file(db: sqlite3.Connection, header: Header, carried: Sequence[Record] = ()) -> None:
    """`carried` are records of the sealed file, which are chained again."""
    start = header.start
    batch = Batch(start.record, bytes.fromhex(start.hash))
    batch.add("header", 0, header.model_dump_json())
    for each in carried:
        batch.add(each.kind, each.round, each.body, command=each.command)
    batch.write(db, Packing(header.phrases), start.seq, first=SCHEMA)
