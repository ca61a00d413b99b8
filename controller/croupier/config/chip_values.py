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
_SIGN_USERS: Final = {
    "€": ("EUR",),
    "£": ("GBP", "EGP", "FKP", "GIP", "LBP", "SDG", "SHP", "SSP", "SYP"),
    "¥": ("JPY", "CNY"),
}


def chip_value(text: str, currency: str) -> int:
    """Gives the value in minor units. A ValueError's message completes a sentence that begins with the value."""
    text = text.upper().replace("’", "'").strip()
    dollar = _NAMED_DOLLAR.search(text)
    letters = (dollar[1] or dollar[2]) if dollar else ""
    own_sign = next((sign for sign, users in _SIGN_USERS.items() if currency in users), "$")
    has_own_letters = currency.startswith(letters) or letters == _OTHER_LETTERS.get(currency)
    if not has_own_letters or set(text) & ({"$", *_SIGN_USERS} - {own_sign}):
        raise ValueError(f"is not in the table's currency. Give it in {currency}, or check `currency`")
    if dollar:
        text = text.replace(dollar[0], " ", 1).strip()
    text = text.removeprefix(currency).removesuffix(currency).strip()
    if _SCIENTIFIC.fullmatch(text):
        text = f"{Decimal(text.replace(',', '.')).normalize():f}"
    return minor_units(text, decimals_of(currency))
