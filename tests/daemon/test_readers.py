"""The example table that sees, with its real drivers on simulated devices."""

import random

from croupier.config.broker import Access
from croupier.config.reading import load
from croupier.config.table import TableConfig
from croupier.mqtt.embedded import embedded_broker
from croupier.simulator.rig import Rig
from tests.support.live import Watcher
from tests.support.programs import ROOT, reserved_port, wait_for


def test_stacks_become_amounts_and_a_lost_reader_or_a_bad_inventory_raises_its_alarm():
    config = load(ROOT / "config/blackjack-sight.toml", TableConfig)
    with embedded_broker(port := reserved_port()):
        table = Watcher(Access("127.0.0.1", port), config.table.id)
        wait_for(lambda: table.connection.session)

        def shows(*amounts):
            wait_for(lambda: [table.state.get("amounts", {}).get(f"{seat}.main") for seat in (1, 2, 3)] == [*amounts])

        with Rig(config, port, random.Random(1)) as rig:
            rig.put_stack("1.main", 4350)
            rig.put_stack("2.main", 1000)
            shows(4350, 1000, 0)
            rig.put_stack("3.main", 500, foreign=True)
            rig.readers[0].silence("1.main", True)
            shows(None, 1000, None)
            wait_for(lambda: len(table.of_type("alarm_raised")) >= 2)
            raised = {(each["code"], each.get("device") or each["seat"]) for each in table.of_type("alarm_raised")}
            assert raised == {("unknown_chip", 3), ("device_lost", "reader-1.main")}
            rig.readers[0].silence("1.main", False)
            shows(4350, 1000, None)

            def lost():
                return [each["text"]["en"] for each in table.state["alarms"] if each["code"] == "device_lost"]

            good = (inventory := rig.config.chips.inventory).read_text()
            inventory.write_text("uid,value\n1.2E+15,5\n")
            wait_for(lambda: "inventory is refused" in "".join(lost()))
            rig.put_stack("2.main", 500)
            shows(4350, 500, None)
            inventory.write_text(good)
            wait_for(lambda: not lost())
        table.connection.stop()
