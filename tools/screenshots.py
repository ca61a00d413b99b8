"""`python -m tools.screenshots` remakes docs/images. With a folder, it puts every display scene there."""

import sys
import tempfile
from itertools import chain
from pathlib import Path

from tests.display.scenes import GAMES
from tests.display.tour import tour, tour_of_moments
from tests.support.browser import LARGE, SMALL, chromium
from tests.support.mosquitto import Mosquitto
from tests.support.programs import ROOT
from tools.pit_pictures import pit_pictures

IMAGES = ROOT / "docs/images"
IN_THE_MANUAL = {
    "blackjack-four-hands-dealer-en": "dealer.png",
    "asking-dealer-en": "question.png",
    "behind-paying-dealer-en": "behind.png",
}
MANUALS_SIZE = (1200, 720)


def shoot(screen, size, path):
    screen.resize(size)
    screen.page.screenshot(path=path)
    print(path, *screen.overflows(), sep="\n    ")


def main(out):
    with tempfile.TemporaryDirectory() as folder, Mosquitto(Path(folder)) as broker, chromium() as browser:
        games, languages = (GAMES, ("en", "fr")) if out else (["blackjack"], ("en",))
        tours = [tour(browser, Path(folder, game), broker.port, game, languages) for game in games]
        for name, screen in chain(*tours, tour_of_moments(browser, Path(folder), languages)):
            if out:
                for size in (LARGE, SMALL):
                    shoot(screen, size, out / f"{name}-{size[0]}.png")
            elif name in IN_THE_MANUAL:
                shoot(screen, MANUALS_SIZE, IMAGES / IN_THE_MANUAL[name])
        for name, screen in () if out else pit_pictures(browser, Path(folder)):
            screen.page.screenshot(path=IMAGES / f"{name}.png")
            print(IMAGES / f"{name}.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
