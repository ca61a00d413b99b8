"""One round of blackjack."""

from collections.abc import Iterator
from typing import Final, Self

from croupier.cards import Card
from croupier.games.blackjack import side_bets
from croupier.games.blackjack.following import insurance_match, matches_on
from croupier.games.blackjack.rules import (
    ACE,
    POINTS,
    TEN,
    Hand,
    Rules,
    dealer_must_draw,
    is_natural,
    may_double_on,
    peeks_under,
    stand_is_assumed,
    surrender_beats_a_blackjack,
    surrenders_against,
    total,
)
from croupier.games.blackjack.settlement import Showing, other_bets, settle, stacks
from croupier.games.blackjack.spec import SPEC
from croupier.games.blackjack.states import FLOW, State
from croupier.games.round import Round
from croupier.games.terms import (
    NOT_NOW,
    ChipsInPlay,
    Matchable,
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
from croupier.words import _, pgettext

_UP: Final = Place("dealer", face_up=True)
_HOLE: Final = Place("dealer")
_BEFORE_PLAY: Final = (State.INSURANCE, State.SURRENDER)

_DOUBLE_ON_TWO: Final = not_allowed(_("A hand doubles on its first two cards only. Draw a card or stand."))
_NO_DOUBLE_ON_ACES: Final = not_allowed(_("Split aces do not double. Split again or stand."))
_NO_DOUBLE_AFTER_SPLIT: Final = not_allowed(_("This table allows no double after a split. Draw a card or stand."))
_SPLIT_A_PAIR: Final = not_allowed(_("Only two first cards of equal value split. Draw a card or stand."))
_NOT_THAT_TOTAL: Final = _("This table doubles on a hard {totals} only. Draw a card or stand.")
_SURRENDER_ON_TWO: Final = not_allowed(
    _("Only a hand’s first two cards surrender, and not after a split or with a blackjack.")
)
_NOT_AGAINST_AN_ACE: Final = not_allowed(_("This table allows no surrender against an ace."))
_NO_EVEN_MONEY: Final = not_allowed(_("Even money is for a blackjack that is not insured, once."))
_WHICH_SEAT: Final = not_allowed(_("More than one seat could do that. Choose the seat on the display."))
_NO_MORE_HANDS: Final = _("This seat has as many hands as the table allows ({most}). Draw a card or stand.")
_NO_HIT_TO_MOVE: Final = not_allowed(
    _("Only a hit that was just drawn can move. Take back any key since, or call the supervisor.")
)
_NO_NEXT_HAND: Final = not_allowed(_("No later hand can take this card. Call the supervisor."))


class BlackjackRound(Round):
    spec, flow = SPEC, FLOW

    def __init__(self, rules: Rules, limits: Limits, chips: ChipsInPlay) -> None:
        super().__init__(chips)
        self.rules, self.limits = rules, limits
        self.hands = [Hand(seat) for seat in self.seats]
        self.dealer: list[TableCard] = []
        seats = [Place("seat", hand.seat, 1, face_up=True) for hand in self.hands]
        self.deal = [*seats, _UP, *seats, *[_HOLE] * rules.hole_card]
        self.dealt = 0
        self.turn = 0  # The index of the hand in turn. It is past the end once all are done.
        # Each seat's first two cards and the up card, which a split does not change.
        self._first_three: dict[int, list[Card]] = {}
        self._peeked = self._turned = False
        self._assumed: list[int] = []  # The hands that stood without a key since the last card or key.
        self._last_hit: int | None = None  # The hand that chose the last card, if no key has followed.
        self._just_staked: tuple[str, int] | None = None  # The double or split that awaits its card, and its number.
        self._cards_staked_for: dict[tuple[int, str, int], TableCard] = {}  # By seat, and then as `_just_staked`.

    def fork(self) -> Self:
        twin = self._shallow_copy()
        twin.dealer, twin._assumed = self.dealer[:], self._assumed[:]
        # The seats before the one in turn are done, so both rounds can keep their hands, unless one can be reopened.
        done = self.turn if self.state is not State.DEALING and not self._assumed else 0
        while 0 < done < len(self.hands) and self.hands[done - 1].seat == self.hands[done].seat:
            done -= 1
        twin.hands = self.hands[:done] + [hand.copy() for hand in self.hands[done:]]
        return twin

    def stand_ins(self) -> tuple[Card, ...]:
        """A peek tells whether the hole card makes a blackjack, and no more."""
        if not self.dealer or not peeks_under(self.up, self.rules):
            return ("2S",)
        natural = "KS" if self.ace_up else "AS"
        return ("2S", natural) if self.state in _BEFORE_PLAY else (natural if self.skipped_by_peek else "2S",)

    # Guards of the state table

    @property
    def ace_up(self) -> bool:
        return self.up == ACE

    @property
    def surrender_comes_first(self) -> bool:
        rules = self.rules
        return surrender_beats_a_blackjack(rules) and peeks_under(self.up, rules) and surrenders_against(self.up, rules)

    @property
    def hand_to_play(self) -> bool:
        return self.turn < len(self.hands)

    @property
    def unread_hole_card_matters(self) -> bool:
        return self.dealer[-1].value is None and self._a_bet_hangs

    @property
    def dealer_draws(self) -> bool:
        alone = len(self.dealer) == 1 or self.dealer[1].value is None
        return (alone or dealer_must_draw(total(self.dealer), self.rules)) and self._a_bet_hangs

    # Cards

    def due(self) -> Place | None:
        if self.state is State.DEALING:
            return self.deal[self.dealt]
        if self.state is State.PLAYING:
            hand = self.in_turn
            return None if hand.split_ace and hand.pair else Place("seat", hand.seat, hand.number, face_up=True)
        return _UP if self.state is State.DRAWING else None

    def take(self, card: TableCard) -> None:
        if self.state is State.DEALING:
            self._take_in_the_deal(card)
            return
        if self.state is State.DRAWING:
            self.dealer.append(card)
        else:
            hand = self.in_turn
            self._assumed.clear()
            if self._just_staked:  # The forks of a round share this table, so it is replaced and never changed.
                self._cards_staked_for = self._cards_staked_for | {(hand.seat, *self._just_staked): card}
            self._last_hit, self._just_staked = None if hand.owed_a_card else self.turn, None
            hand.add(card)
            self._pass_finished_hands()
        FLOW.fire(self, "card")

    def _take_in_the_deal(self, card: TableCard) -> None:
        if card.place.to == "dealer":
            self.dealer.append(card)
        else:
            self.hands[self.dealt % (len(self.hands) + 1)].add(card)
        self.dealt += 1
        if self.dealt == len(self.deal):
            if self.rules.side_bets:
                self._first_three = {h.seat: [c.value or "" for c in (*h.cards, self.dealer[0])] for h in self.hands}
            if not (self.ace_up or self.surrender_comes_first):
                self._begin_play()
            FLOW.fire(self, "dealt")

    def needs(self) -> list[TableCard]:
        return self.dealer[1:] if self.state is State.UNREAD else []

    # Decisions

    def check(self, move: Move) -> Move | Refusal:
        do = "stand" if move.do == "next" and self.state is State.PLAYING else move.do
        if not FLOW.allows(self.state, do):
            return NOT_NOW
        if do == "surrender" and self.ace_up and self.rules.surrender == "not_against_ace":
            return _NOT_AGAINST_AN_ACE
        if do == "reopen":
            return move if move == self.reopening() else NOT_NOW
        if self.state is not State.PLAYING:
            return self._check_before_play(move) if do in ("surrender", "even_money") else Move(do)
        hand = self.in_turn
        if hand.owed_a_card or move.seat not in (None, hand.seat):
            return NOT_NOW
        refusal = None
        if do == "double":
            refusal = self.check_double(hand, move.stake.amount)
        elif do == "split":
            refusal = self.check_split(hand)
        elif do == "surrender" and not self.may_surrender(hand):
            refusal = _SURRENDER_ON_TWO
        return refusal or Move(do, hand.seat, hand.number, move.stake, addressed=move.addressed)

    def _check_before_play(self, move: Move) -> Move | Refusal:
        """No hand is in turn yet. A wired key names no seat, so it serves where only one could be meant."""
        if move.do == "surrender" and not self.surrender_comes_first:
            return NOT_NOW
        may = self.may_surrender if move.do == "surrender" else self._may_take_even_money
        seats = [hand.seat for hand in self.hands if may(hand) and move.seat in (None, hand.seat)]
        if not seats:
            return _SURRENDER_ON_TWO if move.do == "surrender" else _NO_EVEN_MONEY
        return _WHICH_SEAT if len(seats) > 1 else Move(move.do, seats[0], 1, addressed=True)

    def may_surrender(self, hand: Hand) -> bool:
        first_two = len(hand.cards) == 2 and not (hand.split or hand.blackjack or hand.surrendered)
        return first_two and surrenders_against(self.up, self.rules)

    def _may_take_even_money(self, hand: Hand) -> bool:
        insured = (hand.seat, "insurance") in self.bets
        return self.rules.even_money and hand.blackjack and not (insured or hand.took_even_money)

    def make(self, move: Move) -> bool:
        if move.do == "reopen":
            self.turn = self._assumed.pop()
        else:
            self._assumed.clear()
            self._last_hit = None
        if move.do == "next":
            self._begin_play()
        elif move.do == "stand":
            self.in_turn.stood = True
            self._pass_finished_hands()
        elif move.do == "double":
            self.in_turn.double, self._just_staked = move.stake, ("double", self.in_turn.head)
        elif move.do == "split":
            self._split()
        elif move.do == "surrender":
            self.hands_of(move.seat or 0)[0].surrendered = True
            if self.state is State.PLAYING:
                self._pass_finished_hands()
        elif move.do == "even_money":
            self.hands_of(move.seat or 0)[0].took_even_money = True
        elif move.do == "reveal":
            self.dealer[-1].place, self._turned = _UP, True
        FLOW.fire(self, move.do)
        return move.do != "reveal" and not (move.do == "next" and self._peeked)

    def replay(self, move: Move) -> bool:
        if self._is_moot(move):
            return True
        while move.do in ("double", "split", "surrender") and any(
            self.hands[index].seat == move.seat for index in self._assumed
        ):
            self.make(Move("reopen"))
        if move.do == "stand" and not move.addressed:
            move = Move("stand")  # The dealer pressed it for whichever hand was in turn on the felt.
        if move.do != "reopen":
            return super().replay(move)
        self.make(move)
        return True

    def reopening(self) -> Move | None:
        if not self._assumed:
            return None
        hand = self.hands[self._assumed[-1]]
        return Move("reopen", hand.seat, hand.number)

    def passing_on(self) -> Move | Refusal:
        if self._last_hit is None:
            return _NO_HIT_TO_MOVE
        later = self.hands[self._last_hit + 1 :]
        if all(self._ends_by_itself(hand) or stand_is_assumed(hand.total, self.rules) for hand in later):
            return _NO_NEXT_HAND
        hand = self.hands[self._last_hit]
        return Move("stand", hand.seat, hand.number, addressed=True)

    def step_towards(self, seat: int | None) -> Move | None:
        if self.state in _BEFORE_PLAY:
            return Move("next") if self.rules.peek == "none" else None
        hand = self.in_turn if self.state is State.PLAYING else None
        if hand and hand.seat == seat:
            return None
        if any(self.hands[index].seat == seat for index in self._assumed):
            return self.reopening()
        passed = hand and not hand.owed_a_card and (seat is None or hand.seat < seat)
        return Move("stand", hand.seat, hand.number, addressed=True) if hand and passed else None

    def may_add_a_stack(self, seat: int) -> bool:
        return any(hand.seat == seat for hand in self.hands[self.turn :])

    def _is_moot(self, move: Move) -> bool:
        """Whether a correction has left a recorded key with nothing to do."""
        if move.do == "reopen":
            return move != self.reopening()
        if move.do == "next":
            return (
                not move.addressed
                and self.state is not State.DEALING
                and not (self.ace_up or self.surrender_comes_first)
            )
        passed = self.hands[: self.turn]
        return move.do == "stand" and any((h.seat, h.number) == (move.seat, move.hand) and not h.stood for h in passed)

    def check_double(self, hand: Hand, amount: int | None) -> Refusal | None:
        if len(hand.cards) != 2:
            return _DOUBLE_ON_TWO
        if hand.split_ace or (hand.split and not self.rules.double_after_split):
            return _NO_DOUBLE_ON_ACES if hand.split_ace else _NO_DOUBLE_AFTER_SPLIT
        if not may_double_on(hand.total, self.rules):
            return not_allowed(_NOT_THAT_TOTAL.fill(totals=self.rules.double_on))
        if amount is None:
            return None
        least, most = self.limits.of(hand.seat, "main")[0], self._main_at_most(hand.seat)
        return check_range(_("A double"), amount, min(least, most), most, self.limits)

    def check_split(self, hand: Hand) -> Refusal | None:
        if not hand.pair:
            return _SPLIT_A_PAIR
        return not_allowed(_NO_MORE_HANDS.fill(most=self.rules.max_hands)) if self._seat_is_full(hand.seat) else None

    def _split(self) -> None:
        hand = self.in_turn
        first, second = hand.cards
        head = sum(len(each.cards) for each in self.hands_of(hand.seat))  # The second card is the seat's latest.
        hand.cards, hand.split = [], True
        hand.add(first)
        new, self._just_staked = Hand(hand.seat, split=True), ("split", head)
        new.splits = (*hand.splits, head)
        new.add(second)
        self.hands.insert(self.turn + 1, new)
        for number, each in enumerate(self.hands_of(hand.seat), 1):
            each.number = number
            for card in each.cards:
                card.place = Place("seat", each.seat, number, face_up=True)

    def _begin_play(self) -> None:
        self._peeked = peeks_under(self.up, self.rules) and not self.dealer[1].blind
        if self.skipped_by_peek:
            self.turn = len(self.hands)
        self._pass_finished_hands()

    def _pass_finished_hands(self) -> None:
        while self.hand_to_play:
            hand = self.in_turn
            if not hand.stood and not self._ends_by_itself(hand):
                if hand.owed_a_card or not stand_is_assumed(hand.total, self.rules):
                    return
                self._assumed.append(self.turn)
            self.turn += 1

    def _ends_by_itself(self, hand: Hand) -> bool:
        if hand.owed_a_card:
            return False
        if hand.split_ace:
            return not (self.rules.resplit_aces and hand.pair and not self._seat_is_full(hand.seat))
        return hand.total.points >= 21 or hand.double is not None or hand.surrendered

    # Chips

    def results(self) -> list[Result]:
        if self.state is State.DEALING:
            return []
        dealer, hands = self.showing(), self.hands
        # This is asked after every card, and most hands must wait.
        if dealer.final is None and not (dealer.blackjack or self.chips.follows):
            hands = [h for h in hands if h.total.points >= 21 or h.surrendered or (h.seat, "insurance") in self.bets]
        results = list(filter(None, settle(hands, self.chips, dealer, self.rules))) if hands else []
        if not self._first_three:
            return results
        for name, pays in self.rules.side_pays().items():
            for seat, cards in self._first_three.items():
                if stake := self.bets.get(Spot(seat, name)):
                    results.append(Result(seat, 1, name, stake, side_bets.fate(pays, cards)))
        return sorted(results, key=lambda result: result.seat)

    def open_spots(self) -> list[Spot]:
        if self.state is not State.INSURANCE:
            return []
        return [spot for spot in super().open_spots() if not self.hands_of(spot.seat)[0].took_even_money]

    def stacks(self, seat: int) -> Iterator[tuple[int, str, Stake]]:
        for hand in self.hands:
            if hand.seat == seat and (hand.number > 1 or hand.double):
                yield from ((hand.number, bet, stake) for bet, stake in stacks(hand, self.bets) if bet != "main")

    def matches(self) -> Iterator[Matchable]:
        if self.state is State.DEALING:
            return
        for hand in self.hands:
            for spot in other_bets(hand.seat, self.bets):
                insurance = insurance_match(spot, self.chips)
                if hand.number == 1 and (insurance.is_made or (self.ace_up and not hand.took_even_money)):
                    yield insurance._replace(is_open=self.state is State.INSURANCE and not hand.took_even_money)
                for each in matches_on(hand, spot, self.chips):
                    is_open = each.match[2:] == self._just_staked and spot.seat == self.in_turn.seat
                    yield each._replace(is_open=is_open, card=self._cards_staked_for.get((spot.seat, *each.match[2:])))

    def check_match(self, matchable: Matchable, amount: int) -> Refusal | None:
        seat, spot, what, _number = matchable.match
        least, most = SPEC.spot[spot].limits_at(seat, self.limits)
        bet = self.bets[Spot(seat, spot)].amount
        least, most = min(least, bet or most), bet or most
        if what == "insurance":
            return check_range(pgettext("subject", "Insurance"), amount, 1, most // 2, self.limits)
        if what == "split":
            return check_range(_("A split"), amount, bet or least, most, self.limits)
        return check_range(_("A double"), amount, least, most, self.limits)

    def ended_by_choice(self) -> list[tuple[int, int]]:
        return [(hand.seat, hand.number) for hand in self.hands if hand.surrendered or hand.took_even_money]

    def check_amount(self, spot: Spot, amount: int) -> Refusal | None:
        if spot.name == "insurance":
            return check_range(
                pgettext("subject", "Insurance"), amount, 1, self._main_at_most(spot.seat) // 2, self.limits
            )
        if spot.name != "main":
            return None
        doubles = [hand.double.amount or 0 for hand in self.hands_of(spot.seat) if hand.double]
        insured = self.bets.get(Spot(spot.seat, "insurance"), Stake()).amount or 0
        least, most = self.limits.of(*spot)
        return check_range(_("This bet"), amount, max(least, 2 * insured, *doubles), most, self.limits)

    def _main_at_most(self, seat: int) -> int:
        return self.bets[Spot(seat, "main")].amount or self.limits.of(seat, "main")[1]

    def showing(self) -> Showing:
        if self._turned and len(self.dealer) > 1 and self.dealer[1].value is not None:
            final = total(self.dealer).points if self.finished else None
            return Showing(is_natural(self.dealer), final, self.ace_up)
        cleared = self.up not in (ACE, TEN) or (self._peeked and not is_natural(self.dealer))
        return Showing(False if cleared else None, None, self.ace_up)

    @property
    def _a_bet_hangs(self) -> bool:
        return None in settle(self.hands, self.chips, self.showing(), self.rules)

    @property
    def up(self) -> int:
        return POINTS[self.dealer[0].value]

    def hands_of(self, seat: int) -> list[Hand]:
        return [hand for hand in self.hands if hand.seat == seat]

    def _seat_is_full(self, seat: int) -> bool:
        return len(self.hands_of(seat)) >= self.rules.max_hands

    @property
    def in_turn(self) -> Hand:
        return self.hands[self.turn]

    @property
    def skipped_by_peek(self) -> bool:
        return self._peeked and is_natural(self.dealer)
