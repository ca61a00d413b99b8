import pytest

from tests.pit.floors import Floor
from tests.pit.stage import Stage


@pytest.fixture
def floor(tmp_path):
    with Floor(tmp_path) as made:
        yield made


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with Stage(tmp_path_factory.mktemp("stage")) as made:
        yield made
