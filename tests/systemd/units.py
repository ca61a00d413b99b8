"""Reading the unit files."""

from tests.support.programs import ROOT

FOLDER = ROOT / "systemd"
PROGRAMS = ("table", "display", "pit")


def text_of(name):
    return (FOLDER / f"croupier-{name}.service").read_text()


def values(name, key):
    lines = [line.partition("=")[2] for line in text_of(name).splitlines() if line.startswith(f"{key}=")]
    return [word for line in lines for word in line.split()]
