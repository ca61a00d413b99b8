"""Keeps the record: the one hypothesis that takes the evidence at its word.

Every card is first set aside, and is played from there if it fits. Evidence that the record cannot explain holds the
table. What a sensor says enters the record as ordinary moves, so the game never learns where a decision came from.
"""

from collections.abc import Sequence
from typing import NamedTuple

from croupier.games.spec import BETTING
from croupier.games.terms import BURN, Move, Place, Spot, Stake
from croupier.messages.events import AlarmCode
from croupier.table.alarms import Alarms
from croupier.table.deadlines import earliest
from croupier.table.felt import deal_end, face_value
from croupier.table.felt.aside import Aside
from croupier.table.felt.card_sensors import CardSensors
from croupier.table.felt.drawing import Drawing
from croupier.table.felt.evidence import Evidence, Key, Sighting
from croupier.table.felt.overdue import is_overdue
from croupier.table.felt.signs import Signs
from croupier.table.money.bets import Bets
from croupier.table.outgoing import A_SENSOR, WIRED_KEY, Outgoing, Sender
from croupier.table.round import disclosure
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import Closing, LoggedCard, RoundLog
from croupier.table.round.rounds import Rounds
from croupier.table.shoe.count import ShoeCount
from croupier.table.shoe.second_opinion import SecondOpinion


class _SensedCard(NamedTuple):
    """The last card that the sensors had a say in, with what they said at the time."""

    card: LoggedCard
    sighting: Sighting
    steps_before: int  # How many steps the record had before the moves that were made for this card.


class Dealing:
    def __init__(
        self,
        rounds: Rounds,
        aside: Aside,
        drawing: Drawing,
        evidence: Evidence,
        sensors: CardSensors,
        signs: Signs,
        opinion: SecondOpinion,
        bets: Bets,
        shoe: ShoeCount,
        alarms: Alarms,
        out: Outgoing,
    ) -> None:
        self._rounds, self._aside, self._drawing, self._evidence = rounds, aside, drawing, evidence
        self._sensors, self._signs, self._bets, self._shoe = sensors, signs, bets, shoe
        self._opinion, self._alarms, self._out = opinion, alarms, out
        self.landing: LoggedCard | None = None  # The card that is waiting for a sensor to say where it lies.
        self._waited_for: LoggedCard | None = None
        self._last_read: _SensedCard | None = None
        self._hole_was_watched = False
        self._steps, self._last_step_ms = 0, 0  # How many steps the record has, and when that last changed.

    # What the table asks

    @property
    def watches_the_deal(self) -> bool:
        return self._sensors.level("face_down") is not None

    @property
    def awaits_values(self) -> bool:
        return any(card.awaited for card in self._aside.cards[:1])

    def deadline_ms(self, live: OpenRound) -> int | None:
        if live.log.guarding:
            return None if live.is_quiet or self.watches_the_deal else live.timed_from_ms + live.setup.deal_guard_ms
        if not self._sensors.in_use:
            return None
        landed_ms = self.landing.drawn_ms + live.setup.landing_ms if self.landing else None
        return earliest(landed_ms, self._turn_ms(live))

    def due(self) -> Place | None:
        """Where the next card would go if the table were not held."""
        if log := self._rounds.log:
            return log.due()
        if self._can_open():
            return RoundLog(self._rounds.game, self._closing().bets, guarded=False).due()
        return self._shoe.next_burn(self._rounds.game.shoe) if self._rounds.stage == "burning" else None

    def way_to_the_turn(self, log: RoundLog) -> list[Move]:
        """The moves up to the turning of the face-down card, if a sensor sees it turned and nothing prevents it."""
        if not log.in_the_open or not any(self._signs.of_the_turn(log)):
            return []
        held_for = [self._evidence.sighting(card) for card in self._aside.cards[:1] if self._is_held_for("hole")]
        explained = all(each.hole_was_bare or each.turned_was_covered for each in held_for)
        return face_value.way_to_the_turn(log) if explained else []

    # What the table tells

    def open_round(self, bets: dict[Spot, Stake]) -> None:
        self._hole_was_watched = self.watches_the_deal
        log = self._rounds.open(bets, self._closing(), watched=self._hole_was_watched).log
        self._evidence.begin_round(self._aside.cards)
        self._signs.begin_round()
        for card in self._aside.cards:
            log.number(card)

    def end_the_wait(self, live: OpenRound) -> None:
        """A key of play has come, so the deal is over and no sign will come for a card that is waiting."""
        if live.log.guarding and not self.watches_the_deal:
            live.log.release()
        self._waited_for = self.landing

    def make(self, moves: Sequence[Move], log: RoundLog, sender: Sender) -> None:
        for move in moves:
            self._bets.later.follow(log)
            log.add_move(move)
            if move.do in log.game.spec.decision:
                disclosure.announce_move(move, sender, self._out)

    def turn(self, log: RoundLog, sender: Sender) -> bool:
        """Turns the face-down card, if it can. That takes two signs, of which the dealer's key may be one."""
        if not (way := self.way_to_the_turn(log)):
            return False
        self._alarms.clear((hold for hold in self._alarms.holds if hold.cause == "hole"), sender.by)
        self._evidence.forget_refused_keys([log.cards[-1], *self._aside.cards])
        self._evidence.note(log.cards[-1], Key(way[-1], 0, certain=True, passes=True))
        self._evidence.key_was_refused = False
        for card in self._aside.cards[:1]:
            card.queried = True
        self.make(way, log, sender)
        return True

    def play(self, current: OpenRound) -> None:
        """Plays the first card that is set aside, in the place that is due."""
        log, card, in_the_deal = current.log, self._aside.take_first(), current.log.round.dealing
        self._rounds.begin(current)
        log.add_card(card)
        current.timed_from_ms, current.is_quiet = self._out.now_ms, False
        if in_the_deal and self.watches_the_deal:
            self._follow_the_hole(log)
        elif in_the_deal and log.guarding and not self._sees_every_hit(log):
            self._doubt_a_pause(current)
        self._drawing.count([card])

    def follow(self) -> None:
        """Brings the record into line with the evidence after any input, or else holds the table."""
        current, self.landing = self._rounds.current, None
        if current and (left_over := current.log.shed()):
            self._evidence.make_certain(current.log.steps)
            for card in reversed(left_over):
                self._aside.put(card, 0)
        if current and current.log.misfit and not self._alarms.holding("round_inconsistent"):
            self._alarms.hold("round_inconsistent", cause="revision" if current.revision else "")
        if current and not current.begun and not self._aside.cards:
            self._rounds.leave()  # The no-read that closed the bets was no card.
        if self._alarms.holds and self._is_held_for("no_bet") and self._can_open():
            self._alarms.clear(self._alarms.holds)  # A reader has since found chips that were in time.
        live = self._rounds.live
        if live and self._sensors.in_use:
            self._follow_the_signs(live)
        if live and live.log.guarding and (due_ms := self.deadline_ms(live)) is not None:
            self._follow_the_guard(live, due_ms)
        self._opinion.before_play()
        if self._aside.cards:
            self._hold_for_no_reads()
            self._play_aside()
        self._opinion.after_play()
        self._drawing.count()
        if self._aside.cards:
            self._drawing.note_the_bets()
        is_time = live and self._sensors.in_use and self._is_time_to_turn(live) and not self._rounds.held
        if live and is_time and (self._aside.cards or not self.turn(live.log, A_SENSOR)):
            self._signs.look_again_later()  # A hand is owed a card.
        if (log := self._rounds.log) and len(log.steps) != self._steps:
            self._steps, self._last_step_ms = len(log.steps), self._out.now_ms

    def hold_for_leftovers(self) -> None:
        """A card that is still aside when its round is over is one too many."""
        current, cards = self._rounds.current, self._aside.cards
        if current is None or not cards or self._rounds.held or current.revision:
            return
        if current.asking or current.settled:
            for card in cards:
                card.ruled = False
            self._hold("unexpected_card", "asking" if current.asking else "")

    # Cards

    def _hold_for_no_reads(self) -> None:
        for card in self._aside.cards:
            if card.unread and all(hold.card is not card for hold in self._alarms.holds):
                if not self._alarms.holds:
                    self._open_if_due()
                self._alarms.hold("unreadable_card", card)

    def _play_aside(self) -> None:
        """Plays the cards that are set aside, in order, as far as they fit."""
        rounds = self._rounds
        while self._aside.cards and not self._is_stopped_at(card := self._aside.cards[0]):
            if rounds.current is None:
                if self._opinion.disposes_of(card):
                    continue
                self._open_if_due()
            current, live = rounds.current, rounds.live
            if live and not self._opinion.admits(live, card):
                return
            if (current and card.awaited) or (live and not self._admits(live, card)):
                return
            place = self.due()
            if place and place.to == BURN.to:
                self._shoe.burn(card.value, rounds.game.shoe)
                self._drawing.burn([card], place)
                self._drawing.count([card])
            elif place and current:
                self.play(current)
            else:
                self._hold_for_no_place(card)
                return

    def _is_stopped_at(self, card: LoggedCard) -> bool:
        """A card that is keyed after an interruption takes its place at once, so that the dealer can check it."""
        if card.fills_a_gap and all(hold.code == "interrupted" for hold in self._alarms.holds):
            return bool(self._rounds.log and self._rounds.log.asked)
        return self._rounds.held and not self._rounds.is_being_completed

    def _admits(self, live: OpenRound, card: LoggedCard) -> bool:
        """Makes whatever moves come before the card. Gives False if the card must wait, or the table is now held."""
        log, sighting = live.log, self._evidence.sighting(card)
        if card.fills_a_gap or log.guarding or log.round.finished:
            return True
        if self._evidence.follows_a_refusal(card) and not (card.queried or sighting.hole_was_bare):
            if not (closing := self._close_that_came_too_soon(log)):
                return self._query(card, "")
            self.make([closing], log, WIRED_KEY)
        if is_overdue(live, card, self._last_step_ms, self._alarms.open, on_trust=self._rounds.takes_on_trust):
            return self._query(card, "overdue")
        if not self._sensors.in_use or log.round.dealing or log.turned:
            return True
        waits = self._may_yet_land(live, card, sighting)
        may_be_the_banks = sighting.turned_was_covered and not sighting.landed and not waits
        if not card.queried and (sighting.hole_was_bare or (may_be_the_banks and self.way_to_the_turn(log))):
            return (self._signs.agreed_ms is not None and self.turn(log, A_SENSOR)) or self._query(card, "hole")
        return self._lands(live, card, sighting)

    def _close_that_came_too_soon(self, log: RoundLog) -> Move | None:
        """A key to close the open spots is refused as a second press. A card straight after shows that it was meant."""
        key = self._evidence.last_clue(log.cards[-1])
        if not (isinstance(key, Key) and not key.taken and log.round.open_spots() and not log.game.spec.declines):
            return None
        move = log.round.check(key.move)
        return move if isinstance(move, Move) and move.seat is None else None

    def _lands(self, live: OpenRound, card: LoggedCard, sighting: Sighting) -> bool:
        log = live.log
        if log.round.open_spots():  # The first card after the deal closes them.
            self.make(face_value.way_to(log, 0), log, A_SENSOR)
        due = log.due()
        seat = sighting.seat or (due and due.seat)
        if not sighting.landed and sighting.unhit and not card.queried:
            if self._may_yet_land(live, card, sighting):
                self.landing, card.in_sight = card, not card.never_turned
                return False
            seat = face_value.seat_with_no_sign(log, sighting)
        elif seat is None:
            return True
        way = face_value.way_for_a_card(log, seat, sighting) if seat else None
        self._last_read = _SensedCard(card, sighting, len(log.steps))
        if way is None and not card.queried:
            return self._query(card, "landing")
        self.make(way or [], log, A_SENSOR)
        return True

    def _may_yet_land(self, live: OpenRound, card: LoggedCard, sighting: Sighting) -> bool:
        is_latest = len(self._aside.cards) == 1 and card is not self._waited_for and not self._is_time_to_turn(live)
        in_time = self._out.now_ms < card.drawn_ms + live.setup.landing_ms
        return is_latest and in_time and face_value.could_be_for_another_seat(live.log, sighting)

    def _hold_for_no_place(self, card: LoggedCard) -> None:
        current = self._rounds.current
        if current and (current.settled or (current.log.round.finished and not current.log.withheld)):
            return  # The round is weighed, settled or adjusted first.
        if current is None:
            for each in self._aside.cards:
                each.ruled = False
            self._hold("unexpected_card", "no_bet" if self._rounds.stage == BETTING else "")
        elif current.log.guarding:
            forgot_the_key = deal_end.came_after_the_guard(card, current.log, current.setup)
            is_doubtful = self.watches_the_deal or (current.log.game.deal_needs_a_sign and forgot_the_key)
            self._hold(*(("deal_doubtful", "further") if is_doubtful else ("unexpected_card", "guard")))
        elif not all(each.ruled for each in self._aside.cards):
            self._hold("unexpected_card", "")

    # The deal

    def _follow_the_guard(self, live: OpenRound, due_ms: int) -> None:
        if due_ms <= self._out.now_ms and not self._rounds.held and not self._aside.cards:
            live.is_quiet = True
            if not live.log.game.deal_needs_a_sign:
                live.log.release()

    def _sees_every_hit(self, log: RoundLog) -> bool:
        """In a deal that hides nothing, a pause is no cause for doubt until a sensor says that a hit followed it."""
        unhit = (self._sensors.level("card", seat) is False for seat in log.round.seats)
        return not log.game.deals_face_down and all(unhit)

    def _follow_the_hole(self, log: RoundLog) -> None:
        if log.withheld and not self._rounds.held:
            covered, further = bool(self._sensors.level("face_down")), bool(self._aside.cards)
            match deal_end.by_the_sensor(log, self._evidence, covered=covered, further_card=further):
                case "over":
                    log.release()
                case "doubtful":
                    self._hold("deal_doubtful", "")

    def _doubt_a_pause(self, live: OpenRound) -> None:
        if not self._rounds.held and deal_end.ends_after_a_pause(live.log.cards, live.setup):
            self._hold("deal_doubtful", "")

    # The card sensors

    def _follow_the_signs(self, live: OpenRound) -> None:
        log, covered = live.log, self._sensors.level("face_down")
        was_watched, self._hole_was_watched = self._hole_was_watched, covered is not None
        if covered is not None:
            self._follow_the_hole(log)
        elif log.guarding and (was_watched or self._signs.hit_before_any_card):
            live.timed_from_ms = self._out.now_ms if was_watched else live.timed_from_ms
            self._doubt_a_pause(live)
        if self._is_held_for("hole") and self._signs.agreed_ms is not None:
            self.turn(log, A_SENSOR)  # The card merely came before the second sign did.
        self._read_again(log)

    def _read_again(self, log: RoundLog) -> None:
        """Moves the last card if a sign has come or gone since it was placed, and nothing has followed it."""
        if self._last_read is None or log.turned:
            return
        card, was, steps_before = self._last_read
        now, aside = self._evidence.sighting(card), self._aside.cards
        if (now.seat, now.chips) == (was.seat, was.chips):
            return
        self._last_read = _SensedCard(card, now, steps_before)
        if aside == (card,) and self._is_held_for("landing") and now.seat:
            card.queried = False
            self._alarms.clear(self._alarms.holds)
        elif not aside and log.steps[-1] is card and len(self._evidence.certain) <= steps_before:
            chips = [{each for each in seen.chips if each[0] == card.place.seat} for seen in (was, now)]
            if now.seat != card.place.seat or chips[0] != chips[1]:
                log.rewrite(log.steps[:steps_before])
                card.queried = False
                self._aside.put(card)

    def _turn_ms(self, live: OpenRound) -> int | None:
        agreed_ms = self._signs.agreed_ms
        return None if agreed_ms is None or live.log.turned else agreed_ms + live.setup.reveal_ms

    def _is_time_to_turn(self, live: OpenRound) -> bool:
        return (turn_ms := self._turn_ms(live)) is not None and turn_ms <= self._out.now_ms

    # Holds

    def _is_held_for(self, cause: str) -> bool:
        holds = self._alarms.holds
        return len(holds) == 1 and holds[0].cause == cause

    def _query(self, card: LoggedCard, cause: str) -> bool:
        """Holds the table once for this card, which is therefore not admitted."""
        card.queried = True
        self._hold("out_of_step", cause)
        return False

    def _hold(self, code: AlarmCode, cause: str) -> None:
        disclosure.announce_changes(self._rounds.log, self._aside.cards, self._out)
        self._alarms.hold(code, cause=cause)

    # Opening a round

    def _closing(self) -> Closing:
        """The first card closes the bets when it leaves the shoe, however long a hold keeps it from its place."""
        cards = self._aside.cards
        return (cards and cards[0].closes) or self._bets.closing(self._rounds.game)

    def _open_if_due(self) -> None:
        if self._can_open():
            self.open_round(self._closing().bets)

    def _can_open(self) -> bool:
        rounds = self._rounds
        return rounds.stage == BETTING and (not rounds.game.spec.needs_a_bet or bool(self._closing().bets))
