"""The backup of files that never stop being written."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.pit.floors import Floor, play
from tests.support.programs import CROUPIER, ROOT, wait_for


@pytest.fixture
def backup(tmp_path):
    """The two commands side by side, as they are installed, and with the search path that cron gives."""
    (installed := tmp_path / "bin").mkdir()
    (installed / "croupier").symlink_to(CROUPIER)
    (installed / "croupier-backup").symlink_to(ROOT / "systemd/backup.sh")
    (installed / "python3").symlink_to(Path(CROUPIER).with_name("python").resolve())

    def start(*paths):
        args, environment = [installed / "croupier-backup", *paths], os.environ | {"PATH": "/usr/bin:/bin"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(args, env=environment, umask=0o022, text=True, **pipes)

    return start


@pytest.mark.parametrize("kind", ["archive", "journal"])
def test_the_copy_of_a_busy_file_is_finished_private_and_intact(tmp_path, backup, kind):
    (copies := tmp_path / "copies").mkdir()
    with Floor(tmp_path) as floor:
        table = floor.table()
        play(table, 3)
        floor.deliver(table)
        before = len(floor.archived(table))

        def play_on():
            table.step()
            floor.deliver(table)

        with backup(floor.place if kind == "archive" else table.journal.path, copies / "copy") as copying:
            wait_for(lambda: play_on() or copying.poll() is not None, "the backup")
            said = copying.stdout.read()
        assert copying.returncode == 0, said
        assert "is intact" in said
        assert before <= int(re.search(r"(\d+) events", said)[1]) < len(floor.archived(table))
    assert [(file.name, file.stat().st_mode & 0o777) for file in copies.iterdir()] == [("copy", 0o600)]


@pytest.mark.parametrize(
    ("source", "copy", "remedy"),
    [
        ("postgresql://pit@db.example/casino", "copy", "pg_dump"),
        (__file__, "no/copy", "mounted"),
        (__file__, "copy", "a journal"),
    ],
)
def test_a_backup_that_cannot_be_made_says_why_and_leaves_nothing(tmp_path, backup, source, copy, remedy):
    with backup(source, tmp_path / copy) as copying:
        assert remedy in copying.stdout.read()
    assert copying.returncode == 1
    assert [file.name for file in tmp_path.iterdir()] == ["bin"]
