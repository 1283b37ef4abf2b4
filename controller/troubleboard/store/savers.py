"""Getting events to the store without making the scan loop wait."""

import logging
import threading
from collections.abc import Iterable
from typing import Final, NamedTuple

from troubleboard.game.events import Event
from troubleboard.store.database import Entry
from troubleboard.store.store import WRITE_ERRORS, Memory, Store

RETRY_SECONDS: Final = 1.0

_log = logging.getLogger(__name__)


class Progress(NamedTuple):
    """How many of the events ever submitted are on disk, and whether the last write failed."""

    saved: int
    failing: bool


class Saver:
    """Writes at once, in the caller's thread: for a virtual clock."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.progress = Progress(0, failing=not store.is_open)
        self._backlog: list[Entry] = []
        self._memory = store.memory

    def submit(self, happened: Iterable[Event], memory: Memory) -> None:
        self._backlog.extend(map(Entry.now, happened))
        self._memory = memory
        self._submitted()

    def close(self, finish: bool = True) -> None:
        """Without `finish`, what is unwritten is dropped, as in a power cut."""

    def _submitted(self) -> None:
        self._write()

    def _write(self) -> None:
        entries = self._backlog[:]
        try:
            self.store.write(entries, self._memory)
        except WRITE_ERRORS as error:
            if not self.progress.failing:
                _log.warning("Cannot save: %s. Play goes on, and saving will catch up.", error)
            self.progress = Progress(self.progress.saved, failing=True)
        else:
            del self._backlog[: len(entries)]
            self.progress = Progress(self.progress.saved + len(entries), failing=False)


class ThreadedSaver(Saver):
    """Writes in its own thread, and keeps trying while the disk fails. It owns its store."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._has_work = threading.Event()
        self._closing = False
        self._finishing = False
        self._thread = threading.Thread(target=self._run, name="store", daemon=True)
        self._thread.start()

    def close(self, finish: bool = True) -> None:
        self._finishing, self._closing = finish, True
        self._has_work.set()
        self._thread.join()
        self.store.close()

    def _submitted(self) -> None:
        self._has_work.set()

    def _run(self) -> None:
        while not self._closing:
            self._has_work.wait(RETRY_SECONDS if self.progress.failing else None)
            self._has_work.clear()
            if not self._closing:
                self._write()
        if self._finishing and (self._backlog or self._memory != self.store.memory):
            self._write()
