"""`croupier pit` as a process, with a real table and Mosquitto."""

from contextlib import closing

from croupier.journal import reader
from tests.support import warm_start
from tests.support.browser import Served
from tests.support.configs import toml
from tests.support.live import LiveTable
from tests.support.programs import CROUPIER, wait_for


def croupier(*arguments):
    return warm_start.run([CROUPIER, *arguments])


def play(table):
    table.bet(1, 10)
    table.deal("TS 9H TD TC")
    table.do("stand")
    table.do("reveal")
    table.do("next")


def archived(path):
    with reader.opened(path) as db, closing(db.execute("SELECT count(*) FROM records WHERE kind = 'event'")) as rows:
        return rows.fetchone()[0]


def test_a_pit_started_late_and_then_killed_ends_equal_to_the_journal(tmp_path, mosquitto):
    config, archive = tmp_path / "pit.toml", tmp_path / "floor.sqlite3"
    config.write_text(toml({"pit": {"archive": archive.name, "port": 0}, "mqtt": {"port": mosquitto.port}}))
    pit = Served(tmp_path / "pit.log", "pit", config)
    with LiveTable(tmp_path / "table", mosquitto.port, sensors=False) as table:
        table.do("sign_on", who="Croupière 1 \u2028".strip())
        play(table)
        with pit:
            wait_for(lambda: archived(archive) == table.state["seq"], "the late pit to catch up")
            second = croupier("pit", config)
            assert (second.returncode, b"Stop the other pit" in second.stderr) == (1, True)
            play(table)
            pit.kill()
        play(table)
        table.do("adjust", "supervisor", round=1, seat=1, amount=-500, reason='=1+1 "payé"\n<b>\u2028\x7f😀')
        with pit:
            wait_for(lambda: archived(archive) == table.state["seq"], "the restarted pit to catch up")
        assert pit.process.returncode == 0
    assert "ALARM" not in pit.log
    for options in ((), ("--format", "csv")):
        assert croupier("journal", "export", archive, *options).stdout == (
            croupier("journal", "export", table.journal, *options).stdout
        )
    head = pit.log.rpartition("head is ")[2][:64]
    assert croupier("journal", "verify", archive, "--head", head).returncode == 0
