"""The daemon's own store: one owner at a time, and a fresh file when the old one is damaged."""

import logging
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Final

import msgspec

from troubleboard.game import events
from troubleboard.game.events import Event
from troubleboard.game.game import replay
from troubleboard.store.database import FILE_NAME, DamagedError, Database, Entry, StoreError
from troubleboard.table.memory import Memory

LOCK_NAME: Final = "daemon.lock"
WRITE_ERRORS: Final = (sqlite3.Error, OSError, StoreError, DamagedError)

_log = logging.getLogger(__name__)


class Store:
    """`entries` and `memory` are what is on disk: the last game, and the rest.

    Raises StoreError if the folder belongs to another daemon or a newer version. A disk that will
    not serve raises nothing here: `is_loaded` stays false until `load_late` succeeds. A store with
    no folder is in memory, and may be used again after `close`.
    """

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.entries: list[Entry] = []
        self.memory = Memory()
        self.is_loaded = False
        self._lock: sqlite3.Connection | None = None
        self._database: Database | None = None
        try:
            self._load()
        except StoreError:
            self.close()
            raise
        except WRITE_ERRORS as error:
            self._disconnect()
            _log.warning("Cannot use %s: %s. Games go unsaved until it can be.", folder, error)

    @property
    def history(self) -> tuple[Event, ...]:
        return tuple(entry.event for entry in self.entries)

    def load_late(self) -> None:
        """Raises one of WRITE_ERRORS."""
        with self._locked():
            self._load()

    def write(self, entries: Sequence[Entry], memory: Memory) -> None:
        """All or nothing. Raises one of WRITE_ERRORS."""
        with self._locked():
            try:
                self._append(entries, memory)
            except DamagedError as damage:
                self._move_aside(damage)
                self._append(entries, memory)
        self.memory = memory
        for entry in entries:
            if isinstance(entry.event, events.Started):
                self.entries = []
            self.entries.append(entry)

    def close(self) -> None:
        if self.folder:
            self._disconnect()
        if self._lock:
            self._lock.close()
            self._lock = None

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self._take_lock()
            yield
        except WRITE_ERRORS:
            # A connection opened on a read-only disk stays read-only, so the next try starts over.
            self._disconnect()
            raise

    def _load(self) -> None:
        with suppress(sqlite3.Error, OSError):
            self._take_lock()  # A read-only disk has no lock, but may still hold a game.
        try:
            database = self._connected()
            entries = database.entries(database.last_game())
            try:
                replay(entry.event for entry in entries)
                self.entries, self.memory = entries, _from_rows(database.memory())
            except (ValueError, TypeError, msgspec.DecodeError) as error:
                raise DamagedError(error) from error
        except DamagedError as damage:
            self._move_aside(damage)
            self._connected()
        self.is_loaded = True

    def _append(self, entries: Sequence[Entry], memory: Memory) -> None:
        database = self._connected()
        if database.last_game():
            database.write(entries, _as_rows(memory) if memory != self.memory else {})
        else:
            # The file may have replaced one that was damaged or deleted in mid-game.
            database.write([*self.entries, *entries], _as_rows(memory))

    def _connected(self) -> Database:
        if self._database is None:
            self._database = Database(self.folder / FILE_NAME if self.folder else None)
        return self._database

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _take_lock(self) -> None:
        """SQLite's own file lock works on every platform, and dies with the process."""
        if self._lock or self.folder is None:
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / LOCK_NAME
        if path.exists() and path.stat().st_size:
            path.write_bytes(b"")  # Nothing is ever written to it, so this is damage.
        lock = sqlite3.connect(path, timeout=0.2, check_same_thread=False)
        try:
            lock.execute("PRAGMA journal_mode = MEMORY")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            lock.close()
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise StoreError(
                    f"another troubleboard is using {self.folder}",
                    "Stop it first, or give this one its own --state-dir.",
                ) from None
            raise
        self._lock = lock

    def _move_aside(self, damage: DamagedError) -> None:
        self._disconnect()
        if self.folder is None:
            raise damage
        names = (self.folder / f"{FILE_NAME}.damaged-{number}" for number in count(1))
        aside = next(name for name in names if not name.exists())
        with suppress(FileNotFoundError):
            (self.folder / f"{FILE_NAME}-journal").rename(f"{aside}-journal")
        (self.folder / FILE_NAME).rename(aside)
        _log.warning(
            "The store is damaged (%s). It is kept as %s, and a new one begun.", damage, aside
        )


def _from_rows(rows: Mapping[str, str]) -> Memory:
    return msgspec.convert({key: msgspec.json.decode(rows[key]) for key in rows}, Memory)


def _as_rows(memory: Memory) -> dict[str, str]:
    fields = msgspec.structs.asdict(memory)
    return {key: msgspec.json.encode(value).decode() for key, value in fields.items()}
