"""Building a page in which whatever people typed stays text."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Final
from xml.etree.ElementTree import Element

from croupier.words import Language, Words

Content = Element | Words | str | int | None | Iterable["Content"]

# These would hide text, turn it round or break the file, so they are written out.
_UNSEEN: Final = ("Cc", "Cf", "Cs", "Zl", "Zp")


class Markup:
    def __init__(self, language: Language) -> None:
        self.language = language

    def __call__(self, name: str, *children: Content, **attributes: str) -> Element:
        """`name` is a tag, or a tag and its class as "p.notice"."""
        tag, _, kind = name.partition(".")
        element = Element(tag, attributes | ({"class": kind} if kind else {}))
        self._add(element, children)
        return element

    def table(self, kind: str, heads: Sequence[Content], rows: Iterable[Sequence[Content]]) -> Element:
        head = self("thead", self("tr", (self("th", each) for each in heads)))
        body = self("tbody", (self("tr", (self("td", cell) for cell in row)) for row in rows))
        return self(f"table.{kind}", head, body)

    def _add(self, parent: Element, child: Content) -> None:
        if isinstance(child, Element):
            parent.append(child)
        elif isinstance(child, Words | str | int):
            text = _visible(child.in_(self.language) if isinstance(child, Words) else str(child))
            if len(parent):
                parent[-1].tail = (parent[-1].tail or "") + text
            else:
                parent.text = (parent.text or "") + text
        elif child is not None:
            for each in child:
                self._add(parent, each)


def _visible(text: str) -> str:
    return "".join(c.encode("unicode_escape").decode() if unicodedata.category(c) in _UNSEEN else c for c in text)
