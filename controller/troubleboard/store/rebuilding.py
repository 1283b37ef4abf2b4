"""Carries all that can be read into a new file, which then takes the old one's name.

That is both the repair of a damaged file and the migration of an old one. The old file is never
written to, and one rename swaps the two, so a kill at any moment leaves one of them whole.
"""

import errno
import logging
import os
import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from troubleboard.game.events import Event
from troubleboard.store import rows, schema
from troubleboard.store.errors import DamagedError
from troubleboard.store.header import Header
from troubleboard.store.memory_rows import as_rows, write_memory
from troubleboard.store.opening import open_reader
from troubleboard.store.reader import Reader, Remains
from troubleboard.store.rows import Entry, GameRow, Head
from troubleboard.store.survey import loss_in_words
from troubleboard.table.memory import Memory

_log = logging.getLogger(__name__)


def rebuild(
    path: Path, current: Sequence[Entry[Event]], memory: Memory, damage: DamagedError | None
) -> None:
    """`current` and `memory` are the daemon's own, and make good whatever the file has lost."""
    _check_room(path)
    new = path.with_name(f"{path.name}.new")
    new.unlink(missing_ok=True)
    try:
        with open_reader(path) as reader, closing(schema.connect(new, "rwc")) as sql:
            sql.execute("PRAGMA journal_mode = OFF")
            sql.execute("PRAGMA synchronous = FULL")
            sql.execute("PRAGMA secure_delete = ON")
            schema.create_tables(sql)
            is_whole = _carry_games(reader, sql, current, damage.game if damage else None)
            write_memory(sql, as_rows(memory))
            sql.commit()
        Header.read(path)  # To SQLite, a disk that has stopped answering looks like damage.
        _copy_permissions(path, new)
        if damage or not is_whole:
            _log.warning("The damaged store is kept as %s.", _keep(path))
        _journal(path).unlink(missing_ok=True)
        new.replace(path)
        _sync(path.parent)
    finally:
        with suppress(OSError):
            new.unlink(missing_ok=True)


def _check_room(path: Path) -> None:
    """The daemon tries again each second, and must not wear out the card in failing."""
    with path.open("r+b"):
        if shutil.disk_usage(path.parent).free < 1.25 * path.stat().st_size:
            raise OSError(errno.ENOSPC, f"there is no room for a new copy of {path}")


def _carry_games(
    reader: Reader, sql: sqlite3.Connection, current: Sequence[Entry[Event]], suspect: int | None
) -> bool:
    """Returns whether every row of the old file was carried."""
    last, current_game, revision, _ = reader.head
    is_whole, is_current_carried, carried = True, not current, 0
    for game in range(1, last + 1):
        remains = reader.game(game)
        if game in (current_game, suspect):
            remains, _ = remains.replayed()
        is_whole, carried = is_whole and remains.is_sound, carried + len(remains.entries)
        if game == current_game and (completed := _completed(remains, current)):
            remains, is_current_carried = completed, True
        if remains.is_cut:
            _log.warning("In the store, %s.", loss_in_words(game, remains.damaged_from))
        written = revision + 1 if game == current_game else remains.row.revision
        _write_game(sql, GameRow(game, 0, remains.damaged_from, written), remains.entries)
    if not is_current_carried:
        last = current_game = last + 1
        _write_game(sql, GameRow(last, revision=revision + 1), current)
    rows.write_head(sql, Head(last, current_game, revision + 1))
    return is_whole and carried == reader.count_events() and reader.is_well_formed


def _completed(remains: Remains, current: Sequence[Entry[Event]]) -> Remains | None:
    """With the events that the file has lost; None if the file's game is another one."""
    kept = len(remains.entries)
    if remains.history != tuple(entry.event for entry in current[:kept]):
        return None
    if kept == len(current):
        return remains
    return remains._replace(entries=[*remains.entries, *current[kept:]], is_cut=False)


def _write_game(sql: sqlite3.Connection, row: GameRow, entries: Sequence[Entry[Event]]) -> None:
    rows.write_events(sql, row.game, 1, entries)
    rows.write_game_row(sql, row._replace(events=len(entries)))


def _copy_permissions(old: Path, new: Path) -> None:
    """A start under sudo must not leave the service a file that it cannot write."""
    with suppress(OSError):
        shutil.copymode(old, new)
    if os.name == "posix":
        with suppress(OSError):
            os.chown(new, old.stat().st_uid, old.stat().st_gid)


def _keep(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    aside = next(name for name in names if not name.exists() or name.samefile(path))
    if not aside.exists():
        try:
            aside.hardlink_to(path)
        except OSError:
            shutil.copyfile(path, aside)
            _sync(aside)
    with suppress(FileNotFoundError):
        _journal(path).rename(_journal(aside))
    _sync(path.parent)
    return aside


def _journal(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def _sync(path: Path) -> None:
    if os.name == "posix":
        handle = os.open(path, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
