import pytest
from typer.testing import CliRunner

from croupier.cli import app
from croupier.config.reading import ConfigError, load
from croupier.config.table import TableConfig
from croupier_drivers.ports.link import Framing
from tests.support.programs import ROOT

SIGHT = (ROOT / "config/blackjack-sight.toml").read_text()
READERS = 'wiring = ["1.main", "2.main", "3.main"'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.toml"


def test_readers_are_wired_from_address_1_at_their_makers_settings(path):
    text = SIGHT.replace('baud = 38400\nparity = "even"\n', "").replace(READERS, 'wiring = ["", "2.Main", ""')
    path.write_text(text)
    config = load(path, TableConfig)
    (bus,) = config.reader_buses()
    assert (bus.baud, bus.framing, config.shoe.framing) == (38400, Framing("even", 1), Framing("none", 1))
    assert bus.spots == {seat: f"{seat}.main" for seat in (2, 4, 5, 6, 7)}


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('[chips]\ninventory = "chips.csv"', "", r"Add \[chips\]"),
        (READERS, 'wiring = ["1.hit"', r"chip_readers\[1\].wiring: '1.hit' is no bet spot"),
        (READERS, 'wiring = ["4.main"', "names '4.main' twice"),
        ("usb-readers", "usb-rs485", "also the port of the sensors"),
        ("usb-readers", "usb-scanner", "also the port of the shoe"),
        ('"even"', '"mark"', 'parity = "mark" .* "none", "even" or "odd"'),
        ("baud = 38400", "stop_bits = 3", "stop_bits = 3 is out of range"),
        ("baud = 38400", "baud = true", "baud = true is not a number"),
        ("unit = 3", 'unit = 3\nparity = "odd"', r"sensors\[3\].parity .* differs on a shared port"),
    ],
)
def test_an_error_names_the_key_and_the_cause(path, old, new, said):
    assert old in SIGHT
    path.write_text(SIGHT.replace(old, new))
    with pytest.raises(ConfigError, match=said):
        load(path, TableConfig)


def test_check_counts_the_chips_and_names_a_bad_row(path):
    result = CliRunner().invoke(app, ["check", str(ROOT / "config/blackjack-sight.toml")])
    assert (result.exit_code, "2.50 × 3" in result.output) == (0, True)
    path.write_text(SIGHT)
    path.with_name("chips.csv").write_text("uid,value\n1.6E+15,5\n")
    result = CliRunner().invoke(app, ["check", str(path)])
    assert (result.exit_code, "chips.csv, line 2" in result.output) == (2, True)
