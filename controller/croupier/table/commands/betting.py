"""`bet`, `clear_bet` and `stack`."""

from dataclasses import dataclass
from typing import Final

from croupier.games.terms import Refusal, Spot, Stake, not_allowed
from croupier.messages import events
from croupier.messages.commands import Bet, ClearBet, Stack
from croupier.money import MAX_AMOUNT
from croupier.table.commands.plan import STALE, Plan, check_spot
from croupier.table.money.bets import Bets
from croupier.table.money.readers import Readers
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.rounds import Rounds
from croupier.words import _

_STILL_PAYING: Final = not_allowed(_("This round is settled. Press Next before keying the next bets."))
_NOT_OPEN: Final = not_allowed(_("That spot is not open. Give the chips back, or call the supervisor."))
_AMOUNT_IS_FIXED: Final = not_allowed(
    _("Bets are closed, and this one has its amount. Only the supervisor can change it.")
)
_AMOUNT_NEEDED: Final = not_allowed(_("That bet is in play already. Give its amount."))
_NO_SUCH_STACK: Final = Refusal(
    "bad_amount", _("A stack is 0 or more, and not beyond what a table handles. Check the amount.")
)
_NOTHING_KEYED: Final = not_allowed(_("Nothing was keyed for that spot. If it has chips, lift them."))


@dataclass
class Betting:
    rounds: Rounds
    bets: Bets
    readers: Readers
    out: Outgoing

    def bet(self, command: Bet, sender: Sender) -> Plan:
        spot = Spot(command.seat, command.spot)
        if refusal := check_spot(spot, self.rounds):
            return refusal
        early = command.next_round and self.rounds.stage == "paying"
        if command.round not in (None, self.out.round + early):
            return STALE
        if early:
            return self._key_early(spot, command, sender)
        if not self._is_open(spot):
            return self._late_amount(spot, command.amount, sender)

        def bet() -> None:
            given = Stake() if command.amount is None else Stake(command.amount, sender.source)
            self._note_overruling(spot, command.amount, sender)
            amount = self.bets.key(spot, given, self.rounds.log, for_next_round=command.next_round).amount
            self.out.emit(
                events.BetKeyed(do="bet", seat=spot.seat, spot=spot.name, amount=amount, **self.out.signed(sender))
            )

        return self._check_amount(spot, command.amount) or bet

    def _late_amount(self, spot: Spot, amount: int | None, sender: Sender) -> Plan:
        current = self.rounds.current
        if current and current.settled:
            return _STILL_PAYING
        if current is None or spot not in current.log.bets:
            return _NOT_OPEN
        paid = current.payouts.on(*spot)
        given, source = current.log.bets[spot]
        if source != "carried" and (given is not None or (paid and paid.stake is not None)):
            return _AMOUNT_IS_FIXED
        if amount is None:
            return _AMOUNT_NEEDED

        def give_amount() -> None:
            self.bets.set_amount(spot, Stake(amount, sender.source), current.log)
            self.out.emit(
                events.DealerIntervened(
                    do="bet", seat=spot.seat, spot=spot.name, amount=amount, **self.out.signed(sender)
                )
            )

        return self._check_amount(spot, amount) or give_amount

    def clear_bet(self, command: ClearBet, sender: Sender) -> Plan:
        spot = Spot(command.seat, command.spot)
        if refusal := check_spot(spot, self.rounds):
            return refusal
        if command.next_round and self.rounds.stage == "paying":
            return self._key_early(spot, command, sender) if spot in self.bets.keyed.early else _NOTHING_KEYED
        if not self._is_open(spot):
            return _NOT_OPEN

        def clear() -> None:
            self._note_overruling(spot, 0, sender)
            self.bets.clear(spot, self.rounds.log)
            self.out.emit(events.BetKeyed(do=command.do, seat=spot.seat, spot=spot.name, **self.out.signed(sender)))

        return clear if spot in self.bets.keyed.stakes else _NOTHING_KEYED

    def _key_early(self, spot: Spot, command: Bet | ClearBet, sender: Sender) -> Plan:
        """Keys or clears a bet for the coming round, while the last is being paid."""
        game, amount = self.rounds.game, command.amount if isinstance(command, Bet) else None
        if spot.name not in game.spec.opening_spots:
            return _NOT_OPEN

        def key() -> None:
            stake = Stake() if amount is None else Stake(amount, sender.source)
            self.bets.keyed.key_early(spot, None if isinstance(command, ClearBet) else stake)
            keyed = events.BetKeyed(
                do=command.do, seat=spot.seat, spot=spot.name, amount=amount, **self.out.signed(sender)
            )
            self.out.emit(keyed, round_=self.out.round + 1)

        return (None if amount is None else game.check_opening(spot, amount)) or key

    def stack(self, command: Stack, sender: Sender) -> Plan:
        spot = Spot(command.seat, command.spot)
        if not 0 <= command.amount <= MAX_AMOUNT:
            return _NO_SUCH_STACK
        return check_spot(spot, self.rounds) or (lambda: self.readers.read(spot, command.amount, sender.source))

    def _note_overruling(self, spot: Spot, amount: int | None, sender: Sender) -> None:
        given, source = self.bets.keyed.stakes.get(spot, Stake())
        if source == "platform" != sender.source and amount not in (None, given):
            signed = self.out.signed(sender)
            self.out.emit(events.DealerIntervened(do="bet", seat=spot.seat, spot=spot.name, amount=amount, **signed))

    def _is_open(self, spot: Spot) -> bool:
        log = self.rounds.log
        return (
            log.in_the_open and spot in log.round.open_spots() and not self.bets.later.is_shut(spot)
            if log
            else spot.name in self.rounds.game.spec.opening_spots
        )

    def _check_amount(self, spot: Spot, amount: int | None) -> Refusal | None:
        if amount is None:
            return None
        game, log = self.rounds.game, self.rounds.log
        refusal = game.check_opening(spot, amount) if spot.name in game.spec.opening_spots else None
        return refusal or (log.round.check_amount(spot, amount) if log else None)
