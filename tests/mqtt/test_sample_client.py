"""The manual's client, on brokers with accounts."""

import signal
import subprocess
import sys
from itertools import count

import pytest

from tests.floor.site import Site
from tests.support.programs import ROOT, reserved_port, wait_for

pytestmark = pytest.mark.needs("mosquitto")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as made:
        made.start("floor", "t-1")
        yield made


@pytest.fixture(scope="module")
def table(site):
    return site.table("t-1")


class Sample:
    def __init__(self, folder, args):
        self.out, self.err = folder / "out", folder / "err"
        with self.out.open("w") as out, self.err.open("w") as err:
            self.process = subprocess.Popen([sys.executable, ROOT / "docs/client.py", *args], stdout=out, stderr=err)

    def says(self, words):
        wait_for(lambda: words in self.err.read_text(), f"the client to say {words!r}")

    def printed(self, lines):
        wait_for(lambda: self.out.read_text().count("\n") >= lines, f"{lines} lines")
        return self.out.read_text().splitlines()


@pytest.fixture
def start(site, tmp_path):
    started, numbers = [], count()

    def start(*args, table="t-1", broker="t-1", user="chips", password_of=None):
        (folder := tmp_path / str(next(numbers))).mkdir()
        account = ["--user", user, "--password-file", site.out / f"passwords/{password_of or user}.password"]
        started.append(Sample(folder, [table, "--port", str(site.ports[broker]), *account, *args]))
        return started[-1]

    yield start
    for sample in started:
        sample.process.kill()
        sample.process.wait()


def test_it_bets_on_its_round_and_prints_each_line_once_whatever_it_missed(site, table, start):
    def press(do):
        table.send(do, "supervisor", "supervisor-1")

    def stake_is_given(bets):
        wait_for(lambda: len(table.of_type("bet_keyed")) == bets, "the client's bet")
        return table.of_type("bet_keyed")[-1]["by"] == "platform/chips"

    commands = site.client("t-1", "t-1")
    first = start("--bet", "1", "1000")
    assert stake_is_given(1)
    assert b'"round": 1,' in commands.last("croupier/t-1/command/platform/chips")
    table.deal("AS 9H KD KC")
    press("reveal")
    assert first.printed(1) == ["round 1 seat 1 main net 1500"]

    # Its broker restarts, and it sleeps through a round and more than a page of events.
    first.process.send_signal(signal.SIGSTOP)
    site.brokers["t-1"].stop()
    wait_for(lambda: not table.online)
    site.brokers["t-1"].start()
    wait_for(lambda: table.online)
    for _ in range(200):
        press("resume")
    site.await_bridge("t-1")
    ca_file = site.out / "floor/croupier/ca.pem"
    second = start("--bet", "2", "2000", "--from-seq", "1", "--ca-file", ca_file, broker="floor")
    assert stake_is_given(2)
    press("next")
    table.deal("AH 9D KH KS")
    press("reveal")
    both = ["round 1 seat 1 main net 1500", "round 2 seat 2 main net 3000"]
    assert second.printed(2) == both
    first.process.send_signal(signal.SIGCONT)
    assert first.printed(2) == both


def test_it_says_why_when_it_cannot(table, start):
    stopped = {"The broker refuses chips: Not authorized": start(password_of="pit")}
    stopped["keeps the journal"] = start("--journal", "another")
    trying = {
        "Nothing from croupier/t-2/state": start(table="t-2"),
        "No answer to bet": start("--bet", "1", "1000", user="dealer-1"),
        "No connection to": start("--port", str(reserved_port())),
        "The table refuses bet": start("--bet", "1", "1"),
    }
    for words, sample in (stopped | trying).items():
        sample.says(words)
    assert [sample.process.wait(30) for sample in stopped.values()] == [1, 1]
