"""Two tables set up from one bundle, each behind its own broker and bridge."""

import json
import shutil

import pytest

from tests.floor.site import Generated, Site
from tests.floor.test_outage import start_pit
from tests.support.certificates import certify
from tests.support.programs import reserved_port, wait_for

pytestmark = pytest.mark.needs("mosquitto")


def test_the_pit_tells_both_and_then_only_a_named_command_crosses_a_bridge(tmp_path, capfd):
    with Site(tmp_path, **certify(tmp_path / "own")) as site:
        site.start("floor", "t-1")
        first = site.table("t-1")
        start_pit(site)

        bundle = shutil.copytree(site.out / "tables/t-1", tmp_path / "copy")
        settings, port = bundle / "mosquitto/croupier.conf", reserved_port()
        settings.write_text(settings.read_text().replace(f"listener {site.ports['t-1']} ", f"listener {port} "))
        site.enter_context(Generated(bundle, port))
        site.ports["t-1"], site.folder = port, tmp_path / "second"
        second = site.table("t-1")

        wait_for(lambda: first.state["clash"] == second.state["clash"] == "floor", "both to be told", 90)
        assert all("Two tables have the id t-1" in table.log for table in (first, second))
        assert "ALARM two_tables" in capfd.readouterr().err

        supervisor, topic = site.client("floor", "supervisor-1"), "croupier/t-1/command/supervisor/supervisor-1"

        def both_have_answered():
            for name, fields in (("any", {}), ("named", {"journal": first.state["journal"]})):
                supervisor.publish(topic, json.dumps({"id": name, "do": "sign_on"} | fields))
            return all({"any", "named"} <= table.replies.keys() for table in (first, second))

        wait_for(both_have_answered, "each bridge's turn", 90)
        answers = [table.replies[name]["ok"] for table in (first, second) for name in ("any", "named")]
        assert answers == [False, True, False, False]
