"""pytest loads this in every project that has troubleboard installed, so it imports nothing yet."""

from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from troubleboard.testing.table import Table


@pytest.fixture
def table() -> Iterator["Table"]:
    """A game of Trouble on the emulated board: four colours at Home, and red to pop."""
    from troubleboard.testing.table import Table

    with closing(Table()) as table:
        yield table
