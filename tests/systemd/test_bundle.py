"""install.sh on a bundle of one toy wheel. Building a real one needs PyPI."""

import hashlib
import os
import platform
import select
import shutil
import socket
import subprocess
import sys
import zipfile

import pytest

from tests.support.programs import ROOT

HERE = f"ARCH={platform.machine()} FOR_PYTHON={sys.version_info.major}.{sys.version_info.minor}"
TOY = {
    "toy.py": "def main(): print('a toy')",
    "toy-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: toy\nVersion: 1\n",
    "toy-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "toy-1.dist-info/entry_points.txt": "[console_scripts]\ncroupier = toy:main\n",
    "toy-1.dist-info/RECORD": "",
}


@pytest.fixture
def bundle(tmp_path):
    bundle = tmp_path / "bundle"
    shutil.copytree(ROOT / "systemd", bundle / "systemd")
    for folder in ("docs", "config", "wheels"):
        (bundle / folder).mkdir()
    with zipfile.ZipFile(wheel := bundle / "wheels/toy-1-py3-none-any.whl", "w") as packed:
        for name, text in TOY.items():
            packed.writestr(name, text)
    locked = f"toy==1 --hash=sha256:{hashlib.sha256(wheel.read_bytes()).hexdigest()}"
    for name, text in {"target": HERE, "table.txt": locked, "own.txt": ""}.items():
        (bundle / "wheels" / name).write_text(text)
    return bundle


def install(bundle, **environment):
    environment |= {"DESTDIR": str(bundle.parent / "root"), "PYTHON": sys.executable}
    script = bundle / "systemd/install.sh"
    return subprocess.run([script], env=os.environ | environment, capture_output=True, text=True, timeout=120)


def test_a_bundle_is_installed_with_no_call_to_a_server_that_pip_is_told_of(bundle, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/"
        (tmp_path / "pip.conf").write_text(f"[global]\nfind-links = {url}\nretries = 0\ntimeout = 1\n")
        done = install(bundle, PIP_CONFIG_FILE=str(tmp_path / "pip.conf"), PIP_INDEX_URL=url, PIP_FIND_LINKS=url)
        assert done.returncode == 0, done.stderr
        assert not select.select([server], [], [], 0)[0]
    assert subprocess.check_output([tmp_path / "root/opt/croupier/current/bin/croupier"]) == b"a toy\n"


def test_a_bundle_for_another_computer_is_refused_with_the_command_for_this_one(bundle, tmp_path):
    (bundle / "wheels/target").write_text("ARCH=aarch64 FOR_PYTHON=3.99")
    done = install(bundle)
    assert done.returncode == 1
    assert done.stderr.endswith(f"make bundle {HERE}\n")
    assert not list((tmp_path / "root/opt/croupier").iterdir())


@pytest.mark.parametrize(("target", "remedy"), [(("arm64", "3.11"), "uname -m"), (("aarch64", "3.11.2"), "two parts")])
def test_a_target_that_cannot_be_bundled_is_refused_with_the_remedy(target, remedy):
    done = subprocess.run([ROOT / "systemd/bundle.sh", *target], capture_output=True, text=True)
    assert done.returncode == 1
    assert remedy in done.stderr
