"""What the card sensors say of the face-down card: that the deal is as it was counted, and that the card is turned.

A sign is noted on the last card out of the shoe, and is acted on in that card's turn, so that a hold loses none.
What it says enters the round's log as ordinary moves, and the game never learns where they came from.
"""

from croupier.games.terms import Move, Refusal
from croupier.table import deal_pace
from croupier.table.alarms import Alarms
from croupier.table.felt.card_sensors import CardSensors
from croupier.table.felt.dealing import Dealing
from croupier.table.landing import Landing
from croupier.table.outgoing import A_SENSOR, Outgoing, Sender
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard
from croupier.table.round.rounds import Rounds


class Sight:
    def __init__(
        self, sensors: CardSensors, landing: Landing, rounds: Rounds, dealing: Dealing, alarms: Alarms, out: Outgoing
    ) -> None:
        self._sensors, self._landing, self._rounds, self._dealing = sensors, landing, rounds, dealing
        self._alarms, self._out = alarms, out
        self._round: OpenRound | None = None  # that the rest is about
        self._in_place = False  # the face-down card has been seen there since the deal
        self._agreed_ms: int | None = None  # since when both sensors have said that it is turned
        self.has_turned = False  # the sensors turned it, with no key

    # What the table asks

    @property
    def watches_the_deal(self) -> bool:
        return self._sensors.level("face_down") is not None

    def needs_no_timing(self, live: OpenRound) -> bool:
        """Whether sensors, and not its pace, will say if the deal's count is wrong."""
        return self.watches_the_deal or self._landing.sees_every_hit(live.log)

    @property
    def is_landing(self) -> bool:
        return self._landing.card is not None

    @property
    def is_waiting(self) -> bool:
        """For something that has happened on the cloth to be sure, so that chips may move ahead of the record."""
        live = self._rounds.live if self._sensors.in_use else None
        return live is not None and (self.is_landing or any(self._signs(live)))

    @property
    def deadline_ms(self) -> int | None:
        if not self._sensors.in_use or (live := self._rounds.live) is None or self._rounds.held:
            return None
        turned_ms = None if self._agreed_ms is None else self._agreed_ms + live.setup.reveal_ms
        return min((ms for ms in (turned_ms, self._landing.deadline_ms) if ms is not None), default=None)

    def note(self, card: LoggedCard) -> None:
        """It has just left the shoe."""
        if self._sensors.in_use and (live := self._rounds.live):
            card.hole_was_bare, card.turned_was_covered = self._signs(live)

    def admits(self, live: OpenRound, card: LoggedCard) -> bool:
        """Makes whatever moves come before the first card set aside. False if it must wait, or the table is held."""
        log = live.log
        if not self._sensors.in_use or log.round.dealing or log.turned:
            return True
        if log.guarding:
            return self._judge_the_deal(live)
        last_chance = self._is_time_to_turn(live)
        if not card.doubted and (card.hole_was_bare or self._may_be_the_banks(live, card, last_chance=last_chance)):
            if not (self._agreed_ms is not None and self.turn(live, A_SENSOR)):
                self._dealing.hold_out_of_step("hole")
            return not self._rounds.held
        return self._landing.admits(live, card, last_chance=last_chance)

    def way_for_a_key(self, live: OpenRound, wanted: Move) -> list[Move]:
        """Where stands take no key, a decision that names a later seat says that the hands before it have stood."""
        if wanted.seat is None or self._sensors.level("card", wanted.seat) is None or not live.log.in_the_open:
            return []
        way = self._landing.way_to(live, wanted.seat) if not live.log.round.open_spots() else []
        return [] if not way or isinstance(live.log.trial(way).check(wanted), Refusal) else way

    def make(self, way: list[Move], live: OpenRound) -> None:
        self._landing.make(way, live, A_SENSOR)

    def would_turn(self, live: OpenRound) -> bool:
        """Whether the key would be the second sign, and so stand every hand that is left."""
        return self._sensors.in_use and live.log.in_the_open and any(self._signs(live)) and self._can_turn(live)

    def turn(self, live: OpenRound, sender: Sender) -> bool:
        if not self._can_turn(live):
            return False
        self._alarms.clear((hold for hold in self._alarms.holds if hold.cause == "hole"), sender.by)
        self._landing.make([*(self._landing.way_to(live, None)), self._turning_move(live)], live, sender)
        self._agreed_ms, self.has_turned, live.refused = None, sender is A_SENSOR, ()
        for card in self._dealing.aside[:1]:
            card.refused = ()
        return True

    # What the table tells

    def sense(self, name: str, on: bool | None) -> None:
        changed, live = self._sensors.set(name, on), self._rounds.live
        if live is None or (meaning := self._sensors.meaning(name)) is None or live.log.turned:
            return
        sign, seat = meaning
        last = (live.log.cards + self._dealing.aside)[-1:]
        if sign.kind == "face_down" and on is None and live.log.guarding and not self._rounds.held:
            live.timed_from_ms = self._out.now_ms  # the deal guard takes over
            if deal_pace.ends_after_a_pause(live.log.cards, live.setup):
                self._alarms.hold("deal_doubtful")
        elif not changed:
            return
        elif sign.kind == "face_down":
            for card in last:
                card.covered_the_hole |= bool(on) and live.log.withheld
        elif on and sign.kind != "chips" and live.log.round.dealing and not self._dealing.aside:
            self._sensors.disbelieve([name])
        elif seat is not None:
            self._landing.sense(live, name, sign, seat)

    def follow(self) -> None:
        """After any input at a table with card sensors: act on the signs that no card is waiting for."""
        live = self._rounds.live
        if live is None:
            return
        if live is not self._round:
            self._round, self._in_place, self._agreed_ms, self.has_turned = live, False, None, False
            self._sensors.disbelieve(self._sensors.covered("turned", "card", "chips"))
        if live.log.withheld and not self._rounds.held:
            self._judge_the_deal(live)
        self._in_place |= not live.log.withheld and self._sensors.level("face_down") is True
        signs = self._signs(live)
        if self._in_place and not any(signs):  # it is back in its place, so no later turn explains the cards set aside
            for card in self._dealing.aside:
                card.hole_was_bare = card.turned_was_covered = False
        agree = all(signs) and not live.log.game.peeks
        self._agreed_ms = None if not agree else self._out.now_ms if self._agreed_ms is None else self._agreed_ms
        # A card that was held for a bare sensor may only have come before the second sign.
        only_for_the_hole = [hold.cause for hold in self._alarms.holds] == ["hole"]
        if only_for_the_hole and agree:
            self.turn(live, A_SENSOR)
        elif self._is_time_to_turn(live) and not self._rounds.held:
            self._dealing.play_aside()
            if not (self._dealing.aside or self.turn(live, A_SENSOR)):
                self._agreed_ms = self._out.now_ms  # a hand is owed a card, so look again later

    # The deal

    def _judge_the_deal(self, live: OpenRound) -> bool:
        """Shows it, holds it, or leaves it to wait. False if a card set aside cannot go on."""
        log, covered = live.log, self._sensors.level("face_down")
        if covered is None:
            return True
        counted = log.cards[-1] if log.guarding else None
        if any(card.covered_the_hole and card is not counted for card in log.cards) or (
            counted and not counted.covered_the_hole and (covered or self._dealing.aside)
        ):
            self._dealing.announce()
            self._alarms.hold("deal_doubtful")
            return False
        if counted and counted.covered_the_hole:
            log.release()
            self._in_place = True
            return not self._dealing.aside or self.admits(live, self._dealing.aside[0])
        return True

    # The turn

    def _signs(self, live: OpenRound) -> tuple[bool, bool]:
        """That its place is bare, and that it lies face up."""
        if live is not self._round or live.log.withheld or live.log.turned:
            return False, False
        return self._in_place and self._sensors.level("face_down") is False, self._sensors.level("turned") is True

    def _is_time_to_turn(self, live: OpenRound) -> bool:
        return self._agreed_ms is not None and self._out.now_ms >= self._agreed_ms + live.setup.reveal_ms

    def _may_be_the_banks(self, live: OpenRound, card: LoggedCard, *, last_chance: bool) -> bool:
        """Of a card drawn while one sensor saw the face-down card turned, if no seat's sensor has claimed it."""
        unclaimed = card.turned_was_covered and card.landed_at is None
        return unclaimed and self._can_turn(live) and not self._landing.waits(live, card, last_chance=last_chance)

    def _can_turn(self, live: OpenRound) -> bool:
        held_for = self._dealing.aside[:1] if any(hold.cause == "hole" for hold in self._alarms.holds) else []
        if not live.log.in_the_open or any(not (card.hole_was_bare or card.turned_was_covered) for card in held_for):
            return False
        trial = live.log.trial(self._landing.way_to(live, None))
        return not isinstance(trial.check(self._turning_move(live)), Refusal)

    def _turning_move(self, live: OpenRound) -> Move:
        return Move(next(decision.name for decision in live.log.game.spec.decisions if decision.turns))
