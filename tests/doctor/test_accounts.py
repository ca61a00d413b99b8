"""A live table's broker must have accounts."""

import pytest

from croupier.config.table import TableConfig
from croupier.doctor.computer.broker_check import check_broker
from tests.floor.guarded import Guarded
from tests.support.configs import sections
from tests.support.programs import reserved_port


def failures(mqtt):
    config = TableConfig.model_validate(sections(sensors=False, mqtt=mqtt))
    findings = check_broker(config, config.mqtt.access(), config.display.access(config.mqtt), running=False)
    return {each.subject: each.text for each in findings if each.level == "FAIL"}


@pytest.mark.needs("mosquitto")
@pytest.mark.parametrize(
    ("anonymous", "named", "failed"),
    [(False, True, []), (True, True, ["accounts"]), (True, False, ["accounts"]), (False, False, ["broker"])],
)
def test_only_a_broker_that_wants_an_account_passes_and_only_with_one(tmp_path, anonymous, named, failed):
    with Guarded(tmp_path, anonymous=anonymous) as broker:
        found = failures(broker.mqtt if named else {"port": broker.port})
    assert list(found) == failed
    assert all("sudo croupier staff" in text for text in found.values())


def test_the_embedded_broker_fails():
    assert list(failures({"port": reserved_port(), "embedded": True})) == ["accounts"]
