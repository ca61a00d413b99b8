"""Stands in for a later release of the pit, which adds one projection and replaces another."""

from contextlib import contextmanager, nullcontext
from dataclasses import replace
from unittest.mock import patch

from croupier.pit.archive import engines, projections, schema
from croupier.pit.archive.projections import stoppages

REPLACED = stoppages.PROJECTION


@contextmanager
def newer_release():
    kept = [each for each in projections.LATER if each is not REPLACED]
    added = replace(REPLACED, name="tips", schema=["CREATE TABLE tips (record INTEGER)"], keys={"tips": "record"})
    reshaped = replace(
        REPLACED,
        name=f"{REPLACED.name}_2",
        replaces=(REPLACED.name,),
        schema=[f"CREATE TABLE {table} (other INTEGER)" for table in REPLACED.keys],
    )
    unused = {"events": (), "records": ()}
    with patch.object(projections, "LATER", (*kept, replace(added, **unused), replace(reshaped, **unused))):
        yield


def start_on(place, *, newer=False):
    """Does to the archive what a pit does as it starts."""
    with newer_release() if newer else nullcontext(), engines.writing(place) as db:
        schema.bring_up_to_date(db, 0)
