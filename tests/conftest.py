"""Fixtures for the whole suite, and the rule on programs that may be missing."""

import gc

import pytest
from hypothesis import HealthCheck, settings

from tests.support import warm_start
from tests.support.browser import one_chromium
from tests.support.mosquitto import Mosquitto
from tests.support.postgres import Postgres
from tests.support.programs import find_program
from tests.support.virtual import VirtualTable

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")

# Python's own threshold has it look for cycles after every 700 new objects, which takes a twentieth of a worker's time.
gc.set_threshold(50_000)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.get_closest_marker("longest"))


def pytest_collection_finish():
    gc.freeze()  # The modules and tests that have been loaded stay for good, so no collection need scan them.


def pytest_runtest_setup(item):
    needed = {marker.args[0] for marker in item.iter_markers("needs")}
    needed |= {"initdb"} if "postgres" in item.fixturenames else set()
    for program in needed | ({"mosquitto"} & set(item.fixturenames)):
        if not find_program(program):
            package = {
                "initdb": "postgresql",
                "systemd-analyze": "systemd",
                "udevadm": "udev",
                "mosquitto_passwd": "mosquitto",
            }.get(program, program)
            pytest.skip(f"needs {program}. On Debian: sudo apt install {package}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session", autouse=True)
def warm_starts():
    with warm_start.allowed():
        yield


@pytest.fixture(scope="session", autouse=True)
def shared_chromium():
    with one_chromium():
        yield


@pytest.fixture(scope="session", autouse=True)
def keeps_its_core():
    """An outbox gives way to its broker after each input. Here it would give way to the other workers."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("os.sched_yield", lambda: None)
        yield


@pytest.fixture
def mosquitto(tmp_path):
    with Mosquitto(tmp_path / "mosquitto") as broker:
        yield broker


@pytest.fixture(scope="session")
def postgres():
    """One server for each worker. A test that stops it has it started again by `database`."""
    with Postgres(quick_sign_in=True) as server:
        yield server


@pytest.fixture
def database(postgres):
    """An empty one, as a `Server`."""
    with postgres.database() as made:
        yield made


@pytest.fixture
def make_table(tmp_path):
    """Makes tables on virtual time. Takes a game, and changes to each section of the config."""
    made = []

    def make(game="blackjack", **changes):
        made.append(VirtualTable(tmp_path / f"table-{len(made)}.sqlite3", game, **changes))
        return made[-1]

    yield make
    for table in made:
        table.close()


@pytest.fixture
def table(make_table):
    return make_table()


@pytest.fixture
def stud(make_table):
    return make_table("stud", rules={"deal": "packets"})


@pytest.fixture
def patient_daemon(monkeypatch):
    """For a daemon inside the test's own process, which a busy machine can stop for the second that holds a round."""
    monkeypatch.setattr("croupier_drivers.ports.pulse._STALL_S", 60)
