"""Chromium, a display server in a process of its own, and a page to work as a dealer would."""

import asyncio
import json
import re
import time
from contextlib import ExitStack, contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support import warm_start
from tests.support.programs import CROUPIER, find_program, wait_for

SMALL, LARGE = (800, 480), (1920, 1080)
DOUBLE_TAP_S = 0.36  # the page takes a second press within this time for the same one

expect.set_options(timeout=30_000)

_OVERFLOWS = """() => {
  const found = [], name = (e) => `${e.tagName}#${e.id}.${e.getAttribute("class")} "${e.textContent.slice(0, 30)}"`;
  const root = document.documentElement;
  if (root.scrollWidth > innerWidth || root.scrollHeight > innerHeight) found.push("the page scrolls");
  const layer = document.querySelector("#cover:not([hidden])") ?? document.querySelector("#sheet:not([hidden])");
  const boxes = ".hand, .seat, button, #top, #hold, #prompt, #bank, #call, #pays, #recent, #rules, #sheet, body";
  for (const e of (layer ?? document.body).querySelectorAll(":not(svg *, option)")) {
    const own = e.getBoundingClientRect(), box = e.parentElement.closest(boxes).getBoundingClientRect();
    if (!own.width || !own.height) continue;
    const slack = parseFloat(getComputedStyle(root).fontSize) / 8;
    const out = Math.max(box.left - own.left, own.right - box.right, box.top - own.top, own.bottom - box.bottom);
    if (out > slack) found.push(`${name(e)} sticks out by ${Math.round(out)}`);
    const cut = getComputedStyle(e).textOverflow === "ellipsis" || e.matches("input");
    if (!cut && e.clientWidth && e.scrollWidth > e.clientWidth + slack) found.push(`${name(e)} is too narrow`);
    if (e.matches(".card") && own.width < 8 * slack) found.push(`a card is only ${Math.round(own.width)} wide`);
  }
  return found;
}"""

# A transparent page is laid out and takes taps as usual, but is not painted, which is a quarter of the browser's work.
_TRANSPARENT = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("@media screen { html { opacity: 0 } }");
  document.adoptedStyleSheets = [sheet];
}"""

_shared = None


@contextmanager
def one_chromium():
    """Inside this, `chromium` lends one browser again and again, since a launch costs more than most tests.

    Its pages are transparent, so a screenshot must be taken outside it.
    """
    global _shared
    with _Shared() as _shared:
        try:
            yield
        finally:
            _shared = None


def chromium():
    return _shared.lent() if _shared else _launched()


@contextmanager
def _launched():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_program("chromium"), args=["--disable-gpu"])
        try:
            yield browser
        finally:
            browser.close()


class _Shared(ExitStack):
    _browser = None

    @contextmanager
    def lent(self):
        """Each context has cookies and storage of its own, and those that the borrower leaves open are closed."""
        outer_loop = asyncio._get_running_loop()
        if not (self._browser and self._browser.is_connected()):
            self.close()
            self._browser = self.enter_context(_launched())
            self._loop = asyncio.get_running_loop()
            self.callback(asyncio._set_running_loop, self._loop)
        asyncio._set_running_loop(self._loop)
        earlier = self._browser.contexts
        try:
            yield self._browser
        finally:
            try:
                for context in self._browser.contexts:
                    if context not in earlier:
                        context.close()
            finally:
                # Playwright leaves its loop marked as running, and `asyncio.run` in a later test would refuse to start.
                asyncio._set_running_loop(outer_loop)


class Served:
    """`croupier <arguments>`, from when it has printed its URL."""

    def __init__(self, log_path, *arguments, **popen):
        self.log_path, self._arguments, self._popen = log_path, arguments, popen

    def start(self):
        command, is_restart = [CROUPIER, *self._arguments], self.log_path.exists()
        with self.log_path.open("wb") as log:
            self.process = warm_start.start(command, stdout=log, stderr=log, is_restart=is_restart, **self._popen)
        try:
            wait_for(lambda: self._url() or self.process.poll() is not None, "the server's URL", 60)
            assert self._url(), self.log
        except BaseException:
            self.kill()
            raise
        self.url = self._url()[0]

    def _url(self):
        return re.search(r"https?://[\w.]+:\d+", self.log)

    @property
    def log(self):
        return self.log_path.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.kill()


def display_of(table, *arguments, port=0):
    log_path = table.config_path.with_name("display.log")
    return Served(log_path, "display", table.config_path, "--port", str(port), *arguments)


class Screen:
    """A page, with all that its sockets received. Leaving it fails if the page threw or broke its policy."""

    def __init__(self, browser, url, size=SMALL, *, record=True):
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]}, has_touch=True, locale="en")
        if _shared:
            self.context.add_init_script(_TRANSPARENT)
        self.page, self.frames, self.errors, self.requests = self.context.new_page(), [], [], []
        self._last_press = None, 0
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda line: "Security Policy" in line.text and self.errors.append(line.text))
        if record:
            self.page.on("request", lambda request: self.requests.append(request.url))
            self.page.on("websocket", lambda socket: socket.on("framereceived", lambda text: self.frames.append(text)))
        self.page.goto(url)

    def __call__(self, selector):
        return self.page.locator(selector)

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.context.close()
        assert failure or not self.errors, self.errors

    def live(self):
        expect(self("#cover")).to_have_attribute("data-lost", "")
        return self

    def covered(self, cause):
        expect(self("#cover")).to_have_attribute("data-lost", cause)

    def shows(self, table):
        """Waits until the page has drawn the table's latest state, which comes after its events."""
        wait_for(lambda: table.state["seq"] >= max(table.events, default=0), "the state")
        wait_for(lambda: self("body").get_attribute("data-seq") == str(table.state["seq"]), "the page to catch up")

    def _as_a_new_press(self, what):
        last, at = self._last_press
        if what == last:
            time.sleep(max(0, at + DOUBLE_TAP_S - time.monotonic()))

    def tap(self, selector):
        self._as_a_new_press("tap")
        self(selector).tap()
        self._last_press = "tap", time.monotonic()

    def do(self, action):
        self.tap(f":is(#sheet, #page:has(~ #sheet[hidden])) [data-do={action}]")

    def keys(self, *keys):
        for key in keys:
            self._as_a_new_press(key)
            self.live().page.keyboard.press(f"Numpad{key}" if key.isdigit() else key)
            self._last_press = key, time.monotonic()

    def sign_in(self, name, password):
        self("[name=name]").fill(name)
        self("[name=password]").fill(password)
        self.tap(".sign-in [type=submit]")

    def scan(self, text):
        """As a scanner that passes for a keyboard."""
        self.page.keyboard.type(text + "\n")

    def resize(self, size):
        self.page.set_viewport_size({"width": size[0], "height": size[1]})

    def overflows(self):
        return self.page.evaluate(_OVERFLOWS)

    def cards_received(self):
        states = [message["state"] for message in map(json.loads, self.frames) if message["type"] == "state"]
        assert states
        return set(re.findall(r"\b[2-9TJQKA][SHDC]\b", " ".join(self.frames)))

    def cards_drawn(self):
        return set(re.findall(r'data-card="(..)"', self.page.content()))
