import gzip
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from croupier.cli import app
from croupier.config.archive import Server
from tests.pit.floors import Floor
from tests.pit.stage import Stage


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.needs("initdb"))])
def place(request, tmp_path):
    """Where an archive can be made, on each engine in turn."""
    return request.getfixturevalue("database") if request.param == "postgres" else tmp_path / "archive.sqlite3"


@pytest.fixture
def floor(tmp_path, place):
    with Floor(tmp_path, place) as made:
        yield made


@pytest.fixture
def back_up(floor, request):
    """Takes a backup of the archive, and gives what stops the pit and puts the backup back."""

    def of_a_file():
        with closing(sqlite3.connect(floor.place)) as db:
            db.execute("VACUUM INTO ?", (str(floor.folder / "backup"),))
        return lambda: (floor.stop_pit(), shutil.copy(floor.folder / "backup", floor.place))

    def of_a_database():
        postgres = request.getfixturevalue("postgres")
        dump = postgres.dump()
        return lambda: (floor.stop_pit(), postgres.restore(dump))

    return of_a_file if isinstance(floor.place, Path) else of_a_database


@pytest.fixture
def kept(tmp_path):
    """An archive that the first release wrote."""
    path = tmp_path / "archive.sqlite3"
    path.write_bytes(gzip.decompress((Path(__file__).with_name("formats") / "archive-1.sqlite3.gz").read_bytes()))
    return path


@pytest.fixture
def journal(tmp_path, monkeypatch):
    """Runs `croupier journal`, with the password of any database that it names."""
    monkeypatch.setattr("signal.signal", lambda *_: None)  # the command's choice for SIGPIPE is not the suite's

    def run(*arguments):
        options = []
        for server in (each for each in arguments if isinstance(each, Server)):
            (tmp_path / "password").write_text(server.password)
            options = ["--password-file", tmp_path / "password"]
        return CliRunner().invoke(app, ["journal", *map(str, (*arguments, *options))])

    return run


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with Stage(tmp_path_factory.mktemp("stage")) as made:
        yield made
