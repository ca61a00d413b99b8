"""A broker with accounts, and a real table and its display on it."""

import subprocess
from contextlib import ExitStack

import pytest

from croupier.config.broker import Access
from tests.display.stage import stages
from tests.support.browser import Screen, chromium, display_of
from tests.support.live import LiveTable
from tests.support.mosquitto import Mosquitto
from tests.support.programs import find_program

ACL = """
user table
topic readwrite croupier/#
user supervisor-1
topic write croupier/t-1/command/supervisor/supervisor-1
user dealer-1
topic write croupier/t-1/command/dealer/dealer-1
user screen
topic read croupier/t-1/#
topic write croupier/t-1/command/dealer/screen
user wall
topic read croupier/t-1/state
topic read croupier/t-1/status
pattern read croupier/t-1/reply/+/%u
"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def open_stage(browser):
    with stages(browser) as open_:
        yield open_


@pytest.fixture
def stack():
    with ExitStack() as entered:
        yield entered


@pytest.fixture
def broker(tmp_path):
    """Each account's password is its name and "-pw"."""
    names = ("table", "supervisor-1", "dealer-1", "screen", "wall")
    for name in names:
        (tmp_path / f"{name}.password").write_text(f"{name}-pw")
    passwords, acl = tmp_path / "passwords", tmp_path / "acl"
    passwords.write_text("".join(f"{name}:{name}-pw\n" for name in names))
    acl.write_text(ACL)
    subprocess.run([find_program("mosquitto_passwd"), "-U", passwords], check=True, capture_output=True)
    with Mosquitto(tmp_path / "mosquitto", f"password_file {passwords}\nacl_file {acl}\n") as started:
        yield started


@pytest.fixture
def open_table(tmp_path, broker, stack):
    """Gives a table whose `display` is its running display server."""

    def open_(game="blackjack", *arguments, account="screen", **changes):
        changes["mqtt"] = {"username": "table", "password_file": "table.password"}
        changes["display"] = {"username": account, "password_file": f"{account}.password"} | changes.get("display", {})
        access = Access("127.0.0.1", broker.port, "table", "table-pw")
        table = stack.enter_context(LiveTable(tmp_path, broker.port, game, access=access, **changes))
        table.display = stack.enter_context(display_of(table, *arguments))
        return table

    return open_


@pytest.fixture
def open_page(browser, stack):
    return lambda table, path="/dealer": stack.enter_context(Screen(browser, table.display.url + path)).live()
