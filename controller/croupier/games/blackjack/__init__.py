"""Blackjack."""

from types import MappingProxyType

from croupier.games.blackjack.placard import placard, review
from croupier.games.blackjack.round import BlackjackRound
from croupier.games.blackjack.rules import Rules
from croupier.games.blackjack.spec import SPEC
from croupier.games.blackjack.states import FLOW
from croupier.games.game import Game
from croupier.games.terms import Chips, Placard, Review
from croupier.words import Words


class Blackjack(Game[Rules]):
    spec = SPEC
    title = Words("Blackjack", "Blackjack")
    strategy = "Basic strategy by the hand's total. Insurance is always taken, and counted apart."
    rules_model = Rules
    flow = FLOW
    moves = ("next", "stand", "double", "split", "reveal")
    names = MappingProxyType(
        {
            "main": Words("Bet", "Mise"),
            "split": Words("Split", "Séparation"),
            "double": Words("Double", "Double"),
            "insurance": Words("Insurance", "Assurance"),
        }
    )
    main_spot = "main"
    opening_spots = ("main",)
    later_spots = ("insurance",)

    @property
    def decks(self) -> int:
        return self.rules.decks

    @property
    def burn(self) -> int:
        return self.rules.burn

    @property
    def shuffles_each_round(self) -> bool:
        return self.rules.shuffle == "each_round"

    def start(self, chips: Chips) -> BlackjackRound:
        return BlackjackRound(self.rules, self.limits, chips)

    def placard(self) -> Placard:
        return placard(self.rules)

    def review(self) -> Review:
        return review(self.rules)
