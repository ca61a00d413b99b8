"""Text for people, always in both of the product's languages."""

from dataclasses import dataclass
from typing import Literal

Language = Literal["en", "fr"]


@dataclass(frozen=True, slots=True)
class Words:
    en: str
    fr: str

    def in_(self, language: Language) -> str:
        return self.fr if language == "fr" else self.en

    def fill(self, **values: object) -> "Words":
        """Fill the `{name}` gaps. A value that is itself `Words` goes in in the matching language."""
        en = {name: value.en if isinstance(value, Words) else value for name, value in values.items()}
        fr = {name: value.fr if isinstance(value, Words) else value for name, value in values.items()}
        return Words(self.en.format_map(en), self.fr.format_map(fr))

    def __add__(self, other: "Words") -> "Words":
        return Words(f"{self.en} {other.en}", f"{self.fr} {other.fr}")
