"""The daemon's own store: one owner, writes that are safe to repeat, and repair after damage."""

import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final

from troubleboard.game import events
from troubleboard.game.events import Change, Event
from troubleboard.game.game import history_after
from troubleboard.store.database import Database
from troubleboard.store.errors import DamagedError, StoreError
from troubleboard.store.lock import LOCK_NAME, lock_folder
from troubleboard.store.memory_rows import as_rows
from troubleboard.store.rebuilding import rebuild
from troubleboard.store.rows import Entry
from troubleboard.store.schema import FILE_NAME, FORMAT_VERSION
from troubleboard.store.survey import Survey, survey
from troubleboard.table.memory import Memory

__all__ = ["LOCK_NAME", "WRITE_ERRORS", "Store"]

WRITE_ERRORS: Final = (sqlite3.Error, OSError, StoreError, DamagedError)

_log = logging.getLogger(__name__)


class Store:
    """`entries` and `memory` are what is on disk: the current game, and the rest.

    Raises StoreError if the folder belongs to another daemon or a newer version. A disk that will
    not serve raises nothing here: `is_loaded` stays false until `load_late` succeeds. A store with
    no folder is in memory, and may be used again after `close`.
    """

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.entries: list[Entry[Event]] = []
        self.memory = Memory()
        self.is_loaded = False
        self._path = folder / FILE_NAME if folder else None
        self._lock: sqlite3.Connection | None = None
        self._database: Database | None = None
        self._revision = 0
        # Of a write that raised: the entries known to be on disk, and those that may be.
        self._landed: list[Entry[Change]] = []
        self._in_doubt: list[Entry[Change]] = []
        self._last_damage = ""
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

    def write(self, entries: Sequence[Entry[Change]], memory: Memory) -> None:
        """All or nothing. Raises one of WRITE_ERRORS, and may have written all even so.

        After an error, call it again with the same entries and any more. None is stored twice.
        """
        with self._locked():
            try:
                self._append(entries, memory)
            except DamagedError:
                self._disconnect()  # It may have been one failed read.
                try:
                    self._append(entries, memory)
                except DamagedError as damage:
                    self._rebuild(damage)
                    self._append(entries, memory)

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
        if self._path and self._path.exists():
            self._take_up(survey(self._path))
        else:
            self._connected()
        self.is_loaded = True

    def _take_up(self, found: Survey) -> None:
        self.entries, self.memory = found.entries, found.memory
        if found.damage:
            self._report(found.damage)
        if self._lock and (found.damage or found.version < FORMAT_VERSION):
            try:
                self._rebuild(DamagedError(found.damage) if found.damage else None)
            except WRITE_ERRORS as error:
                _log.warning("Cannot renew %s: %s. The next write tries again.", self._path, error)

    def _append(self, entries: Sequence[Entry[Change]], memory: Memory) -> None:
        if self._database and not self._database.is_as_left():
            self._disconnect()
        database = self._connected()
        landed = [entry.event for entry in self._landed]
        is_repeat = [entry.event for entry in entries[: len(landed)]] == landed
        if not is_repeat:
            self._landed = []
        self._in_doubt = list(entries[len(self._landed) :])
        # A file with no games has replaced one that was deleted in mid-game.
        missing = [] if database.reader().head.last_game else self.entries
        self._revision = database.write([*missing, *self._in_doubt], as_rows(memory))
        self.entries = self._entries_after(self._in_doubt)
        self.memory, self._landed, self._in_doubt, self._last_damage = memory, [], [], ""

    def _entries_after(self, changes: Sequence[Entry[Change]]) -> list[Entry[Event]]:
        entries = list(self.entries)
        for at, change in changes:
            if isinstance(change, events.Started | events.Reopened):
                entries = []
            entries += [Entry(at, event) for event in history_after((), change)]
        return entries

    def _connected(self) -> Database:
        if self._database is None:
            if self._path:
                found = survey(self._path)
                self._settle_doubt(found)
                if found.damage:
                    raise DamagedError(found.damage)
                is_another = found.head.last_game and self.entries and not found.holds(self.entries)
                if is_another or found.version < FORMAT_VERSION:
                    self._rebuild(None)
                    if is_another:
                        _log.warning(
                            "The store was replaced. The game on the board is added to it."
                        )
                    return self._connected()
            self._database = Database(self._path)
        return self._database

    def _settle_doubt(self, found: Survey) -> None:
        """A commit can fail in its last sync, when it has already taken effect."""
        after = self._entries_after(self._in_doubt)
        if found.head.revision > self._revision and (found.damage or found.holds(after)):
            self.entries = after
            self._landed += self._in_doubt
        self._revision, self._in_doubt = found.head.revision, []

    def _rebuild(self, damage: DamagedError | None) -> None:
        self._disconnect()
        if self._path is None:
            raise damage or DamagedError("it cannot be rebuilt")
        if damage:
            self._report(str(damage))
        self._settle_doubt(survey(self._path))
        rebuild(self._path, self.entries, self.memory, damage)

    def _report(self, damage: str) -> None:
        if damage != self._last_damage:
            _log.warning("The store is damaged (%s). Suspect the card or the supply.", damage)
        self._last_damage = damage

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    def _take_lock(self) -> None:
        if self._lock is None and self.folder:
            self._lock = lock_folder(self.folder)
