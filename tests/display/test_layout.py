"""Nothing scrolls, sticks out or is cut off in any phase, in either language."""

import pytest

from croupier.table.prompts import _HOLDS
from tests.display.scenes import GAMES
from tests.display.tour import tour
from tests.support.browser import LARGE, SMALL

pytestmark = pytest.mark.needs("chromium")


def with_each_hold(screen, language):
    """Some holds cannot be caused at will, so their words are put in place of those on show."""
    for hold, texts in _HOLDS.items():
        for selector, words in zip(("#hold h1", "#hold p"), texts, strict=True):
            screen(selector).evaluate("(node, text) => (node.textContent = text)", getattr(words, language))
        yield hold


@pytest.mark.parametrize("game", GAMES)
def test_every_scene_fits(browser, tmp_path, mosquitto, game):
    faults = {}
    for name, screen in tour(browser, tmp_path, mosquitto.port, game):
        faults[name, SMALL] = screen.overflows()
        if "interrupted-dealer" in name:
            faults |= {(name, hold): screen.overflows() for hold in with_each_hold(screen, name[-2:])}
        # A larger screen is the same layout scaled and a little wider, and is slow to draw without a GPU.
        if name.endswith(("paying-dealer-fr", "paying-players-fr", "split-players-fr")):
            screen.resize(LARGE)
            faults[name, LARGE] = screen.overflows()
            screen.resize(SMALL)
    assert len(faults) > 40
    assert {scene: found for scene, found in faults.items() if found} == {}
