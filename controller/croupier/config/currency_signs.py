"""The currency's sign or code that people and spreadsheets write beside an amount."""

import re
from typing import Final

from iso4217 import Currency

_NAMED_DOLLAR: Final = re.compile(r"([A-Z]{1,3}) ?\$|\$ ?([A-Z]{1,3})")
_CODE: Final = re.compile(r"(?<![A-Z])[A-Z]{3}(?![A-Z])")
# Most dollar signs go with the first letters of their currency's code, as HK$ does. These do not.
_OTHER_LETTERS: Final = {"BRL": "R", "CAD": "CAN", "DOP": "RD", "MXN": "MEX", "TWD": "NT"}
_SIGN_USERS: Final = {
    "€": ("EUR",),
    "£": ("GBP", "EGP", "FKP", "GIP", "LBP", "SDG", "SHP", "SSP", "SYP"),
    "¥": ("JPY", "CNY"),
    "$": ("BRL", "CVE", "MOP", "NIO", "TOP", "WST"),  # Dollars and pesos are known by their names.
}


def without_own_sign(text: str, currency: str) -> str:
    """Refuses another currency's sign or code, with a message that completes a sentence about the amount."""
    text = text.upper()
    dollar = _NAMED_DOLLAR.search(text)
    letters = (dollar[1] or dollar[2]) if dollar else ""
    foreign = [sign for sign in _SIGN_USERS if sign in text and sign != _sign_of(currency)]
    foreign += [code for code in _CODE.findall(text) if code != currency and code in Currency.__members__]
    if dollar and not (currency.startswith(letters) or letters == _OTHER_LETTERS.get(currency)):
        foreign.insert(0, dollar[0])
    if foreign:
        raise ValueError(
            f"is in {foreign[0]}, and not in the table's currency. Give it in {currency}, or check `currency`"
        )
    if dollar:
        text = text.replace(dollar[0], " ", 1)
    return text.strip().removeprefix(currency).removesuffix(currency).strip()


def _sign_of(currency: str) -> str | None:
    """A code that ISO 4217 lacks is a house's own chips, which may be marked in dollars."""
    listed = Currency.__members__.get(currency)
    if listed is None or re.search("Dollar|Peso", listed.currency_name):
        return "$"
    return next((sign for sign, users in _SIGN_USERS.items() if currency in users), None)
