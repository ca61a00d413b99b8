"""Three-card poker's settings, the order of its hands, and what each bet pays."""

from fractions import Fraction
from typing import Final

from pydantic import Field

from croupier.games.house_rules import HouseRules
from croupier.games.poker.hands import QUEEN, HandKind, Strength, strength
from croupier.games.poker.round import Deal
from croupier.games.terms import EVENS, LOSE, PUSH, Fate, Winning
from croupier.section import Ratio, Section

# From the worst to the best. With three cards a flush comes more often than a straight, and both than three of a kind.
ORDER: Final = (
    HandKind.HIGH_CARD,
    HandKind.PAIR,
    HandKind.FLUSH,
    HandKind.STRAIGHT,
    HandKind.THREE_OF_A_KIND,
    HandKind.STRAIGHT_FLUSH,
)

Standing = tuple[int, tuple[int, ...]]


def standing(held: Strength) -> Standing:
    """Standings compare as their hands do."""
    return ORDER.index(held.kind), held.ranks


WORST_PLAYED: Final = standing(strength(["QS", "6H", "4D"]))


class AnteBonusPays(Section):
    """A table is given whole, so that no row is paid at odds that nobody chose."""

    straight: Ratio
    three_of_a_kind: Ratio
    straight_flush: Ratio

    def odds(self, kind: HandKind) -> Fraction | None:
        odds: Fraction | None = getattr(self, kind.key, None)
        return odds


class PairPlusPays(AnteBonusPays):
    pair: Ratio
    flush: Ratio


class Rules(HouseRules):
    burn: int = Field(0, ge=0, le=10)
    deal: Deal = "one_by_one"
    ante_bonus_pays: AnteBonusPays = AnteBonusPays.model_validate(
        {"straight": 1, "three_of_a_kind": 4, "straight_flush": 5}
    )
    pair_plus_pays: PairPlusPays = PairPlusPays.model_validate(
        {"pair": 1, "flush": 4, "straight": 6, "three_of_a_kind": 30, "straight_flush": 40}
    )


def qualifies(bank: Strength) -> bool:
    return bank.kind > HandKind.HIGH_CARD or bank.ranks[0] >= QUEEN


def against_the_bank(held: Strength, bank: Strength) -> tuple[Fate, Fate]:
    """The fates of the ante and of the play bet."""
    if not qualifies(bank):
        return EVENS, PUSH
    ours, theirs = standing(held), standing(bank)
    fate = EVENS if ours > theirs else LOSE if ours < theirs else PUSH
    return fate, fate


def pair_plus_fate(kind: HandKind, rules: Rules) -> Fate:
    odds = rules.pair_plus_pays.odds(kind)
    return Winning(odds) if odds else LOSE
