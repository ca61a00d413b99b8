"""One round of baccarat, and its state table."""

from enum import Enum, auto
from typing import Final

from croupier.games.baccarat import rules as rule
from croupier.games.baccarat.rules import POINTS, Rules, total
from croupier.games.baccarat.spec import SPEC
from croupier.games.flow import Flow, FlowRow
from croupier.games.round import Round
from croupier.games.terms import LOSE, ChipsInPlay, Fate, Move, Place, Result, Spot, TableCard, Winning


class State(Enum):
    DEALING = auto()
    FACE_DOWN = auto()
    UNREAD = auto()  # Once the dealer has keyed the card, the round is worked out again.
    PLAYER_DRAWS = auto()
    BANKER_DRAWS = auto()
    SETTLED = auto()


FLOW: Final = Flow(
    State,
    [
        FlowRow(State.DEALING, "dealt", State.FACE_DOWN, when="deals_face_down"),
        FlowRow(State.DEALING, "dealt", State.PLAYER_DRAWS, when="player_draws"),
        FlowRow(State.DEALING, "dealt", State.BANKER_DRAWS, when="banker_draws"),
        FlowRow(State.DEALING, "dealt", State.SETTLED),
        FlowRow(State.FACE_DOWN, "reveal", State.UNREAD, when="has_an_unread_card"),
        FlowRow(State.FACE_DOWN, "reveal", State.PLAYER_DRAWS, when="player_draws"),
        FlowRow(State.FACE_DOWN, "reveal", State.BANKER_DRAWS, when="banker_draws"),
        FlowRow(State.FACE_DOWN, "reveal", State.SETTLED),
        FlowRow(State.PLAYER_DRAWS, "card", State.FACE_DOWN, when="deals_face_down"),
        FlowRow(State.PLAYER_DRAWS, "card", State.BANKER_DRAWS, when="banker_draws"),
        FlowRow(State.PLAYER_DRAWS, "card", State.SETTLED),
        FlowRow(State.BANKER_DRAWS, "card", State.FACE_DOWN, when="deals_face_down"),
        FlowRow(State.BANKER_DRAWS, "card", State.SETTLED),
    ],
)


class BaccaratRound(Round):
    spec, flow = SPEC, FLOW

    def __init__(self, rules: Rules, chips: ChipsInPlay) -> None:
        super().__init__(chips)
        self.rules = rules
        self.hands: dict[str, list[TableCard]] = {"player": [], "banker": []}
        self.player, self.banker = self.hands.values()
        self.deals_face_down = rules.deal == "face_down"
        self._to_player, self._to_banker = (Place(hand, face_up=not self.deals_face_down) for hand in self.hands)

    @property
    def has_an_unread_card(self) -> bool:
        return any(card.value is None for card in self.player + self.banker)

    @property
    def player_draws(self) -> bool:
        return len(self.player) == 2 and rule.player_draws(total(self.player), total(self.banker))

    @property
    def banker_draws(self) -> bool:
        third = POINTS[self.player[2].value] if len(self.player) > 2 else None
        return len(self.banker) == 2 and rule.banker_draws(total(self.player[:2]), total(self.banker), third)

    @property
    def natural(self) -> bool:
        return rule.is_natural(total(self.player[:2]), total(self.banker[:2]))

    def due(self) -> Place | None:
        if self.state is State.DEALING:
            return self._to_banker if len(self.banker) < len(self.player) else self._to_player
        return {State.PLAYER_DRAWS: self._to_player, State.BANKER_DRAWS: self._to_banker}.get(self.state)

    def take(self, card: TableCard) -> None:
        self.hands[card.place.to].append(card)
        if self.state is not State.DEALING:
            FLOW.fire(self, "card")
        elif len(self.banker) == 2:
            FLOW.fire(self, "dealt")

    def make(self, move: Move) -> bool:
        """The only move is a reveal, which turns every card that has been dealt."""
        for card in self.player + self.banker:
            card.place = card.place.turned()
        return super().make(move)

    def replay(self, move: Move) -> bool:
        """A correction may take away the card that a reveal was for. That reveal then turns nothing."""
        return super().replay(move) or self.state is not State.UNREAD

    def needs(self) -> list[TableCard]:
        return [card for card in self.player + self.banker if card.value is None] if self.state is State.UNREAD else []

    def results(self) -> list[Result]:
        spots = [Spot(seat, name) for seat in self.seats for name in SPEC.spot] if self.finished else []
        return [
            Result(spot.seat, 1, spot.name, self.bets[spot], self._fate(spot.name))
            for spot in spots
            if spot in self.bets
        ]

    def winner(self) -> str:
        player, banker = total(self.player), total(self.banker)
        return "tie" if player == banker else "player" if player > banker else "banker"

    def score(self) -> str:
        """The winner's capital and its total, then "p" and "b" for each hand's pair, and "n" for a natural."""
        marks = "".join(name[0] for name in self.hands if name in self.pairs()) + "n" * self.natural
        return f"{self.winner()[0].upper()}{max(total(self.player), total(self.banker))}{marks}"

    def pairs(self) -> set[str]:
        return {name for name, cards in self.hands.items() if len({(card.value or "")[0] for card in cards[:2]}) == 1}

    def _fate(self, bet: str) -> Fate:
        if bet.endswith("_pair"):
            return Winning(self.rules.pair_pays) if bet.removesuffix("_pair") in self.pairs() else LOSE
        return rule.fate_of_totals(bet, total(self.player), total(self.banker), self.rules)
