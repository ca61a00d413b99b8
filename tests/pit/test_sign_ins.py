"""Who gets in to the pit, and for how long."""

import asyncio

import pytest

from croupier.config.broker import Access
from croupier.config.pit import PitConfig
from croupier.config.reading import ConfigError, load
from croupier.pit.oversight.suspensions import SuspensionOrder
from croupier.pit.site.sign_ins import ABANDONED_S, LONGEST_S, SignIns


@pytest.fixture
def visiting(floor, mosquitto):
    def run(visit):
        async def with_sign_ins():
            sign_ins = SignIns(Access("127.0.0.1", mosquitto.port), floor.recorder.board, lambda: floor.now_s)
            try:
                await visit(sign_ins, lambda name: sign_ins.sign_in(name, "any", "127.0.0.1", remote=False))
            finally:
                await sign_ins.sweep(everyone=True)

        asyncio.run(with_sign_ins())

    return run


@pytest.mark.parametrize("place", ["sqlite"], indirect=True)
def test_visits_end_and_a_broker_with_no_accounts_lets_in_only_this_computer(floor, visiting):
    async def visit(sign_ins, sign_in):
        assert (await sign_ins.sign_in("supervisor-1", "any", "127.0.0.1", remote=True))["code"] == "no_accounts"
        busy, idle = await sign_in("supervisor-1"), await sign_in("supervisor-1")
        assert not busy.rights.denied
        for _ in range(LONGEST_S // ABANDONED_S):
            floor.now_s += ABANDONED_S - 1
            assert sign_ins.find(busy.token) is busy
        assert sign_ins.find(idle.token) is None
        floor.now_s += ABANDONED_S - 1
        assert sign_ins.find(busy.token) is None

    visiting(visit)


def test_a_visit_follows_the_roster_and_ends_with_a_suspension(floor, visiting):
    floor.enrol({"Ana": "supervisor", "Ben": "supervisor", "Cy": "accountant", "chips": "platform"})

    async def visit(sign_ins, sign_in):
        for name in ("Dealer 1", "chips", "pit", "Nobody"):
            assert "not for the pit" in (await sign_in(name))["text"]["en"]
        ana, ben, cy = [await sign_in(name) for name in ("Ana", "Ben", "Cy")]
        assert not ana.rights.read_only
        floor.enrol({"Ana": "observer", "Cy": "accountant"})
        assert (sign_ins.find(ana.token).rights.read_only, sign_ins.find(ben.token)) == (True, None)
        assert sign_ins.find(cy.token)
        assert floor.perform(SuspensionOrder(person="Cy", suspended=True, reason="Inquiry").enter)
        assert sign_ins.find(cy.token) is None
        assert "suspended" in (await sign_in("Cy"))["text"]["en"]
        assert floor.perform(SuspensionOrder(person="Cy", suspended=False, reason="Cleared").enter)
        assert (await sign_in("Cy")).signature == "accountant/Cy"

    visiting(visit)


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
