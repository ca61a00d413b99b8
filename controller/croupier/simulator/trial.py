"""The simulated dealer straight at the real table, on virtual time, with a tally of what comes of it."""

import random
from decimal import Decimal
from functools import cache, lru_cache

from croupier.messages.commands import vocabulary
from croupier.messages.events import RoundSettled
from croupier.simulator.acts import CARD, END_PAYING, WAIT, Act, Lay, bare_cloth
from croupier.simulator.cloth import Cloth
from croupier.simulator.dealer import Dealer, least_bet
from croupier.simulator.pile import Pile
from croupier.simulator.tally import Tally, headings_of
from croupier.table import inputs
from croupier.table.setup import Setup
from croupier.table.table import Table

_card_read = cache(inputs.CardRead)


class Trial:
    """Every seat bets the least on every spot, and takes every side bet that a round offers. Other bettors follow."""

    def __init__(self, setup: Setup, seats: int, rng: random.Random) -> None:
        game, self.tally, self._now_ms = setup.make_game(), Tally(), 0
        self._table, self._spec, self._pile = Table(setup), game.spec, Pile(game.shoe.decks, rng)
        self._sensed = {spot for spots in setup.modules.values() for spot in spots}
        self._stakes = [spot.name for spot in game.spec.spots if not spot.declined_by]
        bets = [least_bet(game, seat, spot) for seat in range(1, seats + 1) for spot in game.spec.opening_spots]
        self._dealer = Dealer(game, self._pile, lambda: iter(bets), set(self._stakes) - set(game.spec.opening_spots))
        self._setup, self._headings = setup, headings_of(game.spec)
        self._seen = lru_cache(1024)(lambda lay: tuple(lay.seen(setup)))
        self._feed(inputs.Started(setup))
        if Cloth(self._table).sees:  # Elsewhere it is quicker to send what the spots would say.
            for happened in bare_cloth(setup):
                self._feed(happened)

    def play(self, rounds: int) -> Tally:
        while self.tally.rounds < rounds:
            for act in self._dealer.next_acts(self._table):
                if act is CARD:
                    self._feed(_card_read(self._pile.draw()))
                elif isinstance(act, Lay):
                    for happened in self._seen(act):
                        self._feed(happened)
                elif act is WAIT or act is END_PAYING:
                    self._now_ms = self._table.deadline_ms or self._now_ms
                    self._feed(inputs.TimePassed())
                # A full table can use up a single deck. The discards then go back in, and come out a second time.
                elif act.reason and not self._pile.refilled:
                    raise RuntimeError("the table held sound play")
                else:
                    self.tally.keys += self._takes_a_key(act)
                    self.tally.stake_keys += self._keys_for_a_stake(act)
                    self._feed(_commanded(act))
        return self.tally

    def _feed(self, happened: inputs.AnyInput) -> None:
        events, refusal = self._table.handle(happened, self._now_ms)
        if refusal:
            raise RuntimeError(f"the table refused sound play: {refusal.words.en}")
        for _, event, _ in events:
            if type(event) is RoundSettled:
                self.tally.count(event.payouts, self._headings, self._dealer.game.tally(self._table.game_round))

    def _takes_a_key(self, act: Act) -> bool:
        """Stakes come as from a platform. A decision that moves chips is keyed only where they have no sensor."""
        if act.do == "follow":
            return True
        if act.reason or act.spot in self._stakes:  # A keyed bet's wins are left out too, since their luck is made up.
            return False
        declined = self._spec.declines.get(act.do)
        return f"{act.seat}.{self._spec.spot[declined].requires if declined else act.spot}" not in self._sensed

    def _keys_for_a_stake(self, act: Act) -> int:
        """A stake takes the seat, the figures and Enter. A sensor tells of one whose amount follows from the rules."""
        if act.do != "bet" or act.spot not in self._stakes:
            return 0
        if act.amount is None and f"{act.seat}.{act.spot}" in self._sensed:
            return 0
        return 2 + (_figures(act.amount, self._setup.limits.decimals) if act.amount else 0)


@cache
def _figures(amount: int, decimals: int) -> int:
    return len(f"{Decimal(amount).scaleb(-decimals).normalize():f}")


@cache
def _commanded(act: Act) -> inputs.Commanded:
    fields = act.given() | {"id": "trial"}
    role = fields.pop("role")
    return inputs.Commanded(
        "platform" if act.do == "bet" else role, "trial", vocabulary().adapter.validate_python(fields)
    )
