import os
import tracemalloc

import pytest

from croupier.config.devices import ChipsSection
from croupier_drivers.inventory.loading import InventoryError

A, B, C = 0xE004010012345678, 0xE00401001234ABCD, 0x0004010012345679
MANY = "".join(f"{0xE004020000000000 + number:X},25\n" for number in range(1500))


@pytest.fixture
def file(tmp_path):
    return ChipsSection(inventory=tmp_path / "chips.csv").file("CAD")


def read(file, text, encoding="utf-8"):
    file.path.write_bytes(text.format(a=f"{A:X}", b=f"{B:X}", c=f"{C:016X}").encode(encoding))
    return file.read()


@pytest.mark.parametrize(
    "text",
    [
        "uid,value\n{a},2.5\n{b},1000\n{c},25",
        "{a},2.50\r\n{b},1000.00\r\n\r\n{c},25\r\n",
        'Value,UID\n$2.50,{a}\n"$1,000.00",{b}\nCAD 25,{c}\n',
        "sep=;\nJetons, 2026\n\nN°;UID;Dénomination;Note\n1;{a};2,50 $;\n2;{b};1 000;x\n3;{c};25;\nTotal;3;1027,5;\n",
        'Chip ID\tSerial\tFace value\n1\t="{a}"\t2.5\nChip ID\tSerial\tFace value\n2\t\'{b}\t1000\n3\t{c}\t25\n',
        "uid,value,,\nE0:04:01:00:12:34:56:78,2.5,,\ne0 04 01 00 12 34 ab cd,1000,,\n0x{c},25,,\n,,,\n# 3 chips\n",
        "Exported,2026-05-01 10:00\nuid,value\n{a},2.5\n{b},1000\n{c},25\n",
        "Exported, 2026-05-01 10:00:59\nuid;value;colour\n{a};2,50;red\n{b};1000;grey\n{c};25;green\n",
        "uid,value,note\n{a},2.5,lot 4; red|white\n{b},1000,lot 4; grey\n{c},25,lot 5; green\n",
        "uid;value;note\n{a};2.5;l'or, 'a'\n{b};1'000;l'or, d'abord, 'b'\n{c};25;l'or, 'c'\n",
        "uid,value\n\t{a},\t2.5\n\t{b},\t1000\t\n\t{c},\t25\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_csv_file_is_read_as_people_save_it(file, text, encoding):
    inventory = read(file, text, encoding)
    assert [inventory.value_of(uid) for uid in (A, B, C, A + 1)] == [250, 100_000, 2500, None]
    assert inventory.counts() == {250: 1, 2500: 1, 100_000: 1}


@pytest.mark.parametrize(("own", "currency"), [("$25", "CAD"), ("25 €", "EUR"), ("£25", "GBP"), ("¥25", "CNY")])
def test_a_value_may_have_only_its_own_currencys_sign(tmp_path, own, currency):
    file = ChipsSection(inventory=tmp_path / "chips.csv").file(currency)
    assert read(file, f"{{a}},{own}\n").counts() == {2500: 1}
    for other in {"$25", "25 €", "£25", "¥25"} - {own}:
        with pytest.raises(InventoryError, match="not in the table's currency"):
            read(file, f"{{a}},{other}\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_long_file_is_read_whole_wherever_its_beginning_is_cut(tmp_path, encoding):
    file = ChipsSection(inventory=tmp_path / "chips.csv").file("EUR")
    for title in ("", "x", "xx"):
        inventory = read(file, title + "\nuid,value\n" + MANY.replace(",25", ",€€€25") + "{a},5\n", encoding)
        assert inventory.counts() == {500: 1, 2500: 1500}
        assert inventory.value_of(0xE004020000000000 + 1234) == 2500


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("{a},5", "E004010012345678 is given twice, here and on line 2"),
        ("e004010012345678,25", "E004010012345678 is given twice, here and on line 2"),
        ("4.01001E+12,25", '"4.01001E.12" looks rounded to scientific notation'),
        ("4010012345679,25", '"4010012345679" has fewer than 16 digits.*leading zeros'),
        ("########,25", "replaced by an error"),
        ("E00401001234567,25", "is not a UID"),
        ("E004 0100 12O4 5678,25", "is not a UID"),
        (",25", "has no UID"),
        ("{b}", "has no value"),
        ("{b},ten", '"ten" is not an amount'),
        ("{b},0", "out of range"),
        ("{b},1.000", "ambiguous"),
        ("{b},25,50", '"25,50" runs over two columns'),
        ("{b},HK$25.00", "not in the table's currency. Give it in CAD"),
        ("{b},5E-03", "finer than"),
        ("{b},25 USD", "is in USD, and not in the table's currency"),
    ],
)
@pytest.mark.parametrize("before", ["", MANY])
def test_a_bad_row_is_named_with_its_line(file, before, row, words):
    line = 3 + before.count("\n")
    with pytest.raises(InventoryError, match=f"chips.csv, line {line}: .*{words}"):
        read(file, f"uid,value\n{{a}},5\n{before}{row}\n")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no row holds a UID"),
        ("uid,value\n", "lists no chip"),
        ("uid;value\n123;5\n", "line 2: .*leading zeros"),
        ("uid,value\n1604010012345670,5\n1604010012345680,5\n", "line 2: .*only 15 digits"),
        pytest.param(MANY + '"ab\n",' * 800_000, "a row goes on and on", id="one row of many lines"),
        ("{a},5,7\n", "which column holds the values"),
        ('uid,value,note\n{a},5,"two\nlines"\n{a},5,\n', "line 4: .*given twice"),
        ("".join(f"{A + number:X},{number}\n" for number in range(1, 300)), "line 101: .*100 different values"),
    ],
)
def test_a_csv_file_that_is_no_inventory_is_refused(file, text, words):
    with pytest.raises(InventoryError, match=words):
        read(file, text)


def test_a_uid_is_found_and_found_twice_across_a_large_inventory(file):
    rows = "".join(f"{A + number:X},{1 + number % 3}\n" for number in range(70_000))
    inventory = read(file, rows)
    assert [inventory.value_of(A + number) for number in (-1, 0, 40_000, 69_998, 70_000)] == [None, 100, 200, 300, None]
    with pytest.raises(InventoryError, match=r"line 70001: .*twice, here and on line 1\."):
        read(file, rows + "{a},2\n")


def test_a_replacement_is_taken_once_it_is_still_and_a_bad_one_is_refused_once(file):
    def look(rest=lambda: None):
        return file.replacement(rest)

    def append(text):
        with file.path.open("a") as opened:
            opened.write(text)

    read(file, "{a},5\n")
    assert [look(), look()] == [None, None]
    append(f"{B:X},1")
    assert look() is None
    assert look(rest=lambda: os.utime(file.path, (1, 1))) is None
    append("00\n")
    assert look() is None
    assert look().value_of(B) == 10_000
    file.path.unlink()
    assert look() is None
    with pytest.raises(InventoryError, match="does not exist"):
        look()
    assert look() is None


@pytest.mark.parametrize(
    ("currency", "written", "amount"),
    [
        ("CAD", "5.0E-01", 50),
        ("CAD", "2,5e+01", 2500),
        ("CAD", "1.000E+00", 100),
        ("CHF", "1’000", 100_000),
        ("CHF", "CHF 1’000.50", 100_050),
        ("HKD", "HK$25.00", 2500),
        ("CAD", "25,00 $ CA", 2500),
        ("TWD", "NT$100", 10_000),
    ],
)
@pytest.mark.parametrize("header", ["", "uid;value\n"])
def test_a_value_is_read_as_a_spreadsheet_formats_it(tmp_path, header, currency, written, amount):
    file = ChipsSection(inventory=tmp_path / "chips.csv").file(currency)
    assert read(file, f"{header}{{a}};{written}\n{{b}};{written}\n").counts() == {amount: 2}


@pytest.mark.parametrize("before", ["", "uid,value\n" + MANY])
def test_an_inventory_on_one_line_is_refused_without_being_read(file, before):
    file.path.write_text(before + MANY.replace("\n", ",") * 300)
    tracemalloc.start()
    with pytest.raises(InventoryError, match=f"line {1 + before.count(chr(10))}: .*limit of 4,096 characters"):
        file.read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < file.path.stat().st_size / 2


@pytest.mark.parametrize(
    ("uids", "backwards"),
    [
        (["78563412000104E0", "79563412000104E0"], (2, 0x78563412000104E0)),
        (["E004010012345678", "78563412000104E0", "E0563412000104E0"], (1, 0x78563412000104E0)),
        (["E0040100123456E0", "E004010012345678"], None),
    ],
)
def test_backwards_uids_are_counted_even_among_good_ones(file, uids, backwards):
    rows = "".join(f"{uid},{value}\n" for value, uid in enumerate(uids, 1))
    assert read(file, rows).backwards() == backwards
