"""`follow`: a bet behind or for the dealer matches a further stake of the seat's player."""

from dataclasses import dataclass
from typing import Final

from croupier.games.terms import NOT_NOW, Matchable, Move, Spot, Stake, not_allowed
from croupier.messages.commands import Follow
from croupier.table.commands.plan import NO_BET_THERE, Plan, check_spot
from croupier.table.felt.aside import Aside
from croupier.table.money.bets import Bets
from croupier.table.outgoing import Outgoing, Sender
from croupier.table.round.disclosure import announce_follow
from croupier.table.round.record import RoundLog
from croupier.table.round.rounds import Rounds
from croupier.words import _

_NEVER_FOLLOWS: Final = _("{spot} does not follow. Only a bet behind or for the dealer does.")
_FOLLOWS_ALREADY: Final = _("Seat {seat}, {spot}: it follows already. To change that, press Back.")
_TOO_LATE: Final = _("Seat {seat}, {spot}: too late to follow. Give the chips back, or call the supervisor.")
_NOT_ON_THAT_HAND: Final = _("Seat {seat}, {spot}: it did not follow the split, so it has no part in this hand.")
_NOTHING_YET: Final = _(
    "Seat {seat}, {spot}: there is nothing to follow. Key the seat’s double or split first, and follow before its card."
)


@dataclass
class Following:
    rounds: Rounds
    aside: Aside
    bets: Bets
    out: Outgoing

    def follow(self, command: Follow, sender: Sender) -> Plan:
        spot, live = Spot(command.seat, command.spot), self.rounds.live
        if refusal := check_spot(spot, self.rounds):
            return refusal
        declared = self.rounds.game.spec.spot[spot.name]
        named = {"seat": spot.seat, "spot": declared.label}
        if declared.bettor == "seat":
            return not_allowed(_NEVER_FOLLOWS.fill(**named))
        if (log := self.rounds.log) is None or not log.in_the_open:
            return NOT_NOW
        if spot not in log.bets:
            return not_allowed(NO_BET_THERE.fill(**named))
        chances = [each for each in log.round.matches() if each.match[:2] == spot]
        chance = next((each for each in chances if live and self._is_open(each)), None)
        if chance is None and live and not live.doubted:
            chance = next((each for each in chances if each.match in live.follows_in_doubt), None)
        if chance is None and not self.aside.cards and _has_just_staked(spot.seat, log):
            return not_allowed(_NOT_ON_THAT_HAND.fill(**named))
        if chance is None:
            return not_allowed((_TOO_LATE if chances else _NOTHING_YET).fill(**named))
        # A key overrules a reader, which may have got there first.
        if chance.is_made and log.follows[chance.match].source != "chips":
            return not_allowed(_FOLLOWS_ALREADY.fill(**named))
        stake = Stake() if command.amount is None else Stake(command.amount, sender.source)
        refusal = None if command.amount is None else log.round.check_match(chance, command.amount)
        return refusal or (lambda: self._make(chance, stake, log, sender))

    def _is_open(self, chance: Matchable) -> bool:
        """A card that has left the shoe closes it, even while that card has no place."""
        seat, _spot, what, _number = chance.match
        return chance.is_open and not (self.aside.cards or self.bets.later.is_shut(Spot(seat, what)))

    def _make(self, chance: Matchable, stake: Stake, log: RoundLog, sender: Sender) -> None:
        self.bets.later.remember(log)
        log.set_follow(chance.match, stake)
        announce_follow(chance.match, log, sender, self.out)


def _has_just_staked(seat: int, log: RoundLog) -> bool:
    last = log.steps[-1]
    return isinstance(last, Move) and last.seat == seat and last.do in log.game.spec.stack
