"""Three-card poker: each player against the bank, with a side bet on the player's own hand."""

from croupier.games.game import Game
from croupier.games.poker.calls import tally
from croupier.games.rating import Edge
from croupier.games.terms import ChipsInPlay, Move, Placard, Review, ShoeRules
from croupier.games.three_card import calls, edge
from croupier.games.three_card.placard import placard, review
from croupier.games.three_card.round import FLOW, ThreeCardRound
from croupier.games.three_card.rules import WORST_PLAYED, Rules, standing
from croupier.games.three_card.spec import SPEC
from croupier.words import _


class ThreeCard(Game[Rules, ThreeCardRound]):
    spec, flow = SPEC, FLOW
    rules_model = Rules
    has_deal_guard = False  # The deal has no face-up card, so a wrong count cannot show one.
    prompt = staticmethod(calls.prompt)
    summary = staticmethod(calls.summary)
    worth = staticmethod(calls.worth)
    tally = staticmethod(tally)
    strategy = "Plays Q-6-4 or better."

    def shoe_rules(self) -> ShoeRules:
        return ShoeRules(decks=1, burn=self.rules.burn, each_round=True)

    def start(self, chips: ChipsInPlay) -> ThreeCardRound:
        return ThreeCardRound(self.rules, self.limits, chips)

    def placard(self) -> Placard:
        return placard(self.rules)

    def review(self) -> Review:
        return review(self.rules)

    def edges(self) -> dict[str, Edge]:
        ante = Edge(edge.of_ante(self.rules), _("For a player who plays Q-6-4 or better."))
        return {"ante": ante, "pair_plus": Edge(edge.of_pair_plus(self.rules))}

    def advise(self, round_: ThreeCardRound) -> Move:
        if round_.dealing:
            return Move("card")
        for seat in round_.undecided():
            plays = standing(round_.hands[seat].strength) >= WORST_PLAYED
            return Move("bet", seat, spot="play") if plays else Move("fold", seat)
        return Move("reveal")
