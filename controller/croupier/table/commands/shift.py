"""Between rounds: the cut card, a new shoe, a read-through of the cards, and the dealer's relief."""

from collections import Counter
from dataclasses import dataclass
from typing import Final

from croupier.cards import Card
from croupier.games.terms import not_allowed
from croupier.messages import events
from croupier.messages.commands import CheckDeck, CutCard, EndCheck, NewShoe, SignOff, SignOn
from croupier.table.alarms import Alarms
from croupier.table.commands.plan import Plan
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.rounds import Rounds
from croupier.table.shoe.count import ShoeCount
from croupier.words import _

_NO_SHOE_TO_CUT: Final = not_allowed(_("This table shuffles for every round, so it needs no key for that. Deal on."))
_ALREADY_CUT: Final = not_allowed(_("The cut card is out already. Finish any round, shuffle, and press New shoe."))
_BETWEEN_ROUNDS: Final = not_allowed(_("That is done between rounds. Finish this round first."))
_NO_CHECK: Final = not_allowed(_("No read-through is under way. Start one first."))
_NOBODY_SIGNED_ON: Final = not_allowed(_("No dealer is signed on. Sign on first."))


@dataclass
class Shift:
    rounds: Rounds
    shoe: ShoeCount
    alarms: Alarms
    out: Outgoing

    def cut_card(self, command: CutCard, sender: Sender) -> Plan:
        def cut() -> None:
            self.shoe.cut_card(self.rounds.game.shoe, in_play=self.rounds.live is not None)
            self.out.emit(events.ShoeChanged(do=command.do, **self.out.signed(sender)))

        return _NO_SHOE_TO_CUT if self.rounds.game.shoe.each_round else _ALREADY_CUT if self.shoe.cut else cut

    def new_shoe(self, command: NewShoe, sender: Sender) -> Plan:
        def shuffle() -> None:
            self.shoe.shuffle(self.rounds.game.shoe.burn)
            self.out.emit(events.ShoeChanged(do=command.do, **self.out.signed(sender)))

        return (
            _NO_SHOE_TO_CUT if self.rounds.game.shoe.each_round else _BETWEEN_ROUNDS if self.rounds.current else shuffle
        )

    def check_deck(self, command: CheckDeck, sender: Sender) -> Plan:
        def start() -> None:
            self.shoe.begin_check()
            self.out.emit(events.ShoeChanged(do=command.do, **self.out.signed(sender)))

        return _BETWEEN_ROUNDS if self.rounds.current else start

    def end_check(self, _command: EndCheck, sender: Sender) -> Plan:
        def end() -> None:
            report = self.shoe.end_check(self.rounds.game.shoe)
            self.out.emit(events.DeckChecked(**dict(report), **self.out.signed(sender)))
            if report.missing or report.surplus:
                faults = _(
                    "Missing: {missing}. Surplus: {surplus}.",
                    missing=_listed(report.missing),
                    surplus=_listed(report.surplus),
                )
                self.alarms.raise_("deck_faulty", detail=faults)

        return end if self.shoe.checking else _NO_CHECK

    def sign_on(self, _command: SignOn, sender: Sender) -> Plan:
        return lambda: self._change_dealer(sender.who, sender)

    def sign_off(self, _command: SignOff, sender: Sender) -> Plan:
        return _NOBODY_SIGNED_ON if self.out.dealer is None else lambda: self._change_dealer(None, sender)

    def _change_dealer(self, dealer: str | None, sender: Sender) -> None:
        self.out.dealer = dealer
        if dealer and self.rounds.game.shoe.burn_on_relief and not self.shoe.checking:
            self.shoe.burn_left = self.shoe.burn_left or 1  # A burn that is already due will serve.
        self.out.emit(events.DealerChanged(**self.out.signed(sender)))


def _listed(cards: list[Card]) -> str:
    return ", ".join(f"{card} ×{copies}" if copies > 1 else card for card, copies in Counter(cards).items()) or "–"
