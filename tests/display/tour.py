"""Walks both pages through every scene, in both languages."""

from contextlib import ExitStack, closing
from itertools import count

from playwright.sync_api import expect

from tests.display.moments import MOMENTS
from tests.display.scenes import DIALOGS, GAMES, SETTINGS
from tests.display.stage import stages
from tests.support.browser import SMALL, Screen, display_of
from tests.support.live import LiveTable
from tests.support.virtual import VirtualTable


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
                for dialog, keys in DIALOGS.get((game, scene), {}).items() if page == "dealer" else ():
                    screen.keys(*keys)
                    expect(screen("#sheet")).to_be_visible()
                    yield f"{game}-{scene}-{dialog}-{language}", screen
                    screen.keys("Escape")
                    expect(screen("#sheet")).to_be_hidden()


def tour_of_moments(browser, folder, languages=("en", "fr"), wanted=MOMENTS):
    """The same for the moments. The players' page is left out of those that differ only by the dealer's keys."""
    with stages(browser) as open_stage, ExitStack() as stack:
        numbers = count()

        def make(game, **changes):
            return stack.enter_context(closing(VirtualTable(folder / f"{next(numbers)}.sqlite3", game, **changes)))

        for name, table, keys in (moment for moments in wanted for moment in moments(make)):
            for page, language in ((p, each) for p in ("dealer", "players")[: 1 if keys else 2] for each in languages):
                screen = open_stage(table, f"/{page}?lang={language}")
                screen.keys(keys)
                yield f"{name}-{page}-{language}", screen
