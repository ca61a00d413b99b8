"""Alarms that nobody answers, sent through Apprise to a server on loopback."""

import json
import logging
import queue
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from croupier.config.reading import ConfigError
from croupier.pit.alarms import notifications
from croupier.pit.alarms.notifications import Notifications, read_services
from croupier.pit.board import Undelivered
from tests.pit.floors import Floor, deal, win
from tests.support.programs import wait_for

SECRET = "t0ken-of-the-casino"


@contextmanager
def receiver():
    """It answers with its `status`, once it is `ready`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.heard.put(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["message"])
            server.ready.wait()
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heard, server.ready, server.status = queue.Queue(), threading.Event(), 200
        server.url = f"json://127.0.0.1:{server.server_port}/{SECRET}"
        server.ready.set()
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server
        finally:
            server.ready.set()
            server.shutdown()


@pytest.fixture
def floor(tmp_path):
    with Floor(tmp_path) as made:
        yield made


def notifying(floor, *servers, language="en"):
    (floor.folder / "notify").write_text("# Who is told\n\n" + "\n".join(each.url for each in servers))
    services = read_services(floor.folder / "notify")
    for service in services:
        threading.Thread(target=service.run, args=(language,), daemon=True).start()
    return Notifications(floor.recorder.board, services, 30, language)


def test_only_what_goes_unanswered_is_sent_once_and_with_no_card_or_player(floor):
    held, answered, away, closed = tables = [floor.table(number) for number in (1, 2, 4, 5)]
    assert held.send("seat_player", "supervisor", seat=1, player="007").ok
    for do in ("open_table", "close_table"):
        assert closed.send(do, "supervisor", amount=100).ok
    for table in (held, answered):
        win(table)
        deal(table, "5S")
    for table in tables:
        floor.hear(table, "status", {"online": table not in (away, closed)})
        floor.deliver(table)
    with receiver() as server:
        sending = notifying(floor, server)
        sending.look(0)
        sending.look(29)
        assert answered.send("ruling", "supervisor", remedy="burn", reason="Overdraw").ok
        floor.deliver(answered)
        for now_s in (30, 90):
            sending.look(now_s)
        lines = server.heard.get(timeout=30).splitlines()
        assert lines == ["bj-01 · Unexpected card · Simulated", "bj-04 · Offline · Simulated"]
        floor.recorder.disconnected("a test", refused=False)
        for now_s in (100, 130):
            sending.look(now_s)
        assert server.heard.get(timeout=30) == "The pit has no link to the floor’s broker"


def test_a_service_that_hangs_or_fails_delays_no_other_shows_on_the_board_and_is_given_up(floor, monkeypatch, caplog):
    monkeypatch.setattr(notifications, "RETRIES_S", (0, 0))
    monkeypatch.setattr(notifications, "SLOW_S", 0)
    caplog.set_level(logging.DEBUG)
    floor.recorder.disconnected("a test", refused=False)
    with receiver() as failing, receiver() as sound:
        failing.ready.clear()
        failing.status = 500
        sending, board = notifying(floor, failing, sound), floor.recorder.board

        def shown():
            sending.look(30)
            return board.undelivered

        sending.look(0)
        wait_for(lambda: shown() == [Undelivered("JSON (notify:3)", 1, 0)] and sound.heard.qsize(), "the other")
        failing.ready.set()
        wait_for(lambda: shown() == [Undelivered("JSON (notify:3)", 0, 1)], "the last try")
        assert (failing.heard.qsize(), sound.heard.qsize()) == (3, 1)
        failing.status, board.archiving = 200, False
        for now_s in (0, 30):
            sending.look(now_s)
        wait_for(lambda: failing.heard.qsize() == 4 and not shown(), "the service to be back")
    assert ("has given up" in caplog.text, SECRET in caplog.text) == (True, False)


def test_a_flood_of_alarms_is_one_short_notification(floor):
    for number in range(100):
        floor.hear(f"x-{number}", "status", {"online": False})
    floor.run(1)
    with receiver() as server:
        sending = notifying(floor, server, language="fr")
        for now_s in (0, 30):
            sending.look(now_s)
        lines = server.heard.get(timeout=30).splitlines()
    assert (len(lines), lines[0], lines[-1]) == (41, "x-0 · Hors ligne", "+ 60")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "has 0 URLs"),
        (f"nosuch://{SECRET}", "line 1 of"),
        (f"json://127.0.0.1/{SECRET} " * 2, "line 1 of"),
    ],
)
def test_a_bad_file_is_refused_without_quoting_it(tmp_path, caplog, text, said):
    (tmp_path / "notify").write_text(text)
    with pytest.raises(ConfigError, match=said) as refusal:
        read_services(tmp_path / "notify")
    assert SECRET not in f"{refusal.value} {caplog.text}"


def test_of_two_pits_one_sends_and_the_other_takes_over_when_it_stops(tmp_path, database):
    with Floor(tmp_path, database) as first:
        second, table = first.beside(), first.table()
        win(table)
        deal(table, "5S")
        unsent, sent, sending = table.unsent, [], []
        for floor in (first, second):
            service = SimpleNamespace(add=lambda lines, floor=floor: sent.append((floor, lines)), trouble=None)
            sending.append(Notifications(floor.recorder.board, [service], 0, "en"))
            table.unsent = unsent
            floor.deliver(table)
        for each in sending:
            each.look(0)
        assert [floor for floor, _ in sent] == [first]
        second.run(15)
        sending[1].look(15)
        assert sent[1:] == [(second, sent[0][1])]
