"""The real pages on a virtual table. One clock serves both, and the test carries each message between them."""

import asyncio
import json
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from threading import Thread

from croupier.display.gateway import _FOR_PLAYERS, _STATIC
from croupier.display.scoreboard import scoreboard_json
from croupier.messages.state import TableState
from croupier.web.server import add_page, add_static, listening, make_app
from tests.support.browser import SMALL, Screen
from tests.support.virtual import play

KEYPAD = {"+": "Add", "-": "Subtract", "*": "Multiply", "/": "Divide", ".": "Decimal", "↵": "Enter"}

_SOCKET = """
window.asked = [];
window.tones = [];
window.WebSocket = class {
  static OPEN = 1;
  readyState = 1;
  constructor() {
    window.hear = (message) => this.onmessage({ data: JSON.stringify(message) });
    setInterval(() => hear({ type: "beat" }), 1500);
  }
  send(text) { asked.push(JSON.parse(text)); }
};
// A real context would mix silence for as long as the page is open.
window.AudioContext = class extends OfflineAudioContext {
  constructor() { super(1, 1, 44100); }
  resume() {}
};
OscillatorNode.prototype.start = function () { tones.push(this.frequency.value); };
OscillatorNode.prototype.stop = () => {};
"""
_IS_IN_USE = "Boolean(document.querySelector('#sheet:not([hidden]), .pinned'))"
_EVERY_NOTICE_MS = 15_000
_EXCHANGE = """async (messages) => {
  for (const message of JSON.parse(messages)) {
    hear(message);
    for (let step = 0; step < 8; step++) await null;
  }
  return asked.splice(0);
}"""


@contextmanager
def pages_served():
    """Gives the URL of the pages' files, with no socket behind them."""
    started = Future()

    async def serve():
        app, stop = make_app(), Future()
        add_static(app, "/display/", _STATIC)
        for page in ("dealer", "players"):
            add_page(app, f"/{page}", _STATIC / f"{page}.html")
        async with listening(app) as url:
            started.set_result((url, stop))
            await asyncio.wrap_future(stop)

    thread = Thread(target=lambda: asyncio.run(serve()), daemon=True)
    thread.start()
    url, stop = started.result(30)
    try:
        yield url
    finally:
        stop.set_result(None)
        thread.join()


@contextmanager
def stages(browser):
    """Gives a function of a table and a page's path. Each page is loaded once, since that costs more than a test."""
    with pages_served() as url, ExitStack() as stack:
        opened = {}

        def open_(table, path="/dealer"):
            if path not in opened:
                opened[path] = stack.enter_context(Stage(browser, url + path, table))
            return opened[path].turn_to(table)

        yield open_


class Stage(Screen):
    """The page hears of the table only in `sync`, which `keys`, `tap`, `play` and `wait` end with."""

    def __init__(self, browser, url, table, size=SMALL):
        super().__init__(browser, "about:blank", size, record=False)
        self.table, self.sent, self._shown = table, [], None
        self._fields = _FOR_PLAYERS if "/players" in url else None
        self.page.clock.install(time=0)
        self.page.clock.pause_at(3600)
        self.page.add_init_script(_SOCKET)
        self.page.goto(url)
        self.sync({"type": "link", "lost": None})

    def turn_to(self, table):
        """Leaves the page as if it had just been opened on that table."""
        self.table = table
        self.sync()
        if self.page.evaluate(_IS_IN_USE):
            self.keys("-")
        assert not self.page.evaluate(_IS_IN_USE)
        self.page.clock.run_for(_EVERY_NOTICE_MS)
        self.sent = []
        self.heard()
        return self

    def sync(self, *messages):
        while True:
            asked = self.page.evaluate(_EXCHANGE, json.dumps([*self._news(), *messages]))
            messages = [{"type": "answer", "ask": each["ask"], "answer": self._answer(each)} for each in asked]
            if not messages:
                return self

    def _news(self):
        if (text := self.table.engine.state()) == self._shown:
            return []
        self._shown, state = text, TableState.model_validate_json(text)
        shown, scoreboard = json.loads(state.model_dump_json(include=self._fields)), json.loads(scoreboard_json(state))
        return [{"type": "state", "state": shown, "scoreboard": scoreboard}]

    def _answer(self, request):
        if request["type"] == "who":
            return {"ok": True, "name": None, "may_send": True, "sends_as": "page"}
        role = "supervisor" if request["type"] == "supervise" else "dealer"
        command = request["command"] | ({"do": "sign_on"} if request["type"] == "sign_on" else {})
        reply = self.table.obey(role, request.get("name", "page"), command)
        self.sent.append(command | {"ok": reply.ok})
        return json.loads(reply.encode())

    def wait(self, ms):
        self.page.clock.run_for(ms)
        self.table.wait(ms)
        self.sync()

    def play(self, script):
        play(self.table, script)
        self.sync()

    def press(self, key):
        self.page.keyboard.press(f"Numpad{KEYPAD.get(key, key)}")

    def keys(self, keys):
        """One character for each key of the keypad, with ↵ for Enter."""
        for key in keys.replace(" ", ""):
            self.page.clock.run_for(400)
            self.press(key)
            self.sync()

    def tap(self, selector):
        self.page.clock.run_for(700)
        self(selector).tap()
        self.sync()

    def heard(self):
        """Whether the page has made a sound since this was last asked."""
        return self.page.evaluate("tones.splice(0).length") > 0
