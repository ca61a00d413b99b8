"""The record of the open round: its bets, and its cards and moves in order. The round follows from them."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from croupier.cards import Card
from croupier.games.game import Game
from croupier.games.terms import ASIDE, Chips, Dealt, Move, Place, Spot, Stake
from croupier.messages.events import Line


class Closing(NamedTuple):
    bets: dict[Spot, Stake]
    covered: set[Spot]


@dataclass(slots=True, eq=False)
class Drawn(Dealt):
    unread: bool = False  # a no-read that nobody has answered yet
    ruled: bool = False  # set aside, and ruled to be the next card due
    before_gap: bool = False  # set aside before the latest interruption, so ahead of any card that it missed
    closes: Closing | None = None  # for a card drawn with no round open: the felt at that moment
    sealed: bool = False  # dealt face down, and not since turned by play or keyed from the felt
    from_felt: bool = False  # the dealer keyed it as it lay face up
    seen: bool = False  # its value has been published
    told_place: Place | None = None  # as last published; None before its `card_drawn`
    told_value: Card | None = None


class Undo(NamedTuple):
    """How things stood before a key."""

    steps: list[Drawn | Move]
    keyed: dict[str, Stake]
    overrides: dict[Spot, Stake | None]


class Play:
    def __init__(self, game: Game[Any], bets: dict[Spot, Stake], covered: set[Spot], *, guarded: bool) -> None:
        self.game = game
        self.chips = Chips(bets)
        self.round = game.start(self.chips)
        self.steps: list[Drawn | Move] = []
        self.cards: list[Drawn] = []  # those of `steps`, in order
        self.stuck: int | None = None  # the first step that could not be played
        self.misfit = False  # it is stuck because that step breaks the rules, and not for want of a value
        self.version = 0  # changes whenever the decision awaited may have
        self.untouched = 0  # this many of the first cards are as they were last published
        self.undo: list[Undo] = []
        self._fenced: list[Drawn | Move] = []
        self._last_n = 0
        self._unkeyed: list[Drawn] = []

        self.covered = covered  # by the last word from each sensor
        self.ever_covered = set(covered)
        self.overrides: dict[Spot, Stake | None] = {}  # open spots where a key has overruled the sensor
        self.alarmed: set[tuple[str, Spot]] = set()

        self.begun = False  # `round_started` has been published
        self._guarded = guarded
        self.withheld = guarded  # the deal's values wait for the deal guard
        self.quiet_from_ms = 0
        self.paid: dict[tuple[int, int, str], Line] = {}  # by seat, hand and bet
        self.lines_made = 0
        self.differed: list[Drawn] = []  # keyed from the felt, and not as they were read
        self.settled = self.voided = False
        self.pay_until_ms = 0

    @property
    def bets(self) -> dict[Spot, Stake]:
        return self.chips.bets

    @property
    def in_the_open(self) -> bool:
        """Whether what the round now says follows from public cards alone."""
        return not self.withheld and self.stuck is None and not self._unkeyed

    @property
    def guarding(self) -> bool:
        """The deal's count is complete, and the table is waiting for the shoe to stay quiet."""
        return self.withheld and self.round.phase != "dealing"

    def due(self) -> Place | None:
        return None if self.guarding or self.stuck is not None else self.round.due()

    def asked(self) -> list[Drawn]:
        """Cards that must be keyed from the felt before play goes on."""
        if self._unkeyed or self.withheld:
            return self._unkeyed
        needed = self.round.needs()
        return [card for card in self.cards if card in needed] if needed else []

    def shown(self, card: Drawn) -> Card | None:
        """The one test of whether a card's value may be published."""
        if card.place.face_up and not card.sealed and (card.seen or not self.withheld):
            return card.value
        return card.value if card.seen and card.place is ASIDE else None

    def number(self, card: Drawn) -> None:
        self._last_n += 1
        card.n = self._last_n

    def give_back_number(self, card: Drawn) -> None:
        """For a no-read that turned out to be no card. Its number was never published."""
        if card.n == self._last_n:
            self._last_n -= 1

    def add_card(self, card: Drawn) -> None:
        self.steps.append(card)
        self.cards.append(card)
        self.undo.clear()
        self.version += 1
        if not self._play(card):
            self.stuck = len(self.steps) - 1

    def add_move(self, move: Move) -> None:
        self.steps.append(move)
        self._stir()
        if not self.round.make(move):
            self.undo.clear()
            self._unseal_turned_cards()

    def key(self, card: Drawn, value: Card) -> None:
        needed = card not in self._unkeyed
        if card.value not in (None, value):
            self.differed.append(card)
        card.value, card.sealed, card.from_felt = value, False, True
        if needed:
            self._stir()
            self.round.keyed()
            self._unseal_turned_cards()
        else:
            self.rework()

    def rework(self) -> None:
        """Work the round out again, as far as its steps fit."""
        self.round = self.game.start(self.chips)
        self.cards = [step for step in self.steps if isinstance(step, Drawn)]
        self.stuck, self._unkeyed = None, []
        self._stir()
        for card in self.cards:
            card.place = ASIDE
        for index, step in enumerate(self.steps):
            if not (self._play(step) if isinstance(step, Drawn) else self.round.replay(step)):
                self.stuck = index
                break
        self.withheld |= self._guarded and self.round.phase == "dealing"
        # Replaying a `reveal` turns cards as well, and the felt may never have shown them.
        self._unkeyed += [
            card
            for card in self.cards
            if card.sealed and card.value and card.place.face_up and card not in self._unkeyed
        ]
        if self.stuck is not None and not self._unkeyed:
            self._unkeyed = [card for card in self.cards if card in self.round.needs()]
        self.misfit = self.stuck is not None and not self._unkeyed

    def fence(self) -> None:
        """A supervisor has acted, and `back` may not reach behind that."""
        self.undo.clear()
        self._fenced = list(self.steps)

    def reopening(self) -> Move | None:
        played = [step for step in self.steps if not (isinstance(step, Move) and step.do == "reopen")]
        return None if played and any(played[-1] is step for step in self._fenced) else self.round.reopening()

    def release(self) -> None:
        """End the deal guard's wait."""
        self.withheld = False
        self._stir()

    def _stir(self) -> None:
        self.version += 1
        self.untouched = 0

    def _play(self, card: Drawn) -> bool:
        place = self.round.due()
        if place is None:
            return False
        card.place = place
        if not place.face_up:
            card.sealed = not (card.seen or card.from_felt)
            card.blind |= card.value is None
        elif card.sealed or card.value is None:
            self._unkeyed = [card]
            return False
        self.round.take(card)
        return True

    def _unseal_turned_cards(self) -> None:
        for card in self.cards:
            card.sealed &= not card.place.face_up
