import itertools
import random
import time
from datetime import timedelta

from croupier.config.broker import Access
from croupier.config.table import TableConfig
from croupier.mqtt.embedded import embedded_broker
from croupier.simulator.rig import Rig
from tests.support.configs import sections
from tests.support.live import Watcher
from tests.support.programs import reserved_port, wait_for


def test_a_wall_clock_that_jumps_breaks_no_timer_and_no_order(monkeypatch):
    jumps = itertools.cycle([timedelta(days=-400), timedelta(days=400)])
    real_time, real_time_ns = time.time, time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: real_time_ns() + next(jumps).days * 86_400 * 10**9)
    monkeypatch.setattr(time, "time", lambda: real_time() + next(jumps).total_seconds())
    config = TableConfig.model_validate(sections(sensors=False, table={"deal_guard_ms": 50, "pay_seconds": 600}))
    with embedded_broker(port := reserved_port()):
        table = Watcher(Access("127.0.0.1", port), "t-1")
        wait_for(lambda: table.connection.session)
        with Rig(config, port, random.Random(1)) as rig:
            wait_for(lambda: table.online)
            table.do("bet", seat=1, spot="main", amount=1000)
            rig.shoe.write(b"1100\r2090\r4100\r3130\r")
            wait_for(lambda: table.state["prompt"]["code"] == "dealt")  # the guard ran out
            for do in ("next", "stand", "reveal", "sign_on", "sign_off"):
                table.do(do)
            assert table.state["phase"] == "paying"  # and the time to pay did not
        table.connection.stop()
    times = [event["time"] for event in table.events.values()]
    assert times != sorted(times)
    assert list(table.events) == list(range(1, len(times) + 1))
