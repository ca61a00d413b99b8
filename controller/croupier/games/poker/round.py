"""A round in which each seat is dealt a hand face down, and then backs its ante with a second bet or folds."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import ClassVar, Final, Literal, Self

from croupier.games.poker.hands import Strength, strength
from croupier.games.round import Round
from croupier.games.terms import ChipsInPlay, Move, Place, Refusal, Result, TableCard, not_allowed
from croupier.words import Words, _, ngettext

Deal = Literal["one_by_one", "packets"]

NO_ANTE: Final = not_allowed(_("That seat has no ante in this round. Choose a seat in play."))
_HAS_FOLDED: Final = _("Seat {seat} has folded already. Go on with the others.")


def seats_named(seats: Sequence[int]) -> Words:
    return ngettext("Seat {seats}", "Seats {seats}", len(seats), seats=", ".join(map(str, seats)))


@dataclass(slots=True, eq=False)
class PokerHand:
    cards: list[TableCard] = field(default_factory=list)  # These are the ones that came in the deal.
    folded: bool = False  # A key has said so. Chips that are lifted can say it too.
    bought: TableCard | None = None
    discarded: TableCard | None = None

    @property
    def unread(self) -> list[TableCard]:
        return [card for card in self.cards if card.value is None]

    @property
    def is_shown(self) -> bool:
        return bool(self.cards) and all(card.place.face_up and card.value for card in self.cards)

    @property
    def strength(self) -> Strength:
        """A bought card counts once the card that was given up for it is known."""
        kept = [self.bought if card is self.discarded and self.bought else card for card in self.cards]
        return _strength(*[card.value or "" for card in kept])

    def copy(self) -> "PokerHand":
        return PokerHand(self.cards[:], self.folded, self.bought, self.discarded)

    def turn(self) -> None:
        for card in self.cards:
            card.place = card.place.turned()


@lru_cache(maxsize=32)
def _strength(*cards: str) -> Strength:
    return strength(cards)


class PokerRound(Round):
    hand_size: ClassVar[int]
    second_bet: ClassVar[str]  # The spot on which a player bets to stay in.

    def __init__(self, chips: ChipsInPlay, deal: Deal) -> None:
        super().__init__(chips)
        self.hands = {seat: PokerHand() for seat in self.seats}
        self.bank = PokerHand()
        places, size = [*(Place("seat", seat, 1) for seat in self.hands), Place("dealer")], self.hand_size
        self.deal = [place for place in places for _ in range(size)] if deal == "packets" else places * size
        self.dealt = 0

    def fork(self) -> Self:
        forked = self._shallow_copy()
        forked.hands, forked.bank = {seat: hand.copy() for seat, hand in self.hands.items()}, self.bank.copy()
        return forked

    @property
    @abstractmethod
    def revealed(self) -> bool:
        """Whether the dealer has turned the bank's cards."""

    @abstractmethod
    def lost_by_folding(self, seat: int) -> Iterator[Result]: ...

    # Cards

    def due(self) -> Place | None:
        return self.deal[self.dealt] if self.dealing else None

    def take(self, card: TableCard) -> None:
        self.hand_at(card.place).cards.append(card)
        self.dealt += 1
        if self.dealt == len(self.deal):
            self.flow.fire(self, "dealt")

    def hand_at(self, place: Place) -> PokerHand:
        return self.bank if place.seat is None else self.hands[place.seat]

    # Decisions

    def has_ante(self, seat: int | None) -> bool:
        return (seat, "ante") in self.bets

    def has_stayed(self, seat: int) -> bool:
        return (seat, self.second_bet) in self.bets

    def has_folded(self, seat: int) -> bool:
        if self.has_stayed(seat) or not self.has_ante(seat):
            return False
        return self.revealed or self.hands[seat].folded or (seat, "ante") in self.chips.lifted

    def undecided(self) -> list[int]:
        return [s for s in self.hands if self.has_ante(s) and not self.has_stayed(s) and not self.has_folded(s)]

    def check_fold(self, seat: int) -> Move | Refusal:
        return not_allowed(_HAS_FOLDED.fill(seat=seat)) if self.hands[seat].folded else Move("fold", seat, 1)

    def replay(self, move: Move) -> bool:
        if move.do == "reveal" and self.flow.allows(self.state, "reveal"):
            self.make(Move("reveal"))  # The bets record who stayed in, whatever has become of the chips since.
            return True
        return super().replay(move) or move.do == "fold"  # A fold changes no card's place, so it always fits.

    def forfeits(self) -> list[Result]:
        folded = [] if self.dealing or self.finished else [seat for seat in self.hands if self.has_folded(seat)]
        return [result for seat in folded for result in self.lost_by_folding(seat)]
