"""The round as it stands on the demo's felt, which is ahead of the table by the passes that it has yet to see."""

from typing import Final, Literal, NamedTuple

from pydantic import BaseModel

from croupier.games.round import Round
from croupier.games.terms import Move, Spot
from croupier.simulator.acts import CARD, Deed, Lay
from croupier.simulator.cloth import Cloth
from croupier.simulator.dealer import in_turn
from croupier.table.round.record import RoundLog
from croupier.table.table import Table
from croupier.words import Words, _

_A_CARD: Final = _("Take a card")


class SeatOption(BaseModel):
    do: str
    spot: str | None = None
    label: Words


class Offer(BaseModel):
    """What the felt's buttons can do now: a step of the dealer's, or the choices of the seat in turn."""

    step: Literal["deal", "turn", "pay", "clear"] | None = None
    seat: int | None = None
    asks: Words | None = None
    count: Words | None = None
    choices: list[SeatOption] = []
    unseen: bool = False  # A seat has passed the turn on, and the table cannot know it yet.


class _Ahead(NamedTuple):
    log: RoundLog
    passes: list[Move]
    round: Round


class FeltOffers:
    """Works out what the felt offers. Call its methods only while the table is paused."""

    def __init__(self) -> None:
        self._passes: list[Move] = []
        self._since: object = None

    def offer(self, table: Table) -> Offer:
        cloth, log = Cloth(table), table.rounds.log
        if table.phase in ("held", "asking", "checking", "closed", "shuffling"):
            return Offer()
        if ahead := self._ahead(table):
            return Offer() if table.deadline_ms is not None else _in_play(ahead, cloth)
        if log and log.guarding:  # What is due after the deal depends on cards that have not been shown.
            return Offer(step="deal" if cloth.tuck(log) else None)
        if log and table.rounds.live:
            is_due = log.due() and log.game.prompt(log.round).code != "decide"
            return Offer(step="deal" if is_due or cloth.tuck(log) else None)
        if _is_seen(table) and cloth.payments():
            return Offer(step="pay")
        if _is_seen(table) and (log or cloth.pick_up()):
            return Offer(step="clear")
        return Offer(step="deal" if not log and table.bets.closing(table.rounds.game).bets else None)

    def draw(self, table: Table) -> list[Deed]:
        """A card goes to the hand that is in turn on the felt."""
        cloth, ahead = Cloth(table), self._ahead(table)
        if ahead and ahead.round.due():
            return cloth.play(ahead.log, ahead.passes, in_turn(Move(CARD.do), ahead.round))
        return [*cloth.pick_up() * (table.rounds.current is None), CARD]

    def turn(self, table: Table) -> list[Deed]:
        ahead = self._ahead(table)
        return _turning(ahead, Cloth(table)) if ahead else []

    def choose(self, table: Table, seat: int, do: str) -> list[Deed]:
        """Gives no deeds if the choice is no longer on offer or moves nothing on the cloth."""
        offer, ahead = self.offer(table), self._ahead(table)
        choice = next((each for each in offer.choices if each.do == do and offer.seat == seat), None)
        if choice is None or ahead is None:
            return []
        if (passing := ahead.round.step_towards(None)) and passing.do == do:
            self._passes.append(passing)
            return []
        return Cloth(table).play(ahead.log, ahead.passes, Move(do, seat, spot=choice.spot))

    def _ahead(self, table: Table) -> _Ahead | None:
        live = table.rounds.live
        if not (live and live.log.in_the_open and not live.log.round.dealing and _is_seen(table)) or table.rounds.held:
            return None
        if (now := (table.round, live.log.steps)) != self._since:
            self._since, self._passes = now, []
        felt = live.log.trial(self._passes)
        while (passing := felt.step_towards(None)) and passing.seat is None:  # No seat chooses this step.
            felt.make(passing)
            self._passes.append(passing)
        return _Ahead(live.log, self._passes, felt)


def _is_seen(table: Table) -> bool:
    return Cloth(table).sees and all(table.devices.links[module] for module in table.devices.modules)


def _in_play(ahead: _Ahead, cloth: Cloth) -> Offer:
    felt, spec = ahead.round, ahead.log.game.spec
    prompt, unseen = ahead.log.game.prompt(felt), any(each.seat for each in ahead.passes)
    if prompt.code != "decide" or (seat := prompt.seat) is None:
        return Offer(step="deal" if felt.due() else "turn" if _turning(ahead, cloth) else None, unseen=unseen)
    choices = [SeatOption(do=CARD.do, label=_A_CARD)] if felt.due() else []
    choices += [
        SeatOption(do="bet", spot=spot.name, label=spot.label)
        for spot in spec.spots
        if spot.declined_by and Spot(seat, spot.name) in felt.open_spots()
    ]
    choices += [
        SeatOption(do=each.name, label=each.label)
        for each in spec.decisions
        if (each.seat == "optional" or each.name in spec.declines)
        and isinstance(felt.check(Move(each.name, seat)), Move)
    ]
    return Offer(seat=seat, asks=prompt.text, count=prompt.call, choices=choices, unseen=unseen)


def _turning(ahead: _Ahead, cloth: Cloth) -> list[Deed]:
    """Gives no deeds unless the face-down card may be turned now and a sensor will see it."""
    for each in ahead.log.game.spec.decisions:
        if each.turns and isinstance(ahead.round.check(Move(each.name)), Move):
            deeds = cloth.play(ahead.log, ahead.passes, Move(each.name))
            return deeds if any(isinstance(deed, Lay) for deed in deeds) else []
    return []
