"""A shoe that plays the game itself."""

import pytest
from pydantic import ValidationError

from croupier.config.table import TableConfig
from croupier.table.inputs import CardRead, NoRead, ShoeResult
from croupier_drivers.angeleye import AngelEyeCodec
from croupier_drivers.link import Port
from croupier_drivers.simulated import SimulatedShoe
from tests.support.configs import sections

NATURAL = [
    CardRead(card, said=place) for card, place in zip(("4S", "5C", "4D", "2H"), ("player", "banker") * 2, strict=True)
]
AS_OURS = ShoeResult("player", ("player",))


@pytest.mark.parametrize(
    ("happenings", "alarms"),
    [
        pytest.param([*NATURAL, AS_OURS], [], id="the same"),
        pytest.param([*NATURAL, ShoeResult("banker", ("player",))], ["shoe_disagrees"], id="another winner"),
        pytest.param([*NATURAL, ShoeResult("player", ())], ["shoe_disagrees"], id="no pair"),
        pytest.param([*NATURAL[:3], AS_OURS], ["shoe_disagrees"], id="a card still awaited"),
        pytest.param([*NATURAL[1:], NATURAL[0], AS_OURS], ["shoe_disagrees"], id="other places, once"),
        pytest.param([*NATURAL, *NATURAL, ShoeResult("tie", ())], ["unexpected_card"], id="a round set aside"),
    ],
)
def test_its_places_and_result_are_compared_with_ours(make_table, caplog, happenings, alarms):
    table = make_table("baccarat")
    for happened in happenings:
        table.feed(happened)
    assert table.alarms == alarms
    table.restart()
    assert not caplog.records


@pytest.mark.parametrize(("keyed", "alarms"), [("2H", []), ("4H", ["shoe_disagrees"])])
def test_a_held_round_is_compared_once_it_is_settled(make_table, keyed, alarms):
    table = make_table("baccarat")
    for happened in (*NATURAL[:3], NoRead("damaged"), AS_OURS):
        table.feed(happened)
    table.do("key_card", card=keyed)
    assert table.alarms == ["unreadable_card", *alarms]


def test_it_is_for_baccarat_alone_at_its_own_baud_rate():
    assert TableConfig.model_validate(sections("baccarat", shoe={"protocol": "angeleye"})).shoe.baud == 4800
    with pytest.raises(ValidationError, match=r"angeleye.*baccarat"):
        TableConfig.model_validate(sections("blackjack", shoe={"protocol": "angeleye"}))


def test_the_simulated_shoe_speaks_it_over_a_pty(tmp_path):
    codec, readings = AngelEyeCodec(), []
    with SimulatedShoe(tmp_path / "shoe", "angeleye") as shoe, Port(str(tmp_path / "shoe"), 4800) as port:
        shoe.draw("TD")
        shoe.draw("TD")
        shoe.misread()
        while len(readings) < 3 and (data := port.read(5)):
            readings += codec.feed(data)
    assert [getattr(reading, "card", "?") for reading in readings] == ["TD", "TD", "?"]
