"""Sensors and chip readers can be wired to every spot that a house's rules add, and to three-card poker's."""

import tomllib

import pytest
import tomli_w

from croupier.config.reading import ConfigError, load
from croupier.config.table import TableConfig
from croupier_drivers.simulated import SimulatedReaders
from tests.doctor.clinic import module
from tests.support.configs import sections

KEYED = {"keyed_bets": {"été": {"any": 4, "royal": "jackpot"}}}
TABLES = [
    ("blackjack", {"behind": 2, "dealer_bets": True} | KEYED, ["1.behind", "1.behind_2", "1.tip", "1.été"]),
    ("three_card", KEYED, ["1.ante", "1.pair_plus", "1.play", "1.été"]),
]
CHIP = 0xE004010000000001


def configure(clinic, game, rules, wiring):
    changes = {"table": {"seats": 1}, "rules": rules, "mqtt": clinic.mqtt}
    clinic.path.write_text(tomli_w.dumps(sections(game, sensors={"wiring": wiring}, readers=wiring, **changes)))
    (clinic.folder / "chips.csv").write_text(f"{CHIP:X},25\n")
    return load(clinic.path, TableConfig)


@pytest.mark.parametrize("lesson", ["--learn-wiring", "--learn-readers"])
@pytest.mark.parametrize(("game", "rules", "spots"), TABLES)
def test_a_lesson_learns_each_spot_and_the_config_takes_what_it_prints(clinic, game, rules, spots, lesson):
    config = configure(clinic, game, rules, [""])
    bus = clinic.bus(module(wiring=spots))
    readers = clinic.enter_context(SimulatedReaders(clinic.folder / "antennas", dict(enumerate(spots, 1))))

    def put(spot, on):
        bus.set(spot, on)
        readers.put(spot, [CHIP] * on)

    doctor = clinic.start(lesson)
    doctor.type()
    for spot in config.bet_spots():
        doctor.expect(f"Put a chip on {spot}.")
        if spot in spots:
            put(spot, True)
            doctor.expect("Take it off")
            put(spot, False)
        else:
            doctor.type()
    if lesson == "--learn-wiring":
        doctor.type("q")
    assert doctor.end() == 0
    assert '"1.été"' in doctor.said
    assert tomllib.loads("#" + doctor.said.split("\n#")[1])["wiring"] == spots
    wired = configure(clinic, game, rules, spots)
    assert list(wired.buses()[0].modules[0].wiring) == list(wired.reader_buses()[0].spots.values()) == spots


@pytest.mark.parametrize("spot", TABLES[0][2])
def test_a_spot_that_the_rules_do_not_offer_cannot_be_wired(clinic, spot):
    with pytest.raises(ConfigError, match=f"'{spot}' is no spot"):
        configure(clinic, "blackjack", {}, [spot])
