"""Baccarat, as punto banco: nobody decides anything, and every bet is on one of two shared hands."""

from croupier.games.baccarat import calls, edge, roads
from croupier.games.baccarat.placard import placard, review
from croupier.games.baccarat.round import FLOW, BaccaratRound
from croupier.games.baccarat.rules import Rules, burns_after
from croupier.games.baccarat.spec import SPEC
from croupier.games.game import Game
from croupier.games.rating import Edge
from croupier.games.spec import GameSpec
from croupier.games.terms import ChipsInPlay, Move, Placard, Review, ShoeRules


class Baccarat(Game[Rules, BaccaratRound]):
    spec, flow = SPEC.without("reveal"), FLOW
    rules_model = Rules
    has_deal_guard = False
    prompt = staticmethod(calls.prompt)
    summary = staticmethod(calls.summary)
    worth = staticmethod(calls.worth)
    scoreboard = staticmethod(roads.scoreboard)
    strategy = "There is nothing to decide. Every seat bets on every spot."

    def offered_spec(self) -> GameSpec:
        return SPEC if self.deals_face_down else Baccarat.spec

    @classmethod
    def widest_spec(cls) -> GameSpec:
        return SPEC

    @property
    def deals_face_down(self) -> bool:
        return self.rules.deal == "face_down"

    def shoe_rules(self) -> ShoeRules:
        rules = self.rules
        burn, by_first_card = (1, burns_after) if rules.burn == "first_card" else (rules.burn, None)
        return ShoeRules(rules.decks, burn, False, by_first_card, rules.burn_on_relief, after_the_cut="one_more")

    def start(self, chips: ChipsInPlay) -> BaccaratRound:
        return BaccaratRound(self.rules, chips)

    def placard(self) -> Placard:
        return placard(self.rules)

    def review(self) -> Review:
        return review(self.rules)

    def edges(self) -> dict[str, Edge]:
        return {bet: Edge(share) for bet, share in edge.edges(self.rules).items()}

    def advise(self, round_: BaccaratRound) -> Move:
        return Move("card" if round_.due() else "reveal")

    def tally(self, round_: BaccaratRound) -> list[str]:
        return [round_.winner()]
