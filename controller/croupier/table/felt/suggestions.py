"""The misdeal assistant: when the table has a sign that it has parted from the felt, the likely layouts."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable
from typing import Final, NamedTuple

from croupier.games.round import Round
from croupier.games.terms import Move, Place
from croupier.messages.commands import NewShoe
from croupier.messages.state import SuggestedKey, SuggestedStack, SuggestionView
from croupier.table.alarms import Alarms
from croupier.table.felt.dealing import Dealing
from croupier.table.missed_keys import Reading, Search
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard, RoundLog, Step
from croupier.table.round.rounds import Rounds
from croupier.words import Words, _, joined

MOST_SUGGESTIONS: Final = 8
_NEW_SHOE: Final = _("The cards were shuffled, and New shoe was not pressed. Count them from this round on.")


class Suggestion(NamedTuple):
    view: SuggestionView
    reading: Reading | None  # None for a forgotten New shoe


class Suggestions:
    """Worked out when they are wanted, a little at a time, and kept until the table moves on."""

    def __init__(self, rounds: Rounds, dealing: Dealing, alarms: Alarms) -> None:
        self._rounds, self._dealing, self._alarms = rounds, dealing, alarms
        self._made_for: object = None
        self._work: Generator[None, None, None] | None = None
        self._found: list[Suggestion] = []

    def __getstate__(self) -> dict[str, object]:
        """Work under way cannot be copied."""
        return self.__dict__ | {"_made_for": None, "_work": None}

    @property
    def are_called_for(self) -> bool:
        """Whether there is a sign of a missed key, in a round whose cards can be spoken of."""
        live, holds = self._rounds.live, self._alarms.holds
        if live is None or not (holds or live.refused or live.suspect):
            return False
        mendable = all(hold.code in ("out_of_step", "unexpected_card") for hold in holds)
        return mendable and live.log.in_the_open and not live.log.round.dealing

    def current(self) -> list[Suggestion]:
        self.think(lambda: False)
        return self._found

    def think(self, interrupted: Callable[[], bool]) -> bool:
        """Whether they are ready. If not, a later call goes on from here."""
        current = self._rounds.current
        made_for = current and (
            current,
            current.log.version,
            current.refused,
            current.suspect,
            self.are_called_for and current.log.chips(),
            *self._alarms.holds,
            *self._dealing.aside,
        )
        if made_for != self._made_for:
            self._made_for, self._found, self._work = made_for, [], self._find(current) if current else None
        return not any(interrupted() for _step in self._work or ())

    def _find(self, current: OpenRound) -> Generator[None, None, None]:
        log = current.log
        if any(hold.cause == "shuffled" for hold in self._alarms.holds):
            self._found = [Suggestion(_forgotten_new_shoe(log), None)]
            return
        if not self.are_called_for:
            return
        since: list[Step] = []
        for card in self._dealing.aside:
            since += [*card.refused, card]
        since += current.refused
        tail = [step for step in since if isinstance(step, LoggedCard) or step.do in log.game.spec.decision]
        readings = yield from Search(log, tail).readings()
        # A dealer who has not seen the hold goes on pressing keys, such as Next after paying, that fit no reading.
        held_at = next((at for at, step in enumerate(tail) if isinstance(step, LoggedCard)), len(tail))
        without_those = tail[:held_at] + [step for step in tail[held_at:] if isinstance(step, LoggedCard)]
        if not readings and len(without_those) < len(tail):
            tail = without_those
            readings = yield from Search(log, tail).readings()
        # With no key or card to explain, a reading that changes nothing is no help.
        seen = [] if tail else [(_layout((card, card.place) for card in log.cards), _staked(log.steps, log))]
        for reading in readings:
            picture = _layout((card, copy.place) for card, copy in reading.cards.items()), _staked(reading.played, log)
            explains = reading.missed is not None or any(isinstance(step, Move) for step in tail)
            if explains and picture not in seen and len(self._found) < MOST_SUGGESTIONS:
                seen.append(picture)
                self._found.append(
                    Suggestion(_view(len(self._found) + 1, reading, len(tail), log, picture[0]), reading)
                )


def _layout(cards: Iterable[tuple[LoggedCard, Place]]) -> dict[str, list[list[int]]]:
    hands: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
    for card, place in cards:
        hands[str(place.seat or place.to), place.hand or 1].append(card.n or 0)
    layout: dict[str, list[list[int]]] = {}
    for (owner, _hand), numbers in sorted(hands.items()):
        layout.setdefault(owner, []).append(numbers)
    return layout


def _staked(steps: Iterable[Step], log: RoundLog) -> list[tuple[str, int | None, int | None]]:
    """The decisions that change what a seat stands to win or lose."""
    staking = [each.name for each in log.game.spec.decisions if each.stakes]
    return [(step.do, step.seat, step.hand or 1) for step in steps if isinstance(step, Move) and step.do in staking]


def _stacks(round_: Round) -> list[SuggestedStack]:
    return [
        SuggestedStack(seat=seat, hand=hand, bet=bet)
        for seat in round_.seats
        for hand, bet, _stake in round_.stacks(seat)
    ]


def _view(
    number: int, reading: Reading, tail: int, log: RoundLog, layout: dict[str, list[list[int]]]
) -> SuggestionView:
    declared, played = log.game.spec.decision, reading.played
    keys = [
        SuggestedKey(
            decision=step.do, seat=step.seat, before=next((c.n for c in played[at:] if isinstance(c, LoggedCard)), None)
        )
        for at, step in enumerate(played)
        if isinstance(step, Move) and (at == reading.missed or at >= len(played) - tail)
    ]
    moves = [(step, declared[step.do]) for step in played if isinstance(step, Move) and step.do in declared]
    told = [declared[key.decision].told.fill(who=_("Seat {seat}", seat=key.seat)) for key in keys]
    text = joined(told, ". ")
    return SuggestionView(
        suggestion=number,
        # Once the dealer's cards are known, or where stakes change, a dealer could choose what suits a friend.
        role="supervisor" if log.turned or _staked(played, log) != _staked(log.steps, log) else "dealer",
        text=Words(f"{text.en}.", f"{text.fr}."),
        keys=keys,
        layout=layout,
        doubled=sorted({move.seat for move, spec in moves if spec.amount and move.seat}),
        stacks=_stacks(reading.round),
    )


def _forgotten_new_shoe(log: RoundLog) -> SuggestionView:
    key = SuggestedKey(decision=NewShoe.name(), seat=None, before=None)
    layout = _layout((card, card.place) for card in log.cards)
    return SuggestionView(
        suggestion=1, role="supervisor", text=_NEW_SHOE, keys=[key], layout=layout, doubled=[], stacks=[]
    )
