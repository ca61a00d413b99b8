"""A reading comes in, from a chip reader or a platform, and goes to the parts that it bears on."""

from dataclasses import dataclass
from typing import Final

from croupier.games.terms import Source, Spot, Stake
from croupier.messages import events
from croupier.table.alarms import Alarms
from croupier.table.felt.aside import Aside
from croupier.table.money.accounts import Accounts
from croupier.table.money.bets import Bets
from croupier.table.money.glances import Dip
from croupier.table.money.stacks import Stacks
from croupier.table.outgoing import Outgoing
from croupier.table.round.rounds import Rounds
from croupier.words import _

_KEY_THE_STAKE: Final = _("The stake is not sure. Key it, or pay by the odds.")


@dataclass
class Readers:
    rounds: Rounds
    aside: Aside
    bets: Bets
    stacks: Stacks
    accounts: Accounts
    alarms: Alarms
    out: Outgoing

    def read(
        self, spot: Spot, amount: int | None, source: Source, *, unknown_chip: bool = False, age_ms: int = 0
    ) -> None:
        """Takes a reading, which is dated by the request that first saw it, `age_ms` ago."""
        bets, rounds, seen_ms = self.bets, self.rounds, self.out.now_ms - age_ms
        was, current = bets.seen.amount_on(spot), rounds.current
        if not rounds.takes_on_trust and (dip := self.stacks.glances.dip_ended_by(spot, amount, seen_ms)):
            self._doubt_a_stake_read_in(dip, spot, seen_ms)
        bets.read(spot, Stake(amount, source), seen_ms, None if rounds.reopened else rounds.log)
        self.stacks.read(spot, amount, seen_ms)
        if unknown_chip:
            self.alarms.raise_once("unknown_chip", *spot)
        if was != amount and (current or self.accounts.is_watching(spot)):
            read = events.StackRead(seat=spot.seat, spot=spot.name, amount=amount)
            self.out.emit(read, round_=None if current else self.accounts.round)
        if amount is None and not unknown_chip:
            return
        if age_ms:
            self._count_if_in_time(spot, seen_ms)
        if spot not in bets.seen.wired:
            self._sense(spot, amount != 0)

    def lose(self, spot: Spot) -> None:
        """Forgets the spot's reading when its reader is lost, so that a stale amount is never used."""
        self.bets.read(spot, Stake(), self.out.now_ms, None)
        self.stacks.read(spot, None, self.out.now_ms)
        if spot not in self.bets.seen.wired:
            self._sense(spot, None)
        self.accounts.give_up(spot)

    def _doubt_a_stake_read_in(self, dip: Dip, spot: Spot, ended_ms: int) -> None:
        """A tag may have been missed just as the spot closed, or a chip put back once a card had been seen.

        No reader can tell which, so the stake is unknown until the dealer keys it.
        """
        live, bets = self.rounds.live, self.bets
        stake = live.log.bets.get(spot) if live else None
        if (
            not (live and stake and stake.amount and stake.amount < dip.was)
            or stake.source != bets.seen.readings[spot].source
        ):
            return
        if dip.since_ms < bets.closed_at(spot, live.log) <= ended_ms:
            bets.read(spot, Stake(), self.out.now_ms, None)
            self._count_if_in_time(spot, dip.since_ms)
            self.alarms.raise_("bet_changed", *spot, amounts=(stake.amount, dip.was), detail=_KEY_THE_STAKE)

    def _count_if_in_time(self, spot: Spot, seen_ms: int) -> None:
        for card in self.aside.cards[:1]:
            if card.closes and seen_ms < card.closes.at_ms:
                card.closes = self.bets.restated(card.closes, spot, self.rounds.game)
        if (live := self.rounds.live) and self.bets.count_if_in_time(spot, seen_ms, live):
            self.stacks.restate(spot)

    def _sense(self, spot: Spot, covered: bool | None) -> None:
        self.bets.forget_if_gone(spot, covered, None if self.rounds.reopened else self.rounds.log)
        self.bets.sense(spot, covered, self.rounds.live)
