"""Names, fingerprints, limits and certificates, against the roster."""

import json

import pytest

from croupier.config.roster import Approved
from croupier.journal.times import rfc3339
from croupier.pit.reports import versions
from croupier.table.outgoing import A_SENSOR, THE_SHOE, WIRED_KEY
from tests.pit.floors import NOON_MS, send, win

DAY_MS = 86_400_000
GOOD = {"version": "1.0", "software": "aa", "settings": "bb", "staff": "cc"}


class Reporting:
    """A table that only starts, and says what it runs."""

    id = "bj-01"

    def __init__(self, floor, journal="j1"):
        self._floor, self._journal, self._seq = floor, journal, 0

    def tell(self, type_, **fields):
        self._seq += 1
        about = {"v": 1, "table": self.id, "journal": self._journal, "seq": self._seq, "round": 1}
        self._floor.hear(self, "event", about | {"time": rfc3339(self._floor.now_ms), "type": type_} | fields)
        self._floor.hear(self, "state", about | {"game": "blackjack", "phase": "betting"})
        self._floor.run(3)

    def start(self, **changes):
        self.tell("table_started", game="blackjack", simulated=True, **GOOD | changes)


def approve(floor, people=(), **changes):
    wanted = {"version": "1.0", "software": ["aa"], "settings": ["bb"], "staff": ["cc"]} | changes
    floor.enrol(people, approved={"bj-01": Approved(**wanted)})


def told(floor, table):
    return [each.text.en.partition(".")[0] for each in floor.tile(table).alarms if each.of == "pit"]


@pytest.fixture
def reporting(floor):
    approve(floor)

    def answer(topic, payload):
        asked = json.loads(payload)
        if "from_seq" in asked:
            page = {"id": asked["id"], "ok": True, "journal": made._journal, "last_seq": made._seq}
            events = [each for each in map(json.loads, floor.archived(made)) if each["journal"] == made._journal]
            floor.hear(made, "reply/pit/pit", page | {"events": events[asked["from_seq"] - 1 :]})
        return True

    floor.publish, made = answer, Reporting(floor)
    made.start()
    return made


def test_each_fingerprint_that_is_not_approved_is_one_alarm_even_if_it_is_put_back(floor, reporting):
    assert floor.alarms(reporting) == []
    reporting.start(settings="6:5", software=None)
    reporting.start(settings="6:5", software=None)
    reporting.start(staff=None)
    reporting.tell("staff_changed", staff="old")
    assert told(floor, reporting) == [
        "This table’s software is not the approved one",
        "This table’s settings are not the approved ones",
        "This table’s staff list is not the approved one",
    ]
    floor.acknowledge_all(reporting)
    floor.start_pit()
    approve(floor, {"New": "dealer"})
    floor.run(5)
    assert floor.alarms(reporting) == []
    reporting.start(settings="6:5")
    assert floor.alarms(reporting) == ["not_approved"]


def test_word_of_a_tables_start_may_come_just_after_the_roster_that_demands_it(floor, reporting):
    approve(floor, settings=["bb", "b2"])
    approve(floor, settings=["b2"])
    reporting.start(settings="b2")
    floor.run(6)
    assert floor.alarms(reporting) == []


def test_a_deployment_raises_nothing_but_at_a_table_that_it_missed(floor, reporting):
    approve(floor, settings=["bb", "b2"], staff=["cc", "c2"])
    reporting.tell("settings_changed", changes=[{"key": "rules.decks", "old": 6, "new": 8}])
    reporting.start(settings="b2")
    assert floor.alarms(reporting) == []
    approve(floor, {"Dealer 2": None}, settings=["b2"], staff=["c2"], currency="CAD", ceiling=1000_00)
    floor.run(6)
    assert told(floor, reporting) == ["This table’s staff list is not the approved one"]
    shown = floor.read(versions.versions, from_=NOON_MS, to=NOON_MS + DAY_MS)
    assert [(each["table"], each["differs"]) for each in shown["tables"]] == [("bj-01", ["staff"]), ("bj-02", [])]
    assert shown["tables"][0]["ceiling"].en == "1000.00 CAD"
    latest = [(each["what"], each.get("person"), each.get("settings")) for each in shown["history"][:5]]
    assert latest == [
        ("person_listed", "Dealer 2", None),
        ("approved", None, None),
        ("table_started", None, "b2"),
        ("settings_changed", None, None),
        ("approved", None, "b2"),
    ]


@pytest.mark.parametrize(("days_late", "alarms"), [(0, []), (8, ["journal_changed"])])
def test_a_planned_new_computer_excuses_one_change_of_journal(floor, reporting, days_late, alarms):
    approve(floor, new_journal_ms=floor.now_ms)
    floor.now_s += days_late * DAY_MS / 1000
    for journal, wanted in (("j2", alarms), ("j3", ["journal_changed"])):
        floor.hear(reporting, "status", {"online": False})
        floor.run(1)
        reporting.__init__(floor, journal)
        reporting.start()
        assert floor.alarms(reporting) == wanted


def test_limits_above_the_ceiling_are_one_alarm_however_many_rounds_they_last(floor):
    floor.enrol(approved={"bj-01": Approved(currency="CAD", ceiling=500_00)})
    win(table := floor.table())
    floor.deliver(table)
    assert floor.alarms(table) == []
    assert table.send("set_limits", "supervisor", min_bet=5_00, max_bet=505_00).ok
    for wanted in (["not_approved"], []):
        win(table)
        floor.deliver(table)
        assert floor.alarms(table) == wanted
        floor.acknowledge_all(table)


@pytest.mark.parametrize(
    ("role", "name", "do", "fields"),
    [
        ("supervisor", "Fired", "credit", {"amount": 3000_00, "slip": "1"}),
        ("supervisor", "Elsewhere", "new_shoe", {}),
        ("supervisor", "Dealer 2", "new_shoe", {}),
        ("platform", "Fired", "bet", {"seat": 1, "spot": "main"}),
        ("dealer", "Fired", "sign_on", {}),
        ("dealer", "Fired", "buy_in", {"amount": 100}),
        ("pit", "Fired", "new_shoe", {}),
    ],
)
@pytest.mark.parametrize("place", ["sqlite"], indirect=True)
def test_a_command_under_a_name_that_the_roster_lacks_is_an_alarm_whatever_its_role(floor, role, name, do, fields):
    floor.enrol({"Elsewhere": ("supervisor", ["bj-02"])})
    table = floor.table()
    assert table.send("open_table", "supervisor", amount=9000_00).ok
    win(table)
    send(table, "dealer", "(key)", "new_shoe")
    floor.deliver(table)
    assert floor.alarms(table) == []
    for _ in range(2):
        send(table, role, name, do, **fields)
    floor.deliver(table)
    assert told(floor, table) == [
        f"A command came from {role}/{name}, whom the roster does not have in that role at this table"
    ]


def test_a_command_that_is_heard_late_is_judged_by_the_roster_of_its_time(floor):
    floor.enrol({"Ana": "supervisor"})
    floor.deliver(table := floor.table())
    table.time_ms = floor.now_ms
    send(table, "supervisor", "Ana", "new_shoe")
    floor.tables.clear()
    floor.run(100)
    floor.enrol()
    floor.deliver(table)
    assert floor.alarms(table) == []
    table.time_ms = floor.now_ms
    send(table, "supervisor", "Ana", "new_shoe")
    floor.run(100)
    floor.deliver(table)
    assert floor.alarms(table) == ["sender_unlisted"]


def test_a_certificate_has_an_alarm_sixty_days_before_its_end_at_fourteen_and_at_its_end(floor):
    floor.enrol(certificate_ends_ms=NOON_MS + 100 * DAY_MS)
    raised = []
    for day in (39, 41, 80, 87, 99, 101, 300):
        floor.now_s = day * DAY_MS / 1000
        floor.start_pit()
        for alarm in floor.recorder.board.floor_alarms:
            raised.append(day)
            assert "good only until 2027-04-25" in alarm.text.en
            floor.recorder.acknowledge(None, alarm.alarm, "supervisor/Ana", "Ordered")
        floor.run(1)
    assert raised == [41, 87, 101]


def test_a_restored_journal_is_judged_by_what_it_says_under_numbers_that_were_taken(floor, reporting):
    def shown():
        tables = floor.read(versions.versions, from_=NOON_MS, to=NOON_MS + DAY_MS)["tables"]
        return tables[0]["differs"]

    for settings in ("bb", "bb", "6:5", "bb"):
        reporting.start(settings=settings)
    floor.acknowledge_all(reporting)
    reporting._seq = 1
    reporting.start(settings="6:5")
    assert "This table’s settings are not the approved one" in " ".join(told(floor, reporting))
    assert shown() == ["settings"]
    reporting.tell("staff_changed", staff="old")
    assert "This table’s staff list is not the approved one" in told(floor, reporting)
    assert shown() == ["settings", "staff"]
    assert "intact" in floor.verify()


@pytest.mark.parametrize("device", [WIRED_KEY, THE_SHOE, A_SENSOR])
def test_a_device_needs_no_place_on_the_roster(floor, reporting, device):
    reporting.tell("shoe_changed", do="new_shoe", by=device.by, dealer="Dealer 1")
    assert (len(floor.archived(reporting)), floor.alarms(reporting)) == (2, [])
