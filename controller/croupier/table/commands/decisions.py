"""The dealer's keys in play: the game's decisions, and the two ways to take a slip back."""

from dataclasses import dataclass
from typing import Final

from croupier.games.terms import NOT_NOW, Move, Refusal, Stake, not_allowed
from croupier.messages import events
from croupier.messages.commands import Back, Decide, MoveCard, Next
from croupier.table.bets import Bets
from croupier.table.commands.plan import NOT_THIS_GAME, Plan
from croupier.table.dealing import Dealing
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round_log import LoggedCard, RoundLog
from croupier.table.rounds import Rounds
from croupier.words import _

_NOTHING_TO_TAKE_BACK: Final = not_allowed(_("No key can be taken back now. Call the supervisor to correct the round."))


@dataclass
class Decisions:
    rounds: Rounds
    dealing: Dealing
    bets: Bets
    out: Outgoing

    @property
    def _log(self) -> RoundLog | None:
        """While keys of play count."""
        live = self.rounds.live
        return live.log if live and not live.log.withheld else None

    def next(self, command: Next, sender: Sender) -> Plan:
        return self.rounds.close if self.rounds.stage == "paying" else self.move(Move(command.do), sender)

    def decide(self, command: Decide, sender: Sender) -> Plan:
        if command.do not in self.rounds.game.spec.decision:
            return NOT_THIS_GAME
        seat, amount, card = command.details()
        stake = Stake() if amount is None else Stake(amount, sender.source)
        return self.move(Move(command.do, seat, stake=stake, card=card, addressed=seat is not None), sender)

    def move(self, wanted: Move, sender: Sender) -> Plan:
        if (log := self._log) is None:
            return NOT_NOW
        move = log.round.check(wanted)
        if isinstance(move, Refusal):
            return move

        def make() -> None:
            self.bets.remember(log)
            self.bets.decline(move, log)
            log.add_move(move)
            self.announce(move, sender)

        return make

    def announce(self, move: Move, sender: Sender) -> None:
        signed = self.out.signed(sender)
        if move.card:  # the table has only the dealer's word for which card it was
            self.out.emit(events.DealerIntervened(do=move.do, seat=move.seat, card=move.card, **signed))
        else:
            self.out.emit(
                events.DecisionMade(do=move.do, seat=move.seat, hand=move.hand, amount=move.stake.amount, **signed)
            )

    def back(self, command: Back, sender: Sender) -> Plan:
        log = self._log
        if log is None or self.dealing.aside:  # a card ruled to come next would fall on the reopened hand
            return _NOTHING_TO_TAKE_BACK
        reopening = log.reopening()

        def back() -> None:
            if reopening:
                log.add_move(reopening)
            else:
                self.bets.undo(log)
            self.out.emit(events.DealerIntervened(do=command.do, **self.out.signed(sender)))

        return back if reopening or log.can_undo else _NOTHING_TO_TAKE_BACK

    def move_card(self, command: MoveCard, sender: Sender) -> Plan:
        if (log := self._log) is None:
            return NOT_NOW
        move = log.round.passing_on()
        if isinstance(move, Refusal):
            return move

        def move_card() -> None:
            log.put_before_last_card(move)
            if (live := self.rounds.live) and live.setup.doubts:
                # If the hand took the card before that one too, the key may have been missed sooner.
                before = log.steps[-3]
                live.suspect = isinstance(before, LoggedCard) and before.place[1:3] == (move.seat, move.hand)
            self.out.emit(
                events.DealerIntervened(do=command.do, n=log.cards[-1].n, seat=move.seat, **self.out.signed(sender))
            )

        return move_card
