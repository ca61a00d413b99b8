"""Exact money: integer minor units and ratios, never a float."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import Final, Literal, NamedTuple

from iso4217 import Currency, raw_xml

from croupier.words import Words

raw_xml.clear()  # The library has made its currencies from this tree, which would keep a megabyte of a table's memory.

# The largest amount that a table handles. At the longest odds a win still fits a JSON number exactly.
MAX_AMOUNT: Final = 10**11


def decimals_of(currency: str) -> int:
    """A code that ISO 4217 lacks or gives no minor unit, such as a house's own chips, counts in hundredths."""
    listed = Currency.__members__.get(currency)
    return 2 if listed is None or listed.exponent is None else listed.exponent


def major(amount: int, decimals: int) -> str:
    """An amount of minor units, written in major units: 750 is "7.50"."""
    whole, part = divmod(abs(amount), 10**decimals)
    return ("-" if amount < 0 else "") + (f"{whole}.{part:0{decimals}}" if decimals else str(whole))


def said(amount: int, decimals: int) -> Words:
    """For people to read. Thousands are parted from five figures up."""
    text = major(amount, decimals)
    if abs(amount) >= 10 ** (4 + decimals):
        text = f"{Decimal(text):,f}"
    return Words(text, text.replace(",", "\u202f").replace(".", ","))


def odds_text(odds: Fraction) -> str:
    return f"{odds.numerator}:{odds.denominator}"


def odds_of(text: str) -> Fraction:
    """The reverse of `odds_text`."""
    return Fraction(text.replace(":", "/"))


class PricedWin(NamedTuple):
    paid: int
    rounding: int  # what rounding to a chip added to the win's whole minor units; negative if it took away
    capped: int  # what the maximum payout took away


@dataclass(frozen=True, slots=True)
class Limits:
    """A table's money rules. Amounts are in minor units."""

    currency: str
    """The three-letter code of the table's currency."""
    decimals: int
    """Its decimal places: with 2, an amount of 750 is 7.50."""
    min_bet: int
    """The least for a main bet."""
    max_bet: int
    """The most for a bet made before the deal, unless its spot has its own."""
    smallest_chip: int = 1
    """Wins are rounded to a multiple of this."""
    rounding: Literal["down", "up"] = "down"
    """Which way they are rounded."""
    max_payout: int | None = None
    """The most that one line wins. Null for no cap."""
    spots: dict[str, tuple[int, int]] = field(default_factory=dict, hash=False)
    """The least and the most, for each spot that has its own."""
    seat_minimums: dict[int, int] = field(default_factory=dict, hash=False)
    """By seat, a minimum kept from before `min_bet` rose."""

    def least_at(self, seat: int) -> int:
        return self.seat_minimums.get(seat, self.min_bet)

    def of(self, seat: int, spot: str, *, side: bool = False) -> tuple[int, int]:
        return self.spots.get(spot, (1 if side else self.least_at(seat), self.max_bet))

    def say(self, amount: int) -> Words:
        return said(amount, self.decimals)

    def loss(self, stake: int, share: Fraction) -> tuple[int, int]:
        """What is taken, and what rounding added to the rest, which goes back in chips as a win would."""
        back, rounding, _capped = replace(self, max_payout=None).win(stake, 1 - share) if share < 1 else (0, 0, 0)
        return stake - min(back, stake), rounding

    def win(self, stake: int, odds: Fraction) -> PricedWin:
        scaled = stake * odds.numerator
        chips, rest = divmod(scaled, odds.denominator * self.smallest_chip)
        if rest and self.rounding == "up":
            chips += 1
        rounded = chips * self.smallest_chip
        paid = rounded if self.max_payout is None else min(rounded, self.max_payout)
        return PricedWin(paid, rounded - scaled // odds.denominator, rounded - paid)
