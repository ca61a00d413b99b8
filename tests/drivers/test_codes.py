import pytest

from croupier_drivers.shoes.code_table import (
    CARDS,
    CUT_CARD,
    DEFAULT_CODES,
    MAX_FILE_BYTES,
    NO_READ,
    CodeTable,
    CodeTableError,
    load_codes,
    write_codes,
)

PAIRS = [(DEFAULT_CODES.code_for(card), card) for card in CARDS]


def csv_text(row="{code},{card}", header="code,card\n", pairs=PAIRS):
    return header + "".join(row.format(code=code, card=card, n=n) + "\n" for n, (code, card) in enumerate(pairs))


def spelt(spell):
    return csv_text(pairs=[(code, spell(card[0].replace("T", "10"), card[1])) for code, card in PAIRS])


def numbered(code_of):
    return [(code_of(n), card) for n, card in enumerate(CARDS)]


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "codes.csv").write_bytes(text.encode(encoding))
        return load_codes(tmp_path / "codes.csv")

    return load


SAVED = {
    "clean": csv_text(),
    "no header": csv_text(header=""),
    "no header, card first": csv_text("{card};{code}", ""),
    "unknown headings": csv_text(header="Nummer,Karte\n"),
    "semicolons and CR LF": csv_text("{code};{card}\r", "Code;Carte\r\n"),
    "tabs": csv_text("{code}\t{card}", "BARCODE\tCARD\n"),
    "sep line": csv_text("{code}:{card}", "sep=:\ncode:card\n"),
    "title": csv_text("{code};{card}", "Card codes, table 4, été;\n;\ncode;card\n"),
    "title that reads like a header": csv_text(header="Codes for the shoe, card by card\n\ncode,card\n"),
    "empty rows and columns": csv_text(",{code},{card},\n,,,\n", "\n,code,card,\n"),
    "extra columns": csv_text('{n},{card},"red, new",{code}', "ID,Card,Note,Card code\n"),
    "quotes and spaces": csv_text(' "{code}", " {card}\u00a0"'),
    "cells marked as text": csv_text('"=""{code}""",\'{card}'),
    "comments, and all twice": csv_text() + "# the second deck\n" + csv_text(),
    "total below": csv_text() + "\nTotal,52\nChecked by the pit on Monday\n",
    "10h": spelt(lambda rank, suit: (rank + suit).lower()),
    "Q♠": spelt(lambda rank, suit: rank + "♠♥♣♦"["SHCD".index(suit)] + "\ufe0f"),
    "suit first": spelt(lambda rank, suit: f"{suit}-{rank}"),
    "notes on some rows": csv_text().replace("AS", "AS,worn; replace").replace("KD", "KD,new,blue"),
    "semicolons and notes with commas": csv_text("{code};{card};red, new, sealed", "code;card;note\n"),
    "commas and tabs that line the columns up": csv_text("{code},\t{card}"),
    "a title that names a card": csv_text("{code};{card};new", "Top card, AS\ncode;card;note\n"),
    "notes with semicolons": csv_text("{code},{card},red; new", "code,card,note\n"),
    "words": csv_text().replace("AS", "Ace of Spades"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_csv_file_as_people_save_it_reads_like_the_clean_one(load, name):
    assert load(SAVED[name]) == DEFAULT_CODES


@pytest.mark.parametrize("form", [";{}?", "A|{}"])
def test_a_code_may_hold_a_sign_that_separates_other_files_columns(load, form):
    table = load(csv_text(form.format("{code}") + ",{card}"))
    assert table.meanings[form.format("1010")] == "AS"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_csv_file_may_be_in_any_usual_encoding(load, encoding):
    assert load(SAVED["title"], encoding) == DEFAULT_CODES


def test_many_codes_may_mean_one_card_and_others_the_cut_card_or_a_no_read(load):
    table = load(csv_text() + "77,as\n12E4,AS\n900,Cut card\nERR,No read\n")
    assert [table.meanings[code] for code in ("77", "12E4", "900", "ERR")] == ["AS", "AS", CUT_CARD, NO_READ]


@pytest.mark.parametrize(
    "pairs",
    [numbered(lambda n: f"{n * 7:04}"), numbered(lambda n: str(n + 1)), [*PAIRS, *numbered(lambda n: f"88{n:06}")]],
    ids=["leading zeros", "1 to 52", "two makers"],
)
def test_numbers_that_no_spreadsheet_changed_are_kept(load, pairs):
    assert load(csv_text(pairs=pairs)) == CodeTable(dict(pairs))


REFUSED = [
    (csv_text() + "1010,KD\n", 'line 54: the code "1010" is given to KD here and to AS on line 2'),
    (csv_text(pairs=PAIRS[1:-1]), "no code is given for AS, KD"),
    (csv_text().replace("1020", "1.23E+11"), 'line 3: the code "1.23E+11" looks rounded to scientific notation'),
    (csv_text().replace("1020", '"1,23E+11"'), '"1,23E+11" looks rounded'),
    (csv_text("{code}.0,{card}"), 'line 2: the code "1010.0" looks given decimals'),
    (csv_text().replace("1020", '"1,020"'), "thousands separators"),
    (csv_text().replace("1020", "1,020"), "line 3"),
    (csv_text().replace("1020", "02-Jan"), "a date"),
    (csv_text().replace("1020", "#####"), "an error"),
    (csv_text(pairs=numbered(lambda n: str(n * 30 + 1))), 'line 2: the code "1" is shorter than the others'),
    (csv_text("{code}123456789010000,{card}"), "only 15 digits"),
    (csv_text().replace("2S", "1S"), 'line 3: "1S" is not a card'),
    (csv_text().replace("2S", "2?"), "lost its suit sign"),
    (csv_text() + "5010,\n", 'line 54: the code "5010" has no card'),
    (csv_text() + "5010,Joker\n", 'line 54: "Joker" is not a card'),
    (csv_text(header="5010,1S\n"), 'line 1: "1S" is not a card'),
    (csv_text().replace("1020", ""), "line 3: 2S has no code"),
    (csv_text().replace("1020", "é1"), "cannot be a code"),
    (csv_text().replace("1020", "A" * 65), "at most 64"),
    (csv_text("{n},{code},{card}", ""), "which column"),
    (csv_text("{code},9{code},{card}", "code 1,code 2,card\n"), 'both "code 1" and "code 2"'),
    ("", "no row names a card"),
    ('"' + "x" * 200_000, "not CSV"),
    ("x" * (MAX_FILE_BYTES + 1), "larger than the limit"),
]


@pytest.mark.parametrize(("text", "words"), REFUSED, ids=[words for _, words in REFUSED])
def test_what_is_ambiguous_is_named(load, text, words):
    with pytest.raises(CodeTableError, match=r"codes\.csv") as refusal:
        load(text)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    "table",
    [
        DEFAULT_CODES,
        CodeTable(dict(numbered(lambda n: str(n * 30 + 1)))),
        CodeTable(dict(numbered(lambda n: f"{n}.0")) | {'a,"b"': CUT_CARD, "=1+1": NO_READ, "'x": "AS"}),
        CodeTable({card: card for card in CARDS}),
    ],
)
def test_a_written_table_reads_back_the_same(tmp_path, table):
    write_codes(table, tmp_path / "codes.csv")
    assert load_codes(tmp_path / "codes.csv") == table
