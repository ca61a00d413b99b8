"""Walks both pages through every scene, in both languages."""

from contextlib import ExitStack

from playwright.sync_api import expect

from tests.display.scenes import GAMES, SETTINGS, SHEETS
from tests.support.browser import SMALL, Screen, display_of
from tests.support.live import LiveTable


def tour(browser, folder, port, game, languages=("en", "fr")):
    """Yields a name and a screen for each thing to look at."""
    with LiveTable(folder, port, game, **SETTINGS[game]) as table, display_of(table) as display, ExitStack() as stack:
        screens = {
            (page, language): stack.enter_context(Screen(browser, f"{display.url}/{page}?lang={language}", SMALL))
            for page in ("dealer", "players")
            for language in languages
        }
        for scene in GAMES[game](table):
            for (page, language), screen in screens.items():
                screen.live().shows(table)
                yield f"{game}-{scene}-{page}-{language}", screen
                for sheet, keys in SHEETS.get((game, scene), {}).items() if page == "dealer" else ():
                    screen.keys(*keys)
                    expect(screen("#sheet")).to_be_visible()
                    yield f"{game}-{scene}-{sheet}-{language}", screen
                    screen.keys("Escape")
                    expect(screen("#sheet")).to_be_hidden()
