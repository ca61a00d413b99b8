"""The simulated Angel Eye shoe in both of its modes, through the real driver and daemon."""

import random
import threading

import pytest

from croupier.config.broker import Access
from croupier.config.reading import load
from croupier.config.table import TableConfig
from croupier.mqtt.embedded import embedded_broker
from croupier.simulator.at_rig import DealerAtRig
from croupier.simulator.client import TableClient
from croupier.simulator.rig import Rig
from tests.support.programs import ROOT, reserved_port, wait_for


@pytest.mark.parametrize("deal", ["face_up", "face_down"])
def test_a_burn_some_rounds_and_an_overdraw_that_is_kept_agree_with_the_shoe(deal):
    config, events = load(ROOT / "config/baccarat.toml", TableConfig), []
    config = config.model_copy(update={"rules": config.rules.model_copy(update={"deal": deal}), "sensors": []})

    def of_type(kind):
        return [event for event in events if event["type"] == kind]

    client = TableClient(Access("127.0.0.1", port := reserved_port()), config.table.id, "Ann", events.append)
    with embedded_broker(port), client, Rig(config, port, random.Random(1)) as rig:
        DealerAtRig(rig, client, 0).play(threading.Event(), random.Random(1), rounds=4)
        assert (len(of_type("round_settled")), of_type("alarm_raised")) == (4, [])
        in_hands = [event["card"] for event in of_type("card_drawn") if event["to"] != "burn"]
        assert {card is None for card in in_hands} == {deal == "face_down"}

        rig.shoe.write(rig.shoe.angel_eye.overdraw("9S"))
        assert client.wait(lambda now: "next_round" in now.rulings, 30)
        assert client.send("ruling", "supervisor", remedy="next_round", reason="Overdraw").ok
        rig.shoe.write(rig.shoe.angel_eye.reuse("9S"))
        for card in ("2H", "KD", "5C"):
            rig.shoe.draw(card)
        wait_for(lambda: len(of_type("round_settled")) == 5)
    assert of_type("round_settled")[-1]["winner"] == "player"
    assert [event["code"] for event in of_type("alarm_raised")] == ["unexpected_card"]
