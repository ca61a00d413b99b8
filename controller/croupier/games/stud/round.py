"""One round of stud poker."""

from collections.abc import Collection, Iterator

from croupier.games.game import Round
from croupier.games.stud import calls
from croupier.games.stud.hands import Kind, qualifies
from croupier.games.stud.rules import Rules
from croupier.games.stud.settlement import Hand, fold_results, purchase_results, raise_results, stake_on
from croupier.games.stud.states import FLOW, State
from croupier.games.stud.strategy import card_to_give_up, should_raise
from croupier.games.terms import (
    Chips,
    Dealt,
    Move,
    Place,
    Prompt,
    Refusal,
    Result,
    Spot,
    Stake,
    Summary,
    check_range,
    not_now,
)
from croupier.money import Limits


class StudRound(Round):
    def __init__(self, rules: Rules, limits: Limits, chips: Chips) -> None:
        self.rules, self.limits, self.chips, self.bets = rules, limits, chips, chips.bets
        self.state = FLOW.initial
        self.hands = {spot.seat: Hand() for spot in sorted(self.bets) if spot.name == "ante"}
        self.bank = Hand()
        places = [*(Place("seat", seat, 1) for seat in self.hands), Place("dealer")]
        self._deal = [place for place in places for _ in range(5)] if rules.deal == "packets" else places * 5
        self._deal[-1] = self._deal[-1].turned()
        self._dealt = 0
        self._buyer: int | None = None  # the seat that is owed a card

    # Guards of the state table

    @property
    def unread_card_matters(self) -> bool:
        return bool(self._unread())

    @property
    def discard_awaited(self) -> bool:
        return bool(self._to_discard())

    # Cards

    @property
    def phase(self) -> str:
        return "dealing" if self.state is State.DEALING else "playing"

    @property
    def finished(self) -> bool:
        return self.state is State.SETTLED

    def due(self) -> Place | None:
        if self.state is State.DEALING:
            return self._deal[self._dealt]
        return Place("seat", self._buyer, 1, face_up=True) if self.state is State.BUYING else None

    def take(self, card: Dealt) -> None:
        hand = self.bank if card.place.seat is None else self.hands[card.place.seat]
        if self.state is State.BUYING:
            hand.bought, self._buyer = card, None
            FLOW.fire(self, "card")
            return
        hand.cards.append(card)
        self._dealt += 1
        if self._dealt == len(self._deal):
            FLOW.fire(self, "dealt")

    def needs(self) -> list[Dealt]:
        return self._unread() if self.state is State.UNREAD else []

    def keyed(self) -> None:
        self._turn_cards()
        FLOW.fire(self, "key_card")

    def _unread(self) -> list[Dealt]:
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

    def offers(self) -> Iterator[Move]:
        yield Move("reveal")
        for seat, hand in self.hands.items():
            yield Move("fold", seat)
            yield Move("buy", seat)
            if self.state is State.DISCARDING:
                yield Move("discard", seat, card=hand.cards[0].value)

    def check(self, move: Move) -> Move | Refusal:
        if not FLOW.allows(self.state, move.do):
            return not_now(self.prompt())
        if move.do == "reveal":
            return calls.undecided(seats) if (seats := self._undecided()) else Move("reveal")
        if move.seat is None or move.seat not in self.hands:
            return calls.NOT_IN_PLAY
        seat = move.seat
        if move.do == "discard":
            return self._check_discard(seat, move) or Move("discard", seat, 1, card=move.card)
        if self._is_buyer(seat):
            return calls.has_bought(seat)
        if move.do == "fold":
            return calls.has_folded(seat) if self.hands[seat].folded else Move("fold", seat, 1)
        if not self.rules.buy_card:
            return calls.NO_PURCHASE
        return Move("buy", seat, 1) if self._has_raised(seat) else calls.raise_first(seat)

    def _check_discard(self, seat: int, move: Move) -> Refusal | None:
        if seat not in self._to_discard():
            return not_now(self.prompt())
        return None if any(card.value == move.card for card in self.hands[seat].cards) else calls.not_held(seat)

    def make(self, move: Move) -> bool:
        if move.seat is None:
            self._turn_cards()
        elif move.do == "fold":
            self.hands[move.seat].folded = True
        elif move.do == "buy":
            self._buyer = move.seat
        else:
            hand = self.hands[move.seat]
            hand.discarded = next(card for card in hand.cards if card.value == move.card)
        FLOW.fire(self, move.do)
        return move.do != "reveal"

    def replay(self, move: Move) -> bool:
        if move.do == "reveal" and FLOW.allows(self.state, "reveal"):
            self.make(Move("reveal"))  # the bets record who raised, whatever has become of the chips since
            return True
        checked = self.check(move)
        if isinstance(checked, Refusal):
            # A fold changes no card's place. Nor does a discard that the corrected bank no longer calls for.
            needless = self._revealed and move.do == "discard" and move.seat not in self._to_discard()
            return move.do == "fold" or needless
        self.make(checked)
        return True

    def _has_raised(self, seat: int) -> bool:
        return (seat, "raise") in self.bets

    def _has_folded(self, seat: int) -> bool:
        if self._has_raised(seat):
            return False
        return self._revealed or self.hands[seat].folded or (seat, "ante") in self.chips.lifted

    def _is_buyer(self, seat: int) -> bool:
        return seat == self._buyer or self.hands[seat].bought is not None

    def _raised(self) -> list[tuple[int, Hand]]:
        return [(seat, hand) for seat, hand in self.hands.items() if self._has_raised(seat)]

    def _undecided(self) -> list[int]:
        return [seat for seat in self.hands if not self._has_raised(seat) and not self._has_folded(seat)]

    def _to_discard(self) -> list[int]:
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
            elif self._has_raised(seat):
                results += raise_results(seat, hand, self.bank.strength, self.bets, self.rules)
            else:
                results += fold_results(seat, self.bets)
        return results

    def open_spots(self) -> Collection[Spot]:
        if self.state is not State.DECIDING and self.state is not State.BUYING:
            return ()
        return [Spot(seat, "raise") for seat in self.hands if not self._is_buyer(seat)]

    def closed(self, spot: Spot) -> bool:
        return self._revealed

    def may_lift(self, spot: Spot) -> bool:
        return not self._has_raised(spot.seat) or (spot.name == "bonus" and self._is_buyer(spot.seat))

    def stake(self, spot: Spot) -> Stake:
        return stake_on(spot, self.bets)

    def stacks(self, seat: int) -> list[tuple[int, str, Stake]]:
        return [(1, "purchase", self.bets[Spot(seat, "ante")].times(1))] if self._is_buyer(seat) else []

    def check_amount(self, spot: Spot, amount: int) -> Refusal | None:
        limits = self.limits
        if spot.name == "raise":
            ante = self.bets[Spot(spot.seat, "ante")].amount
            least, most = 2 * (ante or limits.min_bet), 2 * (ante or limits.max_bet)
            return check_range(calls.A_RAISE, amount, least, most, limits) or (calls.ODD_RAISE if amount % 2 else None)
        raised = self.bets.get(Spot(spot.seat, "raise"), Stake()).amount
        if spot.name == "ante" and raised is not None:
            return check_range(calls.THIS_ANTE, amount, raised // 2, raised // 2, limits)
        return None

    # Words

    def prompt(self) -> Prompt:
        match self.state:
            case State.DEALING:
                return calls.deal(self._deal[self._dealt])
            case State.DECIDING | State.UNREAD:
                return calls.decide(self._undecided())
            case State.BUYING:
                return calls.draw_for(self._buyer)
            case State.DISCARDING:
                return calls.discard(self._to_discard()[0])
            case State.SETTLED:
                return calls.pay(self.results(), None if self.bank.unread else qualifies(self.bank.strength))

    def summary(self, seat: int | None, hand: int | None) -> Summary:
        held = self.bank if seat is None else self.hands[seat]
        shown = len(held.cards) == 5 and all(card.place.face_up and card.value for card in held.cards)
        if shown and (held.bought is None or held.discarded):
            return calls.ranked(held.strength, bank=seat is None)
        if seat is None:
            return Summary()
        return calls.FOLDED if self._has_folded(seat) else calls.RAISED if self._has_raised(seat) else Summary()

    def left_out(self) -> list[Dealt]:
        return [hand.discarded for hand in self.hands.values() if hand.discarded]

    # Simulation

    def advise(self) -> Move:
        if self.state is State.DISCARDING:
            seat = self._to_discard()[0]
            return Move("discard", seat, card=card_to_give_up(self._values(seat)) or self._values(seat)[0])
        if self.state is not State.DECIDING:
            return Move("card")
        for seat, hand in self.hands.items():
            if self._has_raised(seat):
                if self._would_buy(seat):
                    return Move("buy", seat)
            elif not self._has_folded(seat):
                raises = should_raise(hand.strength) or self._would_buy(seat)
                return Move("bet", seat, spot="raise") if raises else Move("fold", seat)
        return Move("reveal")

    def _would_buy(self, seat: int) -> bool:
        return self.rules.buy_card and not self.hands[seat].bought and card_to_give_up(self._values(seat)) is not None

    def _values(self, seat: int) -> list[str]:
        return [card.value or "" for card in self.hands[seat].cards]

    def tally(self) -> list[str]:
        return [hand.strength.kind.key.replace("_", " ") for hand in self.hands.values()]
