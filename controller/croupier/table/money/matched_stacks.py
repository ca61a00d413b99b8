"""What a reader on the spot of a bet behind, or for the dealer, says of the stakes that it follows.

A stack that has grown by exactly one stake when the card of a double or a split is drawn has followed, with no key.
A stake that was keyed lies on the antenna if the reading has room for it, and otherwise beside it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from croupier.games.terms import Lose, Match, Matchable, Spot, Stake
from croupier.table.money.further_stakes import OnTheAntenna
from croupier.table.money.glances import Glance, Glances
from croupier.table.outgoing import A_SENSOR, Outgoing
from croupier.table.round.disclosure import announce_follow
from croupier.table.round.record import LoggedCard, RoundLog

_BY_THE_READER: Final = Stake(None, "chips")


@dataclass
class MatchedStacks:
    spot: Spot
    log: RoundLog
    glances: Glances
    out: Outgoing

    def update(self, at_close: int, before: OnTheAntenna) -> OnTheAntenna:
        """Records the follows that the reader shows, and gives those that lie on its antenna."""
        found: OnTheAntenna = []
        stake, level, looked_to = self.log.bets[self.spot].amount or 0, at_close, self.log.deal_size
        for chance in self._in_order():
            amount, was_there = chance.stake.amount or 0, any(each[:2] == (chance.hand, chance.bet) for each in before)
            if chance.match.what in self.log.game.spec.spot:
                is_there = chance.is_made and (was_there or self._has_an_odd_stake(amount, stake, level))
            else:
                glances = self._glances_up_to(chance, looked_to)
                looked_to += len(glances)
                if (last := glances[-1]) is None:  # The reader could not say, so what was known stands.
                    is_there = chance.is_made and was_there
                else:
                    is_fixed = was_there and (chance.card is not None or self._is_keyed(chance))
                    earlier = [(1, self.spot.name, stake), *found]
                    level = self._base(chance, list(filter(None, glances)), level, earlier, is_fixed=is_fixed)
                    is_there = self._follows(chance, grown=last.amount - level)
            if is_there and amount:
                found.append((chance.hand, chance.bet, amount))
                level += amount
        return found

    def _in_order(self) -> Iterator[Matchable]:
        """They are listed anew each time, since following a split gives the bettor the chances of the new hand."""
        places: dict[object, int] = {card: at for at, card in enumerate(self.log.cards)}
        spots, done = self.log.game.spec.spot, set[Match]()

        def place(chance: Matchable) -> int:
            return -1 if chance.match.what in spots else places.get(chance.card, len(places))

        while left := [
            each for each in self.log.round.matches() if each.match[:2] == self.spot and each.match not in done
        ]:
            done.add((first := min(left, key=place)).match)
            yield first

    def _has_an_odd_stake(self, amount: int, stake: int, level: int) -> bool:
        """Insurance is less than a whole stake, so it shows whatever whole stakes have been added with it."""
        glance = self.glances.at(next(iter(self.log.cards[self.log.deal_size :]), None)).get(self.spot)
        return glance is not None and stake > 0 and glance.amount > level and (glance.amount - level) % stake == amount

    def _glances_up_to(self, chance: Matchable, start: int) -> list[Glance | None]:
        cards: list[LoggedCard | None] = [*self.log.cards[start:], None]
        end = next((at for at, card in enumerate(cards) if card is chance.card), len(cards) - 1)
        return [self.glances.at(card).get(self.spot) for card in cards[: end + 1]]

    def _base(
        self, chance: Matchable, glances: Sequence[Glance], level: int, stacks: OnTheAntenna, *, is_fixed: bool
    ) -> int:
        """What lay under the stake, if it was added. Lost stacks may have been collected before it or after.

        A stake that `is_fixed` on the antenna stays there, even if a correction says that those stacks had not lost.
        """
        now, least, most = glances[-1].amount, min(each.least for each in glances), max(each.most for each in glances)
        with_the_stake = level + (chance.stake.amount or 0)
        if now >= with_the_stake or least == most == level:
            return level
        lost = {
            (each.hand, each.bet)
            for each in self.log.as_it_was_before(chance.card).results()
            if each.seat == self.spot.seat and isinstance(each.fate, Lose)
        }
        collectable = sum(amount for hand, bet, amount in stacks if is_fixed or (hand, bet) in lost)
        if most == with_the_stake and most - now <= collectable:
            return level - (most - now)
        return least if least and 0 < level - least <= collectable else level

    def _is_keyed(self, chance: Matchable) -> bool:
        """Whether a person has said if it follows, which overrules the reader."""
        log = self.log
        return chance.match in log.corrected_follows or log.follows.get(chance.match) not in (None, _BY_THE_READER)

    def _follows(self, chance: Matchable, grown: int) -> bool:
        """Whether its chips are on the antenna."""
        log, amount = self.log, chance.stake.amount or 0
        if self._is_keyed(chance):
            return chance.is_made and grown >= amount
        has_followed = grown == amount > 0
        if has_followed != chance.is_made:
            log.set_follow(chance.match, _BY_THE_READER if has_followed else None)
            announce_follow(chance.match, log, A_SENSOR, self.out)
        return has_followed
