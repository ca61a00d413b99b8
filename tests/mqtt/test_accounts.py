"""Passwords and TLS, on Mosquitto."""

import subprocess
from contextlib import closing

import pytest

from croupier.config.broker import MqttSection
from tests.support.certificates import certify
from tests.support.live import LiveTable
from tests.support.mosquitto import Mosquitto
from tests.support.programs import find_program, wait_for

pytestmark = pytest.mark.needs("mosquitto")


@pytest.fixture
def secured(tmp_path):
    """A broker that wants a password and a certificate, and the settings that satisfy it."""
    server, table = certify(tmp_path / "broker"), certify(tmp_path / "table")
    passwords, password = tmp_path / "passwords", tmp_path / "password"
    subprocess.run([find_program("mosquitto_passwd"), "-c", "-b", passwords, "t-1", "é secret"], check=True)
    password.write_bytes("\ufeffé secret\r\n".encode())
    tls = f"cafile {table['ca_file']}\ncertfile {server['cert_file']}\nkeyfile {server['key_file']}\n"
    with Mosquitto(tmp_path, f"{tls}require_certificate true\npassword_file {passwords}\n") as broker:
        files = table | {"password_file": str(password), "ca_file": server["ca_file"]}
        yield {"port": broker.port, "username": "t-1"} | files


def test_a_round_with_a_password_and_certificates(tmp_path, secured):
    with LiveTable(tmp_path, secured["port"], mqtt=secured, access=MqttSection(**secured).access()) as table:
        table.bet(1, 10)
        table.deal("AS 9H KD KC")
        assert table.of_type("payout")[0]["net"] == 1500


@pytest.mark.parametrize(
    ("wrong", "said"), [("username", "check the username and password"), ("ca_file", "TLS failed")]
)
def test_a_refusal_is_logged_with_its_remedy_and_the_table_runs_on(tmp_path, secured, wrong, said):
    settings = secured | {wrong: secured["cert_file"]}
    with closing(LiveTable(tmp_path, secured["port"], mqtt=settings, access=MqttSection(**secured).access())) as table:
        table.launch()
        wait_for(lambda: said in table.log)
        assert table.process.poll() is None
        assert "secret" not in table.log
