"""One round of stud poker."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Final, Self

from croupier.games.round import Round
from croupier.games.stud.hands import Kind, qualifies
from croupier.games.stud.rules import Rules
from croupier.games.stud.settlement import Hand, fold_results, purchase_results, raise_results
from croupier.games.stud.spec import SPEC
from croupier.games.stud.states import FLOW, State
from croupier.games.terms import (
    NOT_NOW,
    Chips,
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
from croupier.words import Words, _, ngettext

_ODD_RAISE: Final = Refusal("bad_amount", _("A raise is exactly twice the ante. Count it again."))
_NOT_IN_PLAY: Final = not_allowed(_("That seat has no ante in this round. Choose a seat in play."))
_NO_PURCHASE: Final = not_allowed(_("This table does not sell cards. The player raises or folds."))
_UNDECIDED: Final = _("{seats}: neither raised nor folded. Key the raise or the fold first.")
_HAS_BOUGHT: Final = _("Seat {seat} has bought its one card, and plays to the end.")
_HAS_FOLDED: Final = _("Seat {seat} has folded already. Go on with the others.")
_RAISE_FIRST: Final = _("Seat {seat} must raise before buying a card.")
_NOT_HELD: Final = _("That is not one of the five cards dealt to seat {seat}. Key the card that it gave up.")


def seats_named(seats: Sequence[int]) -> Words:
    return ngettext("Seat {seats}", "Seats {seats}", len(seats), seats=", ".join(map(str, seats)))


class StudRound(Round):
    spec, flow = SPEC, FLOW

    def __init__(self, rules: Rules, limits: Limits, chips: Chips) -> None:
        super().__init__(chips)
        self.rules, self.limits = rules, limits
        self.hands = {seat: Hand() for seat in self.seats}
        self.bank = Hand()
        places = [*(Place("seat", seat, 1) for seat in self.hands), Place("dealer")]
        self.deal = [place for place in places for _ in range(5)] if rules.deal == "packets" else places * 5
        self.deal[-1] = self.deal[-1].turned()
        self.dealt = 0
        self.buyer: int | None = None  # the seat that is owed a card

    def fork(self) -> Self:
        twin = copy(self)
        twin.hands = {seat: replace(hand, cards=hand.cards[:]) for seat, hand in self.hands.items()}
        twin.bank = replace(self.bank, cards=self.bank.cards[:])
        return twin

    # Guards of the state table

    @property
    def unread_card_matters(self) -> bool:
        return bool(self._unread())

    @property
    def discard_awaited(self) -> bool:
        return bool(self.to_discard())

    # Cards

    def due(self) -> Place | None:
        if self.state is State.DEALING:
            return self.deal[self.dealt]
        return Place("seat", self.buyer, 1, face_up=True) if self.state is State.BUYING else None

    def take(self, card: TableCard) -> None:
        hand = self.bank if card.place.seat is None else self.hands[card.place.seat]
        if self.state is State.BUYING:
            hand.bought, self.buyer = card, None
            FLOW.fire(self, "card")
            return
        hand.cards.append(card)
        self.dealt += 1
        if self.dealt == len(self.deal):
            FLOW.fire(self, "dealt")

    def needs(self) -> list[TableCard]:
        return self._unread() if self.state is State.UNREAD else []

    def _unread(self) -> list[TableCard]:
        """The bank's first, since they decide which of the players' hands matter."""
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
            for card in hand.cards:
                card.place = card.place.turned()

    def _plays_for_bonus(self, seat: int) -> bool:
        return (seat, "bonus") in self.bets and not self.hands[seat].bought

    def _wins_bonus(self, seat: int) -> bool:
        hand = self.hands[seat]
        return self._plays_for_bonus(seat) and not hand.unread and hand.strength.kind >= Kind.FLUSH

    # Decisions

    def check(self, move: Move) -> Move | Refusal:
        if not FLOW.allows(self.state, move.do):
            return NOT_NOW
        if move.do == "reveal":
            seats = self.undecided()
            return not_allowed(_UNDECIDED.fill(seats=seats_named(seats))) if seats else Move("reveal")
        if move.seat is None or move.seat not in self.hands:
            return _NOT_IN_PLAY
        seat = move.seat
        if move.do == "discard":
            return self._check_discard(seat, move) or Move("discard", seat, 1, card=move.card)
        if self._is_buyer(seat):
            return not_allowed(_HAS_BOUGHT.fill(seat=seat))
        if move.do == "fold":
            return not_allowed(_HAS_FOLDED.fill(seat=seat)) if self.hands[seat].folded else Move("fold", seat, 1)
        if not self.rules.buy_card:
            return _NO_PURCHASE
        return Move("buy", seat, 1) if self.has_raised(seat) else not_allowed(_RAISE_FIRST.fill(seat=seat))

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
        if move.do == "reveal" and FLOW.allows(self.state, "reveal"):
            self.make(Move("reveal"))  # the bets record who raised, whatever has become of the chips since
            return True
        if super().replay(move):
            return True
        # A fold changes no card's place. Nor does a discard that the corrected bank no longer calls for.
        return move.do == "fold" or (self._revealed and move.do == "discard" and move.seat not in self.to_discard())

    def has_raised(self, seat: int) -> bool:
        return (seat, "raise") in self.bets

    def has_folded(self, seat: int) -> bool:
        if self.has_raised(seat):
            return False
        return self._revealed or self.hands[seat].folded or (seat, "ante") in self.chips.lifted

    def _is_buyer(self, seat: int) -> bool:
        return seat == self.buyer or self.hands[seat].bought is not None

    def _raised(self) -> list[tuple[int, Hand]]:
        return [(seat, hand) for seat, hand in self.hands.items() if self.has_raised(seat)]

    def undecided(self) -> list[int]:
        return [seat for seat in self.hands if not self.has_raised(seat) and not self.has_folded(seat)]

    def to_discard(self) -> list[int]:
        seats = [seat for seat, hand in self.hands.items() if hand.bought and not hand.discarded]
        return seats if seats and not self.bank.unread and qualifies(self.bank.strength) else []

    @property
    def _revealed(self) -> bool:
        return self.state in (State.UNREAD, State.DISCARDING, State.SETTLED)

    # Chips

    def results(self) -> list[Result]:
        results: list[Result] = []
        if self.state is State.DEALING:
            return results
        for seat, hand in self.hands.items():
            if not self.finished:
                results += purchase_results(seat, self.bets) if hand.bought else ()
            elif self.has_raised(seat):
                results += raise_results(seat, hand, self.bank.strength, self.bets, self.rules)
            else:
                results += fold_results(seat, self.bets)
        return results

    def forfeits(self) -> list[Result]:
        folded = [] if self.dealing or self.finished else [seat for seat in self.hands if self.has_folded(seat)]
        return [result for seat in folded for result in fold_results(seat, self.bets)]

    def open_spots(self) -> list[Spot]:
        return [spot for spot in super().open_spots() if not self._is_buyer(spot.seat)]

    def moves_chips(self, spot: Spot) -> bool:
        return not self.has_raised(spot.seat) or (spot.name == "bonus" and self._is_buyer(spot.seat))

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
