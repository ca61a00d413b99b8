"""From the sensors' changes to evidence. Nothing here touches the record."""

from collections.abc import Sequence
from typing import Final

from croupier.games.spec import SignSpec
from croupier.table.alarms import Alarms
from croupier.table.felt.card_sensors import CardSensors
from croupier.table.felt.evidence import UNSEEN, Evidence, LateChips, Lifted, Sighting
from croupier.table.outgoing import Outgoing
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard, RoundLog

_LEAST_PAUSE_MS: Final = 100  # Without this, a `reveal_ms` of 0 would have the table look again at once.
_IN_THE_DEAL: Final = Sighting()


class Signs:
    def __init__(self, sensors: CardSensors, evidence: Evidence, alarms: Alarms, out: Outgoing) -> None:
        self._sensors, self._evidence, self._alarms, self._out = sensors, evidence, alarms, out
        self._hole_was_lifted = False  # This counts only once the deal has been shown.
        self._lifted: set[int] = set()
        self._covered_ms: dict[str, int] = {}
        self.agreed_ms: int | None = None  # When both sensors first said that the face-down card is turned.
        self.hit_before_any_card = False  # A seat's sensor was covered when the table had counted only the deal.

    def begin_round(self) -> None:
        self._hole_was_lifted, self.agreed_ms, self.hit_before_any_card = False, None, False
        self._lifted = set()
        if self._sensors.in_use:
            self._sensors.disbelieve(self._sensors.covered("turned", "card", "chips"))

    def of_the_turn(self, log: RoundLog) -> tuple[bool, bool]:
        """Whether the face-down card's place is bare, and whether a sensor sees that card face up."""
        sensors = self._sensors
        if not sensors.in_use or log.withheld or log.turned:
            return False, False
        return self._hole_was_lifted and sensors.level("face_down") is False, sensors.level("turned") is True

    @property
    def has_lifted_bets(self) -> bool:
        return bool(self._lifted)

    def follow_the_bets(self, log: RoundLog, aside: Sequence[LoggedCard]) -> None:
        """A first bet that leaves its spot while the hands are in play says that its hand is over."""
        first = log.game.spec.spots[0].name
        lifted = {spot.seat for spot in log.lifted if spot.name == first and spot in log.bets}
        for seat in self._lifted - lifted:
            self._evidence.withdraw(Lifted(seat))
        if log.in_the_open and not (log.turned or log.round.dealing or any(self.of_the_turn(log))):
            for seat in sorted(lifted - self._lifted):
                self._evidence.note([*log.cards, *aside][-1], Lifted(seat))
        self._lifted = lifted

    def look_again_later(self) -> None:
        self.agreed_ms = self._out.now_ms + _LEAST_PAUSE_MS

    def sighting(self, log: RoundLog | None) -> Sighting:
        """What the sensors say at the moment when a card leaves the shoe."""
        if log is None or not self._sensors.in_use or log.turned:
            return UNSEEN
        if log.round.dealing:
            return _IN_THE_DEAL
        unhit = frozenset(seat for seat in log.round.seats if self._sensors.level("card", seat) is False)
        bare, turned = self.of_the_turn(log)
        chips, no_chips = self._sensors.decision_chips(log.round.seats)
        return Sighting(unhit, (), chips, no_chips, hole_was_bare=bare, turned_was_covered=turned)

    def sense(self, name: str, on: bool | None, live: OpenRound | None, aside: Sequence[LoggedCard]) -> None:
        changed, meaning = self._sensors.set(name, on), self._sensors.meaning(name)
        if live is None or meaning is None or live.log.turned:
            self.agreed_ms = None
            return
        (sign, seat), log = meaning, live.log
        if changed and on:
            self._covered_ms[name] = self._out.now_ms
        if changed and sign.kind == "face_down":
            self._hole_was_lifted = not (on or log.withheld)
            for card in [*log.cards, *aside][-1:] if on and log.withheld else ():
                self._evidence.see_the_hole_covered(card)
        elif changed and on and sign.kind != "chips" and log.round.dealing and not aside:
            self._sensors.disbelieve([name])
        elif changed and seat is not None:
            self._at_a_seat(name, sign, seat, live, aside)
        self._follow_the_turn(log, aside)

    def _follow_the_turn(self, log: RoundLog, aside: Sequence[LoggedCard]) -> None:
        signs = self.of_the_turn(log)
        if not all(signs) or log.game.peeks:
            self.agreed_ms = None
        elif self.agreed_ms is None:
            self.agreed_ms = self._out.now_ms
        if self._sensors.level("face_down") and not any(signs):
            # It is back in its place, so no later turn explains the cards that were drawn meanwhile.
            for card in aside:
                self._evidence.see(card, hole_was_bare=False, turned_was_covered=False)

    def _at_a_seat(self, name: str, sign: SignSpec, seat: int, live: OpenRound, aside: Sequence[LoggedCard]) -> None:
        log, evidence, on = live.log, self._evidence, self._sensors.levels[name]
        hits = [*log.cards[log.deal_size :], *aside]
        own = next((card for card in hits if seat in evidence.sighting(card).landed), None)
        # A hand that passes over is gone sooner than this. Cards and chips that stayed longer were really there.
        is_brief = self._out.now_ms - self._covered_ms.get(name, 0) < live.setup.landing_ms
        if sign.kind == "chips":
            self._chips_changed(name, (seat, sign.name), log, hits, is_brief=is_brief)
        elif on and own is None:
            if hits and seat in log.round.seats:
                chips, no_chips = self._sensors.decision_chips(log.round.seats)
                evidence.see(
                    hits[-1], landed=(*evidence.sighting(hits[-1]).landed, seat), chips=chips, no_chips=no_chips
                )
            else:
                self.hit_before_any_card = not hits
                # In a deal that hides nothing, it may be a hit that completed the table's count.
                self._sensors.disbelieve([name] * (bool(hits) or not log.guarding or log.game.deals_face_down))
        elif own and not on and is_brief and not _is_over(log, seat):
            evidence.see(own, landed=tuple(each for each in evidence.sighting(own).landed if each != seat))

    def _chips_changed(
        self, name: str, chips: tuple[int, str], log: RoundLog, hits: Sequence[LoggedCard], *, is_brief: bool
    ) -> None:
        evidence, (seat, decision) = self._evidence, chips
        if self._sensors.levels[name]:
            if log.hits_of(seat) and not any(log.round.stacks(seat)):
                self._alarms.raise_("late_bet", seat, decision)
                evidence.note(hits[-1], LateChips(seat, decision))
        elif is_brief and not _is_over(log, seat):
            evidence.withdraw(LateChips(seat, decision))
            for card in hits:
                if chips in (sighting := evidence.sighting(card)).chips:
                    evidence.see(card, chips=sighting.chips - {chips}, no_chips=sighting.no_chips | {chips})


def _is_over(log: RoundLog, seat: int) -> bool:
    """Whether the seat's first hand has its result, so that the dealer may be sweeping it."""
    first = log.game.spec.spots[0].name
    return log.in_the_open and any((each.seat, each.bet) == (seat, first) for each in log.round.results())
