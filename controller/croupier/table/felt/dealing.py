"""A card's way from the shoe to its place. Every card is first set aside, and is played from there if it fits."""

from collections.abc import Iterable
from typing import Final, Protocol

from croupier.cards import Card
from croupier.games.spec import BETTING
from croupier.games.terms import BURN, Place, Spot, Stake
from croupier.table import deal_pace
from croupier.table.alarms import Alarms
from croupier.table.money.bets import Bets
from croupier.table.outgoing import Outgoing
from croupier.table.round import disclosure
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import Closing, LoggedCard, RoundLog
from croupier.table.round.rounds import Rounds
from croupier.table.shoe.count import ShoeCount
from croupier.table.shoe.second_opinion import compare_place

MAX_ASIDE: Final = 64  # further cards are recorded as burnt
_OVERDUE_MS: Final = 5000
_CHIPS_MOVED: Final = ("bet_removed", "bet_changed", "late_bet")


class Eyes(Protocol):
    """The card sensors, which may have their say before a card is played."""

    @property
    def watches_the_deal(self) -> bool: ...

    def needs_no_timing(self, live: OpenRound) -> bool: ...

    def note(self, card: LoggedCard) -> None: ...

    def admits(self, live: OpenRound, card: LoggedCard) -> bool: ...


class Dealing:
    eyes: Eyes  # set by the table afterwards, since each of the two calls the other

    def __init__(self, rounds: Rounds, bets: Bets, shoe: ShoeCount, alarms: Alarms, out: Outgoing) -> None:
        self._rounds, self._bets, self._shoe, self._alarms, self._out = rounds, bets, shoe, alarms, out
        self.aside: list[LoggedCard] = []
        self.waiting: list[Card] = []  # read, and waiting for spots to settle
        self.last_card_ms: int | None = None

    def take(self, card: LoggedCard) -> None:
        """A card, or the place of one that was not read, has left the shoe."""
        if self._shoe.checking:
            self._shoe.add(card.value)
            self.burn([card] if card.value else [])
            return
        now_ms, current = self._out.now_ms, self._rounds.current
        card.pause_ms, self.last_card_ms = None if self.last_card_ms is None else now_ms - self.last_card_ms, now_ms
        if current:
            current.log.number(card)
            card.refused, current.refused = current.refused, ()
        if current is None or self._rounds.reopened:
            card.closes = self._bets.closing(self._rounds.game)
        elif current.settled:
            card.closes = self._bets.closing_early(
                current.log if current.setup.carry_stakes else None, self._rounds.game
            )
        if len(self.aside) >= MAX_ASIDE:
            self._shoe.add(card.value)
            self.burn([card])
            return
        self.aside.append(card)
        self.eyes.note(card)
        if card.unread:
            if not self._alarms.holds:
                self._open_if_due()
            self._alarms.hold("unreadable_card", card)
        self.play_aside()
        self.count(card)

    def take_waiting(self) -> None:
        while self.waiting:
            self.take(LoggedCard(self.waiting.pop(0)))

    def count(self, card: LoggedCard, was: Card | None = None) -> None:
        """Count a card's new value against the shoe."""
        self._shoe.exchange(was, card.value)
        if card.value != was and self.is_surplus(card):
            self.announce()
            shoe = self._rounds.game.shoe
            shuffled = self._rounds.setup.doubts and not shoe.each_round and self._shoe.surplus(shoe.decks) > 1
            self._alarms.hold("surplus_card", card, cause="shuffled" if shuffled and self._rounds.current else "")

    def is_surplus(self, card: LoggedCard) -> bool:
        return card.value is not None and self._shoe.copies(card.value) > self._rounds.game.shoe.decks

    def due(self) -> Place | None:
        """Where the next card would go, holds apart."""
        if log := self._rounds.log:
            return log.due()
        stage = self._rounds.stage
        if self._can_open():
            return RoundLog(self._rounds.game, self._closing().bets, guarded=False).due()
        return self._shoe.next_burn(self._rounds.game.shoe) if stage == "burning" else None

    def open_round(self, bets: dict[Spot, Stake]) -> None:
        log = self._rounds.open(bets, self._closing(), watched=self.eyes.watches_the_deal).log
        for card in self.aside:
            log.number(card)

    def place(self) -> None:
        """After any change, find each card its place, or hold the table."""
        current = self._rounds.current
        if current and current.log.misfit and not self._alarms.holding("round_inconsistent"):
            self._alarms.hold("round_inconsistent", cause="revision" if current.revision else "")
        if current and not current.begun and not self.aside:
            self._rounds.leave()  # the no-read that closed the bets was no card
        if self.aside:
            self.play_aside()

    def play_aside(self, up_to: LoggedCard | None = None) -> None:
        """Play the cards set aside, in order, as far as they fit."""
        while self.aside and not self._rounds.held and (up_to is None or up_to in self.aside):
            if self._rounds.current is None:
                self._open_if_due()
            current, card = self._rounds.current, self.aside[0]
            if current and not current.settled:
                if card.refused and not (card.doubted or card.hole_was_bare or current.log.guarding):
                    self.hold_out_of_step()
                    return
                if self._is_overdue(current, card):
                    self.hold_out_of_step("overdue")
                    return
                if not self.eyes.admits(current, card):
                    return
            place = current.log.due() if current else self.due()
            if place and place.to == BURN.to:
                compare_place(card, place, self._out.round, self._alarms)
                self._shoe.burn(card.value, self._rounds.game.shoe)
                self.burn([card], place)
            elif place and current:
                self.play(current, self.aside.pop(0))
            else:
                self._hold_unless_ruled()
                return

    def play(self, current: OpenRound, card: LoggedCard) -> None:
        log, setup, in_the_deal = current.log, current.setup, current.log.round.dealing
        self._rounds.begin(current)
        if not in_the_deal and setup.doubts:
            current.suspect |= log.game.is_odd_card(log.round)
        log.add_card(card)
        compare_place(card, card.place, current.number, self._alarms)
        current.timed_from_ms = self._out.now_ms
        if in_the_deal and log.guarding:
            current.guard_ms = deal_pace.guard_ms(log.cards, setup)
            if not self.eyes.needs_no_timing(current) and deal_pace.ends_after_a_pause(log.cards, setup):
                self.announce()
                self._alarms.hold("deal_doubtful")

    def hold_out_of_step(self, cause: str = "") -> None:
        self.aside[0].doubted = True
        self.announce()
        self._alarms.hold("out_of_step", cause=cause)

    def burn(self, cards: Iterable[LoggedCard], place: Place = BURN) -> None:
        burnt = list(cards)
        self.aside = [card for card in self.aside if card not in burnt]
        for card in burnt:
            card.place = place
        disclosure.announce(burnt, self._rounds.log, self._out)

    def announce(self) -> None:
        log = self._rounds.log
        if log is None:
            cards = self.aside
        elif log.stuck is None:
            cards = log.changed_cards() + self.aside
        else:  # the places of the round's cards are not settled yet
            cards = [card for card in log.cards + self.aside if card.told is None]
        if cards:
            disclosure.announce(cards, log, self._out)

    def _closing(self) -> Closing:
        """The first card closes the bets when it leaves the shoe, however long a hold keeps it from its place."""
        return (self.aside and self.aside[0].closes) or self._bets.closing(self._rounds.game)

    def _open_if_due(self) -> None:
        if self._can_open():
            self.open_round(self._closing().bets)

    def _can_open(self) -> bool:
        rounds = self._rounds
        return rounds.stage == BETTING and (not rounds.game.spec.needs_a_bet or bool(self._closing().bets))

    def _is_overdue(self, live: OpenRound, card: LoggedCard) -> bool:
        """Where nobody decides, a long wait in which chips moved says that the dealer took the round to be over."""
        if live.log.game.spec.decisions or live.log.round.dealing or card.doubted or (card.pause_ms or 0) < _OVERDUE_MS:
            return False
        return any(alarm.round == live.number and alarm.code in _CHIPS_MOVED for alarm in self._alarms.open)

    def _hold_unless_ruled(self) -> None:
        live, current = self._rounds.live, self._rounds.current
        if (live and live.log.round.finished and not live.log.withheld) or (current and current.revision):
            return  # the round is settled or adjusted first, and that result stands
        if not live:
            for card in self.aside:
                card.ruled = False
        if not all(card.ruled for card in self.aside):
            self.announce()
            self._alarms.hold("unexpected_card", cause="guard" if live and live.log.guarding else "")
