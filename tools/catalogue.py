"""`make catalogue`: brings the French catalogue into line with the source, and lists what awaits translation."""

from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

import polib
from babel.messages.extract import extract_from_dir

from croupier.words import CATALOGUE

_PACKAGE: Final = Path(CATALOGUE).parent.parent
_LANGUAGES: Final = [("**.py", "python"), ("**.js", "javascript")]
_CALLS: Final = {"_": (1,), "t": (1,), "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}


class Text(NamedTuple):
    context: str | None
    english: str
    plural: str = ""


def texts_in_the_source() -> dict[Text, list[str]]:
    """Each with the files that use it."""
    found: dict[Text, list[str]] = {}
    for file, _line, message, _comments, context in extract_from_dir(_PACKAGE, _LANGUAGES, keywords=_CALLS):
        text = Text(context, message) if isinstance(message, str) else Text(context, *message[:2])
        found[text] = sorted({*found.get(text, ()), file})
    return found


def text_of(entry: polib.POEntry) -> Text:
    return Text(entry.msgctxt, entry.msgid, entry.msgid_plural)


def updated_entries(catalogue: polib.POFile) -> Iterator[polib.POEntry]:
    """File by file, so that a proofreader meets each text among its neighbours."""
    known = {text_of(entry): entry for entry in catalogue}
    for text, files in sorted(texts_in_the_source().items(), key=lambda item: item[1][0]):
        forms = {0: "", 1: ""} if text.plural else {}
        new = polib.POEntry(msgctxt=text.context, msgid=text.english, msgid_plural=text.plural, msgstr_plural=forms)
        entry = known.get(text, new)
        entry.occurrences = [(file, "") for file in files]
        yield entry


def main() -> None:
    catalogue = polib.pofile(str(CATALOGUE), wrapwidth=0)
    catalogue[:] = list(updated_entries(catalogue))
    catalogue.save()
    for entry in catalogue.untranslated_entries():
        print(f"To translate in {CATALOGUE.name}: {entry.msgid}")


if __name__ == "__main__":
    main()
