"""How long a visit lasts, and who gets in when no table can vouch for them."""

import asyncio
import random
from dataclasses import replace

import pytest

from croupier.config.broker import Access
from croupier.config.pit import PitConfig
from croupier.config.reading import ConfigError, load
from croupier.demo.floor import SimulatedFloor
from croupier.pit.supervisors import ABANDONED_S, LONGEST_S, Supervisors


def test_visits_end_and_only_a_proved_supervisor_may_act_on_a_dark_floor(floor, mosquitto):
    table, access = floor.table(), Access("127.0.0.1", mosquitto.port)
    floor.deliver(table)

    async def visit():
        supervisors = Supervisors(access, floor.recorder.board, lambda: floor.now_s)

        def sign_in(name):
            return supervisors.sign_in(name, "any", "127.0.0.1", remote=False)

        try:
            assert (await supervisors.sign_in("supervisor-1", "any", "127.0.0.1", remote=True))["code"] == "no_accounts"
            with SimulatedFloor([table], access).playing(3600, random.Random(1)):
                busy, idle = await sign_in("supervisor-1"), await sign_in("supervisor-1")
            for _ in range(LONGEST_S // ABANDONED_S):
                floor.now_s += ABANDONED_S - 1
                assert supervisors.find(busy.token) is busy
            assert supervisors.find(idle.token) is None
            floor.now_s += ABANDONED_S - 1
            assert supervisors.find(busy.token) is None
            floor.recorder.board.show(replace(floor.tile(table), link="offline"), None)
            assert not (await sign_in("supervisor-1")).read_only
            assert (await sign_in("dealer-1")).read_only  # this broker lets anyone read everything
        finally:
            await supervisors.sweep(everyone=True)

    asyncio.run(visit())


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[pit]\nport = 1", "pit.archive is missing"),
        ('[pit]\narchive = "a"\nprot = 1', "Write port if you meant that"),
        ('[pit]\narchive = "a"\n[mqtt]\nusername = "a/b"', "mqtt.username goes in a topic"),
        ('[pit]\narchive = "a"\ncert_file = "pit.toml"', "pit.cert_file or pit.key_file cannot be loaded"),
        ('[pit]\narchive = "a"\nkey_file = "key.pem"', "pit: key_file needs its cert_file"),
    ],
)
def test_a_bad_config_names_its_remedy(tmp_path, text, said):
    (tmp_path / "pit.toml").write_text(text)
    with pytest.raises(ConfigError, match=said):
        load(tmp_path / "pit.toml", PitConfig).pit.tls()
