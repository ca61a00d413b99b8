import pytest

from tests.pit.day.casino import Casino


@pytest.fixture
def casino(tmp_path, place):
    with Casino(tmp_path, place) as made:
        yield made
