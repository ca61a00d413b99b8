"""Amounts as people type them, in major units."""

import re
from decimal import Decimal

from croupier.config.currency_signs import without_own_sign
from croupier.money import MAX_AMOUNT, decimals_of, major

_AMOUNT = re.compile(
    r"(?P<whole>[0-9]+|[1-9][0-9]{0,2}(?P<group>[ ,.'])[0-9]{3}(?:(?P=group)[0-9]{3})*)"
    r"(?:(?!(?P=group))[.,](?P<part>[0-9]+))?"
)


def amount_in(currency: str, value: object, least: int = 1) -> int:
    """Gives it in minor units. It may have that currency's sign or code, and no other's."""
    return minor_units(
        without_own_sign(value, currency) if isinstance(value, str) else value, decimals_of(currency), least
    )


def minor_units(value: object, decimals: int, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal | str):
        raise ValueError("is not an amount. Write one such as 5 or 7.50")
    if isinstance(value, Decimal) and value.is_finite() and abs(value.adjusted()) < 20:
        value = format(value, "f")
    text = re.sub(r"\s", " ", str(value)).replace("’", "'").strip(" $€£¥")
    # "1,000" and 1.000 are a thousand to some and one to others. Only a three-place currency settles it, for a point.
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", text) and not (decimals == 3 and "." in text):
        thousands, units = re.sub("[.,]", "", text), text.replace(",", ".").rstrip("0").rstrip(".")
        raise ValueError(f"is ambiguous: it could mean {thousands} or {units}. Write one of the two")
    match = _AMOUNT.fullmatch(text) if len(text) < 30 else None
    if not match:
        raise ValueError("is not an amount above zero. Write one such as 5 or 7.50")
    part = (match["part"] or "").rstrip("0")
    if len(part) > decimals:
        raise ValueError(f"is finer than the currency's smallest unit. Use at most {decimals} decimal places")
    amount = int(re.sub("[^0-9]", "", match["whole"]) + part.ljust(decimals, "0"))
    if not least <= amount <= MAX_AMOUNT:
        raise ValueError(f"is out of range. Make it from {major(least, decimals)} to {major(MAX_AMOUNT, decimals)}")
    return amount
