from decimal import Decimal

import pytest

from croupier.config.amounts import minor_units
from croupier.config.reading import ConfigError, load
from croupier.config.table import TableConfig
from tests.support.programs import ROOT

CLEAN = (ROOT / "config/blackjack.toml").read_text()
STUD = (ROOT / "config/stud.toml").read_text()


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "t.toml").write_bytes(data if isinstance(data, bytes) else data.encode())
        return load(tmp_path / "t.toml", TableConfig)

    return read


def test_amounts_are_exact_and_paths_start_at_the_files_folder(read, tmp_path):
    config = read(CLEAN.replace("min_bet = 5", "min_bet = 4.35").replace("/dev/serial/by-id/usb-scanner", "shoe"))
    assert (config.table.min_bet, config.table.max_bet, config.table.smallest_chip) == (435, 50_000, 50)
    assert (config.table.journal, config.shoe.port) == (tmp_path / "bj-01.sqlite3", str(tmp_path / "shoe"))


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        ("# Réglé à Montréal, 5 €\n" + CLEAN).encode("cp1252"),
        CLEAN.replace('"blackjack"', '"BlackJack"').replace('"CAD"', '"cad"').replace('"barcode"', '"Barcode "'),
        CLEAN.replace('"1.main"', '"1.Main"').replace('"key.next"', '"KEY.NEXT"').replace('"none"', '"None"'),
        CLEAN.replace("min_bet = 5", 'min_bet = "5,00"').replace("pay_seconds = 4", 'pay_seconds = "4,0"'),
        CLEAN.replace("hit_soft_17 = false", "hit_soft_17 = False").replace('"3:2"', '"3 to 2"'),
        CLEAN.replace("seats = 7", 'seats\u00a0=\u00a0"7"'),
        CLEAN + "\n" * 19_000,
        CLEAN + "# It's " + "." * 200 + "x" * 200,
    ],
    ids=range(12),
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, saved):
    assert read(saved) == read(CLEAN)


@pytest.mark.parametrize(
    ("typed", "decimals", "amount"),
    [
        ("1 000", 2, 100_000),
        ("1,000.50", 2, 100_050),
        ("1.000,50", 2, 100_050),
        ("1,000,000", 0, 1_000_000),
        ("$5", 2, 500),
        ("0,500", 2, 50),
        (Decimal("1.250"), 3, 1250),
        (Decimal("1E+3"), 0, 1000),
    ],
)
def test_an_amount_that_can_mean_one_thing_is_read(typed, decimals, amount):
    assert minor_units(typed, decimals) == amount


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("max_bet = 500", 'max_bet = "1,000"', r'table.max_bet = "1,000" is ambiguous: it could mean 1000 or 1\.'),
        ("max_bet = 500", "max_bet = 1.000", "table.max_bet = 1.000 is ambiguous"),
        ("max_bet = 500", "max_bet = 4", "min_bet is above max_bet"),
        ("max_bet = 500", "max_bet = nan", "table.max_bet = NaN is not an amount"),
        ("min_bet = 5", "min_bet = 5.0001", "table.min_bet .* at most 2 decimal places"),
        ("min_bet = 5", "min_bet = -5", "table.min_bet = -5 is not an amount above zero"),
        ("min_bet = 5", "min_bet = 05", "min_bet: not valid TOML.* no zero before it"),
        ("min_bet = 5", "min_bet = 5,00", "min_bet: not valid TOML.* line 9.* with a point"),
        ("min_bet = 5", "minbet = 5", "table.minbet is not a known key. Write min_bet"),
        ("min_bet = 5", "", "table.min_bet is missing"),
        ("seats = 7", "seats = 8", "table.seats = 8 is out of range. Make it at most 7"),
        ("seats = 7", "seats = true", "table.seats = true is not a number"),
        ("seats = 7", "seats = 6", r"sensors\[1\].wiring: '7.main' is no spot"),
        ("seats = 7", "seats = 7\nseats = 7", "seats: .* given twice"),
        ('id = "bj-01"', 'id = "bj/#"', "table.id .* is not an id"),
        ('"blackjack"', "“blackjack”", "game: .* straight quotes"),
        ('"blackjack"', "blackjack", "game: .* double quotes"),
        ('"blackjack"', '"poker"', "table.game .* one of blackjack, stud"),
        ("decks = 6", "deck = 6", "rules.deck is not a known key. Write decks"),
        ("decks = 6", "buy_card = true", "rules.buy_card is not a known key"),
        ('"3:2"', '"3:0"', 'rules.blackjack_pays = "3:0" is not a ratio'),
        ('peek = "none"', 'peek = "ten"', r'rules.peek = "ten" .* "none", "ace" or "ace_and_ten"'),
        ('peek = "none"', 'peek = "ace"\nhole_card = false', "rules: peek needs a hole card"),
        ("[[sensors]]", "[sensors]", r"sensors is not a list.* \[\[sensors\]\]"),
        ("[mqtt]", "[mqt]", "mqt is not a known key. Write mqtt"),
        ('"2.main"', '"1.main"', "'1.main' twice"),
        ('"key.next"', '"key.nxet"', "Write key.next"),
        ("unit = 1", 'unit = 1\ninverted = ["key.back"]', "inverted names 'key.back'"),
        ("usb-rs485", "usb-scanner", "is the shoe's port"),
        ("/dev/serial/by-id/usb-scanner", "tcp://x:1", "shoe.port .*socket://"),
        ('"127.0.0.1"', '"mqtt://x"', "mqtt.host .* is not a host"),
        ('"127.0.0.1"', '"0.0.0.0"\nembedded = true', "stays on loopback"),
        ("port = 1883", 'password = "hunter2"', "mqtt.password is not a known key. Write password_file"),
        ("port = 1883", "port = " + "[" * 5000, "nested too deeply"),
        ("port = 1883", "\n" * 100_000, "limit of 20,000 lines"),
        ("port = 1883", "a." * 20_000 + "a = 1", r"line \d+ is longer than the limit of 16,000"),
        ("port = 1883", "b." * 7000 + "a = 1", "limit of 8 dotted parts"),
        ("[mqtt]", "[" + '"a" . ' * 2000 + "a]", "limit of 8 dotted parts"),
        ("port = 1883", 'x = {s = """a"#""", ' + "a." * 7000 + "a = 1}", "limit of 8 dotted parts"),
        ("port = 1883", "port = 0x" + "f" * 9000, "limit of 100 characters"),
        ("port = 1883", "port = 1e999999999", "too many digits"),
        ("port = 1883", "#" * 300_000, "larger than the limit"),
    ],
    ids=lambda value: value[:24],
)
def test_an_error_names_the_key_the_cause_and_the_remedy(read, old, new, said):
    assert old in CLEAN
    with pytest.raises(ConfigError, match=said) as error:
        read(CLEAN.replace(old, new))
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("two_pair = 2\n", "", "rules.raise_pays.two_pair is missing"),
        ("flush = 100\nfull", 'flush = "lots"\nfull', 'rules.bonus_pays.flush = "lots" is not a ratio'),
        ("straight = 4", "straight = 4.5", "rules.raise_pays.straight = 4.5 is not a ratio"),
        ("unit = 2", "unit = 1", r"sensors\[2\].unit is taken"),
    ],
)
def test_a_pay_table_or_a_bus_is_refused_by_name(read, old, new, said):
    with pytest.raises(ConfigError, match=said):
        read(STUD.replace(old, new))


def test_secrets_are_read_from_systemds_credentials_where_there_are_some(read, tmp_path, monkeypatch):
    config = read(CLEAN.replace("# username", "username").replace("# password_file", "password_file"))
    with pytest.raises(ConfigError, match=r"mqtt.password_file: .* does not exist"):
        config.mqtt.access()
    (tmp_path / "credentials").mkdir()
    (tmp_path / "credentials" / "table.password").write_text("secret\n")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path / "credentials"))
    assert config.mqtt.access().password == "secret"


def with_minimum(currency, typed):
    return CLEAN.replace('"CAD"', f'"{currency}"').replace("min_bet = 5", f'min_bet = "{typed}"')


@pytest.mark.parametrize(
    ("currency", "typed"),
    [("CAD", "$10"), ("CAD", "10,00 $ CA"), ("MXN", "$10"), ("EUR", "10 €"), ("EUR", "eur 10"), ("CHF", "10 CHF")],
)
def test_an_amount_may_have_its_own_currencys_sign(read, currency, typed):
    assert read(with_minimum(currency, typed)).table.min_bet == 1000


@pytest.mark.parametrize(
    ("currency", "typed", "sign"),
    [("EUR", "$10", "$"), ("CHF", "$10", "$"), ("CAD", "10 €", "€"), ("CAD", "US$10", "US$"), ("CAD", "10 USD", "USD")],
)
def test_another_currencys_sign_is_named(read, currency, typed, sign):
    with pytest.raises(ConfigError) as refused:
        read(with_minimum(currency, typed))
    said = f'table.min_bet = "{typed}" is in {sign}, and not in the table\'s currency. Give it in {currency}'
    assert said in str(refused.value)
