"""What a technician reads in the log while the broker is away."""

import pytest

from croupier.config.broker import MqttSection
from croupier.daemon.commands import CommandListener
from croupier.daemon.id_clash import IdClash
from croupier.daemon.inbox import Inbox
from croupier.messages.topics import Topics
from croupier.pit.archive.writer import Archive
from croupier.pit.recording.recorder import Recorder


@pytest.fixture(params=["table", "pit"])
def listener(request, tmp_path):
    if request.param == "table":
        yield CommandListener(Inbox(lambda: 0), Topics("t-1"), MqttSection().access(), "en", IdClash("t-1", "a"))
    else:
        with Archive(tmp_path / "archive.sqlite3") as archive:
            yield Recorder(archive, "pit")


def test_an_absent_broker_and_its_later_refusal_are_each_logged_once_an_outage(listener, caplog):
    for outages in (1, 2):
        for _ in range(3):
            listener.disconnected("nobody listens", refused=False)
            listener.disconnected("wrong password", refused=True)
        assert (caplog.text.count("nobody listens"), caplog.text.count("wrong password")) == (outages, outages)
        listener.connected(None)
