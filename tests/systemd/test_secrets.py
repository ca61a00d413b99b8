"""Each unit's own command, with root's files out of its reach but for those that the unit hands over."""

import os
import select
import subprocess
from pathlib import Path

import pytest

from croupier.config.broker import MqttSection
from croupier.config.display import DisplaySection
from croupier.config.pit import PitConfig
from croupier.config.reading import ConfigError, load
from croupier.config.table import TableConfig
from croupier.section import Section
from tests.support.certificates import certify
from tests.support.configs import sections, toml
from tests.support.programs import CROUPIER, ROOT, reserved_port, wait_for
from tests.systemd.units import PROGRAMS, values


def hand_over(name, secrets, folder):
    """As systemd does: each file that is there, and the unit's stand-in for one that is not."""
    folder.mkdir()
    stand_ins = dict(line.split(":") for line in values(name, "SetCredential"))
    for line in values(name, "LoadCredential"):
        credential, source = line.split(":")
        assert source == f"/etc/croupier/{credential}"
        (folder / credential).write_text(secrets.get(credential, stand_ins[credential].replace(r"\n", "\n")))
    return str(folder)


def write_configs(folder):
    """They name every secret that they can. Gives each one's text, and leaves none in the folder."""
    pem = {key: Path(path).read_text() for key, path in certify(folder / "made").items()}
    (folder / "public.pem").write_text(pem["cert_file"])
    secrets = {"ca.pem": pem["ca_file"]}

    def secret(key, name):
        secrets[name] = pem.get(key, "a password\n")
        return {key: name}

    def pages(name):
        return {"port": reserved_port(), "cert_file": "public.pem"} | secret("key_file", f"{name}.key")

    def account(name):
        return {"username": name} | secret("password_file", f"{name}.password")

    def broker(name, key):
        tls = {"ca_file": "ca.pem", "cert_file": "public.pem"} | secret("key_file", key)
        return {"port": reserved_port()} | account(name) | tls

    table = sections(sensors=False, mqtt=broker("table", "table.key"))
    (folder / "table.toml").write_text(toml(table | {"display": pages("display") | account("display")}))
    archive = {"archive": f"postgresql://pit@127.0.0.1:{reserved_port()}/casino"}
    archive |= secret("archive_password_file", "archive.password")
    archive |= secret("notify_file", "notify")
    secrets["notify"] = f"json://127.0.0.1:{reserved_port()}/\n"
    pit = {"pit": pages("pit") | archive, "mqtt": broker("pit", "pit-mqtt.key")}
    (folder / "pit.toml").write_text(toml(pit))
    return secrets


def test_these_configs_name_every_secret_and_the_manual_says_who_is_handed_it(tmp_path):
    write_configs(tmp_path)
    for config in (load(tmp_path / "table.toml", TableConfig), load(tmp_path / "pit.toml", PitConfig)):
        for name, section in config:
            keys = section if isinstance(section, Section) else ()
            assert [f"{name}.{key}" for key, value in keys if key.endswith("_file") and not value] == []
    manual = (ROOT / "docs/install.md").read_text().splitlines()
    for name in PROGRAMS:
        (row,) = (line for line in manual if line.startswith(f"| `croupier-{name}` |"))
        handed = {f"`{line.partition(':')[0]}`" for line in values(name, "LoadCredential")}
        assert set(row.split(" | ")[3].split(", ")) == handed


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_starts_under_its_unit_with_every_file_that_its_config_can_name(tmp_path, notify, name):
    environment = {
        "CREDENTIALS_DIRECTORY": hand_over(name, write_configs(tmp_path), tmp_path / "credentials"),
        "NOTIFY_SOCKET": "@" + notify.getsockname()[1:].decode(),
    }
    _, command, config = values(name, "ExecStart")
    with subprocess.Popen([CROUPIER, command, tmp_path / Path(config).name], env=os.environ | environment) as program:
        try:
            wait_for(lambda: program.poll() is not None or select.select([notify], [], [], 0.05)[0], "its start")
            assert program.poll() is None
            assert notify.recv(64) == b"READY=1"
        finally:
            program.kill()


@pytest.mark.parametrize("namesake", [{}, {"ca.pem": "another file of that name"}])
@pytest.mark.parametrize("name", PROGRAMS)
def test_no_credential_hides_a_file_that_the_service_can_read(tmp_path, monkeypatch, name, namesake):
    ca_file = Path(certify(tmp_path)["ca_file"]).rename(tmp_path / "ca.pem")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", hand_over(name, namesake, tmp_path / "credentials"))
    assert len(MqttSection(ca_file=ca_file).tls().get_ca_certs()) == 1


def test_a_secret_that_is_not_handed_over_is_refused_with_the_names_of_those_that_are(tmp_path, monkeypatch):
    secrets = {"table.password": "a password"}
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", hand_over("display", secrets, tmp_path / "credentials"))
    shared = MqttSection(username="t-1", password_file=tmp_path / "table.password")
    with pytest.raises(ConfigError, match=r"handed only .* display\.password, .* set display\.username"):
        DisplaySection().access(shared)
    with pytest.raises(ConfigError, match=r"display\.password does not exist.* handed only"):
        DisplaySection(username="d", password_file=tmp_path / "display.password").access(shared)
    with pytest.raises(ConfigError, match=r"display\.key_file cannot be loaded.* handed only .* display\.key"):
        DisplaySection(cert_file=certify(tmp_path)["cert_file"], key_file=tmp_path / "https.key").tls()
