"""The real daemon, on ptys and Mosquitto."""

import json
import resource
import signal
import subprocess
from contextlib import closing

import pytest

from croupier.journal import reader
from croupier.messages.parsing import MAX_COMMAND_BYTES
from tests.support.live import LiveTable
from tests.support.programs import CROUPIER, reserved_port, wait_for


@pytest.fixture
def live(tmp_path, mosquitto):
    with LiveTable(tmp_path, mosquitto.port) as table:
        yield table


def journalled(table):
    with reader.opened(table.journal) as db:
        assert "intact" in reader.verify(db, table.journal)
        return [json.loads(body) for body in reader.events(db, table.journal)]


def test_a_round_from_the_shoe_to_the_broker_and_a_clean_stop(live):
    live.bet(1, 10)
    live.deal("TS 9H TD KC")
    live.bus.press("next")
    wait_for(lambda: "reveal" in live.state["actions"])
    assert "KC" not in json.dumps(live.messages) + live.log
    live.do("reveal")
    # The reply came after the events and the state that it caused.
    assert [kind for kind, _ in live.messages[-3:]] == ["event", "state", "reply"]
    assert live.of_type("round_settled")[0]["payouts"][0]["net"] == 1000
    assert (live.state["phase"], live.state["seq"]) == ("paying", max(live.events))
    live.process.send_signal(signal.SIGTERM)
    assert live.process.wait() == 0
    wait_for(lambda: not live.online)
    assert journalled(live) == list(live.events.values())
    assert live.journal.stat().st_mode & 0o777 == 0o600


def test_malformed_commands_are_refused_and_change_nothing(live):
    seq = live.state["seq"]
    bad = [b"", b"\xff", b"[]", b'{"id": "a", "do": "dance"}', b'{"id": "b", "x": "%b"}' % (b"y" * MAX_COMMAND_BYTES)]
    for payload in bad:
        live.publish(payload)
    assert live.send("next", who="n" * 65)["code"] == "bad_request"
    replies = [body for kind, body in live.messages if kind == "reply"]
    assert [(reply.get("id"), reply["code"]) for reply in replies[:5]] == [
        (each, "bad_request") for each in (None, None, None, "a", "b")
    ]
    assert live.state["seq"] == seq == len(journalled(live))


def test_a_retained_command_acts_at_once_or_not_at_all(live):
    live.publish(json.dumps({"id": "now", "do": "sign_on"}), retain=True)
    assert wait_for(lambda: live.replies.get("now"))["ok"]
    live.kill()
    live.publish(json.dumps({"id": "old", "do": "cut_card"}), retain=True)
    live.start()
    live.do("sign_on")
    assert live.state["phase"] == "betting"


def test_a_flood_is_answered_and_loses_no_card(live):
    live.bet(1, 10)
    for number in range(900):
        live.publish(json.dumps({"id": f"f{number}", "do": "resume"}), who="flood")
        if number % 300 == 0:
            live.shoe.draw(("TS", "9H", "TD")[number // 300])
    live.do("sign_on")
    wait_for(lambda: len(live.replies) == 902, "every reply")
    assert {reply.get("code") for reply in live.replies.values()} == {None, "not_allowed", "busy"}
    assert [event["card"] for event in live.of_type("card_drawn")] == ["TS", "9H", "TD"]


def test_play_goes_on_by_wired_keys_while_the_broker_is_down_and_the_record_follows(live, mosquitto):
    live.bet(1, 10)
    mosquitto.stop()
    for card in ("TS", "9H", "TD", "KC"):
        live.shoe.draw(card)
    wait_for(lambda: sum(event["type"] == "card_drawn" for event in journalled(live)) == 4)
    live.bus.press("next")
    live.bus.press("reveal")
    wait_for(lambda: journalled(live)[-1]["type"] == "round_settled")
    live.process.send_signal(signal.SIGSTOP)  # so that the watcher is back first
    wait_for(lambda: not live.connection.session)
    mosquitto.start()
    wait_for(lambda: live.connection.session)
    live.process.send_signal(signal.SIGCONT)
    live.await_phase("paying")
    assert list(live.events.values()) == journalled(live)
    assert live.log.count("No broker") == 1


def test_resend_gives_pages_of_what_was_published_with_the_chains_heads(live):
    live.bet(1, 10)
    live.deal("TS 9H TD KC")
    live.do("void", "supervisor", reason="test")
    journal = live.state["journal"]
    reply = live.send("resend", "pit", journal=journal, from_seq=2)
    assert reply["events"] == list(live.events.values())[1:]
    assert reply["heads"] == [live.of_type("round_voided")[0]["head"]]
    assert live.send("resend", "pit", journal=journal, from_seq=10**6)["events"] == []
    other = live.send("resend", "pit", journal="other", from_seq=1)
    assert (other["code"], other["journal"]) == ("not_allowed", journal)
    assert live.send("resend", "platform", journal=journal, from_seq=2)["events"] == reply["events"]
    assert live.send("resend", "dealer", journal=journal, from_seq=1)["code"] == "forbidden"


def test_devices_missing_at_the_start_are_logged_once_and_found_later(tmp_path, mosquitto):
    table = LiveTable(tmp_path, mosquitto.port)
    table.shoe.unplug()
    table.bus.unplug()
    with table:
        assert [alarm["code"] for alarm in table.state["alarms"]] == ["device_lost"] * 2
        table.shoe.plug()
        table.bus.plug()
        wait_for(lambda: not table.state["alarms"])
        table.bet(1, 10)
        table.deal("TS")
        assert table.log.count("keeps trying") == 2


def test_a_chip_that_is_still_settling_is_a_bet_and_counts_as_insurance(tmp_path, mosquitto):
    with LiveTable(tmp_path, mosquitto.port, sensors={"debounce_ms": 600}) as table:
        table.bus.set("3.main", True)
        table.bus.await_polls(3)
        table.deal("TS AH 9D KC")
        table.bus.set("3.insurance", True)
        table.bus.await_polls(3)
        for do in ("next", "stand", "reveal"):
            table.do(do)
        assert [line["bet"] for line in table.of_type("round_settled")[0]["payouts"]] == ["main", "insurance"]
        assert not table.of_type("alarm_raised")


def test_the_timers_run_by_themselves(tmp_path, mosquitto):
    with LiveTable(tmp_path, mosquitto.port, table={"deal_guard_ms": 100, "pay_seconds": 0.1}) as table:
        table.bet(1, 10)
        table.deal("AS 9H KD KC")
        wait_for(lambda: table.state["prompt"]["code"] == "dealt")
        table.do("next")
        table.do("reveal")
        table.await_phase("betting")
        assert table.state["round"] == 2


def test_a_second_daemon_on_the_journal_is_refused(live):
    second = subprocess.run([CROUPIER, "run", live.config_path], capture_output=True, text=True, timeout=60)
    assert second.returncode == 1
    assert "in use by another table daemon" in second.stderr
    live.do("sign_on")
    assert [body for kind, body in live.messages if kind == "status"] == [{"online": True}]


def test_a_full_disk_stops_the_table_and_nothing_uncommitted_was_published(live):
    size = max(file.stat().st_size for file in live.journal.parent.glob("journal.*"))
    resource.prlimit(live.process.pid, resource.RLIMIT_FSIZE, (size + 100_000,) * 2)
    for number in range(100):
        live.publish(json.dumps({"id": str(number), "do": "sign_on"}))
        wait_for(lambda: str(number) in live.replies or live.process.poll() is not None)  # noqa: B023
    assert live.process.wait(30) == 1
    assert "the disk is full or failing" in live.log
    assert "Traceback" not in live.log
    wait_for(lambda: not live.online)
    assert list(live.events.values()) == journalled(live)
    live.start()
    live.do("sign_on")


def test_the_embedded_broker_serves_a_live_table(tmp_path):
    with closing(LiveTable(tmp_path, reserved_port(), mqtt={"embedded": True})) as table:
        table.launch()
        wait_for(lambda: table.online and table.state)
        table.bet(1, 10)
        table.deal("AS 9H KD KC")
        assert table.of_type("payout")[0]["net"] == 1500
        assert table.send("sign_on", who="dealer-1 é.")["ok"]
        table.process.terminate()
        assert table.process.wait() == 0


def test_an_idle_table_whose_journal_is_moved_saves_it_and_stops_and_will_not_start_afresh(live):
    live.bet(1, 10)
    live.deal("TS 9H")
    live.journal.rename(live.journal.with_name("moved"))
    assert live.process.wait(30) == 1
    live.launch()
    assert live.process.wait(30) == 1
    (saved,) = live.journal.parent.glob("*.rescued-*.sqlite3")
    assert str(saved) in live.log
    assert "Traceback" not in live.log
    for left in live.journal.parent.glob(f"{live.journal.name}-*"):
        left.unlink()
    saved.rename(live.journal)
    assert journalled(live) == list(live.events.values())
    live.start()
    live.await_phase("held")
    assert "Two tables" not in live.log
