"""The games that a table can run. A new game is a folder and a line here."""

from typing import Any, Final

from croupier.games.blackjack import Blackjack
from croupier.games.game import Game
from croupier.games.stud import Stud

GAMES: Final[dict[str, type[Game[Any]]]] = {
    "blackjack": Blackjack,
    "stud": Stud,
}
