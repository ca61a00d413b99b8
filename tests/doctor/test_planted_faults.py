"""On each planted fault the doctor names the true cause, or says that it does not know and shows the bytes."""

import copy
import itertools
import re

import pytest

from croupier.config.table import TableConfig
from croupier.doctor.devices.reader_check import ReadersCheck
from croupier.doctor.devices.sensor_check import BusCheck
from croupier.doctor.devices.shoe_check import check_shoe
from croupier_drivers.shoes.angeleye import report
from tests.doctor.clinic import WIRING
from tests.doctor.wire import Echo, Module, Reader, Talker, TcpModule, Wire, with_crc
from tests.support.configs import sections

UNKNOWN = "The cause is not known."
# Every cause that the doctor can name, beside the settings that it says to change.
CAUSES = {
    "wiring too long": r"`wiring` lists \d+\. Shorten",
    "module's own line": "set it to .* with its maker's tool",
    "module's own unit": r"Make it unit \d+",
    "slow": "too late for the table|a short press may be missed",
    "polarity": "in `inverted`",
    "seven bits": "7 data bits",
    "no line end": "no line end",
    "code table": "not in the code table",
    "failed read": "could not read the card",
    "address": "Not in `wiring`, but answering",
    "RF warning": "an RF warning",
    "radio CRC": "damaged in the air",
    "too many tags": "more tags than it can list",
    "interference": "that is interference",
    "other type": "not ISO 15693",
    "slow reader": "over a second for a pass|Going round this bus takes",
    "field always on": "cannot be switched off",
    "bad parity": "failed its parity check",
}
BARE_FACT = r"The reader at address \d+ on \S+ is silent\."

TCP, SERVER = "modbus-tcp://127.0.0.1:5020", "socket://127.0.0.1:5020"
OFF = [0] * 8
SECOND = {"unit": 2, "wiring": ["3.main"]}
CARD = b"3110\r\n"
BINARY = bytes.fromhex("02 0A 02 2E 00 B6 D7 B5 F2 03")


def bad_crc(reply):
    return reply[:-1] + bytes([reply[-1] ^ 0x55])


def one_in(count, spoil, otherwise=bytes):
    turns = itertools.count(1)
    return lambda reply: otherwise(reply) if next(turns) % count else spoil(reply)


def modules(*devices, second=None, **keys):
    return "sensors", [keys, *([keys | second] if second else [])], devices


def shoe(*messages, line=(115200, "N", 1), **keys):
    return "shoe", keys, [Talker(list(messages), line)]


def readers(*devices, spots=1):
    return "chip_readers", {"wiring": ["1.main", "2.main"][:spots]}, devices


# Each fault, and the whole of what is wrong.
NAMED = {
    "baud": (modules(Module(line=(9600, "N", 1))), "baud = 9600"),
    "even parity": (modules(Module(line=(115200, "E", 1))), 'parity = "even"'),
    "no parity": (modules(Module(), parity="odd"), 'parity = "none"'),
    "stop bits": (modules(Module(line=(115200, "N", 2))), "stop_bits = 2"),
    "the standard's defaults": (modules(Module(line=(19200, "E", 1))), "baud = 19200", 'parity = "even"'),
    "unit 254": (modules(Module(254)), "unit = 254"),
    "unit, on a port that ignores the rate": (modules(Module(3, line=None)), "unit = 3"),
    "unit, behind stray bytes": (modules(Module(99, spoil=lambda reply: b"\0" + reply)), "unit = 99"),
    "coils": (modules(Module(holds=[(1, 0, OFF)])), "function = 1"),
    "from address 1": (modules(Module(holds=[(2, 1, OFF)])), "first_input = 1"),
    "from address 1, beside relays": (modules(Module(holds=[(1, 0, OFF), (2, 1, OFF)])), "first_input = 1"),
    "from address 1, with no exceptions": (modules(Module(holds=[(2, 1, OFF)], refuses=False)), "first_input = 1"),
    "a manual's number": (modules(Module(), first_input=10001), "first_input = 0"),
    "registers beside settings": (
        modules(Module(holds=[(3, 0, [1, 9600, 2, 0]), (3, 129, OFF)])),
        *("function = 3", "first_input = 129"),
    ),
    "mirrored registers": (
        modules(Module(holds=[(3, 1000, OFF), (4, 1000, OFF)])),
        "function = 4",
        "first_input = 1000",
    ),
    "function, within a long run": (modules(Module(holds=[(1, 0, OFF * 32)]), first_input=130), "function = 1"),
    "everything": (
        modules(Echo(), Module(2, [(4, 16, OFF)], (9600, "O", 1))),
        *("echo = true", "baud = 9600", 'parity = "odd"', "unit = 2", "function = 4", "first_input = 16"),
    ),
    "echo": (modules(Echo(), Module()), "echo = true"),
    "no echo": (modules(Module(), echo=True), "echo = false"),
    "too few inputs": (modules(Module(), wiring=[*WIRING, *[""] * 9]), "wiring too long"),
    "slow module": (modules(Module(delay_s=0.3)), "slow"),
    "normally closed key": (modules(Module(holds=[(2, 0, [0, 0, 1])])), "polarity"),
    "new module beside a working one": (
        modules(Module(), Module(line=(9600, "N", 1)), second=SECOND),
        *("module's own line", "module's own unit"),
    ),
    "Modbus TCP as a serial server": (modules(TcpModule(), port=SERVER), f'port = "{TCP}"'),
    "the same, which hangs up": (modules(TcpModule(hangs_up=True), port=SERVER), f'port = "{TCP}"'),
    "a serial server as Modbus TCP": (modules(Module(line=None), port=TCP), f'port = "{SERVER}"'),
    "unit 255 over TCP": (modules(TcpModule(255), port=TCP), "unit = 255"),
    "unit behind a gateway": (modules(TcpModule(200, gateway=True), port=TCP), "unit = 200"),
    "registers over TCP": (modules(TcpModule(holds=[(4, 1, OFF)]), port=TCP), "function = 4", "first_input = 1"),
    "slow shoe": (shoe(CARD, line=(9600, "N", 1)), "baud = 9600"),
    "fast shoe": (shoe(CARD, baud=9600), "baud = 115200"),
    "shoe's parity": (shoe(CARD, line=(115200, "E", 1)), 'parity = "even"'),
    "seven bits": (shoe(bytes(byte | byte.bit_count() % 2 << 7 for byte in CARD)), "seven bits"),
    "TAB": (shoe(b"3110\t"), 'suffix = "tab"'),
    "TAB after a strange code": (shoe(b"E200341\0\t"), 'suffix = "tab"'),
    "NUL and no line end": (shoe(b"3110\0"), "no line end"),
    "strange code with a NUL": (shoe(b"E200341\0\r\n"), "code table"),
    "no-read": (shoe(b"NR\r\n"), "failed read"),
    "Bee-Tek's failed read as a barcode": (shoe(b"[Game]<Game>\r\n"), 'protocol = "beetek"'),
    "Angel Eye's start as a barcode": (shoe(report("1", "S")), 'protocol = "angeleye"'),
    "Angel Eye's failed read": (shoe(report("1", "E", 1), protocol="angeleye", baud=115200), "failed read"),
    "reader's parity": (readers(Reader(line=(38400, "N", 1))), 'parity = "none"'),
    "reader's rate and parity": (readers(Reader(line=(9600, "O", 1))), "baud = 9600", 'parity = "odd"'),
    "reader's address": (readers(Reader(0)), "address"),
    "reader's antenna": (readers(Reader(line=None, status=0x84)), "RF warning"),
    "reader's radio": (readers(Reader(status=0x02)), "radio CRC"),
    "a reader of four tags": (readers(Reader(status=0x93, tags=[1, 2, 3, 4])), "too many tags"),
    "interference": (readers(Reader(tags=[1], deaf_passes=(4, 5, 6))), "interference"),
    "a tag of another type": (readers(Reader(tags=[1], kind=4)), "other type"),
    "slow reader": (readers(Reader(delays_s={0xB0: 1.05})), "slow reader"),
    "fields that stay on": (readers(Reader(switches=False), Reader(2), spots=2), "field always on"),
    "a flipped bit": (shoe(b"10\x000\r\n", CARD, line=(115200, "E", 1), parity="even"), "bad parity"),
}
# Faults that nothing on the wire tells from others, so that any cause would be a guess.
BEYOND_IT = {
    "bad CRC": modules(Module(spoil=bad_crc)),
    "bad CRC at every rate": modules(Module(line=None, spoil=bad_crc)),
    "bad CRC now and then": modules(Module(spoil=one_in(4, bad_crc))),
    "seldom a good CRC, at every rate": modules(Module(line=None, spoil=one_in(7, bytes, otherwise=bad_crc))),
    "cut-off replies": modules(Module(spoil=lambda reply: reply[:4])),
    "another unit's number": modules(Module(spoil=lambda reply: with_crc(b"\x09" + reply[1:-2]))),
    "no power": modules(),
    "no power, and an echo": modules(Echo(), echo=True),
    "powered up late, at every rate": modules(Module(line=None, from_s=5)),
    "dead beside one that takes every rate": modules(Module(line=None), second=SECOND),
    "a thermometer": modules(Module(holds=[(4, 0, [215, 480, 33, 0])])),
    "inputs packed in a register": modules(Module(holds=[(3, 192, [0])])),
    "two runs that could be the inputs": modules(Module(holds=[(2, 16, OFF), (2, 128, OFF)])),
    "past the end of a long run": modules(Module(holds=[(2, 0, OFF * 16)]), first_input=127),
    "settings read as inputs": modules(Module(holds=[(3, 0, [1, 9600, 2])]), function=3),
    "device failure": modules(Module(spoil=lambda reply: with_crc(b"\x01\x82\x04"))),
    "the shoe's port": modules(Talker([CARD], times=9)),
    "silent over TCP": modules(port=TCP),
    "silent behind a server": modules(port=SERVER),
    "nothing behind a gateway": modules(TcpModule(0, gateway=True), port=TCP),
    "a web server": modules(TcpModule(spoil=lambda reply: b"HTTP/1.1 400 Bad Request\r\n\r\n"), port=TCP),
    "binary frames": shoe(BINARY),
    "binary frames over USB": shoe(BINARY, line=None),
    "a burst of noise, over USB": shoe(b"\xf8\x80\xfe", CARD, line=None),
    "a rate that is not tried": shoe(CARD, line=(300, "N", 1)),
    "no card": shoe(b""),
    "Bee-Tek with a damaged card": shoe(b"[Game]<Card:4X>", protocol="beetek", baud=115200),
    "strange codes as Bee-Tek": shoe(b"E200341\r\n", protocol="beetek", baud=115200),
    "reader's bad CRC": readers(Reader(line=None, spoil=bad_crc)),
    "reader's strange status": readers(Reader(line=None, status=0xF1)),
    "Angel Eye with a strange letter": shoe(report("1", "X", 1, 0x38), protocol="angeleye", baud=115200),
    "Angel Eye with a strange value": shoe(report("1", "D", 1, 0x7F), protocol="angeleye", baud=115200),
    "Angel Eye with a strange place": shoe(report("1", "D", 0x71, 0x38), protocol="angeleye", baud=115200),
    "no reader": readers(),
}
SOUND = {
    "Angel Eye that keeps values back": shoe(report("1", "D", 1, 0) * 3, protocol="angeleye", baud=115200),
    "a lone reader whose field stays on": readers(Reader(switches=False)),
    "stray byte before each reply": modules(Module(spoil=lambda reply: b"\0" + reply)),
    "stray bytes around an echo": modules(Echo(), Module(spoil=lambda reply: b"\xff" + reply + b"\0"), echo=True),
    "registers over TCP": modules(TcpModule(holds=[(3, 129, OFF)]), port=TCP, function=3, first_input=129),
    "NUL before the line end": shoe(b"3110\0\r\n"),
    "TAB": shoe(b"3110\t", suffix="tab"),
    "stray byte before a reader's reply": readers(Reader(spoil=lambda reply: b"\0" + reply)),
}


def examine(monkeypatch, kind, keys, devices):
    wire = Wire(monkeypatch, *copy.deepcopy(devices))
    raw = sections("baccarat" if "angeleye" in str(keys) else "blackjack", sensors=False)
    raw["rules"] = {}
    if kind == "shoe":
        raw["shoe"] |= keys
        findings = check_shoe(TableConfig.model_validate(raw).shoe, 1)
    elif kind == "sensors":
        raw["sensors"] = [{"port": "bus", "baud": 115200, "wiring": WIRING} | each for each in keys]
        findings = BusCheck(TableConfig.model_validate(raw).buses()[0], thorough=False).findings()
    else:
        raw |= {"chips": {"inventory": "chips.csv"}, kind: [{"port": "antennas"} | keys]}
        config = TableConfig.model_validate(raw)
        findings = ReadersCheck(config, thorough=False).bus("readers-1", config.reader_buses()[0])
    return wire, [each.text for each in findings if each.level in ("FAIL", "warn")]


def blamed(texts):
    """Every cause that is named. Words that are neither a known cause nor an admission count as a cause too."""
    causes = set()
    for text in texts:
        named = {*re.findall(r"`(\w+ = [^`]+)`", text), *(cause for cause in CAUSES if re.search(CAUSES[cause], text))}
        causes |= named or (set() if UNKNOWN in text or re.fullmatch(BARE_FACT, text) else {text})
    return causes


@pytest.mark.parametrize("name", NAMED)
def test_the_true_cause_is_named_and_no_other(monkeypatch, name):
    fault, *truth = NAMED[name]
    _, texts = examine(monkeypatch, *fault)
    assert blamed(texts) == set(truth), texts
    assert UNKNOWN not in " ".join(texts)


@pytest.mark.parametrize("name", BEYOND_IT)
def test_what_cannot_be_known_is_not_guessed_and_its_bytes_are_shown(monkeypatch, name):
    wire, texts = examine(monkeypatch, *BEYOND_IT[name])
    assert blamed(texts) == set(), texts
    (text,) = texts
    if shown := re.search(rf"{UNKNOWN} These bytes came: ((?:[0-9A-F]{{2}} )+)", text):
        assert bytes.fromhex(shown[1]) in wire.sent
    else:
        assert text.endswith(f"{UNKNOWN} No byte came.")
        assert not wire.sent or name in ("powered up late, at every rate", "dead beside one that takes every rate")
    assert not ("://" in str(BEYOND_IT[name][1]) and re.search("A and B|swap|baud", text)), text


def test_a_mode_that_is_not_known_is_called_so(monkeypatch):
    _, (text,) = examine(monkeypatch, *BEYOND_IT["Angel Eye with a strange value"])
    assert "its mode is not known" in text


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_device_gets_no_blame(monkeypatch, name):
    assert examine(monkeypatch, *SOUND[name])[1] == []


@pytest.mark.parametrize(
    "guess",
    [
        "bus is busy. Stop the program that holds it: a second table, ModemManager or brltty.",
        "It sends noise at 115200 baud, and no other rate gave a code.",
        "A module answers as unit 1 at 9600 baud. It has no digital inputs.",
        f"Set `baud = 9600`. {UNKNOWN} No byte came.",
    ],
)
def test_a_guess_would_be_caught(guess):
    assert blamed([guess])


def test_a_dead_bus_is_asked_at_every_unit_and_only_to_read(monkeypatch):
    wire, (text,) = examine(monkeypatch, *modules())
    assert "swapping the A and B wires" in text
    assert {request[0] for request in wire.requests} == set(range(1, 255))
    assert {request[1] for request in wire.requests} == {1, 2, 3, 4}


LINES = [(baud, parity, 1) for baud in (9600, 19200, 38400, 57600, 115200) for parity in "NEO"]
PARITIES = {"N": "none", "E": "even", "O": "odd"}


def test_no_card_at_any_wrong_rate_or_parity_gets_a_false_cause(monkeypatch):
    cards = itertools.cycle(b"%d%02d0\r\n" % (suit, rank) for rank in range(1, 14) for suit in range(1, 5))
    for sent_as, (baud, parity, _) in itertools.permutations(LINES, 2):
        fault = shoe(next(cards), line=sent_as, baud=baud, parity=PARITIES[parity])
        truth = {f"baud = {sent_as[0]}", f'parity = "{PARITIES[sent_as[1]]}"'}
        assert blamed(examine(monkeypatch, *fault)[1]) <= truth, fault
