"""Large adjustments, and the names that rounds are dealt under."""

import json
import random
import sqlite3
from contextlib import closing

import pytest

from croupier.config.floor import FloorConfig
from croupier.config.pit import PitConfig
from croupier.config.reading import ConfigError, load
from croupier.config.roster import Roster
from croupier.demo.simulated_table import SimulatedTable
from croupier.floor import rights
from croupier.floor.roster import roster_of
from croupier.journal.times import rfc3339
from croupier.pit.alarms.table_alarms import OF_STAFF
from croupier.pit.oversight.house_policy import HousePolicy
from tests.floor.site import PEOPLE
from tests.pit.floors import NOON_MS, journal_of, win


def send(table, role, who, do, **fields):
    command = {"id": f"{table.journal.last_seq}", "do": do, **fields}
    assert table.answer(role, who, json.dumps(command).encode()).ok


def adjust(table, who, amount, number=1):
    send(table, "supervisor", who, "adjust", round=number, seat=1, amount=amount, reason="Mispaid")


def told(floor, table):
    return [alarm.text.en for alarm in floor.tile(table).alarms]


def answer(floor, table, who):
    done = floor.recorder.acknowledge(table.id, floor.tile(table).alarms[0].alarm, f"supervisor/{who}", "Checked")
    floor.run(1)
    return done.result(0)


def hear_it_all_again(floor, *tables):
    floor.start_pit()
    for table in tables:
        table.unsent = journal_of(table)
        floor.deliver(table)
    floor.run(40)


def enlist(floor, *names, sign_in=False):
    roster = Roster(sign_in={"bj-01": sign_in}, names={name: ["bj-01"] for name in names})
    (floor.folder / "roster.json").write_text(roster.model_dump_json())
    floor.run(6)


@pytest.fixture
def floor(floor):
    enlist(floor, "Dealer 1")
    floor.rules = HousePolicy(500_00, floor.folder / "roster.json")
    floor.start_pit()
    return floor


@pytest.fixture
def table(floor):
    table = floor.table()
    floor.deliver(table)
    return table


def test_small_adjustments_count_together_and_their_makers_cannot_answer(floor, table):
    win(table)
    win(table)
    adjust(table, "Ana", 300_00)
    adjust(table, "Ana", 499_99, number=2)
    floor.deliver(table)
    assert not floor.alarms(table)
    adjust(table, "Ana", -200_00)
    floor.deliver(table)
    assert not answer(floor, table, "Ana")
    adjust(table, "Ben", 1_00)
    floor.deliver(table)
    assert told(floor, table) == [
        "The adjustments of round 1 move 501.00 CAD. They were made by Ana, Ben, so another supervisor must check them."
    ]
    hear_it_all_again(floor, table)
    assert [answer(floor, table, who) for who in ("Ana", "Ben", "Cy")] == [False, False, True]
    hear_it_all_again(floor, table)
    adjust(table, "Ana", 1_00)
    floor.deliver(table)
    assert not floor.alarms(table)
    adjust(table, "Cy", 499_00)
    adjust(table, "Ana", 1, number=2)
    floor.deliver(table)
    assert [text[19:38] for text in told(floor, table)] == ["round 1 move 500.00", "round 2 move 500.00"]
    assert "intact" in floor.verify()


def test_a_revision_counts_even_while_the_pit_is_away(floor, table):
    win(table, 300_00)
    send(table, "supervisor", "Ana", "revise", change="replace", n=3, card="5D", reason="Misread")
    floor.start_pit()
    floor.deliver(table, lose=lambda seq: True)
    assert "move 600.00 CAD. They were made by Ana" in told(floor, table)[0]


def test_what_came_before_the_archive_knew_the_table_raises_nothing(floor):
    table = floor.table()
    table.time_ms = NOON_MS - 3_600_000
    send(table, "dealer", "Gone", "sign_on")
    win(table)
    adjust(table, "Ana", 900_00)
    floor.deliver(table, lose=lambda seq: True)
    assert (floor.archived(table), floor.alarms(table)) == (journal_of(table), [])


@pytest.mark.parametrize("code", ["dealer_unlisted", "no_dealer"])
def test_a_stint_under_a_wrong_name_is_one_alarm(floor, table, code):
    def go_wrong():
        send(table, "dealer", "Dealer 1", "sign_off" if code == "no_dealer" else "sign_on")

    def play(rounds, lose=lambda seq: False):
        for _ in range(rounds):
            assert table.send("new_shoe").ok
            win(table)
        floor.deliver(table, lose)
        return floor.alarms(table)

    go_wrong()
    assert play(1) == []
    enlist(floor, "Relief", sign_in=True)
    late = table.journal.last_seq + 8
    assert play(3, lose=lambda seq: seq < late) == [code]
    assert answer(floor, table, "Ana")
    assert play(2) == []
    hear_it_all_again(floor, table)
    assert play(1) == []
    send(table, "dealer", "Relief", "sign_on")
    assert play(1) == []
    go_wrong()
    assert play(2) == [code]
    assert told(floor, table)[0].startswith("Round 9 was dealt")


def test_a_spoilt_roster_leaves_the_last_in_force(floor, table, caplog):
    (floor.folder / "roster.json").write_text("{")
    floor.run(12)
    assert caplog.text.count("is not a roster") == 1
    assert not floor.rules.roster.admits("Gone", "bj-01")
    for name, said in (("roster.json", "Install the floor/roster.json"), ("none.json", "pit.roster")):
        with pytest.raises(ConfigError, match=said):
            HousePolicy(None, floor.folder / name)


def test_the_roster_admits_whom_the_brokers_do():
    tables = [{"id": "t-1"}, {"id": "t-2", "sign_in": True}]
    config = FloorConfig.model_validate({"floor": {"host": "floor.example"}, "tables": tables, "people": PEOPLE})
    roster = roster_of(config)
    for table in config.tables:
        accounts = rights.on_table(config, table)
        for name in {*rights.on_floor(config), *accounts, *roster.names}:
            topics = {f"croupier/{table.id}/command/{role}/{name}" for role in ("dealer", "supervisor")}
            assert roster.admits(name, table.id) == bool(name in accounts and topics & set(accounts[name].write))
    assert [roster.admits(None, each) for each in ("t-1", "t-2", "t-3")] == [True, False, True]


def test_a_dealer_at_two_tables_is_one_alarm_and_a_move_is_none(floor, table):
    other = floor.table(2)
    other.time_ms += 1000
    send(other, "dealer", "Dealer 1", "sign_on")
    floor.hear(other, "state", other.engine.state().encode())
    floor.run(2)
    send(table, "dealer", "Dealer 1", "sign_off")
    for each in (table, other, table):
        floor.deliver(each)
    assert floor.alarms(table) == floor.alarms(other) == []
    table.time_ms += 2000
    send(table, "dealer", "Dealer 1", "sign_on")
    floor.hear(other, "status", {"online": False})
    floor.deliver(table)
    floor.run(6)
    assert floor.alarms(table) == []
    floor.hear(other, "status", {"online": True})
    floor.run(40)
    assert (floor.alarms(table), floor.alarms(other)) == (["dealer_at_two_tables"], [])
    assert told(floor, table)[0].startswith("Dealer 1 signed on here while still signed on at bj-02.")
    assert answer(floor, table, "Ana")
    hear_it_all_again(floor, other, table)
    assert floor.alarms(table) == floor.alarms(other) == []


@pytest.mark.parametrize(("typed", "read"), [("1000", 1000_00), ('"1 000,50"', 1000_50), ("0", None), ("true", None)])
def test_the_threshold_is_an_amount(tmp_path, typed, read):
    (tmp_path / "pit.toml").write_text(f'[pit]\narchive = "a"\nalert_adjustment = {typed}')
    if read:
        assert load(tmp_path / "pit.toml", PitConfig).pit.alert_adjustment == read
    else:
        with pytest.raises(ConfigError, match="alert_adjustment"):
            load(tmp_path / "pit.toml", PitConfig)


@pytest.mark.needs("initdb")
@pytest.mark.parametrize("place", ["postgres"], indirect=True)
@pytest.mark.parametrize("share", ["*", "none"])
def test_two_pits_raise_each_alarm_once_and_show_it_alike(floor, table, share):
    pits, other = (floor, floor.beside([share])), floor.table(2)

    def deliver():
        for each in (other, table):
            unsent = each.unsent
            for pit in pits:
                each.unsent = unsent
                pit.deliver(each)
        floor.run(6)
        pits[1].run(6)

    for each in (other, table):
        each.time_ms += 1000 * (each is table)
        send(each, "dealer", "Gone", "sign_on")
    win(table)
    adjust(table, "Ana", 500_00)
    deliver()
    adjust(table, "Ben", 1_00)
    deliver()
    assert sorted(floor.alarms(table)) == ["dealer_at_two_tables", "dealer_unlisted", "large_adjustment"]
    assert told(pits[1], table) == told(floor, table)
    assert all(answer(pits[1], table, "Cy") for _ in range(3))
    for pit in pits:
        pit.run(40)
        assert pit.alarms(table) == pit.alarms(other) == []
    assert floor.verify().count("Alarm ") == 3


def test_a_large_adjustment_is_found_though_a_restored_journal_made_it_under_a_number_that_was_taken(floor, table):
    win(table)
    with closing(sqlite3.connect(table.journal.path)) as db:
        backup = db.serialize()
    win(table)
    win(table)
    floor.deliver(table)
    floor.stop(table).write_bytes(backup)
    restored = floor.table(seed=2, at_ms=NOON_MS + 30_000)
    adjust(restored, "Ana", 600_00)
    floor.deliver(restored)
    assert restored.journal.last_seq < table.journal.last_seq
    assert "large_adjustment" in floor.alarms(restored)
    assert any("600" in text for text in told(floor, restored))


def restore_after(floor, table, play_on):
    """Gives the table as it starts again from a backup that lacks what `play_on` did, and four more rounds."""
    win(table)
    with closing(sqlite3.connect(table.journal.path)) as db:
        backup = db.serialize()
    play_on()
    for _ in range(4):
        win(table)
    floor.deliver(table)
    floor.acknowledge_all(table)
    floor.stop(table).write_bytes(backup)
    return floor.table(seed=2, at_ms=floor.now_ms + 30_000)


def of_staff(floor, table):
    return [code for code in floor.alarms(table) if code in OF_STAFF]


@pytest.mark.parametrize("before", ["Dealer 1", "Gone"])
def test_each_stint_under_a_wrong_name_is_one_alarm_under_numbers_that_were_taken(floor, table, before):
    restored = restore_after(floor, table, lambda: send(table, "dealer", before, "sign_on"))
    for name, wanted in (("Gone", ["dealer_unlisted"]), ("Dealer 1", []), ("Gone", ["dealer_unlisted"])):
        send(restored, "dealer", name, "sign_on")
        win(restored)
        floor.deliver(restored)
        assert restored.journal.last_seq < table.journal.last_seq
        assert of_staff(floor, restored) == wanted
        floor.acknowledge_all(restored)
    hear_it_all_again(floor, restored)
    assert of_staff(floor, restored) == []


def test_a_stranger_is_found_under_a_number_that_has_had_that_alarm(floor, table):
    floor.enrol()

    def meddle():
        for _ in range(5):
            send(table, "supervisor", "Fired", "set_limits", min_bet=5_00, max_bet=500_00)

    restored = restore_after(floor, table, meddle)
    send(restored, "supervisor", "Stranger", "set_limits", min_bet=10_00, max_bet=500_00)
    floor.deliver(restored)
    assert any("supervisor/Stranger" in text for text in told(floor, restored))


def test_a_dealer_at_two_tables_is_found_under_a_number_that_was_taken(floor, table):
    other = floor.table(2)
    send(other, "dealer", "Relief", "sign_on")
    floor.deliver(other)
    restored = restore_after(floor, table, lambda: None)
    send(restored, "dealer", "Relief", "sign_on")
    floor.deliver(restored)
    floor.run(10)
    assert of_staff(floor, restored) == ["dealer_at_two_tables"]
    assert "intact" in floor.verify()


def test_an_answered_alarm_does_not_hide_a_dealer_at_two_tables_under_the_same_number(floor, table):
    other = floor.table(2)
    send(other, "dealer", "Relief", "sign_on")
    floor.deliver(other)
    path = floor.stop(table)
    backup, numbers = path.read_bytes(), set()
    for _ in range(3):
        path.write_bytes(backup)
        table = floor.table(seed=2, at_ms=floor.now_ms + 30_000)
        send(table, "dealer", "Relief", "sign_on")
        numbers.add(table.journal.last_seq)
        floor.deliver(table)
        floor.run(40)
        assert of_staff(floor, table) == ["dealer_at_two_tables"]
        floor.acknowledge_all(table)
        hear_it_all_again(floor, other, table)
        assert floor.alarms(table) == []
        floor.stop(table)
    assert len(numbers) == 1


def test_a_dealer_whom_a_restore_signs_on_again_is_found_at_two_tables(floor, table):
    backup = floor.stop(table).read_bytes()
    later, other = floor.table(seed=2), floor.table(2)
    send(later, "dealer", "Relief", "sign_on")
    send(other, "dealer", "Dealer 1", "sign_on")
    for each in (later, other):
        floor.deliver(each)
    floor.stop(table).write_bytes(backup)
    floor.tables[table.id] = restored = SimulatedTable(floor.folder, 1, random.Random(3))
    with restored.journal:
        restored.unsent += restored.engine.start(rfc3339(floor.now_ms)).events
        floor.deliver(restored)
        floor.run(40)
    assert of_staff(floor, restored) == ["dealer_at_two_tables"]
