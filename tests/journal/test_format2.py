"""What format 2 stores, and how little."""

import hashlib
import json
import random
import shutil
from pathlib import Path

import pytest

from croupier.daemon import stored_inputs
from croupier.journal.records import Record
from croupier.journal.times import epoch_ms, rfc3339
from croupier.table import inputs
from tests.faults import plain_blackjack
from tests.faults.felt import Script
from tests.faults.house import House
from tests.support.sealed import verify
from tests.support.virtual import TIME, VirtualTable

FORMATS = Path(__file__).parent / "formats"
ROUNDS = 20


def test_a_seven_seat_round_takes_under_half_of_the_32_kib_of_format_1(make_table):
    house = House("blackjack", random.Random(1), burn=0, shuffle="each_round", decks=6, assume_stand=False)
    table, spots = make_table(rules=house.rules), [f"{seat}.main" for seat in range(1, 8)]
    table.chips(*spots)
    before = table.journal.file.size
    for _ in range(ROUNDS):
        house.shuffle()
        script = Script(house.limits, dict.fromkeys(spots, 1000))
        plain_blackjack.play(script, house.rules, house.draw, house.rng)
        for step in script.steps:
            if step.do != "chips":
                table.deal(step.card) if step.do == "card" else table.do(step.do)
        table.do(*["resume"] * (table.phase == "asking"), "next")
    assert len(table.of_type("round_settled")) == ROUNDS
    assert (table.journal.file.size - before) / ROUNDS < 14 * 1024


@pytest.mark.parametrize("text", [None, "", 'dealer/é "\\\n\x7f/\U0001f0a1'])
def test_a_hash_is_as_the_manual_gives_it(text):
    record = Record(9, "event", 2, 5 if text else None, text, '{"é":1}', text, b"salt")
    fields = json.dumps([*record[:5], text])
    assert record.digest(b"before") == hashlib.sha256(f"beforesalt{fields}\n{record.body}".encode()).digest()


@pytest.mark.parametrize("card", [inputs.CardRead("AS"), inputs.CardRead("2C", waits=True, said="banker")])
def test_a_card_is_read_back_as_it_was_stored(card):
    assert stored_inputs.read_input(stored_inputs.write_input(card, 7, TIME, None)) == (card, 7)


@pytest.mark.parametrize("time", ["1970-01-01T00:00:00.000Z", "2028-02-29T23:59:59.999Z", "2028-03-01T00:01:02.003Z"])
def test_a_time_is_written_as_it_is_read(time):
    assert rfc3339(epoch_ms(time)) == time


def test_a_sealed_journal_of_format_2_that_was_cut_off_opens_whole_and_plays_on(tmp_path, caplog, request):
    sealed, path = (Path(shutil.copy(file, tmp_path)) for file in sorted(FORMATS.glob("2-blackjack.*")))
    assert "is sealed" in verify(sealed)
    assert "whose end matches" in verify(path)
    table = VirtualTable(path)
    request.addfinalizer(table.close)
    assert not caplog.records, "the replay differed"
    table.chips("1.main")
    table.do("fill", id="fill-1", amount=200, slip="F-1")
    for do in ("resume", "reveal", "next"):
        table.do(do, id=f"new-{do}")
    table.do("close_table", id="new-close", amount=1170)
    table.events = list(map(json.loads, table.journal.events(1, 1000)))
    assert [event["payouts"][0]["net"] for event in table.of_type("round_settled")] == [1000, 2000]
    assert table.of_type("table_closed")[0]["variance"] == 0
    assert "intact" in verify(path)
