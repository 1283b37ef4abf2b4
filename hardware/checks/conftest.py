"""Checks that need the design tools. `bash .ci/hardware.sh` runs them."""

from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


def pytest_addoption(parser):
    parser.addoption("--regenerated", type=Path, help="where hardware/regenerate has just written")


@pytest.fixture(scope="session")
def checkout():
    return CHECKOUT


@pytest.fixture(scope="session")
def files():
    return CHECKOUT / "hardware/files"


@pytest.fixture(scope="session")
def guide():
    return " ".join((CHECKOUT / "docs/testing.md").read_text(encoding="utf-8").split())


@pytest.fixture(scope="session")
def regenerated(request):
    return request.config.getoption("--regenerated") or pytest.fail("give --regenerated=FOLDER")
