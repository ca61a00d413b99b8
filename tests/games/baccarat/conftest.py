import pytest

from tests.games.baccarat.angel_eye import AngelEye


@pytest.fixture
def open_table(make_table, caplog):
    """Gives a table with 100 on the player at seat 1, and its Angel Eye shoe."""
    tables = []

    def open_(*, sensors=False, **rules):
        tables.append(table := make_table("baccarat", rules={"burn": 0} | rules, sensors=sensors))
        table.bet(1, 100)
        return table, AngelEye(table)

    yield open_
    for table in tables:
        table.restart()  # Whatever was done, the journal replays as it was recorded.
    assert not caplog.records
