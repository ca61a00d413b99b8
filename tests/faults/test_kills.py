import pytest

from tests.faults.kills import play_through_kills


@pytest.mark.parametrize("game", ["blackjack", "stud"])
def test_kills_at_random_instants_lose_change_and_double_nothing(tmp_path, mosquitto, game):
    rounds, _ = play_through_kills(tmp_path, mosquitto.port, game, kills=4, seed=2)
    assert rounds
