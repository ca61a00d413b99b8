"""Signing in through a real broker, and the limit on guesses."""

import asyncio
import subprocess

import pytest

from croupier.config.broker import Access
from croupier.web.signin import FAILURES_BY_ADDRESS, FAILURES_BY_NAME, WINDOW_S, Door, SignInError
from tests.support.mosquitto import Mosquitto
from tests.support.programs import find_program

pytestmark = pytest.mark.needs("mosquitto")


@pytest.fixture
def broker(tmp_path):
    passwords = tmp_path / "passwords"
    subprocess.run([find_program("mosquitto_passwd"), "-c", "-b", passwords, "croupière", "sésame"], check=True)
    with Mosquitto(tmp_path, f"password_file {passwords}\n") as started:
        yield started


async def attempt(door, name, password, address="192.0.2.1"):
    try:
        person = await door.sign_in(name, password, "supervisor", "t-1", address, remote=True)
    except SignInError as error:
        return error.code
    await person.close()
    return person.name


def test_guesses_are_limited_even_side_by_side_and_lock_nobody_else_out(broker):
    now = [0.0]
    door = Door(Access("127.0.0.1", broker.port), lambda: now[0])

    async def test():
        codes = await asyncio.gather(*(attempt(door, "croupière", f"guess {n}") for n in range(FAILURES_BY_NAME + 3)))
        assert sorted(codes) == ["bad_password"] * FAILURES_BY_NAME + ["too_many"] * 3
        assert await attempt(door, "croupière", "sésame") == "too_many"
        assert await attempt(door, "croupière", "sésame", "192.0.2.2") == "croupière"
        now[0] += WINDOW_S
        for _ in range(FAILURES_BY_NAME + 1):
            assert await attempt(door, " croupière ", "sésame") == "croupière"
        codes = await asyncio.gather(*(attempt(door, f"name {n}", "x") for n in range(FAILURES_BY_ADDRESS + 1)))
        assert codes.count("too_many") == 1

    asyncio.run(test())


def test_a_name_that_fits_no_topic_and_a_lost_broker_are_told_apart(broker):
    door = Door(Access("127.0.0.1", broker.port))
    for name in ("", "a/b", "#", "x" * 65, "a\0"):
        assert asyncio.run(attempt(door, name, "x")) == "bad_name"
    broker.stop()
    assert asyncio.run(attempt(door, "croupière", "sésame")) == "no_broker"
