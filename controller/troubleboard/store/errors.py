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
    """The file, or a game in it, is not as it was written."""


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


@contextmanager
def disk_failure_explained(failure: str) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        raise StoreError(f"{failure}: {error.strerror}", "Run this with sudo.") from None
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise StoreError(f"{failure}: {cause}", "Check the card or disk, and its room.") from None


def loss_in_words(game: int, damaged_from: int) -> str:
    if damaged_from == 1:
        return f"game {game} is damaged from its start, and is lost"
    return f"game {game} was cut back to before event {damaged_from}, which was damaged"
