"""A game that the product does not know: one card each against the house's, which lies face down.

A player may swap once. The side bet pays if the first card is an ace.
Run as a module, this is `croupier` with the game registered.
"""

from enum import Enum
from fractions import Fraction

from croupier.cli import main
from croupier.games import GAMES
from croupier.games.flow import Flow, FlowRow
from croupier.games.game import Game
from croupier.games.house_rules import HouseRules
from croupier.games.round import Round
from croupier.games.spec import DEALING, REVEAL, SEAT_HAND, DecisionSpec, GameSpec, HandSpec, PhaseSpec, SpotSpec
from croupier.games.terms import (
    EVENS,
    LOSE,
    PAY,
    PUSH,
    Move,
    PayRow,
    PayTable,
    Placard,
    Place,
    Prompt,
    Refusal,
    Result,
    ShoeRules,
    Summary,
    Winning,
    not_allowed,
)
from croupier.words import verbatim as words

SPEC = GameSpec(
    name="high_card",
    title=words("High card"),
    spots=(SpotSpec("wager", words("Wager")), SpotSpec("ace", words("Lucky ace"), requires="wager")),
    hands=(SEAT_HAND, HandSpec("house", words("House"))),
    decisions=(DecisionSpec("swap", words("Swap"), words("{who} swaps"), "*", "required"), REVEAL),
    phases=(DEALING, PhaseSpec("choosing", words("Choosing"), asks=words("Swap or keep?"))),
    bank="house",
)
State = Enum("State", "DEALING CHOOSING SWAPPING SETTLED")
FLOW = Flow(
    State,
    [
        FlowRow(State.DEALING, "dealt", State.CHOOSING),
        FlowRow(State.CHOOSING, "swap", State.SWAPPING),
        FlowRow(State.SWAPPING, "dealt", State.CHOOSING),
        FlowRow(State.CHOOSING, "reveal", State.SETTLED),
    ],
    phases={State.CHOOSING: "choosing", State.SWAPPING: "choosing"},
)


def rank(card):
    return "23456789TJQKA".index(card.value[0]) + 2


class Rules(HouseRules):
    ace_pays: int = 11


class HighCardRound(Round):
    spec, flow = SPEC, FLOW

    def __init__(self, rules, chips):
        super().__init__(chips)
        self.rules, self.hands = rules, {seat: [] for seat in [*self.seats, None]}
        self.owed = [*(Place("seat", seat, 1, face_up=True) for seat in self.seats), Place("house")]

    def due(self):
        return self.owed[0] if self.owed else None

    def take(self, card):
        self.hands[self.owed.pop(0).seat].append(card)
        if not self.owed:
            FLOW.fire(self, "dealt")

    def check(self, move):
        checked = super().check(move)
        if isinstance(checked, Refusal) or move.do == "reveal":
            return checked
        fresh = len(self.hands.get(move.seat, ())) == 1
        return Move("swap", move.seat, 1) if fresh else not_allowed(words("That seat has no card to swap."))

    def make(self, move):
        if move.do == "swap":
            self.owed.append(Place("seat", move.seat, 1, face_up=True))
        else:
            self.hands[None][0].place = Place("house", face_up=True)
        return super().make(move)

    def results(self):
        if not self.finished:
            return []
        return [Result(spot.seat, 1, spot.name, stake, self._fate(spot)) for spot, stake in self.bets.items()]

    def _fate(self, spot):
        cards = self.hands[spot.seat]
        if spot.name == "ace":
            return Winning(Fraction(self.rules.ace_pays)) if rank(cards[0]) == 14 else LOSE
        lead = rank(cards[-1]) - rank(self.hands[None][0])
        return EVENS if lead > 0 else LOSE if lead else PUSH


class HighCard(Game):
    spec, flow, rules_model = SPEC, FLOW, Rules
    strategy = "Swaps anything under an eight."

    def shoe_rules(self):
        return ShoeRules(decks=1, burn=0, each_round=True)

    def start(self, chips):
        return HighCardRound(self.rules, chips)

    def prompt(self, round_):
        if place := round_.due():
            whom = f"seat {place.seat}" if place.seat else "the house, face down"
            return Prompt("deal", words(f"One card to {whom}."), seat=place.seat, hand=place.hand)
        return PAY if round_.finished else Prompt("decide", words("Any swaps?"), seat=round_.seats[0], hand=1)

    def summary(self, round_, hand):
        cards = round_.hands[hand.seat]
        if not cards or not cards[-1].place.face_up:
            return Summary()
        return Summary(total=rank(cards[-1]), given_up=cards[0] if cards[1:] else None)

    def placard(self):
        pays = PayTable(words("Lucky ace"), [PayRow(words("An ace first"), f"{self.rules.ace_pays}:1")])
        return Placard([words("The higher card wins.")], [pays])

    def advise(self, round_):
        if round_.due():
            return Move("card")
        low = [seat for seat in round_.seats if len(round_.hands[seat]) == 1 and rank(round_.hands[seat][0]) < 8]
        return Move("swap", low[0]) if low else Move("reveal")

    def tally(self, round_):
        return ["swapped" if round_.hands[seat][1:] else "kept" for seat in round_.seats]


if __name__ == "__main__":
    GAMES[SPEC.name] = HighCard
    main()
