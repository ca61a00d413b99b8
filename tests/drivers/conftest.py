import pytest

from tests.drivers.bench import Reports


@pytest.fixture
def reports():
    return Reports()
