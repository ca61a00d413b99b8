"""The simulated dealer, with players who follow sound strategy: what to do next, however the table is reached."""

import random
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, Final, NamedTuple

from croupier.games.game import AnyGame
from croupier.simulator.pile import Pile
from croupier.table.table import Table


class Act(NamedTuple):
    """A command with its fields, or else `CARD` or `WAIT`."""

    do: str
    seat: int | None = None
    spot: str | None = None
    amount: int | None = None
    card: str | None = None
    n: int | None = None
    remedy: str | None = None
    reason: str | None = None
    role: str = "dealer"

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value is not None}


CARD: Final = Act("card")
WAIT: Final = Act("wait")  # for the deal guard to run out
END_PAYING: Final = Act("next")
_VOID: Final = Act("void", reason="Simulated supervisor", role="supervisor")


def least_bet(game: AnyGame, seat: int, spot: str) -> Act:
    """The table's minimum, or one unit on a side bet."""
    unit = min(game.limits.min_bet, 10**game.limits.decimals)
    return Act("bet", seat, spot, max(game.limits_of(spot)[0], unit))


def casual_bets(game: AnyGame, seats: int, rng: random.Random) -> Iterator[Act]:
    """A few players bet on the first spot, and now and then on the others."""
    first, *others = game.spec.opening_spots
    for seat in sorted(rng.sample(range(1, seats + 1), rng.randint(1, min(seats, 4)))):
        yield Act("bet", seat, first, min(game.limits.min_bet * rng.choice((1, 2, 2, 4, 5)), game.limits.max_bet))
        yield from (least_bet(game, seat, spot) for spot in others if rng.random() < 0.5)


class Dealer(NamedTuple):
    """It remembers nothing, so it can take over a table at any point of a round."""

    game: AnyGame
    pile: Pile
    opening_bets: Callable[[], Iterator[Act]]
    always_taken: Collection[str] = ()  # spots that the players bet on whenever a round opens them

    def next_acts(self, table: Table) -> Sequence[Act]:
        match table.phase:
            case "held":
                return [self._answer_hold(table)]
            case "checking":
                return [Act("end_check", role="supervisor")]
            case "shuffling":
                return [Act("new_shoe")]
            case "paying":
                cut = self.pile.past_the_cut and not (self.game.shoe.each_round or table.shoe.cut)
                return [Act("cut_card") if cut else END_PAYING]
            case "betting" if not self.game.admit(table.bets.standing()):
                return list(self.opening_bets())
        if (round_ := table.game_round) is None:
            if not table.shoe.drawn:
                self.pile.shuffle()
            return [CARD]
        if round_.dealing:
            return [CARD]
        if table.deadline_ms is not None:
            return [WAIT]
        for spot in round_.open_spots() if self.always_taken else ():
            if spot.name in self.always_taken and spot not in round_.bets:
                return [Act("bet", *spot)]
        move = self.game.advise(round_)
        return [CARD if move.do == "card" else Act(move.do, move.seat, move.spot, card=move.card)]

    def _answer_hold(self, table: Table) -> Act:
        """The simplest remedy will do. A card that nobody has read might as well be the next in the pile."""
        view = table.view()
        if view.hold and view.hold.code in ("unreadable_card", "card_asked"):
            return Act("key_card", card=self.pile.draw(), n=view.hold.n if view.hold.code == "card_asked" else None)
        if "resume" in view.actions:
            return Act("resume")
        return _VOID._replace(do="ruling", remedy=view.rulings[0]) if view.rulings else _VOID
