"""The live view, and learning the wiring and the codes."""

import signal
import tomllib
from itertools import takewhile

from croupier.messages.commands import vocabulary
from croupier_drivers.shoes.code_table import CARDS, DEFAULT_CODES, load_codes
from tests.doctor.clinic import WIRING, module
from tests.support.programs import ROOT


def test_the_live_view_shows_codes_spots_keys_and_a_wire_on_an_unused_input(clinic):
    clinic.configure([{}])
    bus = clinic.bus(module(wiring=[*WIRING, "", "stray"]))
    doctor = clinic.start("--watch")
    doctor.expect("shoe is up")
    assert bus.await_polls(2)
    for act, line in (
        (lambda: clinic.shoe.draw("JC"), "'3110' is JC"),
        (lambda: clinic.shoe.write(b"777\r\n"), "'777' is no card"),
        (lambda: bus.set("2.main", True), "sensors-1 input 1 (2.main): on"),
        (lambda: bus.set("stray", True), "sensors-1 input 4 (unused): on"),
        (lambda: bus.press("next"), "sensors-1 input 2 (key.next): pressed"),
    ):
        act()
        doctor.expect(line)
    doctor.process.send_signal(signal.SIGINT)
    assert doctor.end() == 0


def test_wiring_and_polarity_are_learnt_across_modules(clinic):
    clinic.configure([{"wiring": [""]}, {"unit": 2, "wiring": [""]}], table={"seats": 3})
    first = module(1, wiring=["", "2.main", "dealer.hole", *[""] * 7, "1.main"], inverted=["2.main"])
    bus = clinic.bus(first, module(2, wiring=["key.next"], inverted=["key.next"]))
    before, doctor = clinic.path.read_bytes(), clinic.start("--learn-wiring")

    def use(name, answer):
        bus.set(name, True)
        doctor.expect(answer)
        bus.set(name, False)

    doctor.type()
    doctor.expect("Put a chip on 1.main")
    use("1.main", "1.main is sensors-1 input 10.")
    doctor.expect("Put a chip on 2.main")
    use("1.main", "That is 1.main's input")
    use("2.main", "input 1, inverted")
    for prompt, typed in (("3.main", ""), ("1.insurance", "s")):
        doctor.expect(f"Put a chip on {prompt}")
        doctor.type(typed)
    doctor.expect("Cover the sensor dealer.hole")
    use("dealer.hole", "dealer.hole is sensors-1 input 2.")
    for sign in ("dealer.turned", "1.hit", "1.split", "1.double"):
        doctor.expect(f"Cover the sensor {sign}")
        doctor.type("s")
    for key in takewhile(lambda key: key != "next", vocabulary().wired_keys):
        doctor.expect(f"Press key.{key}")
        doctor.type()
    doctor.expect("Press key.next")
    use("key.next", "sensors-2 input 0")
    doctor.expect("Press key.")
    doctor.type("q")
    assert doctor.end() == 0
    assert [tomllib.loads(f"#{part}") for part in doctor.said.split("\n#")[1:]] == [
        {"wiring": list(first.wiring), "inverted": ["2.main"]},
        {"wiring": ["key.next"], "inverted": ["key.next"]},
    ]
    assert clinic.path.read_bytes() == before


def test_a_code_table_is_learnt_through_repeats_misreads_and_a_slip(clinic):
    clinic.configure(shoe={"codes": "codes.csv"})
    path, codes = clinic.folder / "codes.csv", {f"{at:04}": card for at, card in enumerate(CARDS)}
    doctor = clinic.start("--learn-codes", path)
    for code, card in codes.items():
        doctor.expect(f"Pass {card}.\n")
        if card == "9S":
            for mistake, answer in (
                (b"NR", "not read"),
                (b"\xfe00", "not read"),
                (b"0000", "AS already"),
                (b"ERR", "unlike"),
            ):
                clinic.shoe.write(mistake + b"\r\n")
                doctor.expect(answer)
            doctor.type("u")
            doctor.expect("9S is taken back")
        clinic.shoe.write(f"{code}\r\n\x02{code}\x03".encode())
    clinic.shoe.write(b"9000\r\n")
    assert doctor.end() == 0
    assert load_codes(path).meanings == codes | {"9000": "cut", "NR": "no-read"}


def test_decks_with_codes_of_their_own_are_learnt_into_one_table(clinic):
    path, codes = clinic.folder / "codes.csv", {f"E2{at:06X}": card for at, card in enumerate(CARDS * 2)}
    doctor = clinic.start("--learn-codes", path, "--decks", "2")
    for code, card in codes.items():
        doctor.expect(f"Pass {card}.\n")
        clinic.shoe.write(f"{code}\r\n".encode())
    doctor.expect("Pass the cut card")
    doctor.type()
    assert doctor.end() == 0
    assert load_codes(path).meanings == codes | {"NR": "no-read"}


def test_an_installers_file_survives_a_lesson_unasked_or_unfinished(clinic):
    path = clinic.folder / "codes.csv"
    path.write_text("mine")
    for flags, cause in (([], "add --overwrite"), (["--overwrite", "--seconds", "0.1"], "nothing was written")):
        doctor = clinic.start("--learn-codes", path, *flags, keyboard=False)
        assert doctor.end() == 1
        assert cause in doctor.said
    assert path.read_text() == "mine"


def test_the_example_code_table_is_the_default_with_a_cut_card():
    assert load_codes(ROOT / "config/codes.csv").meanings == {**DEFAULT_CODES.meanings, "9000": "cut"}
