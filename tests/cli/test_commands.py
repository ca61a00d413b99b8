import os
import re
import signal
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from croupier.cli import app
from tests.support.programs import CROUPIER, ROOT, reserved_port


@pytest.fixture
def example(tmp_path):
    """A copy of an example config, on a port of the test's own, with each old text replaced by the new."""

    def example(game, *changes):
        text = (ROOT / f"config/{game}.toml").read_text().replace("port = 1883", f"port = {reserved_port()}")
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "table.toml").write_text(text)
        return str(tmp_path / "table.toml")

    return example


def check(*args):
    return CliRunner().invoke(app, ["check", *args])


def test_check_prints_the_rules_in_force(example):
    result = check(example("blackjack", '"3:2"', '"6:5"', "hit_soft_17 = false", "hit_soft_17 = true"))
    assert result.exit_code == 0
    assert re.search(r"Blackjack +6:5", result.output)
    assert "Bets from 5.00 to 500.00 CAD." in result.output
    assert "draws on 16 and on soft 17" in result.output
    assert "Warning" not in result.output


def test_check_speaks_the_tables_language_and_gives_the_bonus_edge(example):
    assert "30,91 %" in check(example("stud")).output
    english = check(example("stud"), "--language", "EN").output
    assert "30.91%" in english
    assert "Warning" not in english


GENEROUS = ("straight = 4", "straight = 5", "\nflush = 5", "\nflush = 8", "full_house = 7", "full_house = 10")


@pytest.mark.parametrize(
    ("game", "changes", "warns"),
    [
        ("stud", GENEROUS, "raise_pays"),
        ("stud", (*GENEROUS, "buy_card = true", "buy_card = false"), None),
        ("stud", ("\npair = 1", "\npair = 2", "buy_card = true", "buy_card = false"), "raise_pays"),
        ("stud", ("\nflush = 100", "\nflush = 300"), "bonus_pays"),
        ("blackjack", ('"3:2"', '"2:1"'), "blackjack_pays 2:1"),
    ],
)
def test_check_warns_of_a_table_that_favours_the_player(example, game, changes, warns):
    result = check(example(game, *changes), "--language", "en")
    assert result.exit_code == 0
    assert re.findall("Warning: (.*) favours the player", result.output) == ([warns] if warns else [])


@pytest.mark.parametrize("command", ["check", "run", "simulate"])
def test_a_bad_config_exits_2_with_every_cause_and_no_traceback(example, command):
    config = example("blackjack", "seats = 7", "seats = 9", "baud = 115200\nreread", "bauds = 1\nreread")
    result = subprocess.run([CROUPIER, command, config], capture_output=True, text=True, timeout=60)
    assert result.returncode == 2
    assert [line.split()[1] for line in result.stderr.splitlines()] == ["table.seats", "shoe.bauds"]


@pytest.mark.parametrize("kind", ["pit", "floor"])
def test_check_takes_a_pits_config_and_a_floors_list_and_writes_nothing(example, tmp_path, kind):
    result = check(example(kind))
    assert result.exit_code == 0
    assert result.output.startswith(f"The {kind}'s")
    assert [file.name for file in tmp_path.iterdir()] == ["table.toml"]


@pytest.mark.parametrize(
    ("kind", "changes", "key"),
    [
        ("pit", ("port = 8090", "prot = 8090"), "pit.prot"),
        ("pit", ("# username", "username", "# password_file", "password_file"), "mqtt.password_file"),
        ("pit", ("port = 8090", 'cert_file = "lost.pem"'), "pit.cert_file"),
        ("floor", ("[floor]", "[flor]"), "flor"),
    ],
)
def test_check_names_the_bad_key_of_a_pit_or_a_floor(example, kind, changes, key):
    result = check(example(kind, *changes))
    assert result.exit_code == 2
    assert key in result.output
    assert "shoe" not in result.output


def test_check_tries_no_database_but_says_when_its_driver_is_missing(example, monkeypatch):
    config = example("pit", '"archive.sqlite3"', f'"postgresql://pit@127.0.0.1:{reserved_port()}/casino"')
    assert check(config).exit_code == 0
    monkeypatch.setitem(sys.modules, "psycopg", None)
    result = check(config)
    assert result.exit_code == 1
    assert "install.sh" in result.output


def test_check_reads_the_code_table(example):
    result = check(example("blackjack", "reread_ms = 250", 'codes = "codes.csv"'))
    assert result.exit_code == 2
    assert "shoe.codes" in result.output


@pytest.mark.parametrize("game", ["blackjack", "stud"])
def test_run_simulate_plays_and_narrates_with_no_hardware_and_no_broker(example, game):
    config = (
        example(game, "[rules] ", "deal_guard_ms = 20\n[rules] ") if game == "stud" else example(game, "= 700", "= 20")
    )
    args = [CROUPIER, "run", config, "--simulate", "--rounds", "4", "--pace", "0", "--seed", "5"]
    result = subprocess.run(args, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("SIMULATED")
    assert result.stdout.count("Settled: seat") == 4
    assert not re.search("ALARM|Refused", result.stdout)


def test_run_simulate_stops_on_a_signal_and_leaves_no_file(example, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    args, env = [CROUPIER, "run", "--simulate", example("blackjack")], os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen(args, stdout=subprocess.PIPE, text=True, env=env) as process:
        next(line for line in process.stdout if line.startswith("Round 1"))
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["scratch", "table.toml"]


def test_simulate_gives_the_same_figures_on_any_number_of_cores(example):
    args = [CROUPIER, "simulate", example("blackjack"), "--rounds", "2100", "--seats", "1", "--seed", "3", "--workers"]
    one, two = (subprocess.run([*args, n], capture_output=True, text=True, check=True).stdout for n in "12")
    assert one == two
    assert re.search(r"main +-?\d\.\d+% ± 4\.\d+%", one)
    assert "Dealer's keys per round: 2." in one
