"""The ways in which one missed key would make a round fit.

A tape is the round's cards and keys in the order that they came, with the refused keys and the cards set aside at its
end. Each key that could have been missed is put into it in turn, and the tape is played on a round of its own.

No value that is not public is ever looked at. Such a card is tried as a low one, and where that matters as a high one.
"""

import heapq
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Final

from croupier.cards import Card
from croupier.games.round import Round
from croupier.games.terms import Move, Place, Refusal, TableCard
from croupier.table.round.disclosure import public_value
from croupier.table.round.record import LoggedCard, RoundLog, Step

_LOW: Final = "2S"
_HIGH: Final = "KS"
_FOR_A_PEEK: Final = (_LOW, _HIGH, "AS")  # one of these under the up card gives whatever a peek has shown
_HIGH_IS_LIKELY: Final = 0.6  # against low, for a card that nobody has seen
_UNJUDGED: Final = 0.5  # the likelihood of a choice that followed such a card
_MOST_GUESSES: Final = 30  # tapes played again with more high cards


@dataclass(slots=True)
class Reading:
    tape: Sequence[Step]
    recorded: int  # this many of its first steps take the place of the log's
    missed: int | None = None  # where the missed key is in it; None if the refused keys now fit by themselves
    high: tuple[LoggedCard, ...] = ()
    # What playing it gave
    round: Round = field(init=False)
    played: list[Step] = field(default_factory=list)  # the tape as far as it fits, each key with its seat and hand
    cards: dict[LoggedCard, TableCard] = field(default_factory=dict)
    dealt_to: dict[LoggedCard, Place] = field(default_factory=dict)
    likelihood: float = 1.0

    @property
    def fits(self) -> bool:
        return len(self.played) == len(self.tape)


class Search:
    def __init__(self, log: RoundLog, tail: Sequence[Step]) -> None:
        self._log, self._tail = log, tail
        self._values = {card: public_value(card, log) for card in log.cards}
        self._face_down: Card = _LOW

    def readings(self) -> Generator[None, None, list[Reading]]:
        """Those that fit, the likeliest first. It yields after each tape, so that it can give way to a card."""
        recorded = self._log.steps
        for self._face_down in _FOR_A_PEEK:
            if self._play(Reading(recorded, len(recorded))).round.state is self._log.round.state:
                break
        # `move_card` is the dealer's guess at which key was missed, and it may have been the wrong one.
        records = [recorded, [step for step in recorded if step is not self._log.guess]]
        order = count()
        queue: list[tuple[float, int, Reading]] = []
        for record in records[: 1 + (len(records[1]) < len(recorded))]:
            steps = [self._as_pressed(step) for step in record]
            tapes = [Reading([*steps, *self._tail], len(steps))] + [
                Reading([*steps[:at], key, *steps[at:], *self._tail], len(steps) + (at < len(steps)), at)
                for at, key in self._keys_that_were_legal(steps)
            ]
            if card := self._not_yet_peeked_at():
                tapes += [Reading(each.tape, each.recorded, each.missed, (card,)) for each in tapes]
            queue += [(-2, next(order), tape) for tape in tapes]
        found = []
        for _ in range(len(queue) + _MOST_GUESSES):
            if not queue:
                break
            yield
            reading = self._play(heapq.heappop(queue)[-1])
            found += [reading] * reading.fits
            for card in self._could_be_high(reading):
                guess = Reading(reading.tape, reading.recorded, reading.missed, (*reading.high, card))
                heapq.heappush(queue, (-reading.likelihood, next(order), guess))
        return sorted(found, key=lambda reading: -reading.likelihood)

    def _not_yet_peeked_at(self) -> LoggedCard | None:
        """A face-down card that ends the record. The missed key may have brought a peek that found it high."""
        steps, last = self._log.steps, self._log.cards[-1]
        if steps[-1] is not last or self._values[last]:
            return None
        if_high = self._play(Reading(steps, len(steps), high=(last,)))
        return last if if_high.round.state is self._log.round.state else None

    def _as_pressed(self, step: Step) -> Step:
        """A key that named no seat falls on whichever hand is then in turn."""
        if isinstance(step, Move) and not step.addressed:
            declared = self._log.game.spec.decision.get(step.do)
            if declared and declared.seat != "required":
                return Move(step.do, stake=step.stake)
        return step

    def _keys_that_were_legal(self, steps: list[Step]) -> Iterator[tuple[int, Move]]:
        spec = self._log.game.spec
        keys = [
            Move(each.name, seat)
            for each in spec.decisions
            if not each.card and each.name not in spec.declines  # chips show those, and nothing else could
            for seat in (self._log.round.seats if each.seat == "required" else [None])
        ]
        reading = Reading(steps, len(steps))
        for at in self._steps_of(reading):
            checked = [reading.round.check(key) for key in keys if not reading.round.dealing]
            for move in dict.fromkeys(move for move in checked if isinstance(move, Move)):
                key = self._as_pressed(move)
                if isinstance(key, Move) and not (at and steps[at - 1] == key):  # the same tape as one step earlier
                    yield at, key

    def _could_be_high(self, reading: Reading) -> list[LoggedCard]:
        """A high card ends a hand sooner, which changes the layout only if something follows it."""
        unseen = [card for card in reading.cards if card not in self._values]
        if reading.high and reading.high[-1] in self._values:
            return []  # a peek has ended the players' turns
        later = unseen[unseen.index(reading.high[-1]) + 1 :] if reading.high else unseen
        return [
            card for card in later if card is not reading.tape[-1] and (reading.dealt_to[card].seat or not reading.fits)
        ]

    def _play(self, reading: Reading) -> Reading:
        for _ in self._steps_of(reading):
            pass
        return reading

    def _steps_of(self, reading: Reading) -> Iterator[int]:
        """Plays the tape as far as it fits, and pauses before each step and at its end."""
        game = self._log.game
        round_ = reading.round = self._log.fresh_round()
        unseen_seats: set[int | None] = set()
        for at, step in enumerate(reading.tape):
            yield at
            if isinstance(step, Move):
                move = step if step.addressed or step.do not in game.spec.decision else round_.check(step)
                if isinstance(move, Refusal):
                    return
                reading.likelihood *= _UNJUDGED if move.seat in unseen_seats else game.likelihood(round_, move.do)
                if not round_.replay(move):
                    return
                reading.played.append(move)
                continue
            place = round_.due()
            if place is None:
                return
            if place.seat and not round_.dealing:
                reading.likelihood *= _UNJUDGED if place.seat in unseen_seats else game.likelihood(round_, "card")
            value = self._values.get(step)
            if step in reading.high:
                value, reading.likelihood = _HIGH, reading.likelihood * _HIGH_IS_LIKELY
            elif value is None:
                value = self._face_down if step in self._values else _LOW
            if place.seat and not self._values.get(step):
                unseen_seats.add(place.seat)
            reading.dealt_to[step], reading.cards[step] = place, TableCard(value, place, step.blind)
            round_.take(reading.cards[step])
            reading.played.append(step)
        yield len(reading.tape)
