"""Every role against every action of the pit's page, with the table online, offline and out of touch."""

import asyncio
import json
from contextlib import closing
from typing import get_args

import pytest

from croupier.config.gaming_day import GamingDayKeys
from croupier.pit.day.answers import DayAnswers
from croupier.pit.day.calendar import Calendar
from croupier.pit.site.actions import Actions
from croupier.pit.site.query_threads import QueryThreads
from croupier.pit.site.rights import WITH_NO_ROSTER, Action, rights_of
from croupier.pit.site.sign_ins import SignIn
from tests.pit.floors import Floor, journal_of, win

DAY, LONG_AGO = DayAnswers(Calendar(GamingDayKeys())), "2020-01-01"
STAFF = {
    "everywhere": "supervisor",
    "own": ("supervisor", ["bj-01"]),
    "other": ("supervisor", ["bj-02"]),
    "observer": "observer",
}
ACTIONS = ("command", "acknowledge", "note", "drop", "close_day", "suspend", "reinstate", "acknowledge_floor")
OF_THE_FLOOR = {"suspend", "reinstate", "acknowledge_floor"}
OF_A_SUPERVISOR = {"command", "acknowledge", "note"} | OF_THE_FLOOR
# By name, and whether the floor has an accountant.
ALLOWED = {
    ("everywhere", False): OF_A_SUPERVISOR | {"drop", "close_day"},
    ("own", False): OF_A_SUPERVISOR | {"drop"},
    ("other", False): OF_THE_FLOOR,
    ("observer", False): set(),
    ("everywhere", True): OF_A_SUPERVISOR,
    ("own", True): OF_A_SUPERVISOR,
    ("other", True): OF_THE_FLOOR,
    ("observer", True): set(),
    ("accountant", True): {"drop", "close_day"},
    ("no roster", False): {"command"},
}


class AtTheTable:
    """In place of a person's connection, to a broker that would let anything through."""

    def __init__(self, name, table):
        self.name, self._table = name, table

    async def send(self, _table, command):
        return json.loads(self._table.answer("supervisor", self.name, json.dumps(command).encode()).encode())


@pytest.fixture
def floor(tmp_path):
    with Floor(tmp_path) as made:
        yield made


def messages(floor):
    """A table with something for each action to act on, and each action as the page sends it."""
    table = floor.table()
    assert table.send("open_table", "supervisor", amount=1000_00).ok
    win(table)
    assert table.send("count_table", "supervisor", amount=990_00).ok
    floor.hear(table, "status", {"online": True})
    floor.deliver(table)
    floor.hear(table, "event", floor.changed(table, "TS", "AS"))
    floor.run(1)
    stream, board = floor.recorder.watches[table.id].follower.stream, floor.recorder.board
    forged = next(each.alarm for each in floor.tile(table).alarms if each.code == "event_differs")
    drop = {"table": table.id, "stream": stream.id, "first_count": 1, "last_count": 2, "amount": 0}
    seen = {"type": "acknowledge", "reason": "Seen"}
    return table, {
        "command": {"type": "command", "table": table.id, "command": {"id": "a", "do": "new_shoe"}},
        "acknowledge": seen | {"table": table.id, "alarm": forged},
        "note": {"type": "note", "table": table.id, "journal": stream.journal, "round": 1, "dispute": "Short"},
        "drop": {"type": "drop", "drop": drop},
        "close_day": {"type": "close_day", "day": LONG_AGO, "seen": floor.read(DAY.report, day=LONG_AGO)["digest"]},
        "suspend": {"type": "suspend", "person": "Dealer 2", "reason": "Inquiry"},
        "reinstate": {"type": "reinstate", "person": "Dealer 2", "reason": "Cleared"},
        "acknowledge_floor": seen | {"table": None, "alarm": board.floor_alarms[0].alarm},
    }


def ask(floor, visit, message):
    async def asking():
        answer = asyncio.ensure_future(Actions(floor.recorder, readers, DAY).answer(visit, message))
        while not answer.done():
            await asyncio.sleep(0)
            floor.recorder.step(0)
        return answer.result()

    with closing(QueryThreads(floor.recorder)) as readers:
        return asyncio.run(asking())


def visit_of(floor, name, table):
    roster = floor.recorder.board.roster
    return SignIn(AtTheTable(name, table), rights_of(name, roster) or WITH_NO_ROSTER, roster, 0, 0)


@pytest.mark.parametrize("link", ["online", "offline", "silent"])
@pytest.mark.parametrize(("name", "has_accountant"), ALLOWED)
def test_rights_are_the_same_whether_or_not_the_table_is_online(floor, name, has_accountant, link):
    floor.enrol(STAFF | {"accountant": "accountant" if has_accountant else None}, certificate_ends_ms=floor.now_ms)
    table, asked = messages(floor)
    if link != "online":
        floor.tables.clear()
        floor.hear(table, *(("status", {"online": False}) if link == "offline" else ("link", b"0")))
        floor.run(1)
    assert floor.tile(table).link == link
    visit, allowed = visit_of(floor, name, table), ALLOWED[name, has_accountant]
    for action in ACTIONS:
        before = floor.recorder.archive.head, len(journal_of(table))
        answer = ask(floor, visit, asked[action])
        reaches = link == "online" or action != "command"
        wanted = "forbidden" if action not in allowed else None if reaches else "not_allowed"
        assert (action, answer.get("code")) == (action, wanted)
        assert ((floor.recorder.archive.head, len(journal_of(table))) != before) == (wanted is None)
        floor.run(1)


def test_the_test_above_has_every_action():
    assert set(get_args(Action)) <= set(ACTIONS)


@pytest.mark.parametrize(
    ("person", "reason", "said"),
    [
        ("own", "Tired", "yourself"),
        ("pit", "Test", "not a person"),
        ("standby", "Test", "not a person"),
        ("bj-01-display", "Test", "not a person"),
        ("(key)", "Test", "Give a name"),
        ("a/b", "Test", "Give a name"),
        ("Dealer 1", " ", "a reason"),
    ],
)
def test_a_suspension_that_would_lock_the_floor_out_is_refused(floor, person, reason, said):
    floor.enrol(STAFF | {"standby": "pit"})
    floor.deliver(table := floor.table())
    answer = ask(floor, visit_of(floor, "own", table), {"type": "suspend", "person": person, "reason": reason})
    assert (said in answer["text"]["en"], floor.count("suspension")) == (True, 0)
