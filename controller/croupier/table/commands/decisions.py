"""The dealer's keys in play: the game's decisions, and the two ways to take a slip back."""

from dataclasses import dataclass
from typing import Final

from croupier.games.terms import NOT_NOW, Move, Refusal, Stake, not_allowed
from croupier.messages import events
from croupier.messages.base_command import BaseCommand
from croupier.messages.commands import Back, Decide, MoveCard, Next
from croupier.table.commands.plan import NOT_THIS_GAME, Plan
from croupier.table.felt.dealing import Dealing
from croupier.table.money.bets import Bets
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.disclosure import announce_move
from croupier.table.round.open_round import OpenRound
from croupier.table.round.record import LoggedCard, RoundLog
from croupier.table.round.rounds import Rounds
from croupier.table.sight import Sight
from croupier.words import _

_NOTHING_TO_TAKE_BACK: Final = not_allowed(_("No key can be taken back now. Call the supervisor to correct the round."))


@dataclass
class Decisions:
    rounds: Rounds
    dealing: Dealing
    bets: Bets
    sight: Sight
    out: Outgoing

    @property
    def _log(self) -> RoundLog | None:
        """While keys of play count."""
        live = self.rounds.live
        return live.log if live and not live.log.withheld else None

    def next(self, command: Next, sender: Sender) -> Plan:
        current = self.rounds.current
        if current is None or not current.settled:
            return self.move(Move(command.do), sender)

        def close() -> None:
            current.payouts.have_moved(current.payouts.told)
            self.rounds.close()

        return close

    def is_second_sign(self, command: BaseCommand) -> bool:
        """Whether it turns the cards, and a sensor already says that they are turned."""
        declared, live = self.rounds.game.spec.decision.get(command.do), self.rounds.live
        return bool(declared and declared.turns and live and self.sight.would_turn(live))

    def decide(self, command: Decide, sender: Sender) -> Plan:
        if command.do not in self.rounds.game.spec.decision:
            return NOT_THIS_GAME
        if (live := self.rounds.live) and self.is_second_sign(command):
            return lambda: self._turn(live, sender)
        seat, amount, card = command.details()
        stake = Stake() if amount is None else Stake(amount, sender.source)
        wanted = Move(command.do, seat, stake=stake, card=card, addressed=seat is not None)
        plan = self.move(wanted, sender)
        if isinstance(plan, Refusal) and live and (way := self.sight.way_for_a_key(live, wanted)):
            return lambda: self._make_after(way, wanted, live, sender)
        return plan

    def _make_after(self, way: list[Move], wanted: Move, live: OpenRound, sender: Sender) -> None:
        self.sight.make(way, live)
        if not isinstance(plan := self.move(wanted, sender), Refusal):
            plan()

    def _turn(self, live: OpenRound, sender: Sender) -> None:
        self.sight.turn(live, sender)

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
            announce_move(move, sender, self.out)

        return make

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
