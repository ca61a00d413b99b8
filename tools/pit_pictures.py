"""The scenes that the pit's manual shows, on the demo's floor."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support.browser import LARGE, Screen, Served
from tools.day_picture import day_picture

DESK = (1440, 810)


@contextmanager
def floor_of(browser, folder, tables, size, query=""):
    demo = Served(folder / "demo.log", "demo", "--tables", str(tables), "--port", "0", "--no-browser")
    with demo, Screen(browser, f"{demo.url}/pit{query}", size, record=False) as screen:
        expect(screen.live()(".tile")).to_have_count(tables, timeout=120_000)
        expect(screen(".tile").filter(has_not_text="Dealer")).to_have_count(0, timeout=120_000)
        expect(screen("#floor")).not_to_contain_text("to fetch", timeout=120_000)
        yield screen


def pit_pictures(browser, folder):
    """Yields a name and a screen for each picture."""
    with floor_of(browser, folder, 4, DESK) as screen:
        screen("[data-table=bj-01][data-need=held]").click()
        expect(screen("#panel .card").first).to_be_visible()
        screen("[data-remedy=ruling]").click()
        yield "pit", screen
        screen.page.evaluate("location.hash = 'rounds?table=bj-01&round=20'")
        expect(screen(".cloth .card").first).to_be_visible()
        yield "pit-replay", screen
        screen("[data-view=reports]").click()
        expect(screen("#dealers tbody tr")).to_have_count(8)
        yield "pit-reports", screen
    with floor_of(browser, folder, 200, LARGE, "?lang=fr") as screen:
        yield "pit-200", screen
    with day_picture(browser, folder / "day", DESK) as screen:
        yield "pit-day", screen
