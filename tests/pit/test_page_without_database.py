"""`croupier pit` as a process on PostgreSQL, and its page in Chromium, while the server goes and comes back."""

import pytest
from playwright.sync_api import expect

from tests.pit.floors import win
from tests.pit.stage import Stage

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("mosquitto")]


def test_the_page_and_the_metrics_say_so_and_the_floor_stays_live(tmp_path, postgres, database):
    (tmp_path / "archive.password").write_text(database.password)
    with Stage(tmp_path, archive=database.url, archive_password_file="archive.password") as stage:
        postgres.stop()
        table, screen = stage.table(), stage.screen
        with stage.playing(table):
            win(table)
        expect(screen("#banner")).to_contain_text("No link to the archive’s database")
        expect(screen(f".tile[data-table={table.id}]")).to_contain_text("Round 2")
        metrics, refusal = (stage.get(path).text() for path in ("/metrics", "/pit/data/tables"))
        assert "croupier_archive_connected 0" in metrics
        assert "out of reach" in refusal
        postgres.start()
        expect(screen("#banner")).to_be_empty()
        stage.archived(table)
        assert table.id in stage.get("/pit/data/tables").json()["tables"]
    assert database.password not in stage.pit.log + metrics + refusal
    assert "Traceback" not in stage.pit.log
