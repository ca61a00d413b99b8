"""French casino stud poker: each player against the bank."""

from croupier.games.game import Game
from croupier.games.poker.calls import tally
from croupier.games.rating import Edge
from croupier.games.stud import calls, edge, strategy
from croupier.games.stud.placard import placard, review
from croupier.games.stud.round import StudRound
from croupier.games.stud.rules import Rules
from croupier.games.stud.spec import SPEC
from croupier.games.stud.states import FLOW
from croupier.games.terms import ChipsInPlay, Placard, Review, ShoeRules


class Stud(Game[Rules, StudRound]):
    spec, flow = SPEC, FLOW
    rules_model = Rules
    prompt = staticmethod(calls.prompt)
    summary = staticmethod(calls.summary)
    worth = staticmethod(calls.worth)
    advise = staticmethod(strategy.advise)
    tally = staticmethod(tally)
    strategy = "Raises on A-K-J-8-3 or better. Where cards are sold, buys to four of a suit or an open straight."

    def shoe_rules(self) -> ShoeRules:
        return ShoeRules(decks=1, burn=self.rules.burn, each_round=True)

    def start(self, chips: ChipsInPlay) -> StudRound:
        return StudRound(self.rules, self.limits, chips)

    def placard(self) -> Placard:
        return placard(self.rules)

    def review(self) -> Review:
        return review(self.rules)

    def edges(self) -> dict[str, Edge]:
        return edge.edges(self.rules)
