"""Two tables with one id."""

import json
import shutil
import signal
from contextlib import closing

import pytest

from croupier.daemon.id_clash import ANSWER_S, LASTS_S, IdClash
from croupier.messages.parsing import parse_command
from tests.support.live import LiveTable
from tests.support.programs import wait_for


def state(journal, seq=1):
    return json.dumps({"table": "t-1", "journal": journal, "seq": seq})


def command(do="next", **fields):
    return parse_command(json.dumps({"id": "a", "do": do} | fields).encode())


class Ear(IdClash):
    def __init__(self):
        self.now_s = 100.0
        super().__init__("t-1", "ours", lambda: self.now_s)

    def takes(self):
        """A dealer's command and a platform's that name no journal, and one that names ours."""
        self.must_speak()
        asked = [("dealer", command()), ("platform", command()), ("platform", command(journal="ours"))]
        return [self.refusal(*each) is None for each in asked]


@pytest.mark.parametrize("twin", ["theirs", "ours"])
@pytest.mark.parametrize("where", ["broker", "floor"])
def test_only_a_command_that_must_be_ours_is_taken_until_the_twin_falls_silent(where, twin):
    ear = Ear()
    if where == "broker":
        ear.heard_state(state(twin).encode(), retained=False)
    else:
        ear.heard_pit(command("resend", journal=twin, twin="ours", from_seq=1))
    assert (ear.takes(), ear.clash) == ([where == "floor", False, twin == "theirs"], where)
    ear.now_s += LASTS_S[where]
    assert (ear.takes(), ear.clash) == ([True] * 3, None)


@pytest.mark.parametrize("online", [False, True])
def test_what_an_earlier_run_left_is_no_clash_but_is_checked_if_it_says_online(online):
    ear = Ear()
    ear.heard_status(json.dumps({"online": online}).encode(), retained=True)
    ear.heard_state(state("earlier").encode(), retained=True)
    assert ear.takes() == [not online] * 3
    ear.publishing(state("ours"))
    for payload in (state("ours").encode(), b"", b"{}"):
        ear.heard_state(payload, retained=False)
    ear.heard_pit(command("resend", journal="earlier", from_seq=1))
    ear.now_s += ANSWER_S
    assert (ear.takes(), ear.clash) == ([True] * 3, None)
    ear.heard_status(b'{"online": false}', retained=False)
    assert (ear.must_speak(), ear.must_speak()) == (True, False)


@pytest.mark.parametrize("copied", [False, True])
def test_twins_on_one_broker_name_the_clash_and_play_on_by_wire(tmp_path, mosquitto, copied):
    def signed_on():
        return [event["journal"] for kind, event in first.messages if event.get("type") == "dealer_changed"]

    with LiveTable(tmp_path / "a", mosquitto.port) as first, closing(LiveTable(tmp_path / "b", mosquitto.port)) as twin:
        ours = wait_for(lambda: first.state.get("journal"))
        assert first.send("sign_on", journal="another")["code"] == "not_allowed"
        first.bet(1, 10)
        for file in first.journal.parent.glob("journal.*") if copied else ():
            shutil.copy(file, twin.journal.parent)
        twin.launch()
        wait_for(lambda: all("Two tables have the id t-1" in each.log for each in (first, twin)), "both logs")
        wait_for(lambda: first.state["clash"] == "broker")
        assert "Two tables have this id" in first.send("sign_on")["message"]
        assert first.send("sign_on", journal=ours)["ok"] != copied
        assert signed_on() == ([] if copied else [ours])
        first.shoe.draw("TS")
        wait_for(lambda: any(body.get("card") == "TS" for _, body in first.messages), "the card")
        assert "No broker" not in first.log + twin.log

        twin.process.send_signal(signal.SIGTERM)
        twin.process.wait()
        wait_for(lambda: first.online and first.state["clash"] is None, "the clash to end")
        assert first.state["phase"] == "dealing"
        first.do("void", "supervisor", reason="test")
