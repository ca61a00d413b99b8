"""Nothing scrolls, sticks out or is cut off in any phase, in either language."""

import pytest
from playwright.sync_api import expect

from croupier.table.view.prompts import _HOLDS
from tests.display.scenes import GAMES
from tests.display.tour import tour, tour_of_moments
from tests.support.browser import LARGE, SMALL

pytestmark = pytest.mark.needs("chromium")

SHOW_RULE = """async (index) => {
  const { switchLanguage } = await import("/web/language.js");
  Date.now = () => index * 6000;
  switchLanguage();
  switchLanguage();
}"""
TOO_SMALL = """() => [...document.querySelectorAll(".line *")]
  .filter((part) => parseFloat(getComputedStyle(part).fontSize) < 12)
  .map((part) => `${part.textContent} is under 12 px`)"""
HEADINGS_APART = """() => {
  const [first, second] = [...document.querySelectorAll("#pays th")].slice(-2).map((heading) => {
    const words = new Range();
    words.selectNodeContents(heading);
    return words.getBoundingClientRect();
  });
  return second.left - first.right;
}"""


def with_each_hold(screen, language):
    """Some holds cannot be caused at will, so their words are put in place of those on show."""
    for hold, texts in _HOLDS.items():
        for selector, words in zip(("#hold h1", "#hold p"), texts, strict=True):
            screen(selector).evaluate("(node, text) => (node.textContent = text)", getattr(words, language))
        yield hold


def with_each_rule(screen):
    """The clock chooses the rule on show, and a change of language draws it at once."""
    for index in range(int(screen("#rules small").inner_text().partition("/")[2])):
        screen.page.evaluate(SHOW_RULE, index)
        expect(screen("#rules small")).to_contain_text(f"{index + 1} /")
        yield index


@pytest.mark.parametrize("game", GAMES)
def test_every_scene_fits(browser, tmp_path, mosquitto, game):
    faults = {}
    for name, screen in tour(browser, tmp_path, mosquitto.port, game):
        faults[name, SMALL] = screen.overflows()
        if "interrupted-dealer" in name:
            faults |= {(name, hold): screen.overflows() for hold in with_each_hold(screen, name[-2:])}
        if "paying-players" in name:
            faults |= {(name, rule): screen.overflows() for rule in with_each_rule(screen)}
        # A larger screen is the same layout scaled and a little wider, and is slow to draw without a GPU.
        if name.endswith(("paying-dealer-fr", "paying-players-fr", "split-players-fr")):
            screen.resize(LARGE)
            faults[name, LARGE] = screen.overflows()
            screen.resize(SMALL)
    assert len(faults) > 40
    assert {scene: found for scene, found in faults.items() if found} == {}


def test_every_moment_fits(browser, tmp_path):
    faults = {}
    for name, screen in tour_of_moments(browser, tmp_path):
        faults[name] = screen.overflows() + screen.page.evaluate(TOO_SMALL)
    assert len(faults) > 40
    assert {moment: found for moment, found in faults.items() if found} == {}


def test_the_headings_of_a_french_pay_table_stand_apart(stud, open_stage):
    assert open_stage(stud, "/players?lang=fr").page.evaluate(HEADINGS_APART) >= 8
