"""What a game declares stays in its folder."""

import re
from pathlib import Path

import croupier
import croupier_drivers
from croupier.games import GAMES

ROOT = Path(croupier.__file__).parent


def quoting_lines(paths):
    specs = [game.spec for game in GAMES.values()]
    names = {each.name for spec in specs for each in (spec, *spec.spots, *spec.stacks, *spec.decisions)}
    # Alone, or as the wiring of a spot or key. `next` is the table's own key.
    quoted = re.compile(rf"""(["'`])(\d\.|key\.)?({"|".join(names - {"next"})})\1""")
    return [
        f"{path}:{number}: {line.strip()}"
        for path in paths
        if path.suffix in (".py", ".js", ".css", ".html")
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if quoted.search(line)
    ]


def test_at_most_ten_lines_outside_the_games_quote_one():
    source = {*ROOT.rglob("*"), *Path(croupier_drivers.__file__).parent.rglob("*")}
    games = set((ROOT / "games").rglob("*"))
    assert len(quoting_lines(games)) > 10
    found = quoting_lines(sorted(source - games - {ROOT / "journal/format1.py"}))
    assert len(found) <= 10, "\n".join(found)
