import gc
import logging
import os
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
# Containers often set this, and each program that a test starts would compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="run the sampled tests in full")


def pytest_collection_modifyitems(items):
    if os.name != "posix":
        for item in items:
            if item.get_closest_marker("posix"):
                item.add_marker(pytest.mark.skip(reason="needs POSIX"))


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("TROUBLE_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("TROUBLE_NO_SKIPS is set, and tests were skipped")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def _log_levels_as_at_start():
    """Commands that run in this process set them."""
    for name in ("troubleboard", "troubleboard.host.log"):
        logging.getLogger(name).setLevel(logging.NOTSET)


@pytest.fixture(autouse=True, scope="session")
def _no_sound_in_the_room(tmp_path_factory):
    """ALSA knows no device, and nothing is cached among the developer's own files."""
    folder = tmp_path_factory.mktemp("sound")
    (folder / "alsa.conf").touch()
    with patch.dict(
        os.environ, ALSA_CONFIG_PATH=str(folder / "alsa.conf"), CACHE_DIRECTORY=str(folder)
    ):
        yield


@pytest.fixture
def thorough(request):
    return request.config.getoption("--thorough")


def pytest_collection_finish():
    """Otherwise the collector would search all the imports and tests again and again."""
    gc.freeze()
    gc.set_threshold(20_000)
