"""The moves that the card sensors stand for, if they are taken at their word. These functions change nothing."""

from typing import Final

from croupier.games.terms import Move, Refusal
from croupier.table.felt.evidence import Sighting
from croupier.table.round.record import RoundLog

_LONGEST_WAY: Final = 64  # This is more moves than any table has hands.


def way_to(log: RoundLog, seat: int | None) -> list[Move]:
    """The moves that bring the turn to a seat, or with None past them all, as far as they go."""
    trial, way = log.trial([]), list[Move]()
    while len(way) < _LONGEST_WAY and (move := trial.step_towards(seat)):
        trial.make(move)
        way.append(move)
    return way


def way_for_a_card(log: RoundLog, seat: int, sighting: Sighting) -> list[Move] | None:
    """The moves that bring a card to a seat, or None if that seat cannot have it.

    For the seat's first card after the deal, they include the decision whose chips are down.
    """
    way = way_to(log, seat)
    trial = log.trial(way)
    chips = [sign.name for sign in log.game.spec.signs if (seat, sign.name) in sighting.chips]
    if chips and not log.hits_of(seat) and not any(trial.stacks(seat)):
        checked = (trial.check(Move(name, seat, addressed=True)) for name in chips)
        if (move := next((each for each in checked if not isinstance(each, Refusal)), None)) is None:
            return None
        trial.make(move)
        way.append(move)
    due = trial.due()
    return way if due and due.seat == seat else None


def way_for_a_key(log: RoundLog, wanted: Move) -> list[Move]:
    """Where stands take no key, a decision that names a later seat says that the hands before it have stood."""
    way = way_to(log, wanted.seat) if log.in_the_open and not log.round.open_spots() else []
    return [] if not way or isinstance(log.trial(way).check(wanted), Refusal) else way


def way_to_the_turn(log: RoundLog) -> list[Move]:
    """Every hand that is left stands, and the face-down card is turned. It is empty while a hand is owed a card."""
    turn = Move(next(decision.name for decision in log.game.spec.decisions if decision.turns))
    way = way_to(log, None)
    return [] if isinstance(log.trial(way).check(turn), Refusal) else [*way, turn]


def could_be_for_another_seat(log: RoundLog, sighting: Sighting) -> bool:
    """Whether a sensor may yet say that a card with no sign went past the hand in turn."""
    due, reopening = log.due(), log.round.reopening()
    if due is None or due.seat is None:
        return reopening is not None
    if log.round.step_towards(None) is None and due.seat not in sighting.unhit:
        return False  # The hand is owed this card.
    return reopening is not None or any(seat >= due.seat for seat in sighting.unhit)


def seat_with_no_sign(log: RoundLog, sighting: Sighting) -> int | None:
    """The seat that a key put in turn, or else the one that took the last hit."""
    due, last = log.due(), log.steps[-1]
    keyed = isinstance(last, Move) and last.seat is not None
    if due and due.seat and (keyed or due.seat not in sighting.unhit):
        return due.seat
    return log.cards[-1].place.seat if len(log.cards) > log.deal_size else None
