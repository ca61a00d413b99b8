"""Looking up alarms, the pilot's report, and the pit's own alarms on MQTT."""

import csv
import io
import json

import pytest

from croupier.journal.times import rfc3339
from croupier.pit.archive.reads.pilot import Stoppages
from croupier.pit.reports import queries
from croupier.table import inputs
from tests.pit.floors import NOON_MS, deal, journal_of, win

MINUTE_MS = 60_000
DAY = {"from_": NOON_MS, "to": NOON_MS + 24 * 60 * MINUTE_MS}


@pytest.fixture
def table(floor):
    """In round 2 a no-read holds play for two minutes. In round 3 an overdraw holds it for three."""
    table = floor.table()
    win(table)
    table.send("bet", seat=1, spot="main", amount=1000)
    deal(table, "QS 9C QD")
    table.time_ms += MINUTE_MS
    table.apply(inputs.NoRead("?"))
    table.time_ms += 2 * MINUTE_MS
    assert table.send("key_card", card="QC").ok
    for do in ("stand", "reveal", "next"):
        assert table.send(do).ok
    table.send("bet", seat=1, spot="main", amount=1000)
    deal(table, "KS 9D KD KC")
    for do in ("stand", "reveal"):
        assert table.send(do).ok
    deal(table, "5S")
    table.time_ms += 3 * MINUTE_MS
    assert table.send("ruling", "supervisor", remedy="burn", reason="=Overdraw").ok
    table.unsent.reverse()  # the order of arrival must not matter
    floor.deliver(table)
    floor.deliver(floor.table(2))
    return table


def exported(floor, name, **query):
    file = io.BytesIO()
    floor.read(lambda db, asked: queries.write_sheet(db, name, asked, file), **DAY | query)
    return list(csv.DictReader(io.StringIO(file.getvalue().decode("utf-8-sig"))))


def test_alarms_are_found_by_table_cause_and_time_each_with_its_round_and_its_answer(floor, table):
    def found(**query):
        alarms = floor.read(queries.alarms, **DAY | query)["alarms"]
        return [(each["code"], each["round"], each["by"]) for each in alarms]

    before = floor.read(queries.alarms, **DAY)
    floor.hear(table, "event", floor.changed(table, "KS", "AS"))
    floor.run(1)
    overdraw, no_read = ("unexpected_card", 3, "supervisor/Simulated"), ("unreadable_card", 2, "dealer/Dealer 1")
    assert found() == found(table="bj-01") == [overdraw, no_read, ("event_differs", 3, None)]
    floor.acknowledge_all(table)
    assert found(code="event_differs") == [("event_differs", 3, "supervisor/supervisor-1")]
    assert found(from_=NOON_MS + MINUTE_MS, to=NOON_MS + 3 * MINUTE_MS) == found(code="unreadable_card") == [no_read]
    assert found(table="bj-02") == []
    assert before["counts"] == {"unexpected_card": 1, "unreadable_card": 1}
    as_shown = exported(floor, "alarms", record=before["record"], as_of=before["as_of_ms"])
    assert [(row["code"], row["held"], row["ended"][11:16]) for row in as_shown] == [
        ("unexpected_card", "yes", "12:06"),
        ("unreadable_card", "yes", "12:03"),
    ]
    assert [row["reason"] for row in exported(floor, "alarms", code="event_differs")] == ["Seen"]


def test_the_pilots_report_puts_a_no_read_down_to_the_device(floor, table):
    last = json.loads(journal_of(table)[-1])
    asked, answered = {"type": "table_asked", "seats": [1]}, {"type": "question_answered", "adds_stake": False}
    later = [(10, 4, asked), (11, 4, answered | {"changed": False}), (20, 5, asked)]
    later += [(24, 5, answered | {"changed": True}), (30, 6, asked)]
    floor.tables.clear()
    for seq, (minute, round_, event) in enumerate(later, last["seq"] + 1):
        when = {"seq": seq, "round": round_, "time": rfc3339(NOON_MS + minute * MINUTE_MS)}
        floor.hear(table, "event", last | when | event | {"dealer": "Dealer 1", "by": "dealer/Dealer 1"})
    floor.run(1)
    report = floor.read(queries.report, **DAY)
    counts = {"held_dealer": 1, "held_device": 1, "corrected_dealer": 1, "corrected_device": 1, "unended": 1}
    stood = {"dealer_ms": 7 * MINUTE_MS, "device_ms": 2 * MINUTE_MS, "needless_ms": MINUTE_MS}
    assert report["pilot"] == [Stoppages("bj-01", True, rounds=3, asked=3, asked_needless=1, **counts, **stood)]
    assert sum(report["dealers"][0].counts[code] for code in report["kinds"]["mistakes"]) == 1
    assert [(row["minutes_dealer"], row["minutes_device"]) for row in exported(floor, "pilot")] == [("7.0", "2.0")]


def test_the_pits_own_alarm_and_its_end_are_published_even_if_the_broker_was_away(floor, table):
    floor.hear(table, "event", floor.changed(table, "KS", "AS"))
    floor.recorder.disconnected("a test", refused=False)
    floor.run(1)
    floor.acknowledge_all(table)
    assert floor.announced == []
    floor.recorder.connected(floor)
    floor.run(40)
    assert [(topic, each["type"], each["code"], each.get("reason")) for topic, each in floor.announced] == [
        ("croupier-pit/alarm/bj-01", "alarm_raised", "event_differs", None),
        ("croupier-pit/alarm/bj-01", "alarm_cleared", "event_differs", "Seen"),
    ]
    floor.recorder.received("croupier-pit/alarm/state", b"{}", retained=False)
    floor.run(1)
    assert (floor.recorder.strays, list(floor.recorder.watches)) == (0, ["bj-01", "bj-02"])


def test_an_alarm_keeps_its_text_once_it_has_been_answered(floor):
    floor.enrol()
    table = floor.table()
    for do, amount in (("open_table", 1000_00), ("count_table", 975_00)):
        assert table.send(do, "supervisor", amount=amount).ok
    win(table)
    assert table.send("adjust", "supervisor", round=1, seat=1, amount=600_00, reason="Misread").ok
    floor.deliver(table)
    (large,) = (each for each in floor.tile(table).alarms if each.of == "pit")
    floor.recorder.acknowledge(table.id, large.alarm, "supervisor/another", "Seen")
    floor.run(1)
    assert table.send("adjust", "supervisor", round=1, seat=1, amount=1_00, reason="Later").ok
    floor.deliver(table)
    texts = {each["code"]: each["text"] for each in floor.read(queries.alarms, **DAY)["alarms"]}
    assert (texts["large_adjustment"], "25.00" in texts["tray_differs"].en) == (large.text, True)
    rows = {row["code"]: row for row in exported(floor, "alarms")}
    assert list(rows["large_adjustment"].items())[-2:] == [("incomplete_tables", ""), ("text", large.text.en)]
