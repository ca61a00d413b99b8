"""French casino stud poker: each player against the bank."""

from types import MappingProxyType

from croupier.games.game import Game
from croupier.games.stud.placard import placard, review
from croupier.games.stud.round import StudRound
from croupier.games.stud.rules import Rules
from croupier.games.stud.spec import SPEC
from croupier.games.stud.states import FLOW
from croupier.games.terms import Chips, Placard, Review
from croupier.words import Words


class Stud(Game[Rules]):
    spec = SPEC
    title = Words("Casino stud poker", "Stud poker de casino")
    strategy = "Raises on A-K-J-8-3 or better. Where cards are sold, buys to four of a suit or an open straight."
    rules_model = Rules
    flow = FLOW
    moves = ("fold", "buy", "reveal", "discard")
    names = MappingProxyType(
        {
            "ante": Words("Ante", "Mise"),
            "bonus": Words("Bonus", "Bonus"),
            "raise": Words("Raise", "Relance"),
            "purchase": Words("Purchase", "Achat"),
        }
    )
    main_spot = "ante"
    opening_spots = ("ante", "bonus")
    later_spots = ("raise",)
    decision_spots = MappingProxyType({"fold": "raise"})

    @property
    def decks(self) -> int:
        return 1

    @property
    def burn(self) -> int:
        return self.rules.burn

    @property
    def shuffles_each_round(self) -> bool:
        return True

    def start(self, chips: Chips) -> StudRound:
        return StudRound(self.rules, self.limits, chips)

    def placard(self) -> Placard:
        return placard(self.rules)

    def review(self) -> Review:
        return review(self.rules)
