"""Each computer's folder, installed under DESTDIR."""

import os
import re
import subprocess

import pytest

from tests.floor.test_files import write

FLOOR = {"host": "floor.test"}
DROP_IN = "etc/systemd/system/mosquitto.service.d/croupier.conf"


def install(folder, computer):
    root = folder / "root"
    subprocess.run(
        ["sh", folder / "out" / computer / "install.sh"], env=os.environ | {"DESTDIR": str(root)}, check=True
    )
    return root


@pytest.mark.parametrize("computer", ["floor", "tables/t-1"])
@pytest.mark.parametrize("earlier", ["etc/mosquitto/croupier", "elsewhere"])
def test_all_that_mosquitto_reads_lies_under_conf_d_where_apparmor_allows_it(tmp_path, computer, earlier):
    write(tmp_path, FLOOR)
    (tmp_path / "root" / earlier).mkdir(parents=True)
    (tmp_path / "root" / earlier / "acl").write_text("old")
    for _ in range(2):
        root = install(tmp_path, computer)
    (settings,) = (root / "etc/mosquitto/conf.d").glob("*.conf")
    named = [root / path for path in re.findall(r"(?m) /(etc/.*)$", settings.read_text())]
    assert len(named) >= 3
    for path in (settings, *named):
        assert path.resolve().is_relative_to(root / "etc/mosquitto/conf.d")
        assert path.read_bytes() == (tmp_path / "out" / computer / "mosquitto" / path.name).read_bytes()
    assert [
        path for path in (*named, settings, *root.glob("etc/croupier/*.password")) if path.stat().st_mode & 0o007
    ] == []
    assert (root / DROP_IN).exists() == (computer == "floor")


@pytest.mark.needs("systemd-analyze")
@pytest.mark.parametrize("listen", [{}, {"listen": "10.0.0.2"}])
def test_the_floors_broker_has_files_enough_and_waits_only_for_an_address_of_its_own(tmp_path, listen):
    write(tmp_path, FLOOR | listen)
    drop_in = install(tmp_path, "floor") / DROP_IN
    assert "\nLimitNOFILE=16384\n" in drop_in.read_text()
    assert drop_in.read_text().count("=network-online.target") == 2 * len(listen)
    unit = drop_in.parent.with_suffix("")
    unit.write_text("[Service]\nExecStart=/bin/true\n")
    subprocess.run(["systemd-analyze", "verify", "--recursive-errors=no", unit], check=True)


def test_a_pit_beside_another_broker_gets_only_its_own_files(tmp_path):
    write(tmp_path, FLOOR | {"tls": False, "external": True})
    root = install(tmp_path, "floor")
    assert {path.name for path in root.rglob("*") if path.is_file()} == {"pit.password", "roster.json"}
