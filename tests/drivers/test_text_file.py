import os
import random
from pathlib import Path

import pytest

from croupier.config.broker import read_password
from croupier_drivers.files.text_file import TextFileError, read_text

TEXT = "# Table n° 1, 5 € l’enjeu\nid = 1\n"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_any_encoding_and_line_end_reads_like_the_clean_file(tmp_path, encoding, end):
    mark = "\ufeff" if encoding.endswith(("-le", "-be")) else ""
    (tmp_path / "f").write_bytes((mark + TEXT.replace("\n", end)).encode(encoding))
    assert read_text(tmp_path / "f", 1000) == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("row", ["{0},{1}\n", '"{0}";"{1}"\n', "{0}\t{1}\t\t\t\n", "*{0}*,{1}\n"])
def test_a_csv_file_of_suit_signs_keeps_them(tmp_path, row, encoding):
    cards = [rank + suit for suit in "♠♥♦♣" for rank in "A23456789TJQK"]
    text = "".join(row.format(code, card) for code, card in enumerate(cards))
    (tmp_path / "f").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "f", 9000) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_password_is_read_as_it_is_though_it_looks_like_no_language(tmp_path, encoding):
    rng = random.Random(1)
    for length in [*range(1, 30)] * 10:
        password = "".join(rng.choices("abcdeHIJKL0123456789-_!$%&*#@éèàç€", k=length))
        (tmp_path / "f").write_bytes(password.encode(encoding))
        assert read_password("key", tmp_path / "f") == password


@pytest.mark.parametrize("letters", ["aeéèçÉôlnr", "泛敛抖缚张伟", "ễịươờạn"])
def test_good_utf_8_is_never_taken_for_another_encoding(tmp_path, letters):
    rng = random.Random(1)
    for _ in range(100):
        text = '[[tables]]\nid = "bj-01"\n\n[[people]]\nrole = "supervisor"\n'
        text += f'name = "{"".join(rng.choices(letters, k=6))}"\n'
        (tmp_path / "f").write_bytes(text.encode())
        assert read_text(tmp_path / "f", 1000) == text


@pytest.mark.parametrize("size", [0, 10])
def test_a_file_may_be_empty_or_as_large_as_the_limit(tmp_path, size):
    (tmp_path / "f").write_text("x" * size)
    assert read_text(tmp_path / "f", 10) == "x" * size


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: None, "does not exist"),
        (Path.mkdir, "is a folder"),
        (os.mkfifo, "device or a pipe"),
        (lambda path: path.symlink_to(path), "cannot be read"),
        (lambda path: path.write_text("x" * 1001), "limit of 1,000 bytes"),
        (lambda path: path.write_bytes(b"SQLite format 3\0\x10\0\x01\x01\0@  ".ljust(512, b"\0")), "binary"),
        (lambda path: path.write_bytes(b"PK\x03\x04xl/"), "workbook"),
        (lambda path: path.write_bytes(TEXT.encode("utf-16")[:-1]), "cut short"),
        (lambda path: path.write_bytes(TEXT.encode("utf-16-le")), "save it again as UTF-8"),
        (lambda path: path.write_bytes(TEXT.encode("utf-16-be")), "save it again as UTF-8"),
    ],
)
def test_what_is_no_text_file_is_named(tmp_path, make, words):
    make(tmp_path / "f")
    with pytest.raises(TextFileError, match=words) as refusal:
        read_text(tmp_path / "f", 1000)
    assert str(tmp_path / "f") in str(refusal.value)


def test_a_forbidden_file_is_named(tmp_path, monkeypatch):
    def forbid(*_):
        raise PermissionError

    (tmp_path / "f").touch()
    monkeypatch.setattr(Path, "open", forbid)
    with pytest.raises(TextFileError, match="permissions"):
        read_text(tmp_path / "f", 1000)
