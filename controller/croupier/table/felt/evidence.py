"""All that has been learnt of the felt: the cards, the keys, and what the sensors saw.

Each clue is kept with the card that came last before it, so the evidence stays in order whatever becomes of the cards.
"""

from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Final

from croupier.games.terms import Move
from croupier.table.inputs import Placing
from croupier.table.round.record import LoggedCard, Step

_MOST_CLUES: Final = 48  # This many are kept after one card. Seven seats need fewer than half as many.


@dataclass(frozen=True, slots=True)
class Key:
    """A decision as it was pressed, before the game said which hand it was for."""

    move: Move
    after_ms: int  # The time since the last card.
    taken: bool = True  # The record took it.
    certain: bool = False
    passes: bool = False  # The sensors let it stand every hand before its own.
    repeats: bool = False  # The same key came straight before it.


@dataclass(frozen=True, slots=True)
class Lifted:
    """A seat's first bet has left its spot."""

    seat: int


@dataclass(frozen=True, slots=True)
class LateChips:
    """The chips of a decision were seen only after its card."""

    seat: int
    decision: str


Clue = Key | Lifted | LateChips


@dataclass(frozen=True, slots=True)
class Sighting:
    """What the card sensors said of one card."""

    unhit: frozenset[int] = frozenset()  # The seats whose sensors were bare, and so would have seen it land.
    landed: tuple[int, ...] = ()  # The seats whose sensors were covered before the next card.
    chips: frozenset[tuple[int, str]] = frozenset()  # Each seat and decision whose chips were down.
    no_chips: frozenset[tuple[int, str]] = frozenset()  # Each seat and decision whose sensor was bare.
    hole_was_bare: bool = False
    turned_was_covered: bool = False

    @property
    def seat(self) -> int | None:
        return self.landed[0] if self.landed else None


UNSEEN: Final = Sighting()


class Evidence:
    def __init__(self) -> None:
        self.certain: Sequence[Step] = ()  # The round's first steps, which a person has checked against the felt.
        self.checked: dict[int, list[object]] = {}  # By seat, the later steps that a supervisor has put right.
        self.version = self.refusals = 0
        self.key_was_refused = False  # The dealer may not have noticed this. The next card clears it.
        self.pictures_wanted = False  # The dealer has asked for suggestions, or guessed at a missed key.
        self.covered_the_hole: set[LoggedCard] = set()  # The face-down card's place was covered straight after each.
        self._clues: dict[LoggedCard, list[Clue]] = {}
        self._sightings: dict[LoggedCard, Sighting] = {}
        self._after_a_refusal: set[LoggedCard] = set()

    # Reading

    def sighting(self, card: LoggedCard) -> Sighting:
        return self._sightings.get(card, UNSEEN)

    def last_clue(self, after: LoggedCard) -> Clue | None:
        return next(reversed(self._clues.get(after, [])), None)

    def follows_a_refusal(self, card: LoggedCard) -> bool:
        return card in self._after_a_refusal

    def in_order(self, cards: Sequence[LoggedCard], deal_size: int) -> Iterator[LoggedCard | Clue]:
        """Whatever has come since the deal and since the certain steps."""
        settled = max(deal_size, sum(isinstance(step, LoggedCard) for step in self.certain))
        for card in cards[:settled][-1:]:
            yield from self._clues.get(card, ())
        for card in cards[settled:]:
            yield card
            yield from self._clues.get(card, ())

    # Writing

    def begin_round(self, aside: Collection[LoggedCard]) -> None:
        """Cards that were drawn while the last round was being paid keep their clues."""
        self.certain, self.key_was_refused, self.pictures_wanted = (), False, False
        self.checked = {}
        self._clues = {card: self._clues[card] for card in aside if card in self._clues}
        self._sightings = {card: self._sightings[card] for card in aside if card in self._sightings}
        self._after_a_refusal.intersection_update(aside)
        self.covered_the_hole.intersection_update(aside)

    def drawn(self, card: LoggedCard, sighting: Sighting) -> None:
        if sighting is not UNSEEN:
            self._sightings[card] = sighting
        if self.key_was_refused:
            self._after_a_refusal.add(card)
        self.key_was_refused = False
        self.version += 1

    def see(self, card: LoggedCard, **signs: Any) -> None:
        self._sightings[card] = replace(self.sighting(card), **signs)
        self.version += 1

    def see_the_hole_covered(self, after: LoggedCard) -> None:
        self.covered_the_hole.add(after)
        self.version += 1

    def take_back_the_hole_covered(self, after: Iterable[LoggedCard]) -> list[LoggedCard]:
        """Gives those of the cards that the sign had come after."""
        signed = [card for card in after if card in self.covered_the_hole]
        self.covered_the_hole.difference_update(signed)
        self.version += bool(signed)
        return signed

    def note(self, after: LoggedCard, clue: Clue) -> None:
        clues = self._clues.setdefault(after, [])
        keys = [each for each in clues if isinstance(each, Key)]
        if isinstance(clue, Key) and keys and keys[-1].move == clue.move:
            clue = replace(clue, repeats=True)
        if len(clues) < _MOST_CLUES:
            clues.append(clue)
            self.version += 1

    def refuse(self, after: LoggedCard, key: Key, *, once: bool) -> None:
        """With `once`, a key that is pressed again because nothing happened counts as one."""
        last = self._clues.get(after, [])[-1:]
        if not (once and last and isinstance(last[0], Key) and (last[0].move, last[0].taken) == (key.move, False)):
            self.note(after, key)
        self.refusals += 1

    def withdraw(self, clue: Clue) -> None:
        for clues in self._clues.values():
            if clue in clues:
                clues.remove(clue)
                self.version += 1

    def take_back_key(self, after: LoggedCard) -> None:
        """Forgets the last key that the record took, and the refused keys that it may have caused."""
        clues = self._clues.get(after, [])
        taken = [at for at, clue in enumerate(clues) if isinstance(clue, Key) and clue.taken]
        for at in taken[-1:]:
            clues[at:] = [clue for clue in clues[at:] if not isinstance(clue, Key)]
        self.version += 1

    def forget_refused_keys(self, after: Collection[LoggedCard]) -> None:
        """A person has said that they were pressed by mistake."""
        for card in after:
            if card in self._clues:
                self._clues[card] = [clue for clue in self._clues[card] if not isinstance(clue, Key) or clue.taken]
        self.version += 1

    def scanned_again(self, unread: LoggedCard, scan: LoggedCard) -> None:
        """The two are one card, which left the shoe at the first try."""
        first, second = self.sighting(unread), self.sighting(scan)
        if first is not UNSEEN:
            self.see(scan, unhit=first.unhit, landed=first.landed + second.landed)
        self._clues[scan] = self._clues.pop(unread, []) + self._clues.get(scan, [])
        if unread in self._after_a_refusal:
            self._after_a_refusal.add(scan)

    def make_certain(self, steps: Sequence[Step]) -> None:
        self.certain, self.checked, self.pictures_wanted = steps, {}, False
        for step in steps:
            if isinstance(step, LoggedCard):
                self._clues.pop(step, None)
        self.version += 1

    def follow_a_correction(
        self, steps: Sequence[Step], deal_size: int, seats: Iterable[int], keys: Container[str]
    ) -> None:
        """A supervisor has put these seats right, and said nothing of the others.

        The record's moves now stand for the keys that were taken, so a doubt about another seat is weighed again.
        """
        seats = {*seats, *self.checked, *filter(None, map(seat_of, self.certain[deal_size:]))}
        later = steps[deal_size:]
        self.checked = {seat: [name_of(step) for step in later if seat_of(step) == seat] for seat in seats}
        self.certain, self.pictures_wanted, self.version = (), False, self.version + 1
        clues: list[Clue] = []
        for step in steps[deal_size - 1 :]:
            if isinstance(step, LoggedCard):
                others = [each for each in self._clues.get(step, []) if not (isinstance(each, Key) and each.taken)]
                clues = self._clues[step] = others
            else:
                is_sure = step.addressed or step.seat is None or step.seat in seats or step.do not in keys
                pressed = step if is_sure else Move(step.do, stake=step.stake)
                clues.insert(
                    sum(isinstance(each, Key) and each.taken for each in clues), Key(pressed, 0, certain=is_sure)
                )


def seat_of(step: Step | Placing) -> int | None:
    return step.place.seat if isinstance(step, LoggedCard) else step.seat


def name_of(step: Step | Placing) -> object:
    """A card's number, or a move without its stake."""
    return step[:3] if isinstance(step, Move) else step.n
