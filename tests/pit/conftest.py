import pytest

from tests.pit.floors import Floor
from tests.pit.stage import Stage


@pytest.fixture(params=["sqlite"])
def place(request, tmp_path):
    """Where an archive can be made, on each engine in turn."""
    return tmp_path / "archive.sqlite3"


@pytest.fixture
def floor(tmp_path, place):
    with Floor(tmp_path, place) as made:
        yield made


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with Stage(tmp_path_factory.mktemp("stage")) as made:
        yield made
