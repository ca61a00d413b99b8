"""A bridge is proved by a round trip, whatever its link says."""

import signal

import pytest

from croupier.config.broker import Access
from croupier.doctor.computer.broker_check import check_broker
from tests.floor.site import Site
from tests.support.programs import wait_for

pytestmark = pytest.mark.needs("mosquitto")


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path) as made:
        yield made


def bridge(clinic, site):
    config = clinic.configure(mqtt={"port": site.ports["t-1"]})
    findings = check_broker(config, site.access("t-1", "t-1"), Access("", 0), running=False)
    return next(each for each in findings if each.subject == "floor")


def test_a_frozen_bridge_fails_though_its_link_says_1(clinic, site):
    site.start("floor", "t-1")
    site.await_bridge("t-1")
    assert bridge(clinic, site).level == "ok"
    site.brokers["floor"].process.send_signal(signal.SIGSTOP)
    found = bridge(clinic, site)
    assert (found.level, "calls itself up" in found.text) == ("FAIL", True)


def test_files_from_before_the_echo_still_bridge_and_are_called_unproved(clinic, site):
    for path in site.out.glob("**/mosquitto/*"):
        path.write_text("".join(line for line in path.read_text().splitlines(True) if "croupier-echo" not in line))
    site.start("floor", "t-1")
    site.await_bridge("t-1")
    found, ear = bridge(clinic, site), site.client("t-1", "t-1")
    assert (found.level, "Run `croupier floor` again" in found.text) == ("warn", True)
    site.brokers["floor"].stop()
    wait_for(lambda: ear.last("croupier/t-1/link") == b"0")
    assert "The bridge is down" in bridge(clinic, site).text
