"""The count of cards out of the shoe since its shuffle."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from croupier.cards import DECK, Card
from croupier.games.terms import BURN, Move, Place, ShoeRules
from croupier.messages.events import DeckReport
from croupier.table.round.record import RoundLog
from croupier.table.shoe.shuffle import KEPT_RUN, is_suspect
from croupier.table.shoe.unshuffled_discards import RackSearch, racked

_MOST_CARDS: Final = 1000  # This is well past eight decks. Beyond it the oldest cards are forgotten.


@dataclass(slots=True)
class ShoeCount:
    """Cards are kept run together, as "ASTD". No rank is also a suit, so a search cannot straddle two cards."""

    order: str = ""
    previous: str = ""  # The order before the last shuffle.
    burn_left: int = 0  # How many cards are still to be burnt.
    cut: bool = False  # A shuffle is coming, as after the cut card.
    examined: int = 0  # How many cards have been examined for a bad shuffle.
    suspected: bool = False  # This shuffle has raised its alarm.
    rack: str = ""  # The hands picked up since the shuffle, as `racked` writes them.
    previous_rack: str = ""
    rack_doubted: bool = False  # The rack seemed to come back once, on too few cards for an alarm.
    burnt: int = 0  # How many cards the rules have burnt since the shuffle.
    rounds_left: int = 0  # How many rounds may still begin after the cut card.
    scores: list[str] = field(default_factory=list)
    # Where two sets of cards take turns, as with a shuffling machine, the cards in the shoe were last seen here.
    before_previous: str = ""
    rack_before_previous: str = ""
    burn_card: Card | None = None  # The first card of the shoe, where the rules show it.
    no_reads: int | None = None  # How many no-reads the check of a deck has had. None unless one is under way.
    last_check: DeckReport | None = None
    _searches: list[RackSearch] = field(default_factory=list, init=False, compare=False)

    @property
    def checking(self) -> bool:
        return self.no_reads is not None

    @property
    def drawn(self) -> int:
        return len(self.order) // 2

    @property
    def is_finished(self) -> bool:
        return self.cut and not self.rounds_left

    def cut_card(self, rules: ShoeRules, *, in_play: bool) -> None:
        self.cut = True
        self.rounds_left = int(
            rules.after_the_cut == "one_more" or (rules.after_the_cut == "unless_in_play" and not in_play)
        )

    def next_burn(self, rules: ShoeRules) -> Place:
        return BURN.turned() if rules.burns_after and not self.burnt else BURN

    def burn(self, card: Card | None, rules: ShoeRules) -> None:
        more = 0
        if rules.burns_after and card and not self.burnt:
            self.burn_card, more = card, rules.burns_after(card)
        self.burnt, self.burn_left = self.burnt + 1, self.burn_left - 1 + more

    def skip_burns(self) -> None:
        """The shoe is already in play, so a later burn is not its first card, and must not be shown."""
        self.burn_left, self.burnt = 0, max(self.burnt, 1)

    def copies(self, card: Card) -> int:
        return self.order.count(card)

    def surplus(self, decks: int) -> int:
        """How many cards have come out beyond what a shoe of this size holds."""
        return sum(max(0, self.copies(card) - decks) for card in DECK)

    def recount(self, cards: Iterable[Card | None]) -> None:
        """The shoe was shuffled at some time, unannounced. Only these cards are sure to have come out since."""
        self.order = self.previous = self.rack = self.previous_rack = ""
        self.before_previous = self.rack_before_previous = ""
        self.shuffle(burn=0)
        self.skip_burns()
        self.order = "".join(filter(None, cards))

    def add(self, card: Card | None) -> None:
        """Counts a card, or with None a no-read."""
        if card:
            self.order = self.order[-2 * _MOST_CARDS :] + card
        elif self.no_reads is not None:
            self.no_reads += 1

    def exchange(self, old: Card | None, new: Card | None) -> None:
        """Puts `new` in the place of the latest copy of `old`. Either may be None, to add a card or take one out."""
        if old and old in self.order:
            before, _found, after = self.order.rpartition(old)
            self.order = before + (new or "") + after
        elif new:
            self.add(new)

    def pick_up(self, log: RoundLog) -> None:
        """An ended round's hands go to the discard rack."""
        hands: defaultdict[tuple[str, int | None, int | None], list[Card]] = defaultdict(list)
        for card in log.cards:
            if card.value:
                hands[card.place[:3]].append(card.value)
        self.rack = self.rack[-_MOST_CARDS:] + racked(hands.values())
        # A card that a player gave up may be picked up with its hand or apart from it, so both hands count.
        for step in log.steps:
            if type(step) is Move and step.card:
                held = [hand for (_to, seat, _number), hand in hands.items() if seat == step.seat]
                self.rack += racked([card for card in hand if card != step.card] for hand in held)

    def shuffle(self, burn: int) -> None:
        """If no card has come out since the last one, as when New shoe is pressed twice, nothing is forgotten."""
        if self.order:
            self.before_previous, self.previous = self.previous, self.order
        if self.rack:
            self.rack_before_previous, self.previous_rack = self.previous_rack, self.rack
        self.order, self.rack, self._searches = "", "", []
        self.burn_left, self.cut, self.examined, self.suspected = burn, False, 0, False
        self.burnt, self.rounds_left, self.scores, self.burn_card = 0, 0, [], None

    def newly_suspect(self, decks: int) -> bool:
        """True once for each shuffle, when the evidence against it is in."""
        if self.suspected:
            return False
        if not self._searches or self._searches[0].decks != decks:
            self._searches = [RackSearch(rack, decks) for rack in (self.previous_rack, self.rack_before_previous)]
        came_back = any(search.finds(self.order) for search in self._searches)
        # As with a kept run, a few cards are not enough. A game that deals no more from a shuffle must show it twice.
        sure = came_back and (self.rack_doubted or self.drawn >= KEPT_RUN)
        self.suspected = sure or is_suspect(self.order, self.previous, self.before_previous, since=self.examined)
        self.rack_doubted = (self.rack_doubted or came_back) and not self.suspected
        self.examined = self.drawn
        return self.suspected

    def begin_check(self) -> None:
        self.shuffle(burn=0)
        self.no_reads, self.last_check = 0, None

    def check_so_far(self, decks: int) -> DeckReport | None:
        return (
            self._report(decks).model_copy(update={"missing": [], "surplus": []}) if self.checking else self.last_check
        )

    def end_check(self, rules: ShoeRules) -> DeckReport:
        self.last_check, self.no_reads = self._report(rules.decks), None
        # The order just read is known to whoever watched, so it counts as the previous shuffle.
        if rules.each_round:
            self.shuffle(rules.burn)
        else:
            self.cut = True
        return self.last_check

    def _report(self, decks: int) -> DeckReport:
        read = Counter(self.order[i : i + 2] for i in range(0, len(self.order), 2))
        full = Counter(DECK * decks)
        return DeckReport(
            read=self.drawn,
            expected=full.total(),
            no_reads=self.no_reads or 0,
            missing=list((full - read).elements()),
            surplus=sorted((read - full).elements(), key=DECK.index),
        )
