"""The real daemon, with the test in systemd's place."""

import os
import re
import select
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.floor.site import Site
from tests.support.live import LiveTable
from tests.support.programs import CROUPIER, ROOT, wait_for


def test_the_table_says_ready_feeds_the_watchdog_and_falls_silent_while_its_loop_hangs(tmp_path, mosquitto, notify):
    environment = {"NOTIFY_SOCKET": "@" + notify.getsockname()[1:].decode(), "WATCHDOG_USEC": "200000"}
    with closing(LiveTable(tmp_path, mosquitto.port)) as table:
        table.start(env=os.environ | environment)
        assert [notify.recv(64) for _ in range(4)] == [b"READY=1", *[b"WATCHDOG=1"] * 3]
        # The loop hangs in its next commit, while the threads of the drivers and of MQTT run on.
        with closing(sqlite3.connect(table.journal, isolation_level=None)) as blocker:
            blocker.execute("BEGIN IMMEDIATE")
            table.bus.set("1.main", True)
            wait_for(lambda: not select.select([notify], [], [], 1)[0] or not notify.recv(64), "silence")
            assert table.process.poll() is None
            assert table.bus.await_polls(2)
        assert notify.recv(64) == b"WATCHDOG=1"
        table.process.terminate()
        wait_for(lambda: notify.recv(64) == b"STOPPING=1")
        assert table.process.wait(30) == 0


@pytest.mark.needs("mosquitto")
def test_a_credential_stands_in_for_a_password_that_the_table_cannot_read(tmp_path):
    with Site(tmp_path) as site:
        site.start("t-1")
        access, mqtt = site.access("t-1", "t-1-players"), {"username": "t-1", "password_file": "table.password"}
        with closing(LiveTable(tmp_path / "table", access.port, access=access, mqtt=mqtt)) as table:
            table.launch()
            assert table.process.wait(30) == 2
            table.start(env=os.environ | {"CREDENTIALS_DIRECTORY": str(site.out / "tables/t-1/croupier")})
            assert table.online


def follow_the_manual(heading, table, backups):
    manual = (ROOT / "docs/install.md").read_text()
    changes = {
        "sudo ": "",
        "croupier-backup": str(ROOT / "systemd/backup.sh"),
        "/var/lib/croupier": str(table.journal.parent),
        "/mnt/backup": str(backups),
        "-o croupier -g croupier": "",
    }
    services = {"systemctl stop croupier-table": table.kill, "systemctl start croupier-table": table.start}
    environment = os.environ | {"PATH": f"{Path(CROUPIER).parent}:{os.environ['PATH']}"}
    for line in re.search(rf"## {heading}\n.*?```sh\n(.*?)```", manual, re.DOTALL)[1].splitlines():
        line = re.sub("|".join(changes), lambda found: changes[found[0]], line)
        if line in services:
            services[line]()
        else:
            subprocess.run(line, shell=True, check=True, env=environment, cwd=backups, capture_output=True)


def test_the_manuals_backup_and_restore_bring_a_playing_table_back(tmp_path, mosquitto):
    backups = tmp_path / "backups"
    backups.mkdir()
    with LiveTable(tmp_path / "table", mosquitto.port) as table:
        table.bet(1, 10)
        table.deal("TS 9H")
        journal = table.state["journal"]
        follow_the_manual("Back up", table, backups)
        with pytest.raises(subprocess.CalledProcessError):
            follow_the_manual("Back up", table, backups)
        assert [(file.name, file.stat().st_mode & 0o777) for file in backups.iterdir()] == [("journal.sqlite3", 0o600)]
        table.deal("5D")
        follow_the_manual("Restore", table, backups)
        assert table.state["journal"] == journal
        export = subprocess.check_output([CROUPIER, "journal", "export", table.journal], text=True)
        assert export.count('"type":"card_drawn"') == 2
        assert list(table.journal.parent.glob("aside-*/journal.sqlite3-wal"))
