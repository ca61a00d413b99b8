"""Text for people, always in both of the product's languages. The code has the English, `locale/fr.po` the French.

Write each text as one literal, with its values as `{name}` gaps, so that `make catalogue` finds it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from gettext import GNUTranslations
from io import BytesIO
from pathlib import Path
from typing import Final, Literal

import polib

Language = Literal["en", "fr"]

CATALOGUE: Final = Path(__file__).with_name("locale") / "fr.po"


@dataclass(frozen=True, slots=True)
class Words:
    en: str
    """In English."""
    fr: str
    """In French."""

    def in_(self, language: Language) -> str:
        return self.fr if language == "fr" else self.en

    def fill(self, **values: object) -> "Words":
        """Fill the `{name}` gaps. A value that is itself `Words` goes in in the matching language."""
        en = {name: value.en if isinstance(value, Words) else value for name, value in values.items()}
        fr = {name: value.fr if isinstance(value, Words) else value for name, value in values.items()}
        return Words(self.en.format_map(en), self.fr.format_map(fr))

    def __add__(self, other: "Words") -> "Words":
        return joined([self, other])


def joined(parts: Iterable[Words], between: str = " ") -> Words:
    listed = list(parts)
    return Words(between.join(part.en for part in listed), between.join(part.fr for part in listed))


def verbatim(text: str) -> Words:
    """For what no language changes, such as a total or a name."""
    return Words(text, text)


def figure(number: str) -> Words:
    """For a number that has a decimal point."""
    return Words(number, number.replace(".", ","))


@cache
def _french() -> GNUTranslations:
    return GNUTranslations(BytesIO(polib.pofile(str(CATALOGUE)).to_binary()))


def _(english: str, /, **values: object) -> Words:
    """With no values, any gaps are left for a later `fill`."""
    words = Words(english, _french().gettext(english))
    return words.fill(**values) if values else words


def pgettext(context: str, english: str, /) -> Words:
    """For English that is not the same in French wherever it is used."""
    return Words(english, _french().pgettext(context, english))


def ngettext(one: str, many: str, count: int, /, **values: object) -> Words:
    return Words(one if count == 1 else many, _french().ngettext(one, many, count)).fill(count=count, **values)
