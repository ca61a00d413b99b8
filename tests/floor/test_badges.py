"""The badges' files. What a scan does is in tests/display/test_scans.py."""

from croupier.floor.badges import badge_text
from tests.floor.site import PEOPLE
from tests.floor.test_files import files, write


def test_a_lost_badge_is_replaced_alone_and_a_leavers_is_deleted(tmp_path):
    write(tmp_path)
    before = files(tmp_path / "out/badges")
    assert set(before) == {f"{each['name']}.html" for each in PEOPLE if each["role"] not in ("platform", "pit")}
    (tmp_path / "out/passwords/supervisor-1.password").unlink()
    said = write(tmp_path, people=PEOPLE[1:])
    after = files(tmp_path / "out/badges")
    assert {name for name in before if after.get(name) != before[name]} == {"supervisor-1.html", "dealer-1.html"}
    assert "dealer-1.html" not in after
    assert f"New badges to print, from {tmp_path / 'out/badges'}: supervisor-1." in said


def test_a_badge_has_only_letters_that_no_common_layout_moves():
    text = badge_text("dealer", "Zoé 1", "".join(map(chr, range(32, 256))))
    assert set(text) <= set("BCDEFGHIJKLNOPRSTUVX")


def test_a_badge_shows_its_name_as_text_beside_its_code(tmp_path):
    write(tmp_path, people=[*PEOPLE, {"name": "D'Arcy", "role": "supervisor"}])
    page = (tmp_path / "out/badges/D'Arcy.html").read_text()
    assert "<h1>D&#39;Arcy</h1><p>Supervisor · " in page
    assert "\n<svg " in page
