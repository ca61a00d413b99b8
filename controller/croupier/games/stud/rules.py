"""Stud poker's settings, and the hand that the bank needs."""

from fractions import Fraction

from pydantic import Field

from croupier.games.house_rules import HouseRules
from croupier.games.poker.hands import ACE, KING, HandKind, Strength
from croupier.games.poker.round import Deal
from croupier.section import Ratio, Section


class BonusPays(Section):
    """A table is given whole, so that no row is paid at odds that nobody chose."""

    flush: Ratio
    full_house: Ratio
    four_of_a_kind: Ratio
    straight_flush: Ratio
    royal_flush: Ratio

    def odds(self, kind: HandKind) -> Fraction:
        odds: Fraction = getattr(self, kind.key)
        return odds


class RaisePays(BonusPays):
    high_card: Ratio
    pair: Ratio
    two_pair: Ratio
    three_of_a_kind: Ratio
    straight: Ratio


def raise_table(*odds: int) -> RaisePays:
    """The odds are given from the high card up."""
    return RaisePays.model_validate({kind.key: each for kind, each in zip(HandKind, odds, strict=True)})


class Rules(HouseRules):
    burn: int = Field(0, ge=0, le=10)
    deal: Deal = "one_by_one"
    buy_card: bool = True
    raise_pays: RaisePays = raise_table(1, 1, 2, 3, 4, 5, 7, 20, 50, 100)
    bonus_pays: BonusPays = BonusPays.model_validate(
        {"flush": 100, "full_house": 150, "four_of_a_kind": 1000, "straight_flush": 2000, "royal_flush": 5000}
    )


def qualifies(bank: Strength) -> bool:
    return bank.kind > HandKind.HIGH_CARD or bank.ranks[:2] == (ACE, KING)
