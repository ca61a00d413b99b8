"""What the card sensors say of the players' cards: where each landed, and so who stood, doubled or split.

A card that could be for more than one seat is shown at once but stays aside, so that nothing is paid on a guess.
"""

from collections.abc import Sequence
from typing import Final

from croupier.games.spec import SignSpec
from croupier.games.terms import ASIDE, Move, Refusal, TableCard
from croupier.table import deal_pace
from croupier.table.alarms import Alarms
from croupier.table.felt.card_sensors import CardSensors
from croupier.table.felt.dealing import Dealing
from croupier.table.money.bets import Bets
from croupier.table.outgoing import A_SENSOR, Outgoing, Sender
from croupier.table.round.disclosure import announce_move
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard, RoundLog
from croupier.table.round.rounds import Rounds

_LONGEST_WAY: Final = 64  # more moves than any table has hands


class Landing:
    def __init__(
        self, sensors: CardSensors, rounds: Rounds, dealing: Dealing, bets: Bets, alarms: Alarms, out: Outgoing
    ) -> None:
        self._sensors, self._rounds, self._dealing, self._bets = sensors, rounds, dealing, bets
        self._alarms, self._out = alarms, out

    @property
    def card(self) -> LoggedCard | None:
        """The one that is waiting for a sign."""
        aside = self._dealing.aside
        return aside[0] if aside and aside[0].lands_by_ms is not None and not aside[0].doubted else None

    @property
    def deadline_ms(self) -> int | None:
        return self.card.lands_by_ms if self.card else None

    def give_up_waiting(self) -> None:
        """A key has come, so no sign will."""
        if card := self.card:
            card.lands_by_ms = self._out.now_ms

    def admits(self, live: OpenRound, card: LoggedCard, *, last_chance: bool) -> bool:
        log = live.log
        if log.round.open_spots():  # the first card after the deal closes them
            self.make(self.way_to(live, 0), live, A_SENSOR)
        due = log.due()
        seat = card.landed_at or (due and due.seat)
        if card.landed_at is None and not card.doubted and any(map(self._awaits_a_card, log.round.seats)):
            if self.waits(live, card, last_chance=last_chance):
                return False
            seat = self._seat_with_no_sign(log)
        elif card.landed_at is None and seat is None:
            return True
        way = self._way_for(card, seat, live) if seat else None
        card.lands_by_ms = None
        if way is None and not card.doubted:
            self._dealing.hold_out_of_step("landing")
            return False
        card.steps_before = len(log.steps)
        self.make(way or [], live, A_SENSOR)
        return True

    def waits(self, live: OpenRound, card: LoggedCard, *, last_chance: bool) -> bool:
        """Whether a card with no sign may yet get one. It is in sight meanwhile."""
        if last_chance or len(self._dealing.aside) > 1 or not self._could_be_for_another_seat(live.log):
            return False
        card.lands_by_ms = card.lands_by_ms or self._out.now_ms + live.setup.landing_ms
        card.in_sight = True
        return self._out.now_ms < card.lands_by_ms

    def way_to(self, live: OpenRound, seat: int | None) -> list[Move]:
        """The moves that bring the turn to a seat, or with None past them all, as far as they go."""
        trial, way = live.log.trial([]), list[Move]()
        while len(way) < _LONGEST_WAY and (move := trial.step_towards(seat)):
            trial.make(move)
            way.append(move)
        return way

    def make(self, moves: Sequence[Move], live: OpenRound, sender: Sender) -> None:
        log = live.log
        for move in moves:
            self._bets.follow_open_spots(log)
            if move.seat and self._sensors.chips_at(move.seat) and not log.hits_of(move.seat):
                live.suspect |= move.do not in self._sensors.chips_at(move.seat)  # its card may have gone unseen
            log.add_move(move)
            if move.do in log.game.spec.decision:
                announce_move(move, sender, self._out)

    def sense(self, live: OpenRound, name: str, sign: SignSpec, seat: int) -> None:
        """A seat's sensor has changed."""
        log, on = live.log, self._sensors.levels[name]
        own = next((card for card in log.cards + self._dealing.aside if card.landed_at == seat), None)
        if sign.kind == "chips":
            if on and log.hits_of(seat) and not any(log.round.stacks(seat)):
                self._alarms.raise_("late_bet", seat, sign.name)
            elif not on and own and own is log.steps[-1] and not self._is_swept(log, seat):
                self._sensors.disbelieve([name] * (sign.name in own.chips))
        elif on and own is None:
            self._newly_covered(live, name, seat)
        elif own and not on and not self._is_swept(log, seat) and not any(log.round.stacks(seat)):
            # A card would still lie there, so it was a hand that passed over.
            if own in self._dealing.aside or (own is log.steps[-1] and not self._dealing.aside):
                self._take_back(own, log)
                own.landed_at, own.lands_by_ms = None, None
            else:
                self._sensors.disbelieve([name])

    def _newly_covered(self, live: OpenRound, name: str, seat: int) -> None:
        log, aside = live.log, self._dealing.aside
        last = (log.cards[log.deal_size :] + aside)[-1:]
        if not last and self._has_completed_the_deal(live):
            self._alarms.hold("deal_doubtful")
            return
        if not last or last[0].landed_at is not None or seat not in log.round.seats:
            self._sensors.disbelieve([name] * (not log.hits_of(seat)))
            return
        (card,) = last
        if card not in aside and card is not log.steps[-1]:  # a key has followed it, so it cannot be moved unasked
            if card.place.seat != seat:
                self._sensors.disbelieve([name])
                live.suspect = True
            return
        card.landed_at, card.chips = seat, self._sensors.chips_at(seat)
        if card not in aside and (card.place.seat != seat or (card.chips and not any(log.round.stacks(seat)))):
            self._take_back(card, log)
        elif aside == [card] and [hold.cause for hold in self._alarms.holds] == ["landing"]:
            card.doubted = False  # the sign was only late
            self._alarms.clear(self._alarms.holds)

    def sees_every_hit(self, log: RoundLog) -> bool:
        """In a deal that hides nothing, a pause is then no cause for doubt until a sign says that a hit followed it."""
        return not log.game.deals_face_down and all(map(self._awaits_a_card, log.round.seats))

    def _has_completed_the_deal(self, live: OpenRound) -> bool:
        """Of a card that a sign says was a hit."""
        log = live.log
        in_doubt = not log.game.deals_face_down and log.guarding and not self._rounds.held
        return in_doubt and deal_pace.ends_after_a_pause(log.cards, live.setup)

    def _take_back(self, card: LoggedCard, log: RoundLog) -> None:
        """With the moves that were made for it."""
        if card not in self._dealing.aside:
            log.rewrite(log.steps[: min(card.steps_before or len(log.steps), len(log.steps) - 1)])
            card.place, card.doubted = ASIDE, False
            self._dealing.aside.insert(0, card)

    def _way_for(self, card: LoggedCard, seat: int, live: OpenRound) -> list[Move] | None:
        """None if that seat cannot have the card."""
        log, way = live.log, self.way_to(live, seat)
        trial = log.trial(way)
        chips = card.chips if card.landed_at else self._sensors.chips_at(seat)
        if chips and not log.hits_of(seat) and not any(trial.stacks(seat)):
            checked = (trial.check(Move(name, seat, addressed=True)) for name in chips)
            if (move := next((each for each in checked if not isinstance(each, Refusal)), None)) is None:
                return None
            trial.make(move)
            way.append(move)
        due = trial.due()
        return way if due and due.seat == seat else None

    def _awaits_a_card(self, seat: int) -> bool:
        """Whether a card that lands there will be seen to."""
        return self._sensors.level("card", seat) is False

    def _could_be_for_another_seat(self, log: RoundLog) -> bool:
        due, reopening = log.due(), log.round.reopening()
        if due is None or due.seat is None:
            return reopening is not None
        if log.round.step_towards(None) is None and not self._awaits_a_card(due.seat):
            return False  # the hand is owed it
        return reopening is not None or any(self._awaits_a_card(seat) for seat in log.round.seats if seat >= due.seat)

    def _seat_with_no_sign(self, log: RoundLog) -> int | None:
        due, last = log.due(), log.steps[-1]
        keyed = isinstance(last, Move) and last.seat is not None
        if due and due.seat and (keyed or not self._awaits_a_card(due.seat)):
            return due.seat
        return log.cards[-1].place.seat if len(log.cards) > log.deal_size else None

    def _is_swept(self, log: RoundLog, seat: int) -> bool:
        """Whether its first hand is over and paid, if only by the card that is waiting for a sign."""
        if not log.in_the_open:
            return False
        trial, card = log.trial([]), self.card
        if card and (due := trial.due()) and due.seat == seat:
            trial.take(TableCard(card.value, due))
        return any(result.seat == seat and result.bet == log.game.spec.spots[0].name for result in trial.results())
