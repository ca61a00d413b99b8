"""A journal or an archive that is taken from under its writer, or put beside another's log."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from croupier.journal import reader
from croupier.journal.records import JournalError
from croupier.journal.writer import Journal, TakenInput
from croupier.pit.archive import audit
from croupier.pit.archive.engines.sqlite import Sqlite
from croupier.pit.archive.writer import Archive

BODY = random.Random(1).randbytes(500).hex()  # about 500 bytes once packed, so that the file grows


class Journalling:
    verify = staticmethod(reader.verify)

    def open(self, path):
        return Journal(path, "t-1", "stud", simulated=False, durable=False)

    def add(self, journal, records):
        for _ in range(records):
            journal.commit(TakenInput("input", 1, BODY, ""))


class Archiving:
    def verify(self, db, path):
        return audit.verify(Sqlite(db, str(path)))

    def open(self, path):
        archive = Archive(path, durable=False)
        archive.file = archive.db.file
        return archive

    def add(self, archive, records):
        for _ in range(records):
            archive.note_status("t-1", True, 0)
            archive.commit()


@pytest.fixture(params=[Journalling(), Archiving()], ids=["journal", "archive"])
def kind(request):
    return request.param


@pytest.fixture
def path(tmp_path):
    (tmp_path / "live").mkdir()
    return tmp_path / "live" / "j.sqlite3"


def wal(path):
    return path.with_name(f"{path.name}-wal")


def records(kind, path):
    with reader.opened(path) as db:
        assert "intact" in kind.verify(db, path)
        return db.execute("SELECT count(*) FROM records").fetchone()[0]


def other(kind, path):
    with kind.open(path.with_name("other")) as writer:
        kind.add(writer, 300)
    return path.with_name("other")


def killed(path, to):
    """What a kill would leave."""
    shutil.copy(path, to)
    shutil.copy(wal(path), wal(to))
    return to


def checkpoint(writer):
    writer.file.db.execute("PRAGMA wal_checkpoint(RESTART)")


def assert_refused(kind, path, said):
    def files():
        return [file.read_bytes() if file.exists() else None for file in (path, wal(path))]

    before = files()
    with pytest.raises(JournalError, match=said):
        kind.open(path)
    assert files() == before


MISHAPS = {
    "moved": lambda kind, path: path.rename(path.with_name("moved")),
    "deleted": lambda kind, path: path.unlink(),
    "log deleted": lambda kind, path: wal(path).unlink(),
    "replaced": lambda kind, path: other(kind, path).rename(path),
    "folder moved": lambda kind, path: path.parent.rename(path.parent.with_name("moved")),
    "folder deleted": lambda kind, path: shutil.rmtree(path.parent),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_every_record_is_saved_and_the_remedy_works(kind, path, mishap):
    with kind.open(path) as writer:
        kind.add(writer, 13)
    writer = kind.open(path)
    kind.add(writer, 30)
    assert writer.file.in_place()
    MISHAPS[mishap](kind, path)
    kind.add(writer, 6)
    assert not writer.file.in_place()
    with pytest.raises(JournalError, match="All 50 records are saved"):
        writer.__exit__()
    (saved,) = path.parent.glob("j.rescued-*.sqlite3")
    assert (records(kind, saved), saved.stat().st_mode & 0o777) == (50, 0o600)
    if mishap == "moved":
        assert records(kind, path.with_name("moved")) == 50
    if mishap != "log deleted":
        assert_refused(kind, path, "missing or empty|does not belong")
    for left in path.parent.glob("j.sqlite3*"):
        left.unlink()
    saved.rename(path)
    with kind.open(path) as writer:
        kind.add(writer, 1)
    assert records(kind, path) == 51


def test_a_copy_made_onto_the_file_is_noticed_and_the_log_is_kept_out_of_it(kind, path):
    writer = kind.open(path)
    kind.add(writer, 20)
    shutil.copy(other(kind, path), path)
    assert not writer.file.in_place()
    with pytest.raises(JournalError, match="All 21 records are saved"):
        writer.__exit__()
    assert path.read_bytes() == path.with_name("other").read_bytes()
    assert_refused(kind, path, "does not belong")


def test_an_emptied_file_is_never_said_to_have_been_saved_whole(kind, path):
    with kind.open(path) as writer:
        kind.add(writer, 300)
    writer = kind.open(path)
    kind.add(writer, 1)
    path.write_bytes(b"")
    with pytest.raises(JournalError, match="could not all be saved"):
        writer.__exit__()


def test_checkpoints_readers_links_and_kills_are_no_mishap(kind, path, tmp_path):
    (tmp_path / "link").symlink_to(path)
    with kind.open(tmp_path / "link") as writer:
        for turn in range(12):
            # A reader that lags lets a checkpoint copy only some of the pages.
            with reader.opened(path) as db:
                db.execute("SELECT * FROM tail").fetchall()
                kind.add(writer, 40)
                writer.file.db.execute("PRAGMA wal_checkpoint(PASSIVE)")
                assert writer.file.in_place()
                copy = killed(path, tmp_path / f"copy-{turn}")
            with kind.open(copy):
                assert records(kind, copy) == 41 + 40 * turn
            if turn % 3 == 2:
                checkpoint(writer)
            path.touch()
            assert writer.file.in_place()


@pytest.mark.parametrize("found", ["nothing", "empty", "foreign", "backup", "vacuumed", "old copy", "newer copy"])
def test_no_start_is_made_over_the_log_of_another_file(kind, path, tmp_path, found):
    with kind.open(path) as writer:
        kind.add(writer, 50)
        checkpoint(writer)
        shutil.copy(path, tmp_path / "old copy")
        kind.add(writer, 200)
        checkpoint(writer)
        kind.add(writer, 5)
        with closing(sqlite3.connect(tmp_path / "backup")) as backup:
            writer.file.db.backup(backup)
        writer.file.db.execute("VACUUM INTO ?", (str(tmp_path / "vacuumed"),))
        kind.add(writer, 40)
        left = killed(path, tmp_path / "left")
        kind.add(writer, 5)
    shutil.copy(path, tmp_path / "newer copy")
    other(kind, path).rename(tmp_path / "foreign")
    (tmp_path / "empty").touch()
    left.unlink()
    if found != "nothing":
        shutil.copy(tmp_path / found, left)
    assert_refused(kind, left, "missing or empty" if found in ("nothing", "empty") else "does not belong")
