"""Nothing is untranslated, and all the French is in the catalogue. `make catalogue` mends most failures."""

import ast
import json
import re

import polib
import pytest

from croupier.words import CATALOGUE
from tools.catalogue import text_of, texts_in_the_source

PACKAGE = CATALOGUE.parent.parent
ENTRIES = polib.pofile(str(CATALOGUE))
LITERALS = {"_": 1, "t": 1, "pgettext": 2, "ngettext": 2}  # how many each call begins with
DEFINITIONS = ("words.py", "web/static/language.js")
STRING = r'"(?:[^"\\\n]|\\.)*"'
# Accents, French spacing and small words that English lacks.
FRENCH = re.compile(r"[àâçéèêëîïôùûœÀÉ]|[a-z] [:;?!](?: |$)|\b(?:le|la|les|une|du|des|est|pas|sur|pour|aucun) [a-z{]")
# What is French because people type it.
TYPED = {"àâçêëîïôûù"}


@pytest.fixture(scope="module")
def texts():
    return texts_in_the_source()


def sources(suffix):
    files = {str(file.relative_to(PACKAGE)): file for file in PACKAGE.rglob(f"*{suffix}")}
    return {name: file.read_text() for name, file in files.items() if name not in DEFINITIONS}


def python_nodes():
    return [(name, node) for name, source in sources(".py").items() for node in ast.walk(ast.parse(source))]


def is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def gaps(text):
    return set(re.findall(r"\{[^{}]*\}", text))


def test_the_catalogue_has_the_sources_texts_and_no_others(texts):
    """The files matter too, since they decide which entries the pages are sent."""
    assert {text_of(entry): sorted(file for file, _ in entry.occurrences) for entry in ENTRIES} == texts
    assert not ENTRIES.obsolete_entries()


def test_every_text_has_french_with_the_same_gaps():
    assert [entry.msgid for entry in ENTRIES if not entry.translated()] == []
    for entry in ENTRIES:
        if entry.msgid_plural:
            one, many = entry.msgstr_plural.values()
            assert gaps(one) - {"{count}"} == gaps(entry.msgid) - {"{count}"}, entry.msgid
            assert gaps(many) == gaps(entry.msgid_plural), entry.msgid
        else:
            assert gaps(entry.msgstr) == gaps(entry.msgid), entry.msgid


def test_python_translates_only_literals():
    faults = []
    for name, node in python_nodes():
        count = LITERALS.get(getattr(node.func, "id", "")) if isinstance(node, ast.Call) else None
        if count and sum(map(is_text, node.args[:count])) != count:
            faults.append(f"{name}:{node.lineno}")
    assert faults == []


def test_scripts_translate_only_literals_that_the_catalogue_finds(texts):
    found = {(file, part) for text, files in texts.items() for file in files for part in text}
    faults = []
    for name, source in sources(".js").items():
        for call in re.finditer(
            rf"(?<![\w$])(?<!\w\.)({'|'.join(LITERALS)})\(\s*((?:{STRING}\s*(?:,\s*|(?=\))))*)(.)", source
        ):
            literals = [json.loads(literal) for literal in re.findall(STRING, call[2])]
            complete = len(literals) == LITERALS[call[1]] and call[3] not in "`'"
            if not complete or any((name, literal) not in found for literal in literals):
                faults.append(f"{name}: {call[0]}")
    assert faults == []


def test_no_source_holds_french(texts):
    nodes = python_nodes()
    held = [(name, node.value) for name, node in nodes if is_text(node)]
    held += [(name, text[1:-1]) for name, code in sources(".js").items() for text in re.findall(STRING, code)]
    held += sources(".html").items()
    english = {part for text in texts for part in text} | TYPED
    assert [(name, text) for name, text in held if text not in english and FRENCH.search(text)] == []

    made = [(name, node) for name, node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "Words"]
    worded = [(name, part) for name, call in made for part in ast.walk(call) if is_text(part)]
    assert [(name, part.value) for name, part in worded if re.search(r"[a-z]{2}", part.value)] == []
