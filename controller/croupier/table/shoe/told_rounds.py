"""Sorts what a shoe that plays the game says into its own rounds, which may be ahead of a table that is held.

All that it learns is on the cards and the open round, and the next report sets `in_use`, so a checkpoint needs
none of it.
"""

from itertools import takewhile

from croupier.games.round import Round
from croupier.table.alarms import Alarms
from croupier.table.felt.aside import Aside
from croupier.table.felt.drawing import Drawing
from croupier.table.inputs import CardRead, ShoeResult
from croupier.table.money.bets import Bets
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard
from croupier.table.round.rounds import Rounds
from croupier.table.shoe.count import ShoeCount
from croupier.table.shoe.reports import OUTSIDE_THE_GAME, CardReused, ShoeReport, ShoeStarted, ToldRound, ValueGiven


class ToldRounds:
    def __init__(
        self, rounds: Rounds, aside: Aside, drawing: Drawing, bets: Bets, shoe: ShoeCount, alarms: Alarms
    ) -> None:
        self._rounds, self._aside, self._drawing, self._bets = rounds, aside, drawing, bets
        self._shoe, self._alarms = shoe, alarms
        self.in_use = False  # Most shoes only read cards. The first report from one that plays the game sets this.

    def hear_of_a_card(self, read: CardRead) -> None:
        self.in_use |= read.said is not None or read.index is not None or read.card is None

    def hear(self, report: ShoeReport | ShoeResult) -> None:
        self.in_use = True
        if self._shoe.checking:  # A check of the deck wants the values alone.
            if isinstance(report, ValueGiven):
                self._drawing.take(LoggedCard(report.card))
            return
        match report:
            case ValueGiven(said=said) if said == OUTSIDE_THE_GAME:
                for card in self._overdrawn()[-1:]:
                    if card.awaited:
                        self._drawing.give_value(card, report.card)
            case ValueGiven():
                self._give_value(report)
            case CardReused():
                self._reuse(report)
            case ShoeResult():
                self._end_round(report)
            case ShoeStarted():
                if (told := self._latest()) and not told.is_over:
                    told.is_over = told.is_abandoned = True

    def sort_new_cards(self) -> None:
        for card in self._aside.cards:
            if card.told_round is None and card.shoe_index is not None and self._turn_of(card) is not None:
                self._sort(card)
        live = self._rounds.live
        if live and live.told is None:
            live.told = next((card.told_round for card in self._cards() if card.told_round), None)

    def stop_awaiting_corrected_cards(self) -> None:
        """A correction has given such a card its value or its place, and the shoe's word may no longer change it."""
        for card in self._cards():
            if card.awaited and (card.value or card not in self._aside.cards):
                card.awaited = False

    def is_later_than(self, card: LoggedCard, round_: OpenRound) -> bool:
        return card.told_round not in (None, round_.told)

    def cards_ahead(self, card: LoggedCard, round_: OpenRound) -> int:
        """How far the card's place comes after the one that is due. It is negative if that place is filled."""
        due, hands = round_.log.due(), self._hands()
        assert due is not None
        held = sum(other.place.to == due.to for other in round_.log.cards)
        return (self._turn_of(card) or 0) - (held * len(hands) + hands.index(due.to))

    def compare_result(self, settled: OpenRound) -> None:
        if (told := settled.told) and told.result and not told.is_compared:
            told.is_compared = True
            self._compare(told.result, settled.log.round, settled.number)

    def disagree(self, round_: int | None = None) -> None:
        """Raises `shoe_disagrees`, unless it is already open for that round."""
        self._alarms.raise_once_for_a_round("shoe_disagrees", round_)

    def _hands(self) -> list[str]:
        return [hand.name for hand in self._rounds.game.spec.hands]

    def _turn_of(self, card: LoggedCard) -> int | None:
        """Its place's position in the order of the deal, from 0. None unless the shoe gave it to a hand."""
        hands = self._hands()
        if card.shoe_said not in hands or card.shoe_index is None:
            return None
        return (card.shoe_index - 1) * len(hands) + hands.index(card.shoe_said)

    def _cards(self) -> list[LoggedCard]:
        log = self._rounds.log
        return [*(log.cards if log and not self._rounds.reopened else ()), *self._aside.cards]

    def _overdrawn(self) -> list[LoggedCard]:
        return [card for card in self._cards() if card.shoe_said == OUTSIDE_THE_GAME]

    def _latest(self) -> ToldRound | None:
        current = None if self._rounds.reopened else self._rounds.current
        told = [current.told if current else None, *(card.told_round for card in self._cards())]
        return next(filter(None, reversed(told)), None)

    def _sort(self, card: LoggedCard) -> None:
        told, current = self._latest(), self._rounds.current
        if told and not told.is_over and not self._begins_another_round(card, told):
            card.told_round = told
            return
        card.told_round = ToldRound()
        if told:
            told.is_over = True
        if told and current and card in (aside := self._aside.cards):
            # It closes the next round's bets now, however long this round takes to end, and even if a ruling then
            # puts an overdrawn card ahead of it.
            carried = current.log if current.setup.carry_stakes else None
            closes = card.closes or self._bets.closing_early(carried, self._rounds.game)
            for each in aside[: aside.index(card) + 1]:
                each.closes = each.closes or closes

    def _begins_another_round(self, card: LoggedCard, told: ToldRound) -> bool:
        """An outage can swallow a result and the next round's first cards. A place already passed shows that."""
        turn, current = self._turn_of(card) or 0, self._rounds.current
        if turn == 0 or (current and current.settled and current.told is told and turn < current.log.deal_size):
            return True
        # Without an outage in between, the same place twice running is a card that was scanned again.
        return any(
            turn < (self._turn_of(other) or 0) or (turn == self._turn_of(other) and other.before_gap)
            for other in self._cards()
            if other.told_round is told
        )

    def _give_value(self, given: ValueGiven) -> None:
        told, place = self._latest(), (given.said, given.index)
        found = [
            card for card in self._cards() if card.told_round is told and (card.shoe_said, card.shoe_index) == place
        ]
        if told is None or told.is_over or not found:
            self.disagree()
        elif found[-1].awaited:
            self._drawing.give_value(found[-1], given.card)
            told.is_turned = True
        elif found[-1].value != given.card:
            self.disagree()

    def _reuse(self, reused: CardReused) -> None:
        live = self._rounds.live
        # One that a ruling gave to the last round is not for the next.
        is_the_first = (reused.said, reused.index) == (self._hands()[0], 1)
        is_for_this_round = live is not None and (live.told is None or not (live.told.is_over or is_the_first))
        kept = [card for card in self._overdrawn() if is_for_this_round or card in self._aside.cards]
        if not kept:  # The table has burnt it, or never heard of it, but it lies on the felt.
            self.disagree()
            self._drawing.read(CardRead(reused.card, said=reused.said, index=reused.index))
            return
        # A table that is rounds behind may hold older overdraws too, which the shoe has long since gone past.
        latest = list(takewhile(lambda card: card in kept, reversed(self._aside.cards)))
        card = latest[-1] if latest and kept[0] in self._aside.cards else kept[0]
        card.shoe_said, card.shoe_index = reused.said, reused.index
        if card.awaited and reused.card:
            self._drawing.give_value(card, reused.card)
        elif reused.card not in (None, card.value):
            self.disagree()
        if self._turn_of(card) is not None:
            self._sort(card)

    def _end_round(self, result: ShoeResult) -> None:
        told, live = self._latest(), self._rounds.live
        if live and told is None:  # None of its cards' reports has come.
            told = live.told = ToldRound()
        if told and not told.is_over:
            told.is_over, told.is_abandoned, told.result = True, result.winner is None, (result.winner, result.pairs)
        elif live:
            self.disagree()
        elif ended := self._rounds.current or self._rounds.last:
            self._compare((result.winner, result.pairs), ended.log.round, ended.number)

    def _compare(self, result: tuple[str | None, tuple[str, ...]], ours: Round, number: int) -> None:
        winner, pairs = result
        if not ours.finished or (winner, set(pairs)) != (ours.winner(), ours.pairs()):
            self.disagree(number)
