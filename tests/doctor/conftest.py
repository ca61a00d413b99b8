import pytest

from tests.doctor.clinic import Clinic
from tests.floor.guarded import Guarded
from tests.support.programs import find_program


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    if not find_program("mosquitto"):
        pytest.skip("needs mosquitto. On Debian: sudo apt install mosquitto")
    with Guarded(tmp_path_factory.mktemp("broker")) as broker:
        yield broker


@pytest.fixture
def clinic(tmp_path, broker):
    with Clinic(tmp_path, broker.mqtt) as clinic:
        yield clinic
