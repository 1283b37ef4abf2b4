"""What can be wrong with a store, and which of SQLite's errors mean damage."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from troubleboard.errors import ExplainedError

_DAMAGE_CODES: Final = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_CONSTRAINT,
    sqlite3.SQLITE_TOOBIG,
)


class StoreError(ExplainedError):
    """A store that must not be used."""

    joint = ". "


class DamagedError(Exception):
    """The file is there, but it, or one `game` in it, is not as it was written."""

    def __init__(self, cause: object, game: int | None = None) -> None:
        super().__init__(cause)
        self.game = game


@contextmanager
def noticing_damage() -> Iterator[None]:
    """Any other sqlite3.Error is a disk that will not serve, and passes through."""
    try:
        yield
    except UnicodeError as error:  # SQLite's message quotes a damaged schema.
        raise DamagedError("its schema is not text") from error
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE_CODES:
            raise DamagedError(error) from error
        raise
