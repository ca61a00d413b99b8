"""Blackjack."""

from croupier.games.blackjack import calls, strategy
from croupier.games.blackjack.placard import placard, review
from croupier.games.blackjack.round import BlackjackRound
from croupier.games.blackjack.rules import Rules
from croupier.games.blackjack.spec import SPEC
from croupier.games.blackjack.states import FLOW
from croupier.games.game import Game
from croupier.games.terms import Chips, Placard, Review, ShoeRules


class Blackjack(Game[Rules, BlackjackRound]):
    spec, flow = SPEC, FLOW
    rules_model = Rules
    prompt = staticmethod(calls.prompt)
    summary = staticmethod(calls.summary)
    advise = staticmethod(strategy.advise)
    likelihood = staticmethod(strategy.likelihood)
    is_odd_card = staticmethod(strategy.is_odd_card)
    tally = staticmethod(strategy.tally)
    strategy = "Basic strategy by the hand's total. Insurance is always taken, and counted apart."

    def shoe_rules(self) -> ShoeRules:
        return ShoeRules(self.rules.decks, self.rules.burn, each_round=self.rules.shuffle == "each_round")

    @property
    def deals_face_down(self) -> bool:
        return self.rules.hole_card

    @property
    def peeks(self) -> bool:
        return self.rules.peek != "none"

    def start(self, chips: Chips) -> BlackjackRound:
        return BlackjackRound(self.rules, self.limits, chips)

    def placard(self) -> Placard:
        return placard(self.rules)

    def review(self) -> Review:
        return review(self.rules)
