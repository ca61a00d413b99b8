import pytest

from tests.pit.floors import Floor


@pytest.fixture
def floor(tmp_path):
    with Floor(tmp_path) as made:
        yield made
