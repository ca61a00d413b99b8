"""What a reader on a seat's first spot says of its doubles and splits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from croupier.games.terms import Lose, Move, Source, Spot, Stake
from croupier.table.money.glances import Glance, Glances
from croupier.table.round.record import LoggedCard, RoundLog

# The hands that had lost at each further stake's card. They may have been collected, whatever is corrected later.
LostAt = dict[LoggedCard, set[int]]
OnTheAntenna = list[tuple[int, str, int]]  # The hand, name and amount of each stack beyond the spot's own bet.


class FurtherStakes(NamedTuple):
    on_the_antenna: OnTheAntenna
    restaked: dict[int, Move]  # By their places in the record, the moves whose amounts differ from it.
    pinched: tuple[int, int] | None  # What the spot held before and after chips were taken from a double.


def further_stakes(
    spot: Spot, at_close: int, source: Source, log: RoundLog, at_cards: Glances, lost_at: LostAt
) -> FurtherStakes:
    """Each stake is what had been added when its own card was drawn. With nothing added, it lies beside."""
    stake, least = log.bets[spot].amount or 0, log.game.limits_of(spot)[0]
    declared, pinched = log.game.spec.decision, None
    fixed = [(hand, name) for hand, name, _stake in log.round.stacks(spot.seat) if not _for_less(name, log)]
    found: OnTheAntenna = []
    level, collected, revised = at_close, 0, dict[int, Move]()
    for at, move, glances, lost in _decisions(spot, log, at_cards, lost_at):
        if not glances:
            continue
        # Any of the hands that have lost may have been collected before this stake went down.
        losers = [sum(a for hand, _name, a in [(1, "", stake), *found] if hand == n) for n in lost]
        collected = _collected(losers, glances, level=level, before=collected, stake=stake)
        base = level - collected
        grown, most = glances[-1].amount - base, glances[-1].most - base
        if not declared[move.do].amount:
            if stake <= grown and fixed:
                found.append((*fixed.pop(0), stake))
                level += stake
            continue
        is_given = move.stake.amount is not None and move.stake.source != "chips"
        amount = move.stake.amount or 0 if is_given else min(grown, stake) * (grown >= min(least, stake))
        if 0 < amount <= grown:
            found.append((move.hand or 1, move.do, amount))
            level += amount
        wanted = Stake(amount, source) if amount > 0 else Stake()
        if not is_given and move.stake != wanted:
            revised[at] = move._replace(stake=wanted)
        if 0 < amount < min(most, stake) and not is_given:
            # More had lain there, so this may be a full double from which chips were taken.
            pinched = pinched or (base + most, base + grown)
    return FurtherStakes(found, revised, pinched)


def _decisions(
    spot: Spot, log: RoundLog, at_cards: Glances, lost_at: LostAt
) -> Iterator[tuple[int, Move, list[Glance], set[int]]]:
    """Each of the seat's doubles and splits that has its card.

    With it come its index, the readings since the one before, and the seat's earlier hands that have lost.
    """
    declared, glances = log.game.spec.decision, list[Glance]()
    staking: tuple[int, Move] | None = None
    lost = {each.hand for each in log.round.results() if each.seat == spot.seat and isinstance(each.fate, Lose)}
    for at, step in enumerate(log.steps):
        if isinstance(step, Move):
            is_stake = step.seat == spot.seat and step.do in declared and declared[step.do].stakes
            staking = (at, step) if is_stake else staking
        elif step.place.seat == spot.seat and at >= log.deal_size:
            glance = at_cards.at(step).get(spot)
            glances += [glance] if glance else []
            if staking:
                earlier = {n for n in lost if n < (staking[1].hand or 1)}
                yield *staking, list(glances) if glance else [], earlier | lost_at.setdefault(step, earlier)
                glances = []
            staking = None


def _collected(losers: Sequence[int], glances: Sequence[Glance], *, level: int, before: int, stake: int) -> int:
    """How much of the lost stacks has been collected, whether that was before a further stake went down or after.

    `level` is all the earlier stakes, and `before` is what had been collected at the last of them.
    """
    sums = {0}
    for amount in losers:
        sums |= {each + amount for each in sums}
    now, least, most = glances[-1].amount, min(each.least for each in glances), max(each.most for each in glances)
    until_the_stake, since_the_stake = level - least, before + most - now
    found = [before, *(each for each in sums if each <= until_the_stake or each == since_the_stake)]
    # A part of a stack counts only beside a whole stake, since less could be a tag that was missed.
    if now == least + stake and until_the_stake <= sum(losers):
        found.append(until_the_stake)
    if most == level - before + stake and since_the_stake <= sum(losers):
        found.append(since_the_stake)
    return max(found)


def _for_less(name: str, log: RoundLog) -> bool:
    declared = log.game.spec.decision.get(name)
    return declared is not None and declared.amount is not None
