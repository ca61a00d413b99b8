"""Closing a day and reading a month in Chromium, on a pit whose archive has two days."""

import pytest
from playwright.sync_api import expect

from tests.pit.day.casino import DAY, KEYS, LOSES, Casino
from tests.pit.day.test_pages import cells, saved
from tests.support.browser import LARGE, Screen, Served, chromium
from tests.support.configs import toml
from tests.support.mosquitto import Mosquitto

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.needs("mosquitto")]


@pytest.fixture
def screen(tmp_path):
    with Casino(tmp_path) as casino:
        table = casino.table().at("07:00", "open_table", 40_000).at("08:00", "buy_in", 1900).play(LOSES, 100)
        table.at("13:00", "close_table", 38_200).at("31:00", "open_table", 28_200).at("32:00", "buy_in", 100)
        table.at("37:00", "close_table", 28_100)
        casino.table("t-2").at("29:00", "open_table", 500).at("29:10", "fill", 50, slip="A")
        casino.deliver()
    with Mosquitto(tmp_path) as broker, chromium() as browser:
        config = {"pit": {"archive": "archive.sqlite3", "port": 0} | KEYS, "mqtt": {"port": broker.port}}
        (tmp_path / "pit.toml").write_text(toml(config))
        pit = Served(tmp_path / "pit.log", "pit", tmp_path / "pit.toml")
        with pit, Screen(browser, f"{pit.url}/pit#day?day={DAY}", LARGE) as made:
            made.sign_in("Ann", "any")
            yield made.live()


def test_a_day_is_closed_and_corrected_and_its_month_is_read_exported_and_printed(screen):
    expect(screen("#day .incomplete")).to_contain_text("t-2")
    screen("#close-day").click()
    expect(screen("#day dialog")).to_contain_text("CAD · Drop 1,900 · Win +100 · Variance 0")
    expect(screen("#day dialog .doubt")).to_have_count(2)
    screen("#day [data-send]").click()
    expect(screen("#day .closing")).to_contain_text("Closed by Ann")

    shift = "#day tr:has([data-table=t-1][data-shift='1'])"
    screen(f"{shift} .enter").click()
    screen("#day [name=amount]").fill("1880")
    screen.page.keyboard.press("Enter")
    screen("#day [data-send]").click()
    expect(cells(screen, shift, "corrected")).to_contain_text("Drop −20Win −20Variance −20")
    expect(cells(screen, shift, "drop", "win", "variance")).to_have_text(["1,900 keyed", "+100", "0"])
    expect(screen("#day [data-figure=win]")).to_have_text("+100Winnow +80")
    expect(screen("[data-box=entries]")).to_contain_text("The count room’s drop After the day was closed")

    screen("#day [name=day]").fill("2025-06-11")
    screen("[data-from=month]").click()
    expect(screen("#day .closing")).to_have_text("Days closed: 1 of 11")
    month = cells(screen, "#day tr:has([data-table=t-1])", "drop", "win", "hold", "while_closed")
    expect(month).to_have_text(["2,000 keyed", "+100", "5.0%", "−10,000"])
    expect(cells(screen, "[data-box=days]", "closed_by")).to_have_text(["Ann", "·"])
    row = saved(screen, "period")[0]
    assert [row[name] for name in ("from", "to", "drop", "corrected_drop")] == [
        "2025-06-01",
        "2025-06-11",
        "2000.00",
        "-20.00",
    ]
    assert [row["amount"] for row in saved(screen, "buy_ins")] == ["1900.00", "100.00"]
    screen.resize((980, 700))  # a sheet of Letter paper, on its side
    screen.page.emulate_media(media="print")
    assert screen.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
