"""A suspended name, and what a start says of the installation."""

from croupier.daemon.engine import Engine
from croupier.table.inputs import Installation
from tests.support.virtual import TIME, VirtualTable


def send(table, role, who, do, **fields):
    return table.obey(role, who, {"id": f"{len(table.events)}-{do}-{who}", "do": do} | fields)


def test_a_suspended_name_is_signed_off_and_refused_across_a_restart_until_it_is_reinstated(table):
    send(table, "dealer", "ann", "sign_on")
    assert send(table, "dealer", "bob", "suspend", person="ann", reason="no").code == "forbidden"
    for sender in ("one", "two"):
        assert send(table, "pit", sender, "suspend", person="ann", reason="left").ok
    table.engine.checkpoint_soon()
    table.bet(1, 10)
    table.restart()
    assert (table.view.dealer, table.view.suspended, len(table.of_type("person_suspended"))) == (None, ["ann"], 1)
    assert send(table, "dealer", "ann", "sign_on").code == "forbidden"
    assert send(table, "supervisor", "ann", "reinstate", person="ann", reason="me").code == "forbidden"
    table.deal("TS ?")
    assert send(table, "supervisor", "bob", "reinstate", person="ann", reason="back").ok
    assert send(table, "dealer", "ann", "sign_on").ok


def test_a_start_names_each_setting_that_differs_from_the_last(tmp_path, monkeypatch):
    start, values = Engine.start, {"rules.blackjack_pays": "3:2", "table.seats": 7}
    monkeypatch.setattr(
        Engine, "start", lambda self, _time: start(self, TIME, Installation("1", "a", "b", None, dict(values)))
    )
    table = VirtualTable(tmp_path / "journal")
    table.restart()
    table.engine.checkpoint_soon()
    table.do("sign_on")
    table.journal.published_seq = table.journal.last_seq
    table.journal.seal(1, has_book=table.engine.has_book)
    values["rules.blackjack_pays"] = "6:5"
    table.restart()
    table.close()
    assert [each["software"] for each in table.of_type("table_started")] == ["a"] * 3
    assert [each["changes"] for each in table.of_type("settings_changed")] == [
        [{"key": "rules.blackjack_pays", "old": "3:2", "new": "6:5"}]
    ]
