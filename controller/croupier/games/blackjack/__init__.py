"""Blackjack."""

from typing import Final

from croupier.games.blackjack import calls, edge, judging, strategy
from croupier.games.blackjack.likelihood import likelihood
from croupier.games.blackjack.placard import placard, review
from croupier.games.blackjack.round import BlackjackRound
from croupier.games.blackjack.rules import Rules
from croupier.games.blackjack.spec import SPEC
from croupier.games.blackjack.states import FLOW
from croupier.games.game import Game
from croupier.games.rating import Edge, SeatPlay
from croupier.games.spec import GameSpec
from croupier.games.terms import ChipsInPlay, Placard, Review, ShoeRules

_BEHIND: Final = ("behind", "behind_2")
_OPTIONS: Final = ("pairs", "plus_three", "surrender", "even_money", *_BEHIND, "tip")


class Blackjack(Game[Rules, BlackjackRound]):
    spec, flow = SPEC.without(*_OPTIONS), FLOW
    rules_model = Rules
    prompt = staticmethod(calls.prompt)
    summary = staticmethod(calls.summary)
    worth = staticmethod(calls.worth)
    advise = staticmethod(strategy.advise)
    likelihood = staticmethod(likelihood)
    count_tags = judging.COUNT_TAGS
    tally = staticmethod(strategy.tally)
    strategy = "Basic strategy by the hand's total. Insurance is always taken, and counted apart."

    def offered_spec(self) -> GameSpec:
        rules = self.rules
        offered = [*rules.side_bets, *["surrender"] * (rules.surrender != "none"), *["even_money"] * rules.even_money]
        offered += [*_BEHIND[: rules.behind], *["tip"] * rules.dealer_bets]
        return SPEC.without(*(name for name in _OPTIONS if name not in offered))

    @classmethod
    def widest_spec(cls) -> GameSpec:
        return SPEC

    def shoe_rules(self) -> ShoeRules:
        rules = self.rules
        return ShoeRules(
            rules.decks,
            rules.burn,
            each_round=rules.shuffle == "each_round",
            burn_on_relief=rules.burn_on_relief,
            after_the_cut="unless_in_play" if rules.cut_card_first == "deal" else "none",
        )

    @property
    def deals_face_down(self) -> bool:
        return self.rules.hole_card

    @property
    def peeks(self) -> bool:
        return self.rules.peek != "none"

    def start(self, chips: ChipsInPlay) -> BlackjackRound:
        return BlackjackRound(self.rules, self.limits, chips)

    def placard(self) -> Placard:
        return placard(self.rules)

    def review(self) -> Review:
        return review(self.rules)

    def edges(self) -> dict[str, Edge]:
        """A bettor who follows the seat's player in everything gives up as much as that player."""
        edges, spec = edge.edges(self.rules), self.spec
        insurances = {stack.name: edges["insurance"] for stack in spec.stacks if stack.matches == "insurance"}
        return edges | dict.fromkeys(spec.other_bettors.values(), edges["main"]) | insurances

    def judge(self, play: SeatPlay) -> list[bool] | None:
        return judging.judge(play, self.rules, self.limits)
