"""A chip's value, as a spreadsheet writes it in the inventory."""

import re
from decimal import Decimal
from typing import Final

from croupier.config.amounts import minor_units
from croupier.money import decimals_of

_SCIENTIFIC: Final = re.compile(r"[0-9]([.,][0-9]{1,20})?E[+-]?[0-9]{1,2}")
_NAMED_DOLLAR: Final = re.compile(r"([A-Z]{1,3}) ?\$|\$ ?([A-Z]{1,3})")
# Most dollar signs go with the first letters of their currency's code, as HK$ does. These do not.
_OTHER_LETTERS: Final = {"BRL": "R", "CAD": "CAN", "DOP": "RD", "MXN": "MEX", "TWD": "NT"}


def chip_value(text: str, currency: str) -> int:
    """Gives the value in minor units. A ValueError's message completes a sentence that begins with the value."""
    text = text.upper().replace("’", "'").strip()
    if dollar := _NAMED_DOLLAR.search(text):
        letters = dollar[1] or dollar[2]
        if not (currency.startswith(letters) or letters == _OTHER_LETTERS.get(currency)):
            raise ValueError(f"is not in the table's currency. Give it in {currency}, or check `currency`")
        text = text.replace(dollar[0], " ", 1).strip()
    text = text.removeprefix(currency).removesuffix(currency).strip()
    if _SCIENTIFIC.fullmatch(text):
        text = f"{Decimal(text.replace(',', '.')).normalize():f}"
    return minor_units(text, decimals_of(currency))
