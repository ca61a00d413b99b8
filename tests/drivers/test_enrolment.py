from concurrent.futures import ThreadPoolExecutor

import pytest

from croupier.config.devices import ChipsSection
from croupier_drivers.inventory import enrolment
from croupier_drivers.inventory.enrolment import enrol
from croupier_drivers.inventory.loading import InventoryError

OLD, NEW = 0xE004010000000001, 0xE004010000000002


@pytest.fixture
def file(tmp_path):
    return ChipsSection(inventory=tmp_path / "chips.csv").file("CAD")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("before", "added"),
    [
        (f"Jetons à 5 €\r\nValeur;Note;UID\r\n5;été;{OLD:X}", f"\r\n5.00;;{NEW:X}\r\n"),
        (f"{OLD:X},5\n", f"{NEW:X},5.00\n"),
    ],
)
def test_rows_are_added_once_in_the_files_own_form(file, before, added, encoding):
    file.path.write_bytes(before.encode(encoding))
    file.path.chmod(0o640)
    assert [enrol(file, [OLD, NEW], "5.00"), enrol(file, [NEW], "5.00")] == [1, 0]
    assert file.path.read_bytes() == (before + added).encode(encoding)
    assert (file.path.stat().st_mode & 0o777, list(file.path.parent.iterdir())) == (0o640, [file.path])


@pytest.mark.parametrize(
    ("before", "words"),
    [
        (f"{OLD:X},25\n", "at another value"),
        ("uid,value\n1.6E+15,5\n", "line 2"),
        (f'uid,value,note\n{OLD:X},5,"open\n', "would be misread"),
    ],
)
def test_a_refusal_changes_nothing(file, before, words):
    file.path.write_text(before)
    with pytest.raises(InventoryError, match=words):
        enrol(file, [OLD, NEW], "5")
    assert file.path.read_text() == before


def test_a_row_that_an_editor_saves_meanwhile_is_not_lost(file, monkeypatch):
    monkeypatch.setattr(enrolment.shutil, "copymode", lambda *_: file.path.write_text(f"{OLD:X},5\n"))
    with pytest.raises(InventoryError, match="has just changed"):
        enrol(file, [NEW], "5")
    assert file.path.read_text() == f"{OLD:X},5\n"


def test_enrolments_at_once_make_a_new_file_and_lose_no_row(file):
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda number: enrol(file, [OLD, NEW + number], "5"), range(8))) == 9
    assert file.read().counts() == {500: 9}
