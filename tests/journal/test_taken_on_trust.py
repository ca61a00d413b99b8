"""Journals that commit b4334cf wrote, cut off in rounds that today's table would have doubted. They come back whole."""

import tarfile
from pathlib import Path

import pytest

from tests.support.virtual import VirtualTable

ARCHIVE = Path(__file__).parent / "formats/2-on-trust.tar.xz"


@pytest.mark.parametrize(
    ("name", "game", "nets"),
    [
        pytest.param("bj_slow", "blackjack", None, id="the dealer's card came late"),
        pytest.param("bj_slow_paid", "blackjack", [1000], id="it came late, and settled the round"),
        pytest.param("bac_slow_paid", "baccarat", [1000], id="a third card came late"),
        pytest.param("bac_nat", "baccarat", [1000], id="a natural was paid at once"),
        pytest.param("bac_disp", "baccarat", [1000], id="a sensor missed a bet"),
        pytest.param("dip", "blackjack", [2000], id="a reading dipped at the first card"),
    ],
)
def test_what_was_published_stands(tmp_path, caplog, name, game, nets):
    path = tmp_path / "journal"
    with tarfile.open(ARCHIVE) as archive:
        path.write_bytes(archive.extractfile(f"{name}.sqlite3").read())
    table = VirtualTable(path, game, sensors=False)
    if nets is None:
        table.do("resume")
    assert (table.phase, [line.net for line in table.view.payouts]) == ("paying" if nets else "playing", nets or [])
    assert (table.of_type("payout"), caplog.text) == ([], "")
    table.close()
