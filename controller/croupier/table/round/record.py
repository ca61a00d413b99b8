"""A round's bets, and its cards and moves in order. Nothing else writes them, and the round follows from them alone.

A step at the end is simply played. Any other change goes through `_replay`, which gives every step to a new round.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Final, NamedTuple

from croupier.cards import Card
from croupier.games.game import AnyGame
from croupier.games.round import Round
from croupier.games.terms import ASIDE, LOSE, ChipsInPlay, Match, Move, Place, Result, Spot, Stake, TableCard, Winning
from croupier.table.shoe.reports import ToldRound

_MOST_UNDONE: Final = 64


class Closing(NamedTuple):
    """The cloth at the moment that a card closed the bets."""

    bets: dict[Spot, Stake]
    covered: set[Spot]
    readings: dict[Spot, int | None]
    lying: dict[Spot, Stake]  # These also include the side bets that lack their main bet.
    at_ms: int


@dataclass(slots=True, eq=False)
class LoggedCard(TableCard):
    """A card out of the shoe, with all that the table knows of it."""

    n: int | None = None
    never_turned: bool = False  # It was dealt face down, and has not since been turned by play or keyed as it lies.
    keyed_as_it_lies: bool = False
    drawn_ms: int = 0
    # The time since the card before it, unless a person had to attend to the table in between.
    pause_ms: int | None = None
    shoe_said: str | None = None  # Its place, as a shoe that plays the game itself names it.
    shoe_index: int | None = None  # Its number among the cards of that place.
    told_round: ToldRound | None = None  # The round that the shoe dealt it in.
    # While it is set aside
    awaited: bool = False  # The shoe has told of the draw, and will give the value later.
    unread: bool = False  # It is a no-read that nobody has answered yet.
    queried: bool = False  # The table has been held over where it goes.
    ruled: bool = False  # A supervisor has ruled that it is the next card due.
    # It was drawn before the latest interruption, so it comes ahead of any card that was missed then.
    before_gap: bool = False
    fills_a_gap: bool = False  # It was keyed as a card that the table missed during an interruption.
    closes: Closing | None = None  # The cloth when it was drawn, if no round was open.
    in_sight: bool = False  # It lies face up, wherever that is.
    # What has been published of it
    seen: bool = False  # Its value has been published at some time.
    told: tuple[Place, Card | None] | None = None  # The place and value that were last published.


Step = LoggedCard | Move


class KeyedBets(NamedTuple):
    """What `back` restores beside the steps."""

    keyed: dict[Spot, Stake]
    overrides: dict[Spot, Stake | None]


class _BeforeAKey(NamedTuple):
    steps: Sequence[Step]
    bets: KeyedBets
    follows: dict[Match, Stake]
    wins: dict[Spot, Winning]


@dataclass(slots=True)
class _Copy:
    """The round played on copies of its cards. Trials fork from it, so that each need not play the deal again."""

    round: Round
    played: int  # It has taken this many of the log's steps.
    chips: object  # It holds only while the chips lie like this.


def _play_copies(round_: Round, steps: Sequence[Step]) -> None:
    for step in steps:
        if isinstance(step, Move):
            round_.replay(step)
        elif place := round_.due():
            round_.take(TableCard(step.value, place, step.blind))


class RoundLog:
    def __init__(self, game: AnyGame, bets: dict[Spot, Stake], *, guarded: bool) -> None:
        self.game = game
        self._chips = ChipsInPlay(dict(bets))
        self.bets, self.lifted = self._chips.bets, self._chips.lifted
        self.follows = self._chips.follows
        self.corrected_follows: set[Match] = set()  # No reader has a say in these.
        self.wins: dict[Spot, Winning] = {}  # The keyed bets that have been said to win.
        self.round = self.fresh_round()
        self._copy: _Copy | None = None
        self.steps: Sequence[Step] = ()
        self.cards: list[LoggedCard] = []  # The cards among `steps`, in order.
        self.withheld = self._guarded = guarded  # The deal's values wait for a sign that it is over.
        # The deal has been shown at some time, though a correction may have withheld it again.
        self.was_shown = not guarded
        self._may_lie_face_down: list[LoggedCard] = []
        self._distrusted_to_n = 0
        self._beyond_the_deal: list[LoggedCard] = []
        self.stuck: int | None = None  # The first step that could not be played.
        self.misfit = False  # It is stuck because that step breaks the rules, and not for want of a value.
        # These were keyed from the felt, and differed from what the shoe had read.
        self.differed: list[LoggedCard] = []
        self.deal_size = 0  # This many of the first cards are the deal.
        self.advances = 0  # How many steps have been added at the end.
        self.turned = False  # A decision has turned the face-down cards.
        self.version = 0  # It changes whenever the decision awaited may have changed.
        self._unchanged = 0  # This many of the first cards are as they were at the last `changed_cards`.
        self._unkeyed: list[LoggedCard] = []
        self._undo: list[_BeforeAKey] = []
        self._fenced: Sequence[Step] = ()
        self.last_n = 0
        self._take_stock()

    def _take_stock(self) -> None:
        """Every change to the log ends with this. The answers are stored, since they are read far more often."""
        round_ = self.round
        # Whether what the round now says follows from public cards alone.
        self.in_the_open = not self.withheld and self.stuck is None and not self._unkeyed
        # Whether the deal's count is complete, and the table is waiting for a sign that it is over.
        self.guarding = self.withheld and not round_.dealing
        # The cards that must be keyed as they lie before play goes on.
        self.asked = self._unkeyed
        if not (self._unkeyed or self.withheld) and (needed := round_.needs()):
            self.asked = [card for card in self.cards if card in needed]

    # Reading

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    def results(self, *, at_the_end: bool = False) -> list[Result]:
        """The round's, and those of the keyed bets. One that has not been said to win loses when the round ends."""
        results, names = self.round.results(), self.game.spec.keyed_spots
        if not names or self.round.dealing:
            return results
        keyed = [
            Result(spot.seat, 1, spot.name, stake, self.wins.get(spot, LOSE))
            for spot, stake in self.bets.items()
            if spot.name in names and (spot in self.wins or self.round.finished or at_the_end)
        ]
        return sorted([*results, *keyed], key=lambda result: result.seat)

    def moves_chips(self, spot: Spot) -> bool:
        """Whether the dealer may rightly move this bet's chips before it has a line."""
        if self.game.spec.bettor_of(spot.name) != "seat":  # The seat's own double or split moves no other bettor's.
            has_followed = any(match[:2] == spot for match in self.follows)
            return has_followed or any((each.seat, each.bet) == spot for each in self.round.results())
        is_keyed = spot.name in self.game.spec.keyed_spots  # Only the dealer knows when it has lost.
        return not self.round.dealing if is_keyed else self.round.moves_chips(spot)

    def fresh_round(self) -> Round:
        """Starts another round on the same bets, for a trial that leaves this one alone."""
        fresh: Round = self.game.start(self._chips)
        return fresh

    def as_it_was_before(self, card: TableCard | None) -> Round:
        """The round up to that card, on copies of its cards. It is for a log that is in the open."""
        earlier = self.fresh_round()
        _play_copies(earlier, list(takewhile(lambda step: step is not card, self.steps)))
        return earlier

    def trial(self, moves: Sequence[Move]) -> Round:
        """The round as it would be after these. It is for a log that is in the open, and its cards are copies."""
        chips = (self.bets, self.lifted, self.follows)
        if self._copy is None or self._copy.chips != chips:
            self._copy = _Copy(self.fresh_round(), 0, (dict(self.bets), set(self.lifted), dict(self.follows)))
        _play_copies(self._copy.round, self.steps[self._copy.played :])
        self._copy.played = len(self.steps)
        trial = self._copy.round.fork()
        _play_copies(trial, moves)
        return trial

    def as_played(self) -> list[Step]:
        """The steps, each move with the hand that it now falls on, and without those that are left nothing to do."""
        trial, played = self.fresh_round(), list[Step]()
        for step in self.steps[: self.stuck]:
            if isinstance(step, LoggedCard):
                trial.take(TableCard(step.value, trial.due() or ASIDE, step.blind))
                played.append(step)
                continue
            before, checked = (trial.state, trial.due()), trial.check(step)
            if not isinstance(checked, Move) and not step.addressed:
                checked = trial.check(Move(step.do))
            trial.replay(step)
            if before != (trial.state, trial.due()) or (isinstance(checked, Move) and checked.seat == step.seat):
                played.append(checked if isinstance(checked, Move) else step)
            elif isinstance(checked, Move) and step.seat is None:
                played.append(checked)
        return played

    def chips(self) -> tuple[dict[Spot, Stake], set[Spot]]:
        """The bets, and the spots whose chips are lifted, as they stand. These change with no new `version`."""
        return dict(self.bets), set(self._chips.lifted)

    def hits_of(self, seat: int) -> list[LoggedCard]:
        return [card for card in self.cards[self.deal_size :] if card.place.seat == seat]

    def due(self) -> Place | None:
        return None if self.guarding or self.stuck is not None else self.round.due()

    def reopening(self) -> Move | None:
        """A move that takes back what the rules decided for a player, unless a supervisor has acted since."""
        declared = self.game.spec.decision
        if self._undo and self._undo[-1].steps is self.steps and self._undo[-1].wins != self.wins:
            return None  # A win has been keyed since, and is taken back first.
        played = [step for step in self.steps if isinstance(step, LoggedCard) or step.do in declared]
        return None if played and any(played[-1] is step for step in self._fenced) else self.round.reopening()

    def changed_cards(self) -> list[LoggedCard]:
        """The cards that may have changed since this was last called."""
        changed, self._unchanged = self.cards[self._unchanged :], len(self.cards)
        return changed

    # Writing

    def number(self, card: LoggedCard) -> None:
        self.last_n += 1
        card.n = self.last_n

    def give_back_number(self, card: LoggedCard) -> None:
        """Frees the number of a no-read that turned out to be no card. That number was never published."""
        if card.n == self.last_n:
            self.last_n -= 1

    def add_card(self, card: LoggedCard) -> None:
        self.steps = (*self.steps, card)
        self.cards.append(card)
        self.advances += 1
        self._undo.clear()
        self.version += 1
        if not self._play(card):
            self.stuck = len(self.steps) - 1
        self._take_stock()

    def add_move(self, move: Move) -> None:
        if self.follows:
            self._forget_idle_follows()
        self.steps = (*self.steps, move)
        self.turned |= self._turns(move)
        self.advances += 1
        self.touch()
        if not self.round.make(move):
            self._undo.clear()
            self._note_turned_cards()
        self._take_stock()

    def set_bet(self, spot: Spot, stake: Stake | None) -> None:
        """Makes a change that moves no card: an amount, or a bet on a spot that the round itself opens."""
        if stake is None:
            self.bets.pop(spot, None)
        else:
            self.bets[spot] = stake
        self._take_stock()  # In poker, the bets say which unread cards matter.

    def set_follow(self, match: Match, stake: Stake | None) -> None:
        if stake is None:
            del self.follows[match]
        else:
            self.follows[match] = stake

    def correct_follow(self, match: Match, stake: Stake | None) -> None:
        self.set_follow(match, stake)
        self.corrected_follows.add(match)
        self._replay()  # Whether the dealer draws can hang on a bettor's stake.

    def _forget_idle_follows(self) -> None:
        """Their decisions have been struck, and a bettor must choose again if one is made anew."""
        for match in self.follows.keys() - {each.match for each in self.round.matches()}:
            del self.follows[match]

    def set_win(self, spot: Spot, win: Winning | None) -> None:
        if win is None:
            del self.wins[spot]
        else:
            self.wins[spot] = win

    def set_lifted(self, spot: Spot, lifted: bool) -> None:
        (self._chips.lifted.add if lifted else self._chips.lifted.discard)(spot)

    def key(self, card: LoggedCard, value: Card) -> None:
        """Answers for an `asked` card. If settlement was waiting for it, play goes on to turn what it must."""
        needed = card not in self._unkeyed
        if card.value not in (None, value):
            self.differed.append(card)
        card.value, card.never_turned, card.keyed_as_it_lies = value, False, True
        self._replay(turning=needed, is_same_deal=True)

    def revalue(self, card: LoggedCard, value: Card | None) -> None:
        card.value, card.unread, card.never_turned = value, False, False
        self._replay()

    def rewrite(self, steps: Sequence[Step]) -> None:
        self.steps = tuple(steps)
        self._replay()

    def restake(self, moves: Mapping[int, Move]) -> None:
        """The moves at these places have new amounts, which moves no card."""
        self.rewrite([moves.get(at, step) for at, step in enumerate(self.steps)])

    def shed(self) -> list[LoggedCard]:
        """The cards that a correction has left over from a deal that was never shown. They have no place now."""
        cards, self._beyond_the_deal = self._beyond_the_deal, []
        return cards

    def distrust_the_next_cards(self) -> None:
        """One missed bet makes the deal two cards longer than its count, and the second of those lies face down."""
        self._distrusted_to_n = (self.cards[-1].n or 0) + 2

    def is_distrusted(self, card: LoggedCard) -> bool:
        """Whether a card that has just been drawn may lie face down. A key of play says that the deal was over."""
        return (card.n or 0) <= self._distrusted_to_n and not any(isinstance(step, Move) for step in self.steps)

    def distrust(self, card: LoggedCard) -> None:
        """The deal's count may be wrong, so if this card is counted as face up it is keyed from the felt."""
        self._may_lie_face_down.append(card)

    def restore(self, steps: Sequence[Step], last_n: int) -> None:
        """Takes the steps of a settled round. Its play is over, so whatever it turns may be shown."""
        self.steps, self.last_n, self.withheld, self._guarded = tuple(steps), last_n, False, False
        self.was_shown = True
        self._replay(turning=True)

    def rewrite_bets(self, bets: dict[Spot, Stake]) -> None:
        self.bets.clear()
        self.bets.update(bets)
        self.wins = {spot: win for spot, win in self.wins.items() if spot in bets}
        for match in [match for match in self.follows if match[:2] not in bets]:
            del self.follows[match]
        self._replay()

    def strike_seat(self, seat: int, steps: Sequence[Step]) -> None:
        """These are the steps that are left without it."""
        self.steps = tuple(steps)
        self.rewrite_bets({spot: stake for spot, stake in self.bets.items() if spot.seat != seat})

    def deal_order(self) -> list[Place]:
        """Where each card of the deal goes, which no card's value has a say in."""
        round_, places = self.fresh_round(), list[Place]()
        while round_.dealing and (place := round_.due()):
            places.append(place)
            round_.take(TableCard("2S", place))
        return places

    def put_before_last_card(self, move: Move) -> None:
        card = self.cards[-1]
        self._undo.clear()
        self.rewrite([*self.steps[: self.steps.index(card)], move, card])

    def remember(self, bets: KeyedBets) -> None:
        """Note how things stand before a key, for `undo`."""
        before = _BeforeAKey(self.steps, bets, dict(self.follows), dict(self.wins))
        self._undo = [*self._undo[1 - _MOST_UNDONE :], before]

    def undo(self) -> KeyedBets:
        steps, bets, follows, self.wins = self._undo.pop()
        self.follows.clear()
        self.follows.update(follows)
        self.rewrite(steps)
        return bets

    def fence(self) -> None:
        """A supervisor has acted, and `back` may not reach behind that."""
        self._undo.clear()
        self._fenced = self.steps
        self.version += 1

    def release(self) -> None:
        """The deal is over, so its face-up cards are shown."""
        self.withheld, self.was_shown = False, True
        self.touch()
        doubtful = [c for c in self._may_lie_face_down if c.place.face_up and not (c.seen or c.keyed_as_it_lies)]
        self._may_lie_face_down = []
        for card in doubtful:
            card.never_turned = True
        if doubtful:
            self._replay(is_same_deal=True)
        self._take_stock()

    def touch(self) -> None:
        """The decision awaited, and any card's place, may have changed."""
        self.version += 1
        self._unchanged = 0

    def _replay(self, *, turning: bool = False, is_same_deal: bool = False) -> None:
        """Work the round out again, as far as its steps fit."""
        self.round, self._copy = self.fresh_round(), None
        self.cards = [step for step in self.steps if isinstance(step, LoggedCard)]
        self.stuck, self._unkeyed, self.deal_size = None, [], 0
        self.turned = any(self._turns(step) for step in self.steps if isinstance(step, Move))
        self.touch()
        for card in self.cards:
            card.place = ASIDE
        for index, step in enumerate(self.steps):
            if not (self.was_shown or self.round.dealing):
                # Whether a further card fits would depend on the withheld ones.
                self._beyond_the_deal = [*self.cards[index:], *self._beyond_the_deal]
                self.steps, self.cards = self.steps[:index], self.cards[:index]
                break
            if not (self._play(step) if isinstance(step, LoggedCard) else self.round.replay(step)):
                self.stuck = index
                break
        self.withheld |= self._guarded and self.round.dealing and not (is_same_deal and self.stuck is not None)
        if turning:
            self._note_turned_cards()
        # Replaying a move can turn cards that nobody has turned on the cloth.
        self._unkeyed += [
            c for c in self.cards if c.never_turned and c.value and c.place.face_up and c not in self._unkeyed
        ]
        if self.stuck is not None and not self._unkeyed:
            self._unkeyed = [card for card in self.cards if card in self.round.needs()]
        self.misfit = self.stuck is not None and not self._unkeyed
        self._take_stock()

    def _turns(self, move: Move) -> bool:
        declared = self.game.spec.decision.get(move.do)
        return declared is not None and declared.turns

    def _play(self, card: LoggedCard) -> bool:
        place = self.round.due()
        if place is None:
            return False
        card.place = place
        if not place.face_up:
            card.never_turned = not (card.seen or card.keyed_as_it_lies)
            card.blind |= card.value is None
        elif card.never_turned or card.value is None:
            self._unkeyed = [card]
            return False
        self.deal_size += self.round.dealing
        self.round.take(card)
        return True

    def _note_turned_cards(self) -> None:
        for card in self.cards:
            card.never_turned &= not card.place.face_up
