"""The daemon's own store: one owner, writes that are safe to repeat, and repair after damage."""

import logging
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Final

from troubleboard.game import events
from troubleboard.game.events import Change, Event
from troubleboard.game.game import history_after
from troubleboard.store import schema
from troubleboard.store.errors import DamagedError, StoreError
from troubleboard.store.folder import take_lock
from troubleboard.store.reader import Remains, open_reader
from troubleboard.store.renewing import create_or_migrate, repair
from troubleboard.store.rows import Entry, Head
from troubleboard.store.snapshots import Snapshots
from troubleboard.store.writing import append, transaction
from troubleboard.table.memory import Memory

if TYPE_CHECKING:
    from filelock import BaseFileLock

WRITE_ERRORS: Final = (sqlite3.Error, OSError, StoreError, DamagedError)

_SECONDS_FOR_LAST_SNAPSHOT: Final = 2.0

_log = logging.getLogger(__name__)


class Store:
    """Keeps the games and the memory. `history` and `memory` are what is on disk.

    Raises StoreError if the folder belongs to another daemon or a newer version. A disk that will
    not serve raises nothing here: `is_loaded` stays false until `load_late` succeeds. A store with
    no folder keeps only the current game and the memory, and may be used again after `close`.
    """

    def __init__(self, folder: Path | None) -> None:
        self.memory = Memory()
        self.is_loaded = folder is None
        self._entries: list[Entry[Event]] = []
        self._is_on_disk = folder is not None
        self._path = (folder or Path()) / schema.FILE_NAME
        self._lock: BaseFileLock | None = None
        self._snapshots = Snapshots(self._path)
        self._is_snapshot_reviewed = False
        self._head = Head()  # as the file was last seen
        # Of a write that raised: the entries known to be on disk, and those that may be.
        self._landed: list[Entry[Change]] = []
        self._in_doubt: list[Entry[Change]] = []
        self._last_damage = ""
        try:
            self.load_late()
        except StoreError:
            self.close()
            raise
        except WRITE_ERRORS as error:
            _log.warning("Cannot use %s: %s. Games go unsaved until it can be.", folder, error)

    @property
    def history(self) -> tuple[Event, ...]:
        return tuple(entry.event for entry in self._entries)

    def load_late(self) -> None:
        """Read the current game and the memory, if that is yet to do. Raises WRITE_ERRORS."""
        if self.is_loaded:
            return
        try:
            self._take_lock()
            create_or_migrate(self._path)
        except (sqlite3.Error, OSError) as error:
            if not self._path.exists():
                raise
            _log.warning("Cannot write to %s: %s. It is only read for now.", self._path, error)
        with open_reader(self._path) as reader:
            current, games = reader.current()
            damage, memory, head = reader.check_at_start(current), reader.memory(), reader.head
        if damage:
            schema.check_disk_answers(self._path)
        self._entries, self.memory, self._head = current.entries, memory, head
        self._snapshots.begin_at(games)
        self.is_loaded = True
        try:
            if damage:
                self._repair(damage)
        except (sqlite3.Error, OSError) as error:
            _log.warning("Cannot repair %s: %s. The next write tries again.", self._path, error)
        else:
            self._review_snapshot()

    def write(self, entries: Sequence[Entry[Change]], memory: Memory) -> None:
        """Store all or nothing. Raises one of WRITE_ERRORS, and may have stored all even so.

        After an error, call it again with the same entries and any more. None is stored twice.
        """
        if not self._is_on_disk:
            self._entries, self.memory = _entries_after(self._entries, entries), memory
            return
        self._take_lock()
        if self._snapshots.damage:
            self._repair(self._snapshots.damage)
        try:
            self._commit(entries, memory)
        except DamagedError:
            create_or_migrate(self._path)  # It may have been deleted, or replaced by a backup.
            try:
                self._commit(entries, memory)  # Or it may have been one failed read.
            except DamagedError as damage:
                self._repair(str(damage))
                self._commit(entries, memory)
        self._review_snapshot()

    def close(self) -> None:
        self._snapshots.stop(_SECONDS_FOR_LAST_SNAPSHOT)
        if self._lock:
            self._lock.release()
            self._lock = None

    def _commit(self, entries: Sequence[Entry[Change]], memory: Memory) -> None:
        with transaction(self._path) as reader:
            stored = reader.game(reader.head.current_game)
            if damage := reader.check_current(stored):
                raise DamagedError(damage)
            self._settle_doubt(reader.head, stored)
            landed = [entry.event for entry in self._landed]
            if [entry.event for entry in entries[: len(landed)]] != landed:
                self._landed = []
            self._in_doubt = list(entries[len(self._landed) :])
            kept = len(stored.entries) if stored.is_start_of(self._entries) else 0
            if missing := self._entries[kept:]:
                self._is_snapshot_reviewed = False
            head = append(reader, [*missing, *self._in_doubt], memory)
        if missing:
            _log.warning("The store was replaced. The game on the board is added to it.")
        self._take_as_stored(head)
        self.memory, self._landed, self._last_damage = memory, [], ""

    def _settle_doubt(self, head: Head, stored: Remains) -> None:
        """Find whether a write that raised took effect, as it has if only its last sync failed."""
        after = _entries_after(self._entries, self._in_doubt)
        if self._in_doubt and head.revision > self._head.revision and stored.is_start_of(after):
            self._landed += self._in_doubt
            self._take_as_stored(head)
        elif head != self._head:
            self._head, self._is_snapshot_reviewed = head, False

    def _take_as_stored(self, head: Head) -> None:
        self._snapshots.follow(entry.event for entry in self._in_doubt)
        self._entries = _entries_after(self._entries, self._in_doubt)
        self._head, self._in_doubt = head, []

    def _repair(self, damage: str) -> None:
        if damage != self._last_damage:
            _log.warning("The store is damaged (%s). Suspect the card or the supply.", damage)
        self._last_damage, self._is_snapshot_reviewed = damage, False
        self._take_lock()
        self._snapshots.stop()
        repair(self._path, self._entries, self.memory)

    def _review_snapshot(self) -> None:
        if self._lock and not self._is_snapshot_reviewed:
            self._snapshots.review()
            self._is_snapshot_reviewed = True

    def _take_lock(self) -> None:
        self._lock = self._lock or take_lock(self._path.parent)


def _entries_after(
    before: Sequence[Entry[Event]], changes: Sequence[Entry[Change]]
) -> list[Entry[Event]]:
    entries = list(before)
    for at, change in changes:
        if isinstance(change, events.Started | events.Reopened):
            entries = []
        entries += [Entry(at, event) for event in history_after((), change)]
    return entries
