"""`bet` and `clear_bet`."""

from dataclasses import dataclass
from typing import Final

from croupier.games.terms import Refusal, Spot, Stake, not_allowed
from croupier.messages import events
from croupier.messages.commands import Bet, ClearBet
from croupier.table.bets import Bets
from croupier.table.commands.plan import STALE, Plan, check_spot
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.rounds import Rounds
from croupier.words import _

_STILL_PAYING: Final = not_allowed(_("This round is settled. Press Next before keying the next bets."))
_NOT_OPEN: Final = not_allowed(_("That spot is not open. Give the chips back, or call the supervisor."))
_AMOUNT_IS_FIXED: Final = not_allowed(
    _("Bets are closed, and this one has its amount. Only the supervisor can change it.")
)
_AMOUNT_NEEDED: Final = not_allowed(_("That bet is in play already. Give its amount."))
_NOTHING_KEYED: Final = not_allowed(_("Nothing was keyed for that spot. If it has chips, lift them."))


@dataclass
class Betting:
    rounds: Rounds
    bets: Bets
    out: Outgoing

    def bet(self, command: Bet, sender: Sender) -> Plan:
        spot = Spot(command.seat, command.spot)
        if refusal := check_spot(spot, self.rounds):
            return refusal
        if command.round not in (None, self.out.round):
            return STALE
        if not self._is_open(spot):
            return self._late_amount(spot, command.amount, sender)

        def bet() -> None:
            given = Stake() if command.amount is None else Stake(command.amount, sender.source)
            self._note_overruling(spot, command.amount, sender)
            amount = self.bets.key(spot, given, self.rounds.log).amount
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
        if current.log.bets[spot].amount is not None or (paid and paid.stake is not None):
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
        if not self._is_open(spot):
            return _NOT_OPEN

        def clear() -> None:
            self._note_overruling(spot, 0, sender)
            self.bets.clear(spot, self.rounds.log)
            self.out.emit(events.BetKeyed(do=command.do, seat=spot.seat, spot=spot.name, **self.out.signed(sender)))

        return clear if spot in self.bets.keyed else _NOTHING_KEYED

    def _note_overruling(self, spot: Spot, amount: int | None, sender: Sender) -> None:
        given, source = self.bets.keyed.get(spot, Stake())
        if source == "platform" != sender.source and amount not in (None, given) and self.rounds.setup.doubts:
            signed = self.out.signed(sender)
            self.out.emit(events.DealerIntervened(do="bet", seat=spot.seat, spot=spot.name, amount=amount, **signed))

    def _is_open(self, spot: Spot) -> bool:
        log = self.rounds.log
        return (
            log.in_the_open and spot in log.round.open_spots()
            if log
            else spot.name in self.rounds.game.spec.opening_spots
        )

    def _check_amount(self, spot: Spot, amount: int | None) -> Refusal | None:
        if amount is None:
            return None
        game, log = self.rounds.game, self.rounds.log
        refusal = game.check_opening(spot.name, amount) if spot.name in game.spec.opening_spots else None
        return refusal or (log.round.check_amount(spot, amount) if log else None)
