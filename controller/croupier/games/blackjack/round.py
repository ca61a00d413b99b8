"""One round of blackjack."""

from collections.abc import Collection, Iterable, Iterator
from typing import Final

from croupier.games.blackjack import calls
from croupier.games.blackjack.rules import (
    ACE,
    POINTS,
    TEN,
    Hand,
    Rules,
    dealer_must_draw,
    is_natural,
    peeks_under,
    stand_is_assumed,
    total,
)
from croupier.games.blackjack.settlement import Showing, settle, stacks, stake_on
from croupier.games.blackjack.states import FLOW, State
from croupier.games.blackjack.strategy import basic_strategy
from croupier.games.game import Round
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

_UP: Final = Place("dealer", face_up=True)
_HOLE: Final = Place("dealer")
_OFFERS: Final = tuple(Move(do) for do in ("next", "stand", "double", "split", "reveal"))


class BlackjackRound(Round):
    def __init__(self, rules: Rules, limits: Limits, chips: Chips) -> None:
        self.rules, self.limits, self.bets = rules, limits, chips.bets
        self.state = FLOW.initial
        self.hands = [Hand(spot.seat) for spot in sorted(self.bets) if spot.name == "main"]
        self.dealer: list[Dealt] = []
        seats = [Place("seat", hand.seat, 1, face_up=True) for hand in self.hands]
        self._deal = [*seats, _UP, *seats, *[_HOLE] * rules.hole_card]
        self._dealt = 0
        self._turn = 0  # index of the hand in turn; past the end once all are done
        self._peeked = False
        self._assumed: list[int] = []  # hands that stood without a key since the last card or key
        self._last_hit: int | None = None  # the hand that chose the last card, if no key has followed

    # Guards of the state table

    @property
    def ace_up(self) -> bool:
        return self._up == ACE

    @property
    def hand_to_play(self) -> bool:
        return self._turn < len(self.hands)

    @property
    def unread_hole_card_matters(self) -> bool:
        return self.dealer[-1].value is None and self._a_bet_hangs

    @property
    def dealer_draws(self) -> bool:
        alone = len(self.dealer) == 1 or self.dealer[1].value is None
        return (alone or dealer_must_draw(total(self.dealer), self.rules)) and self._a_bet_hangs

    # Cards

    @property
    def phase(self) -> str:
        return "dealing" if self.state is State.DEALING else "insurance" if self.state is State.INSURANCE else "playing"

    @property
    def finished(self) -> bool:
        return self.state is State.SETTLED

    def due(self) -> Place | None:
        if self.state is State.DEALING:
            return self._deal[self._dealt]
        if self.state is State.PLAYING:
            hand = self.hands[self._turn]
            return None if hand.split_ace and hand.pair else Place("seat", hand.seat, hand.number, face_up=True)
        return _UP if self.state is State.DRAWING else None

    def take(self, card: Dealt) -> None:
        if self.state is State.DEALING:
            self._take_in_the_deal(card)
            return
        if self.state is State.DRAWING:
            self.dealer.append(card)
        else:
            hand = self.hands[self._turn]
            self._assumed.clear()
            self._last_hit = None if hand.owed_a_card else self._turn
            hand.add(card)
            self._pass_finished_hands()
        FLOW.fire(self, "card")

    def _take_in_the_deal(self, card: Dealt) -> None:
        if card.place.to == "dealer":
            self.dealer.append(card)
        else:
            self.hands[self._dealt % (len(self.hands) + 1)].add(card)
        self._dealt += 1
        if self._dealt == len(self._deal):
            if not self.ace_up:
                self._begin_play()
            FLOW.fire(self, "dealt")

    def needs(self) -> list[Dealt]:
        return self.dealer[1:] if self.state is State.UNREAD else []

    def keyed(self) -> None:
        FLOW.fire(self, "key_card")

    # Decisions

    def offers(self) -> Iterable[Move]:
        return _OFFERS

    def check(self, move: Move) -> Move | Refusal:
        do = "stand" if move.do == "next" and self.state is State.PLAYING else move.do
        if not FLOW.allows(self.state, do):
            return not_now(self.prompt())
        if self.state is not State.PLAYING:
            return Move(do)
        hand = self.hands[self._turn]
        if hand.owed_a_card or move.seat not in (None, hand.seat):
            return not_now(self.prompt())
        refusal = None
        if do == "double":
            refusal = self._check_double(hand, move.stake.amount)
        elif do == "split":
            refusal = self._check_split(hand)
        return refusal or Move(do, hand.seat, hand.number, move.stake, addressed=move.addressed)

    def make(self, move: Move) -> bool:
        if move.do == "reopen":
            self._turn = self._assumed.pop()
        else:
            self._assumed.clear()
            self._last_hit = None
        if move.do == "next":
            self._begin_play()
        elif move.do == "stand":
            self.hands[self._turn].stood = True
            self._pass_finished_hands()
        elif move.do == "double":
            self.hands[self._turn].double = move.stake
        elif move.do == "split":
            self._split()
        elif move.do == "reveal":
            self.dealer[-1].place = _UP
        FLOW.fire(self, move.do)
        return move.do != "reveal" and not (move.do == "next" and self._peeked)

    def replay(self, move: Move) -> bool:
        if self._is_moot(move):
            return True
        while move.do in ("double", "split") and any(self.hands[index].seat == move.seat for index in self._assumed):
            self.make(Move("reopen"))
        if move.do == "stand" and not move.addressed:
            move = Move("stand")  # the dealer pressed it for whichever hand was in turn on the felt
        checked = move if move.do == "reopen" else self.check(move)
        if isinstance(checked, Refusal):
            return False
        self.make(checked)
        return True

    def reopening(self) -> Move | None:
        if not self._assumed:
            return None
        hand = self.hands[self._assumed[-1]]
        return Move("reopen", hand.seat, hand.number)

    def passing_on(self) -> Move | Refusal:
        if self._last_hit is None:
            return calls.NO_HIT_TO_MOVE
        later = self.hands[self._last_hit + 1 :]
        if all(self._ends_by_itself(hand) or stand_is_assumed(hand.total, self.rules) for hand in later):
            return calls.NO_NEXT_HAND
        hand = self.hands[self._last_hit]
        return Move("stand", hand.seat, hand.number, addressed=True)

    def _is_moot(self, move: Move) -> bool:
        """Whether a correction has left a recorded key with nothing to do."""
        if move.do == "reopen":
            return move != self.reopening()
        if move.do == "next":
            return not move.addressed and self.state is not State.DEALING and not self.ace_up
        passed = self.hands[: self._turn]
        return move.do == "stand" and any((h.seat, h.number) == (move.seat, move.hand) and not h.stood for h in passed)

    def _check_double(self, hand: Hand, amount: int | None) -> Refusal | None:
        if len(hand.cards) != 2:
            return calls.DOUBLE_ON_TWO
        if hand.split_ace or (hand.split and not self.rules.double_after_split):
            return calls.NO_DOUBLE_ON_ACES if hand.split_ace else calls.NO_DOUBLE_AFTER_SPLIT
        if amount is None:
            return None
        return check_range(calls.A_DOUBLE, amount, self.limits.min_bet, self._main_at_most(hand.seat), self.limits)

    def _check_split(self, hand: Hand) -> Refusal | None:
        if not hand.pair:
            return calls.SPLIT_A_PAIR
        return calls.no_more_hands(self.rules.max_hands) if self._seat_is_full(hand.seat) else None

    def _split(self) -> None:
        hand = self.hands[self._turn]
        first, second = hand.cards
        hand.cards, hand.split = [], True
        hand.add(first)
        new = Hand(hand.seat, split=True)
        new.add(second)
        self.hands.insert(self._turn + 1, new)
        for number, each in enumerate(self._hands_of(hand.seat), 1):
            each.number = number
            for card in each.cards:
                card.place = Place("seat", each.seat, number, face_up=True)

    def _begin_play(self) -> None:
        self._peeked = peeks_under(self._up, self.rules) and not self.dealer[1].blind
        if self._skipped_by_peek:
            self._turn = len(self.hands)
        self._pass_finished_hands()

    def _pass_finished_hands(self) -> None:
        while self.hand_to_play:
            hand = self.hands[self._turn]
            if not hand.stood and not self._ends_by_itself(hand):
                if hand.owed_a_card or not stand_is_assumed(hand.total, self.rules):
                    return
                self._assumed.append(self._turn)
            self._turn += 1

    def _ends_by_itself(self, hand: Hand) -> bool:
        if hand.owed_a_card:
            return False
        if hand.split_ace:
            return not (self.rules.resplit_aces and hand.pair and not self._seat_is_full(hand.seat))
        return hand.total.points >= 21 or hand.double is not None

    # Chips

    def results(self) -> list[Result]:
        if self.state is State.DEALING or self.state is State.INSURANCE:
            return []
        return [result for result in settle(self.hands, self.bets, self._showing(), self.rules) if result]

    def open_spots(self) -> Collection[Spot]:
        return [Spot(hand.seat, "insurance") for hand in self.hands] if self.state is State.INSURANCE else ()

    def closed(self, spot: Spot) -> bool:
        return self.state is not State.DEALING and self.state is not State.INSURANCE

    def may_lift(self, spot: Spot) -> bool:
        """A bust seat may wait for a dealer blackjack only if it has split or doubled, so this covers it too."""
        hands = self._hands_of(spot.seat)
        return len(hands) > 1 or hands[0].double is not None

    def stake(self, spot: Spot) -> Stake:
        return stake_on(spot, self.bets)

    def stacks(self, seat: int) -> Iterator[tuple[int, str, Stake]]:
        for hand in self._hands_of(seat):
            yield from ((hand.number, bet, stake) for bet, stake in stacks(hand, self.bets) if bet != "main")

    def check_amount(self, spot: Spot, amount: int) -> Refusal | None:
        if spot.name == "insurance":
            return check_range(calls.INSURANCE, amount, 1, self._main_at_most(spot.seat) // 2, self.limits)
        doubles = [hand.double.amount or 0 for hand in self._hands_of(spot.seat) if hand.double]
        insured = self.bets.get(Spot(spot.seat, "insurance"), Stake()).amount or 0
        least = max(self.limits.min_bet, 2 * insured, *doubles)
        return check_range(calls.THIS_BET, amount, least, self.limits.max_bet, self.limits)

    def _main_at_most(self, seat: int) -> int:
        return self.bets[Spot(seat, "main")].amount or self.limits.max_bet

    def _showing(self) -> Showing:
        turned = len(self.dealer) > 1 and self.dealer[1].place.face_up and self.dealer[1].value is not None
        if turned:
            final = total(self.dealer).points if self.finished else None
            return Showing(is_natural(self.dealer), final, self.ace_up)
        cleared = self._up not in (ACE, TEN) or (self._peeked and not is_natural(self.dealer))
        return Showing(False if cleared else None, None, self.ace_up)

    @property
    def _a_bet_hangs(self) -> bool:
        return None in settle(self.hands, self.bets, self._showing(), self.rules)

    @property
    def _up(self) -> int:
        return POINTS[self.dealer[0].value]

    def _hands_of(self, seat: int) -> list[Hand]:
        return [hand for hand in self.hands if hand.seat == seat]

    def _seat_is_full(self, seat: int) -> bool:
        return len(self._hands_of(seat)) >= self.rules.max_hands

    # Words

    def prompt(self) -> Prompt:
        match self.state:
            case State.DEALING:
                return calls.deal(self._deal[self._dealt])
            case State.INSURANCE:
                return calls.INSURANCE_OPEN
            case State.PLAYING:
                hand = self.hands[self._turn]
                return self._with_reminder(calls.play(hand))
            case State.REVEAL if self._skipped_by_peek:
                return calls.PEEKED_BLACKJACK
            case State.REVEAL | State.UNREAD:
                return self._with_reminder(calls.TURN_HOLE_CARD if self.rules.hole_card else calls.DEALERS_TURN)
            case State.DRAWING:
                return calls.draw(total(self.dealer))
            case State.SETTLED:
                return calls.pay(self.summary(None, None))

    def _with_reminder(self, prompt: Prompt) -> Prompt:
        waiting = self._showing().blackjack is None and self.rules.dealer_blackjack_takes == "original"
        seats = sorted({h.seat for h in self.hands if waiting and h.bust and (h.number > 1 or h.double is not None)})
        return calls.leave_stakes(prompt, seats) if seats else prompt

    def summary(self, seat: int | None, hand: int | None) -> Summary:
        if seat is None:
            return calls.dealer_summary([card for card in self.dealer if card.place.face_up and card.value])
        found = self._hands_of(seat)[(hand or 1) - 1]
        return calls.hand_summary(found, done=self.hands.index(found) < self._turn and not self._skipped_by_peek)

    @property
    def _skipped_by_peek(self) -> bool:
        return self._peeked and is_natural(self.dealer)

    # Simulation

    def advise(self) -> Move:
        if self.state is State.INSURANCE:
            return Move("next")
        if self.state is State.REVEAL:
            return Move("reveal")
        if self.state is not State.PLAYING or (hand := self.hands[self._turn]).owed_a_card:
            return Move("card")
        may_double, may_split = self._check_double(hand, None) is None, self._check_split(hand) is None
        return Move(basic_strategy(hand, self._up, self.rules, may_double=may_double, may_split=may_split))

    def tally(self) -> Iterator[str]:
        for hand in self.hands:
            points = hand.total.points
            yield "blackjack" if hand.blackjack else "bust" if hand.bust else str(points) if points > 16 else "under 17"
