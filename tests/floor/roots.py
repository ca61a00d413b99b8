"""Folders that stand in for computers, and a bundle to install in them."""

import hashlib
import platform
import shutil
import signal
import sys
import sysconfig
import tarfile
import venv
import zipfile
from pathlib import Path

from croupier import __version__
from tests.floor import systemctl
from tests.support.programs import ROOT

SOURCES = (ROOT / "controller/croupier", ROOT / "drivers/croupier_drivers")
UNITS = ("croupier-table", "croupier-display", "croupier-pit", "mosquitto")


class Root:
    """As a context manager it ends whatever its stand-in for systemctl has started."""

    def __init__(self, path):
        self.path = path
        for folder in ("bin", "run"):
            (path / folder).mkdir(parents=True)
        (path / "bin/systemctl").write_text(f'#!/bin/sh\nexec {sys.executable} -IS {systemctl.__file__} {path} "$@"\n')
        (path / "bin/systemctl").chmod(0o755)

    def __truediv__(self, name):
        return self.path / name

    def pid(self, unit):
        return systemctl.pid_of(self.path, unit)

    def calls(self):
        """Those since it was last asked."""
        file = self / "run/calls"
        calls = file.read_text().splitlines() if file.exists() else []
        file.unlink(missing_ok=True)
        return calls

    def die(self):
        for unit in UNITS:
            systemctl.stop(self.path, unit, signal.SIGKILL)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.die()


def copy_of_the_source(folder):
    """Gives the copied packages. Their bytecode comes along, so that it need not be compiled again."""
    return [shutil.copytree(each, folder / each.name) for each in SOURCES]


def python_that_lends_pip(folder):
    """Gives a Python whose new environments share one pip, since installing pip takes five seconds in each.

    It runs Ansible's modules through `module_python.py`. tests/systemd/test_bundle.py runs the installer with an
    ordinary Python.
    """
    venv.create(folder, with_pip=True)
    (packages,) = folder.glob("lib/python*/site-packages")
    (bytecode := folder / "bytecode").mkdir()
    (python := folder / "python").write_text(
        f"""#!/bin/sh
        [ $# != 0 ] || exec {sys.executable} -P {Path(__file__).with_name("module_python.py")} {bytecode}
        [ "$1 $2" = "-m venv" ] || exec {sys.executable} "$@"
        {sys.executable} -m venv --without-pip "$3" && echo {packages} >"$3/{packages.relative_to(folder)}/pip.pth"
        """
    )
    python.chmod(0o755)
    return python


def make_bundle(folder, sources=SOURCES):
    """Gives the folder of a bundle, and leaves its tar beside it.

    It has the real scripts and the real program. Building the other wheels would need PyPI, so a path file leads to
    the packages of this environment.
    """
    bundle = folder / "croupier-test"
    shutil.copytree(ROOT / "systemd", bundle / "systemd")
    for name in ("docs", "config", "wheels"):
        (bundle / name).mkdir()
    about = f"croupier-{__version__}.dist-info"
    with zipfile.ZipFile(wheel := bundle / f"wheels/croupier-{__version__}-py3-none-any.whl", "w") as packed:
        for source in sources:
            for file in source.rglob("*"):
                if file.is_file() and "__pycache__" not in file.parts:
                    packed.write(file, file.relative_to(source.parent))
        packed.writestr("others.pth", sysconfig.get_path("purelib"))
        packed.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: croupier\nVersion: {__version__}\n")
        packed.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        packed.writestr(f"{about}/entry_points.txt", "[console_scripts]\ncroupier = croupier.cli:main\n")
        packed.writestr(f"{about}/RECORD", "")
    lists = dict.fromkeys(("table.txt", "postgres.txt", "deploy.txt"), "") | {
        "target": f"ARCH={platform.machine()} FOR_PYTHON={sys.version_info.major}.{sys.version_info.minor}",
        "own.txt": f"./wheels/{wheel.name} --hash=sha256:{hashlib.sha256(wheel.read_bytes()).hexdigest()}",
    }
    for name, text in lists.items():
        (bundle / "wheels" / name).write_text(text)
    with tarfile.open(Path(f"{bundle}.tar"), "w") as tar:
        tar.add(bundle, bundle.name)
    return bundle
