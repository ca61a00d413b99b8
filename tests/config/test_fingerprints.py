"""What changes a fingerprint, and what does not."""

import json
import shutil
import subprocess

import pytest

from croupier import __version__
from croupier.config import fingerprints
from croupier.config.reading import load
from croupier.config.table import TableConfig
from tests.support.programs import CROUPIER, ROOT

EXAMPLE = (ROOT / "config/blackjack.toml").read_text()


def settings(folder, *edits):
    text = EXAMPLE
    for old, new in edits:
        assert old in text
        text = text.replace(old, new, 1)
    folder.mkdir(exist_ok=True)
    (folder / "table.toml").write_text(text)
    return fingerprints.settings_of(load(folder / "table.toml", TableConfig))


@pytest.mark.parametrize(
    "edit",
    [
        ("[rules]", "# A note.\n[rules]"),
        ('"3:2"', '"6 to 4"'),
        ("min_bet = 5", 'min_bet = "5,00"'),
        ('"CAD"', '" cad"'),
        ("decks = 6\n", ""),
    ],
)
def test_a_comment_a_spelling_a_default_and_a_folder_change_nothing(tmp_path, edit):
    assert fingerprints.of_settings(settings(tmp_path / "a", edit)) == fingerprints.of_settings(settings(tmp_path))


def test_a_change_is_named_with_both_its_values(tmp_path):
    old, new = settings(tmp_path), settings(tmp_path, ('"3:2"', '"6:5"'), ("unit = 1", "unit = 2"))
    assert fingerprints.of_settings(old) != fingerprints.of_settings(new)
    assert fingerprints.changes(old, new) == [("rules.blackjack_pays", "3:2", "6:5"), ("sensors[1].unit", 1, 2)]


def test_two_cards_swapped_in_the_codes_are_a_change(tmp_path):
    codes, edit = (
        shutil.copy(ROOT / "config/codes.csv", tmp_path / "codes.csv"),
        ("[shoe]", '[shoe]\ncodes = "codes.csv"'),
    )
    old = settings(tmp_path, edit)
    codes.write_text(codes.read_text().replace(",AS", ",?").replace(",KS", ",AS").replace(",?", ",KS"))
    assert [key for key, *_ in fingerprints.changes(old, settings(tmp_path, edit))] == ["shoe.codes"]


@pytest.mark.parametrize("example", ["blackjack", "blackjack-sight", "baccarat", "stud"])
def test_settings_come_back_the_same_from_a_journal(example):
    found = fingerprints.settings_of(load(ROOT / f"config/{example}.toml", TableConfig))
    assert json.loads(json.dumps(found)) == found


def test_no_secret_is_a_setting(tmp_path):
    found = settings(tmp_path, ("[mqtt]", '[mqtt]\nusername = "t"\npassword_file = "hunter2"'))
    assert "hunter2" not in json.dumps(found)


def test_anyone_can_work_the_software_out_with_sha256sum():
    listing = "find {} -type f -not -path '*/__pycache__/*' | LC_ALL=C sort | xargs sha256sum"
    both = f"(cd controller; {listing.format('croupier')}; cd ../drivers; {listing.format('croupier_drivers')})"
    digest = subprocess.check_output(f"{both} | sha256sum", shell=True, cwd=ROOT, text=True).split()[0]
    assert subprocess.check_output([CROUPIER, "--version"], text=True) == f"croupier {__version__}\nsoftware {digest}\n"
