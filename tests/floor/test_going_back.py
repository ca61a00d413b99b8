"""The old release opens an archive on which a failed upgrade has started, and finds nothing lost."""

from unittest.mock import patch

import pytest

from croupier.journal.records import JournalError
from croupier.pit.archive import engines, going_back, projections
from croupier.pit.archive.engines.views import VIEWS
from croupier.table import inputs
from tests.floor.newer_pit import REPLACED, newer_release, start_on
from tests.pit.floors import Floor, play


def contents(place):
    tables = ["records", *(table for each in projections.LATER for table in each.keys)]
    with engines.reading(place) as db:
        return {table: sorted(db.rows(f"SELECT * FROM {table}"), key=repr) for table in tables}


@pytest.mark.parametrize("engine", ["sqlite", pytest.param("postgres", marks=pytest.mark.needs("initdb"))])
def test_the_old_release_finds_the_archive_as_it_was(tmp_path, request, engine):
    place = request.getfixturevalue("database") if engine == "postgres" else tmp_path / "archive.sqlite3"
    with Floor(tmp_path, place) as floor:
        table = floor.table()
        play(table, 2)
        table.apply(inputs.NoRead("?"))
        floor.deliver(table)
    before, snapshot = contents(place), going_back.snapshot(place)
    assert all(before[table] for table in REPLACED.keys)
    for _ in range(2):  # A second try at the upgrade must work too.
        start_on(place, newer=True)
        with pytest.raises(JournalError, match="newer release"):
            start_on(place)
        with newer_release():
            going_back.go_back(place, snapshot)
        start_on(place)
        assert contents(place) == before


def test_a_shared_archive_goes_back_under_an_old_pit_but_not_under_a_new_one(database, monkeypatch):
    monkeypatch.setattr(going_back, "_LEAVING_S", 1)
    start_on(database)
    with engines.writing(database):
        snapshot = going_back.snapshot(database)
        start_on(database, newer=True)
        with engines.writing(database), pytest.raises(JournalError, match="Another pit runs the new release"):
            going_back.go_back(database, snapshot)
        monkeypatch.setattr(going_back, "_LEAVING_S", 30)
        going_back.go_back(database, snapshot)
    start_on(database)


def test_the_old_release_makes_its_views_again_after_the_new_one_has_widened_them(database, postgres):
    def views():
        query = "SELECT viewname, definition FROM pg_views WHERE schemaname = 'croupier_reports'"
        return dict(postgres.admin(query))

    start_on(database)
    before, snapshot, name = views(), going_back.snapshot(database), next(reversed(VIEWS))
    with patch.dict(VIEWS, {name: f"SELECT *, 1 AS newer FROM ({VIEWS[name]}) AS older"}):
        start_on(database)
        assert views() != before
        going_back.go_back(database, snapshot)
    start_on(database)
    assert views() == before
