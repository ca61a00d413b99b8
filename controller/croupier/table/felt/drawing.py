"""A card leaves the shoe: it is numbered, set aside with all that was seen at that moment, and counted."""

from collections.abc import Iterable

from croupier.cards import Card
from croupier.games.terms import BURN, Place
from croupier.table.alarms import Alarms
from croupier.table.felt.aside import MAX_ASIDE, Aside
from croupier.table.felt.evidence import Evidence
from croupier.table.felt.signs import Signs
from croupier.table.inputs import CardRead
from croupier.table.money.bets import Bets
from croupier.table.money.glances import Glances
from croupier.table.outgoing import Outgoing
from croupier.table.round import disclosure
from croupier.table.round.record import LoggedCard
from croupier.table.round.rounds import Rounds
from croupier.table.shoe.count import ShoeCount


class Drawing:
    def __init__(
        self,
        rounds: Rounds,
        aside: Aside,
        evidence: Evidence,
        signs: Signs,
        bets: Bets,
        glances: Glances,
        shoe: ShoeCount,
        alarms: Alarms,
        out: Outgoing,
    ) -> None:
        self._rounds, self._aside, self._evidence, self._signs, self._bets = rounds, aside, evidence, signs, bets
        self._glances, self._shoe, self._alarms, self._out = glances, shoe, alarms, out
        self.waiting: list[CardRead] = []  # These have been read, and wait for the spots' sensors to settle.
        self._last_card_ms: int | None = None
        # A card finds its place before it is counted, since a surplus one holds the table.
        self._uncounted: list[LoggedCard] = []

    def read(self, read: CardRead) -> None:
        if read.waits:
            self.waiting.append(read)
        else:
            self.take(_logged(read))

    def take_waiting(self) -> None:
        while self.waiting:
            self.take(_logged(self.waiting.pop(0)))

    def take(self, card: LoggedCard, at: int | None = None) -> None:
        """Sets a card aside. With `at`, it left the shoe unseen, after that many of the cards that are there."""
        rounds, now_ms = self._rounds, self._out.now_ms
        if self._shoe.checking:
            if not card.awaited:
                self._shoe.add(card.value)
            self.burn([card] if card.value else [])
            return
        current, last_ms = rounds.current, self._last_card_ms
        card.drawn_ms, card.pause_ms = now_ms, None if last_ms is None else now_ms - last_ms
        self._last_card_ms = now_ms
        if current:
            current.log.number(card)
            card.never_turned = current.log.is_distrusted(card)
        if current is None or rounds.reopened:
            card.closes = self._bets.closing(rounds.game)
        elif current.settled:
            card.closes = self._bets.closing_early(current.log if current.setup.carry_stakes else None, rounds.game)
        if len(self._aside.cards) >= MAX_ASIDE:
            self._shoe.add(card.value)
            self.burn([card])
            return
        self._aside.put(card, at)
        if at is None:
            live = rounds.live
            self._evidence.drawn(card, self._signs.sighting(live.log if live else None))
            self._glances.note(card)
        self._uncounted.append(card)

    def note_the_bets(self) -> None:
        """A card that a stopped round has set aside may turn out to open the next, with the bets as they lie now."""
        rounds, live = self._rounds, self._rounds.live
        if live and live.begun and (rounds.held or live.log.round.finished):
            for card in self._aside.cards:
                if card.closes is None and card.shoe_said is None:
                    card.closes = self._bets.closing_early(live.log if live.setup.carry_stakes else None, rounds.game)

    def forget_the_pace(self) -> None:
        """A person had to attend to the table, so the time to the next card says nothing of the deal."""
        self._last_card_ms = None

    def give_value(self, card: LoggedCard, value: Card | None) -> None:
        """Gives its value to a card that is set aside, and that was drawn unread or with its value to come."""
        card.value, card.unread, card.awaited = value, False, False
        if card not in self._uncounted:
            self._uncounted.append(card)

    def count(self, cards: Iterable[LoggedCard] | None = None) -> None:
        """Counts cards against the shoe, each only once. With no `cards`, it counts all that are left."""
        if not self._uncounted:
            return
        current = self._rounds.current
        # Where the cards are shuffled for every round, one that is drawn while paying may be of the next shuffle.
        between_shuffles = current is not None and current.settled and self._rounds.game.shoe.each_round
        for card in [card for card in (self._uncounted if cards is None else cards) if card in self._uncounted]:
            if not (between_shuffles and card in self._aside.cards):
                self._uncounted.remove(card)
                self.recount(card, None)

    def recount(self, card: LoggedCard, was: Card | None) -> None:
        """The card has a new value."""
        if card in self._uncounted:
            self._uncounted.remove(card)
            was = None
        self._shoe.exchange(was, card.value)
        if card.value != was and self.is_surplus(card):
            disclosure.announce_changes(self._rounds.log, self._aside.cards, self._out)
            shoe = self._rounds.game.shoe
            shuffled = self._rounds.current and not shoe.each_round and self._shoe.surplus(shoe.decks) > 1
            self._alarms.hold("surplus_card", card, cause="shuffled" if shuffled else "")

    def count_afresh(self) -> None:
        """The cards that are set aside turn out to be of a new shuffle, so they leave the count of the old one."""
        for card in self._aside.cards:
            self.strike(card)
        self._uncounted += self._aside.cards

    def strike(self, card: LoggedCard) -> None:
        """Takes out of the count a card that never left the shoe."""
        if card in self._uncounted:
            self._uncounted.remove(card)
        else:
            self._shoe.exchange(card.value, None)

    def is_surplus(self, card: LoggedCard) -> bool:
        return card.value is not None and self._shoe.copies(card.value) > self._rounds.game.shoe.decks

    def burn(self, cards: Iterable[LoggedCard], place: Place = BURN) -> None:
        burnt = list(cards)
        self._aside.remove(burnt)
        for card in burnt:
            card.place = place
        disclosure.announce(burnt, self._rounds.log, self._out)

    def burn_by_ruling(self, cards: Iterable[LoggedCard]) -> None:
        """A card that has not been counted yet stays out of the count, since its shuffle is over."""
        burnt = list(cards)
        self._uncounted = [card for card in self._uncounted if card not in burnt]
        self.burn(burnt)


def _logged(read: CardRead) -> LoggedCard:
    return LoggedCard(read.card, awaited=read.card is None, shoe_said=read.said, shoe_index=read.index)
