"""The listener that writes to the store, and keeps trying while the disk fails."""

import logging
from collections.abc import Callable
from typing import Final

from troubleboard.game.events import Change
from troubleboard.store.rows import Entry
from troubleboard.store.store import WRITE_ERRORS, Store
from troubleboard.table.commands import Saved, SaveFailed, StoreOpened
from troubleboard.table.listener import Listener
from troubleboard.table.memory import Memory
from troubleboard.table.notices import Notice, Request, SaveWanted
from troubleboard.table.table import Command
from troubleboard.table.view import View

RETRY_SECONDS: Final = 1.0

_log = logging.getLogger(__name__)


class StoreListener(Listener):
    """Writes what the table asks. It owns the store: no other thread may touch that."""

    hears = (SaveWanted,)
    may_wait = is_essential = True

    def __init__(self, store: Store, send: Callable[[Command], None]) -> None:
        self._store, self._send = store, send
        self._unwritten: list[Entry[Change]] = []
        self._requests = 0
        self._latest = SaveWanted((), store.memory, store.is_loaded)
        self._stored_at_opening = Memory()
        self._has_work = self._is_failing = not store.is_loaded
        if self._is_failing:
            send(SaveFailed())

    def hear(self, notice: Notice | Request, view: View) -> None:
        if isinstance(notice, SaveWanted):
            self._unwritten += map(Entry.now, notice.events)
            self._latest, self._has_work = notice, True
            self._requests += 1

    def flush(self) -> float | None:
        if not self._has_work:
            return None
        try:
            self._write()
        except WRITE_ERRORS as error:
            if not self._is_failing:
                _log.warning("Cannot save: %s. Play goes on, and saving will catch up.", error)
                self._send(SaveFailed())
            self._is_failing = True
            return RETRY_SECONDS
        self._send(Saved(len(self._unwritten), self._requests))
        self._requests = 0
        self._unwritten, self._has_work, self._is_failing = [], False, False
        return None

    def close(self) -> None:
        self._store.close()

    def _write(self) -> None:
        store, memory = self._store, self._latest.memory
        if not store.is_loaded:
            store.load_late()
            self._stored_at_opening = store.memory
            self._send(StoreOpened(store.history, store.memory))
        if not self._latest.has_read_store:
            memory = memory.over(self._stored_at_opening)
        store.write(self._unwritten, memory)
