"""A card sensor can miss its card or chips, see them late, or take a passing hand for them."""

from collections.abc import Sequence
from typing import Final

from croupier.games.round import Round
from croupier.games.terms import Move
from croupier.table.felt.evidence import LateChips, Sighting
from croupier.table.inputs import Placing, Route

_MISSED: Final = 20
_FALSE: Final = 40  # A passing hand is soon gone, so this is the cost of a false sign that stayed.
_PARKED: Final = 55  # Chips that stayed on the sensor of a double or a split, and were neither.
_LATE_BET: Final = 15  # A player really did put the chips down after the card.


def needs_no_key(round_: Round, sighting: Sighting) -> Move | None:
    """The next move that may have brought the turn to this card, at a table whose dealer leaves such moves unkeyed."""
    if not (sighting.unhit or sighting.landed):
        return None
    reopens = round_.reopening() and sighting.seat and round_.step_towards(sighting.seat) == round_.reopening()
    return round_.step_towards(sighting.seat if reopens else None)


def unexplained_passes(passed: Sequence[int | None], seat: int | None, sighting: Sighting) -> int:
    """How many unkeyed stands needed a key after all, since no sensor could tell that play had gone on."""
    is_watched = seat in sighting.unhit or seat in sighting.landed
    return sum(each is not None and (each == seat or not is_watched) for each in passed)


def decision(move: Move, sighting: Sighting) -> int | None:
    """The cost of a decision that took no key, or None if no sensor watches for its chips."""
    watched = move.seat, move.do
    return 0 if watched in sighting.chips else _MISSED if watched in sighting.no_chips else None


def landing(round_: Round, route: Route, seat: int | None, sighting: Sighting) -> int:
    """The cost of giving the card to this seat."""
    have_hit = {step.seat for step in route if type(step) is Placing}
    # A sign for a seat that already has its card is only late, and that was paid for when it was missed.
    cost = _FALSE * sum(other != seat and other not in have_hit for other in sighting.landed)
    if seat is None or seat in have_hit:
        return cost
    cost += _MISSED * (seat in sighting.unhit and seat not in sighting.landed)
    has_chips_down = any(whose == seat for whose, _decision in sighting.chips)
    return cost + _PARKED * (has_chips_down and not any(round_.stacks(seat)))


def late_chips(route: Route, late: LateChips) -> int:
    return 0 if any(step[:2] == (late.decision, late.seat) for step in route) else _LATE_BET
