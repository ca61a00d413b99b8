"""The simulated dealer, with players who follow sound strategy: what to do next, however the table is reached."""

import random
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Final, NamedTuple

from croupier.games.game import AnyGame
from croupier.games.round import Round
from croupier.games.terms import Matchable, Move, Place, Spot
from croupier.simulator.acts import CARD, END_DEAL, END_PAYING, WAIT, Act, Deed
from croupier.simulator.cloth import Cloth
from croupier.simulator.keyed_wins import wins_to_key
from croupier.simulator.pile import Pile
from croupier.table.round.record import RoundLog
from croupier.table.table import Table

_VOID: Final = Act("void", reason="Simulated supervisor", role="supervisor")


def least_bet(game: AnyGame, seat: int, spot: str) -> Act:
    """The table's minimum, or one unit on a side bet."""
    unit = min(game.limits.min_bet, 10**game.limits.decimals)
    least, most = game.limits_of(Spot(seat, spot))
    return Act("bet", seat, spot, min(max(least, unit), most))


def casual_bets(game: AnyGame, seats: int, rng: random.Random) -> Iterator[Act]:
    """A few players bet on the first spot, and now and then on the others."""
    first, *others = game.spec.opening_spots
    for seat in sorted(rng.sample(range(1, seats + 1), rng.randint(1, min(seats, 4)))):
        least, most = game.limits_of(Spot(seat, first))
        yield Act("bet", seat, first, min(least * rng.choice((1, 2, 2, 4, 5)), most))
        yield from (least_bet(game, seat, spot) for spot in others if rng.random() < 0.5)


def in_turn(move: Move, felt: Round) -> Move:
    """Adds the seat that the move is for, if the round says which."""
    meant = felt.due() if move.do == CARD.do else felt.check(move)
    return move._replace(seat=meant.seat) if isinstance(meant, Move | Place) else move


class Dealer(NamedTuple):
    """It remembers nothing, so it can take over a table at any point of a round."""

    game: AnyGame
    pile: Pile
    opening_bets: Callable[[], Iterator[Act]]
    always_taken: Collection[str] = ()  # The players bet on these spots whenever a round opens them.

    def next_acts(self, table: Table) -> Sequence[Deed]:
        cloth, phase = Cloth(table), table.phase
        if phase == "held":
            return [self._answer_hold(table)]
        if phase == "asking":  # This dealer makes no mistake, so the record is what lies on the felt.
            return [Act("resume")]
        if self.game.spec.keyed_spots and (wins := self._wins(table)):
            return wins[:1]
        if table.accounts.checks and (payments := cloth.payments()):
            return payments
        match phase:
            case "checking":
                return [Act("end_check", role="supervisor")]
            case "closed":
                return [WAIT]  # Only a supervisor can open it.
            case "shuffling":
                return [Act("new_shoe")]
            case "paying":
                # Cut card only reminds a dealer to shuffle, and one who presses no other key does without it.
                if self._is_past_the_cut and not (table.shoe.cut or cloth.sees):
                    return [Act("cut_card")]
                return [*cloth.sweep(opening_bets=True), END_PAYING]
            case "betting" if cloth.sees and (left := cloth.sweep(opening_bets=False)):
                return left
            case "betting" if not self.game.admit(table.bets.keyed.standing()):
                if cloth.sees and table.shoe.drawn > self.game.shoe.burn and self._is_past_the_cut:
                    return [Act("new_shoe")]
                return [deed for bet in self.opening_bets() for deed in cloth.bet(bet)]
        if (log := table.rounds.log) is None:
            if not table.shoe.drawn:
                self.pile.shuffle()
            return [CARD]
        if log.round.dealing:
            return [CARD]
        if table.deadline_ms is not None:
            return [WAIT]
        if log.guarding:
            return cloth.tuck(log) or [END_DEAL]
        for spot in log.round.open_spots() if self.always_taken else ():
            if spot.name in self.always_taken and spot not in log.bets:
                return cloth.bet(Act("bet", *spot))
        if self.game.spec.other_bettors and (chance := self._chance_to_follow(log)):
            return cloth.follow(chance)
        return cloth.play(log, *self._choose(log, unkeyed=table.sensors.in_use))

    def _wins(self, table: Table) -> list[Act]:
        """They are keyed once the deal is shown, or while paying where the deal has ended the round."""
        log = table.rounds.log
        is_time = log and log.in_the_open and not log.round.dealing and not table.aside.cards
        return wins_to_key(log) if log and is_time and table.rounds.current and not table.rounds.current.voided else []

    def _chance_to_follow(self, log: RoundLog) -> Matchable | None:
        """The other bettors follow every decision, and any further bet that the seat's player has made."""
        for chance in log.round.matches():
            seat, _spot, what, _number = chance.match
            if chance.is_open and not chance.is_made and (what not in log.game.spec.spot or (seat, what) in log.bets):
                return chance
        return None

    @property
    def _is_past_the_cut(self) -> bool:
        return self.pile.past_the_cut and not self.game.shoe.each_round

    def _choose(self, log: RoundLog, *, unkeyed: bool) -> tuple[list[Move], Move]:
        """With `unkeyed`, the players pass the turn on among themselves until one of them wants something."""
        move, passes = self.game.advise(log.round), list[Move]()
        if not unkeyed:
            return passes, move
        felt = log.trial([])
        while (passing := felt.step_towards(None)) and passing.do == move.do:
            felt.make(passing)
            passes.append(passing)
            move = self.game.advise(felt)
        return passes, in_turn(move, felt)

    def _answer_hold(self, table: Table) -> Act:
        """The simplest remedy will do. A card that nobody has read might as well be the next in the pile."""
        view = table.view()
        if view.hold and view.hold.code in ("unreadable_card", "card_asked"):
            return Act("key_card", card=self.pile.draw(), n=view.hold.n if view.hold.code == "card_asked" else None)
        if "resume" in view.actions:
            return Act("resume")
        return _VOID._replace(do="ruling", remedy=view.rulings[0]) if view.rulings else _VOID
