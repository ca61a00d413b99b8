"""One round of stud poker."""

from collections.abc import Iterator
from typing import Final

from croupier.games.poker.hands import HandKind
from croupier.games.poker.round import NO_ANTE, PokerHand, PokerRound, seats_named
from croupier.games.stud.rules import Rules, qualifies
from croupier.games.stud.settlement import fold_results, purchase_results, raise_results
from croupier.games.stud.spec import SPEC
from croupier.games.stud.states import FLOW, State
from croupier.games.terms import (
    NOT_NOW,
    ChipsInPlay,
    Move,
    Place,
    Refusal,
    Result,
    Spot,
    Stake,
    TableCard,
    check_range,
    not_allowed,
)
from croupier.money import Limits
from croupier.words import _

_ODD_RAISE: Final = Refusal("bad_amount", _("A raise is exactly twice the ante. Count it again."))
_NO_PURCHASE: Final = not_allowed(_("This table does not sell cards. The player raises or folds."))
_UNDECIDED: Final = _("{seats}: neither raised nor folded. Key the raise or the fold first.")
_HAS_BOUGHT: Final = _("Seat {seat} has bought its one card, and plays to the end.")
_RAISE_FIRST: Final = _("Seat {seat} must raise before buying a card.")
_NOT_HELD: Final = _("That is not one of the five cards dealt to seat {seat}. Key the card that it gave up.")


class StudRound(PokerRound):
    spec, flow = SPEC, FLOW
    hand_size, second_bet = 5, "raise"

    def __init__(self, rules: Rules, limits: Limits, chips: ChipsInPlay) -> None:
        super().__init__(chips, rules.deal)
        self.rules, self.limits = rules, limits
        self.deal[-1] = self.deal[-1].turned()
        self.buyer: int | None = None  # The seat that is owed a card.

    # Guards of the state table

    @property
    def unread_card_matters(self) -> bool:
        return bool(self._unread())

    @property
    def discard_awaited(self) -> bool:
        return bool(self.to_discard())

    # Cards

    def due(self) -> Place | None:
        return Place("seat", self.buyer, 1, face_up=True) if self.state is State.BUYING else super().due()

    def take(self, card: TableCard) -> None:
        if self.state is State.BUYING:
            self.hand_at(card.place).bought, self.buyer = card, None
            FLOW.fire(self, "card")
        else:
            super().take(card)

    def needs(self) -> list[TableCard]:
        return self._unread() if self.state is State.UNREAD else []

    def _unread(self) -> list[TableCard]:
        """The bank's cards come first, since they decide which of the players' hands matter."""
        raised = self._raised()
        if not raised or self.bank.unread:
            return self.bank.unread if raised else []
        qualified = qualifies(self.bank.strength)
        return [card for seat, hand in raised if qualified or self._plays_for_bonus(seat) for card in hand.unread]

    def _turn_cards(self) -> None:
        turned = [self.bank]
        if not self.bank.unread:
            qualified = qualifies(self.bank.strength)
            turned += [hand for seat, hand in self._raised() if qualified or self._wins_bonus(seat)]
        for hand in turned:
            hand.turn()

    def _plays_for_bonus(self, seat: int) -> bool:
        return (seat, "bonus") in self.bets and not self.hands[seat].bought

    def _wins_bonus(self, seat: int) -> bool:
        hand = self.hands[seat]
        return self._plays_for_bonus(seat) and not hand.unread and hand.strength.kind >= HandKind.FLUSH

    # Decisions

    def check(self, move: Move) -> Move | Refusal:
        if not FLOW.allows(self.state, move.do):
            return NOT_NOW
        if move.do == "reveal":
            seats = self.undecided()
            return not_allowed(_UNDECIDED.fill(seats=seats_named(seats))) if seats else Move("reveal")
        if move.seat is None or move.seat not in self.hands:
            return NO_ANTE
        seat = move.seat
        if move.do == "discard":
            return self._check_discard(seat, move) or Move("discard", seat, 1, card=move.card)
        if self._is_buyer(seat):
            return not_allowed(_HAS_BOUGHT.fill(seat=seat))
        if move.do == "fold":
            return self.check_fold(seat)
        if not self.rules.buy_card:
            return _NO_PURCHASE
        return Move("buy", seat, 1) if self.has_stayed(seat) else not_allowed(_RAISE_FIRST.fill(seat=seat))

    def _check_discard(self, seat: int, move: Move) -> Refusal | None:
        if seat not in self.to_discard():
            return NOT_NOW
        return (
            None
            if any(card.value == move.card for card in self.hands[seat].cards)
            else not_allowed(_NOT_HELD.fill(seat=seat))
        )

    def make(self, move: Move) -> bool:
        if move.seat is None:
            self._turn_cards()
        elif move.do == "fold":
            self.hands[move.seat].folded = True
        elif move.do == "buy":
            self.buyer = move.seat
        else:
            hand = self.hands[move.seat]
            hand.discarded = next(card for card in hand.cards if card.value == move.card)
        FLOW.fire(self, move.do)
        return move.do != "reveal"

    def replay(self, move: Move) -> bool:
        if super().replay(move):
            return True
        # A discard that the corrected bank no longer calls for changes no card's place.
        return self.revealed and move.do == "discard" and move.seat not in self.to_discard()

    def _is_buyer(self, seat: int) -> bool:
        return seat == self.buyer or self.hands[seat].bought is not None

    def _raised(self) -> list[tuple[int, PokerHand]]:
        return [(seat, hand) for seat, hand in self.hands.items() if self.has_stayed(seat)]

    def to_discard(self) -> list[int]:
        seats = [seat for seat, hand in self.hands.items() if hand.bought and not hand.discarded]
        return seats if seats and not self.bank.unread and qualifies(self.bank.strength) else []

    @property
    def revealed(self) -> bool:
        return self.state in (State.UNREAD, State.DISCARDING, State.SETTLED)

    # Chips

    def results(self) -> list[Result]:
        results: list[Result] = []
        if self.state is State.DEALING:
            return results
        for seat, hand in self.hands.items():
            if not self.finished:
                results += purchase_results(seat, self.bets) if hand.bought else ()
            elif self.has_stayed(seat):
                results += raise_results(seat, hand, self.bank.strength, self.bets, self.rules)
            else:
                results += fold_results(seat, self.bets)
        return results

    def lost_by_folding(self, seat: int) -> Iterator[Result]:
        return fold_results(seat, self.bets)

    def open_spots(self) -> list[Spot]:
        return [spot for spot in super().open_spots() if not self._is_buyer(spot.seat)]

    def moves_chips(self, spot: Spot) -> bool:
        return not self.has_stayed(spot.seat) or (spot.name == "bonus" and self._is_buyer(spot.seat))

    def stacks(self, seat: int) -> list[tuple[int, str, Stake]]:
        return [(1, "purchase", self.bets[Spot(seat, "ante")].times(1))] if self._is_buyer(seat) else []

    def check_amount(self, spot: Spot, amount: int) -> Refusal | None:
        limits = self.limits
        if spot.name == "raise":
            ante = self.bets[Spot(spot.seat, "ante")].amount
            least, most = (2 * (ante or limit) for limit in limits.of(spot.seat, "ante"))
            return check_range(_("A raise, at twice the ante,"), amount, least, most, limits) or (
                _ODD_RAISE if amount % 2 else None
            )
        raised = self.bets.get(Spot(spot.seat, "raise"), Stake()).amount
        if spot.name == "ante" and raised is not None:
            return check_range(_("This ante, at half its raise,"), amount, raised // 2, raised // 2, limits)
        return None
