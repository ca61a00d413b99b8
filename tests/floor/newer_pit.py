"""Stands in for a later release of the pit, which adds one projection and replaces another."""

from contextlib import contextmanager, nullcontext
from dataclasses import replace
from unittest.mock import patch

from croupier.pit.archive import engines, projections, schema


@contextmanager
def newer_release():
    *kept, last = projections.LATER
    added = replace(last, name="tips", schema=["CREATE TABLE tips (record INTEGER)"], keys={"tips": "record"})
    reshaped = replace(
        last,
        name=f"{last.name}_2",
        replaces=(last.name,),
        schema=[f"CREATE TABLE {table} (other INTEGER)" for table in last.keys],
    )
    unused = {"events": (), "records": ()}
    with patch.object(projections, "LATER", (*kept, replace(added, **unused), replace(reshaped, **unused))):
        yield


def start_on(place, *, newer=False):
    """Does to the archive what a pit does as it starts."""
    with newer_release() if newer else nullcontext(), engines.writing(place) as db:
        schema.bring_up_to_date(db, 0)
