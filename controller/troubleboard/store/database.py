"""The SQLite file: its format, and what is read from it and written to it."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Final, NamedTuple

import msgspec

from troubleboard.errors import ExplainedError
from troubleboard.game import events
from troubleboard.game.events import Event

FILE_NAME: Final = "games.sqlite3"
FORMAT_VERSION: Final = 1
APPLICATION_ID: Final = int.from_bytes(b"Trbl")

_SCHEMA: Final = f"""
BEGIN IMMEDIATE;
CREATE TABLE events (
    game INTEGER NOT NULL,
    number INTEGER NOT NULL,
    at TEXT NOT NULL,
    event TEXT NOT NULL,
    PRIMARY KEY (game, number)
) WITHOUT ROWID;
CREATE TABLE memory (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""
_DAMAGE_CODES: Final = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class StoreError(ExplainedError):
    """A store that must not be used."""

    joint = ". "


class DamagedError(Exception):
    """The file is there, but is not a store that can be read."""


class Entry(NamedTuple):
    """An event, and the wall clock's time. A Pi has no battery clock, so that is only a label."""

    at: str
    event: Event

    @classmethod
    def now(cls, event: Event) -> "Entry":
        return cls(datetime.now(UTC).isoformat(timespec="seconds"), event)


@contextmanager
def _noticing_damage() -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, UnicodeError, TypeError) as error:
        raise DamagedError(error) from error
    except sqlite3.DatabaseError as error:
        # An error with no code is Python's own, for text that is not UTF-8.
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE_CODES:
            raise DamagedError(error) from error
        raise


class Database:
    """Raises DamagedError for a bad file, and sqlite3.Error for a disk that will not serve."""

    def __init__(self, path: Path | None, create: bool = True) -> None:
        """With no path, the store is in memory."""
        mode = "rwc" if create else "rw"
        address = f"{path.resolve().as_uri()}?mode={mode}" if path else ":memory:"
        self._sql = sqlite3.connect(address, uri=True, check_same_thread=False)
        try:
            with _noticing_damage():
                self._check_format(path, create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._sql.close()

    def last_game(self) -> int:
        """The newest game's number, or 0. Games are numbered from 1 without gaps."""
        with _noticing_damage():
            return int(self._sql.execute("SELECT max(game) FROM events").fetchone()[0] or 0)

    def entries(self, game: int) -> list[Entry]:
        query = "SELECT at, event FROM events WHERE game = ? ORDER BY number"
        with _noticing_damage():
            rows = self._sql.execute(query, (game,)).fetchall()
            return [Entry(str(at), _decoder.decode(event)) for at, event in rows]

    def memory(self) -> dict[str, str]:
        with _noticing_damage():
            return dict(self._sql.execute("SELECT key, value FROM memory").fetchall())

    def write(self, entries: Iterable[Entry], memory: Mapping[str, str]) -> None:
        """Append in one transaction. A Started event opens the next game."""
        last = "SELECT game, number FROM events ORDER BY game DESC, number DESC LIMIT 1"
        with _noticing_damage(), self._sql:
            game, number = self._sql.execute(last).fetchone() or (0, 0)
            for at, event in entries:
                is_new = isinstance(event, events.Started)
                game, number = (game + 1, 1) if is_new else (game, number + 1)
                row = (game, number, at, msgspec.json.encode(event).decode())
                self._sql.execute("INSERT INTO events VALUES (?, ?, ?, ?)", row)
            self._sql.executemany("INSERT OR REPLACE INTO memory VALUES (?, ?)", memory.items())

    def _check_format(self, path: Path | None, create: bool) -> None:
        (version,) = self._sql.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise StoreError(
                f"{path} was written by a newer troubleboard (format {version}; this one reads "
                f"{FORMAT_VERSION}) and is left untouched",
                "Upgrade, or use another --state-dir.",
            )
        # EXTRA is FULL, and also syncs the folder once the journal is gone.
        self._sql.execute("PRAGMA synchronous = EXTRA")
        if self._sql.execute("SELECT 1 FROM sqlite_master").fetchone() is None:
            if not create:
                self._sql.close()
                self._sql = sqlite3.connect(":memory:", check_same_thread=False)
            self._sql.executescript(_SCHEMA)
        elif self._sql.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise DamagedError("it is not a troubleboard store")


_decoder: Final[msgspec.json.Decoder[Event]] = msgspec.json.Decoder(Event)
