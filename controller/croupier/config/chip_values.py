"""A chip's value, as a spreadsheet writes it in the inventory."""

import re
from decimal import Decimal
from typing import Final

from croupier.config.amounts import minor_units
from croupier.config.currency_signs import without_own_sign
from croupier.money import decimals_of

_SCIENTIFIC: Final = re.compile(r"[0-9]([.,][0-9]{1,20})?E[+-]?[0-9]{1,2}")


def chip_value(text: str, currency: str) -> int:
    """Gives the value in minor units. A ValueError's message completes a sentence that begins with the value."""
    text = without_own_sign(text, currency)
    if _SCIENTIFIC.fullmatch(text):
        text = f"{Decimal(text.replace(',', '.')).normalize():f}"
    return minor_units(text, decimals_of(currency))
