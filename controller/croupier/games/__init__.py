"""The games that a table can run. A new game is a folder and an entry here."""

from typing import Final

from croupier.games.baccarat import Baccarat
from croupier.games.blackjack import Blackjack
from croupier.games.game import AnyGame
from croupier.games.stud import Stud
from croupier.games.three_card import ThreeCard

GAMES: Final[dict[str, type[AnyGame]]] = {game.spec.name: game for game in (Blackjack, Stud, Baccarat, ThreeCard)}
