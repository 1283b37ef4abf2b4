"""Copies the store whenever a game ends, in a thread of its own, so that no write waits for it."""

import logging
import os
import sqlite3
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path
from threading import Event
from typing import BinaryIO, Final

from troubleboard.files import replacing
from troubleboard.game.events import Change
from troubleboard.game.game import Game, apply
from troubleboard.store import rows, schema
from troubleboard.store.errors import DamagedError, StoreError, noticing_damage
from troubleboard.store.reader import Reader, check_whole, has_ended, open_reader

_SECONDS_FOR_FIRST_FRAME: Final = 1.0
_LONGEST_PAUSE_SECONDS: Final = 60.0
# A write to the store waits for one step at most: a megabyte.
_PAGES_PER_STEP: Final = 256

_log = logging.getLogger(__name__)


class Snapshots:
    """Keeps a store's snapshot up to date. A snapshot that fails is logged, and raises nothing."""

    def __init__(self, path: Path) -> None:
        # What the last snapshot found wrong with the store, which is for its owner to repair.
        self.damage = ""
        self._path, self._snapshot = path, path.with_name(schema.SNAPSHOT_NAME)
        self._game: Game | None = None
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="snapshot")
        self._jobs: list[Future[None]] = []
        self._hurry = Event()  # It ends any pause of the job in hand.
        self._give_up = Event()

    def begin_at(self, games: Sequence[Game]) -> None:
        """Take up the game that the daemon resumes, given as it was after each event."""
        self._game = games[-1] if games else None

    def follow(self, changes: Iterable[Change]) -> None:
        """Take a snapshot if these changes, which are on disk, end a game."""
        with suppress(ValueError):
            for change in changes:
                before, self._game = self._game, apply(self._game, change)
                if _is_in_play(before) and not _is_in_play(self._game):
                    self._hurry.set()
                    self._order(delay=0)

    def review(self) -> None:
        """Catch up with a file that is new to the daemon. Another history's snapshot goes aside."""
        self.stop()
        try:
            with open_reader(self._path) as reader:
                is_behind, is_ours = self._is_behind(reader), reader.snapshot is not None
            if not is_ours and self._snapshot.is_file():
                aside = self._snapshot.replace(f"{self._snapshot}.old")
                _log.warning("The snapshot does not match the store, and is kept as %s.", aside)
            if is_behind:
                self._order(_SECONDS_FOR_FIRST_FRAME)
        except (sqlite3.Error, OSError, StoreError) as error:
            _log.warning("Cannot check the snapshot: %s.", error)

    def stop(self, patience: float = 0) -> None:
        """Give the snapshot in hand so many seconds to finish, and then give it up."""
        self._hurry.set()
        wait(self._jobs, patience)
        self._give_up.set()
        self._hurry.set()
        wait(self._jobs)
        self._hurry.clear()
        self._give_up.clear()
        self._jobs, self.damage = [], ""

    def _is_behind(self, reader: Reader) -> bool:
        """Whether the snapshot lacks the end of the current game, or of one of the last two."""
        last, current, _ = reader.head
        in_play = current if _is_in_play(self._game) else 0
        ended = rows.read_game_rows(reader.sql, "game IN (?, ?, ?)", last - 1, last, current)
        snapshot = reader.snapshot
        return any(
            not snapshot or rows.read_game_rows(snapshot.sql, "game = ?", row.game) != [row]
            for row in ended
            if row.game != in_play
        )

    def _order(self, delay: float) -> None:
        """A job that has yet to begin is cancelled, since this one will do its work."""
        self._jobs = [job for job in self._jobs if not (job.cancel() or job.done())]
        self._jobs.append(self._worker.submit(self._take, delay))

    def _take(self, delay: float) -> None:
        self._hurry.wait(delay)
        try:
            with (
                closing(schema.connect(self._path)) as store,
                replacing(self._snapshot) as draft,
                schema.connect_to_draft(draft, self._path) as copy,
                noticing_damage(),
            ):
                self._copy(store, copy, draft)
                copy.set_progress_handler(self._give_up.is_set, 100_000)
                check_whole(copy, self._path)
        except DamagedError as damage:
            self.damage = str(damage)
        except (sqlite3.Error, OSError, StoreError) as error:
            if not self._give_up.is_set():
                _log.warning("Cannot take a snapshot: %s. The next game's end tries again.", error)

    def _copy(self, store: sqlite3.Connection, copy: sqlite3.Connection, draft: BinaryIO) -> None:
        pages_copied, pause = 0, 0.5

        def between_steps(status: int, pages_left: int, pages: int) -> None:
            nonlocal pages_copied, pause
            os.fsync(draft.fileno())  # One great sync at the end would hold up the store's own.
            if status == sqlite3.SQLITE_OK and pages - pages_left <= pages_copied:
                # A write has made SQLite begin again. Wait for a lull, and spare the card.
                self._hurry.wait(pause)
                self._hurry.clear()
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
            pages_copied = pages - pages_left
            if self._give_up.is_set():
                raise InterruptedError

        copy.execute("PRAGMA synchronous = OFF")  # It would sync while it has the store locked.
        store.backup(copy, pages=_PAGES_PER_STEP, progress=between_steps)


def _is_in_play(game: Game | None) -> bool:
    return game is not None and not has_ended(game)
