"""Rounds of sound play straight through the real table, on virtual time."""

import random
from collections import defaultdict
from functools import cache
from typing import Final

from croupier.games.terms import Move, Spot
from croupier.messages.commands import vocabulary
from croupier.messages.events import Line, RoundSettled
from croupier.simulator.pile import Pile
from croupier.simulator.tally import Tally
from croupier.table import inputs
from croupier.table.inputs import AnyInput
from croupier.table.setup import Setup
from croupier.table.table import Table

_TIME_PASSED: Final = inputs.TimePassed()


class Trial:
    """Every seat bets the table's minimum, one unit on each side bet, and on every bet that a round offers.

    Bets come as from a platform. They count as the dealer's keys only where a spot that decides play has no sensor.
    """

    def __init__(self, setup: Setup, seats: int, rng: random.Random) -> None:
        self.tally = Tally()
        self._now_ms = 0
        game = self._game = setup.make_game()
        self._table, self._pile = Table(setup), Pile(game.shoe.decks, rng)
        self._sensed = {spot for spots in setup.modules.values() for spot in spots}
        self._sides = set(game.spec.spot) - {game.spec.spots[0].name, *game.spec.declines.values()}
        least = setup.limits.min_bet
        self._opening_bets = [
            _command(
                "bet", seat, name, least if name == game.spec.spots[0].name else min(least, 10**setup.limits.decimals)
            )
            for seat in range(1, seats + 1)
            for name in game.spec.opening_spots
        ]
        self.feed(inputs.Started(setup))

    def feed(self, happened: AnyInput) -> None:
        """The one way into the table."""
        events, refusal = self._table.handle(happened, self._now_ms)
        if refusal:
            raise RuntimeError(f"the table refused sound play: {refusal.words.en}")
        for _, event, _ in events:
            if type(event) is RoundSettled:
                self._count(event.payouts)

    def play_round(self) -> None:
        self._prepare_shoe()
        for bet in self._opening_bets:
            self.feed(bet)
        self._draw()
        round_ = self._table.game_round
        assert round_ is not None
        while round_.phase == "dealing":
            self._draw()
        self._wait()
        for spot in round_.open_spots():
            if spot.name in self._sides:
                self.feed(_command("bet", spot.seat, spot.name))
        while not round_.finished:
            self._follow(self._game.advise(round_))
        self.tally.hands.update(self._game.tally(round_))
        self._wait()

    def _prepare_shoe(self) -> None:
        if self._game.shoe.each_round:
            self._pile.shuffle()
        elif self._pile.past_the_cut:
            self._pile.shuffle()
            self._key(Move("cut_card"))
            self._key(Move("new_shoe"))
        while self._table.phase == "burning":
            self._draw()

    def _follow(self, move: Move) -> None:
        if move.do == "card":
            self._draw()
            return
        self._key(move)
        by_chips = {"bet": move.spot, "fold": self._game.spec.spots[0].name}.get(move.do)
        if by_chips and move.seat and str(Spot(move.seat, by_chips)) in self._sensed:
            self.tally.keys -= 1

    def _key(self, move: Move) -> None:
        self.tally.keys += 1
        self.feed(_command(move.do, move.seat, move.spot, card=move.card))

    def _draw(self) -> None:
        self.feed(_card(self._pile.draw()))
        # A full table can use up a single deck. The discards then go back in, and their cards come out a second time.
        if self._pile.refilled and self._table.phase == "held":
            self.feed(_PLAY_ON)

    def _wait(self) -> None:
        if (deadline_ms := self._table.deadline_ms) is not None:
            self._now_ms = deadline_ms
            self.feed(_TIME_PASSED)

    def _count(self, lines: list[Line]) -> None:
        """A raise, a double, a split or a purchase counts towards the bet that put its seat in play."""
        main, staked, kept = self._game.spec.spots[0].name, defaultdict[str, int](int), defaultdict[str, int](int)
        for line in lines:
            bet = line.bet if line.bet in self._sides else main
            kept[bet] -= line.net or 0
            staked[bet] += (line.stake or 0) if line.bet == bet else 0
        for bet, amount in staked.items():
            self.tally.bets[bet].add(amount, kept[bet])
        self.tally.rounds += 1


@cache
def _card(card: str) -> inputs.CardRead:
    return inputs.CardRead(card)


@cache
def _command(
    do: str, seat: int | None = None, spot: str | None = None, amount: int | None = None, card: str | None = None
) -> inputs.Commanded:
    fields = {"id": "trial", "do": do, "seat": seat, "spot": spot, "amount": amount, "card": card}
    command = vocabulary().adapter.validate_python({name: value for name, value in fields.items() if value is not None})
    return inputs.Commanded("platform" if do == "bet" else "dealer", "trial", command)


_PLAY_ON: Final = inputs.Commanded(
    "supervisor",
    "trial",
    vocabulary().adapter.validate_python(
        {"id": "trial", "do": "ruling", "remedy": "play_on", "reason": "The deck ran out."}
    ),
)
