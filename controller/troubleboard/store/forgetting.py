"""Changing the past: deleting games and renaming players, in the store and every copy beside it.

Each function needs the folder's lock, and raises StoreError, sqlite3.Error and OSError. The store
is changed last, so that what a power cut leaves half done can be asked for again.
"""

import mmap
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Final

import msgspec
from msgspec.structs import replace

from troubleboard.game.events import Event, Seated
from troubleboard.store import rows, schema
from troubleboard.store.errors import DamagedError, StoreError, noticing_damage
from troubleboard.store.folder import (
    CRASH_REPORT_NAME,
    drop_transfers,
    drop_what_is_derived,
    stores_set_aside,
)
from troubleboard.store.games import StoredGames
from troubleboard.store.reader import Reader, check_whole, open_reader
from troubleboard.store.renewing import make_whole
from troubleboard.store.rows import Entry, Head

_SEATINGS: Final = """SELECT * FROM events WHERE event LIKE '{"event":"seated"%'"""
_RENUMBER: Final = """UPDATE events SET game = game - 1,
    checksum = checksum(game - 1, number, at, event) WHERE game = ?"""

_Edit = Callable[[Reader], None]


class ChangedError(Exception):
    """The game or the player that was meant is no longer there."""


def delete_game(folder: Path, number: int, started: str | None) -> None:
    """The later games move up. `started` is the game's, or None if it is too damaged to tell."""
    store = folder / schema.FILE_NAME
    make_whole(store)
    with open_reader(store) as reader:
        if not 1 <= number <= reader.head.last_game or _start_of(reader, number) != started:
            raise ChangedError
        entries = reader.game(number).entries
    for copy in stores_set_aside(folder) if entries else ():
        is_edited = _edit_if_whole(copy, partial(_delete_copies_of, entries))
        if not is_edited and _holds(copy, entries[0].at):
            copy.unlink()
    _edit_store(folder, partial(_delete, number))


def delete_all_games(folder: Path) -> None:
    make_whole(folder / schema.FILE_NAME)
    for copy in stores_set_aside(folder):
        copy.unlink()
    _edit_store(folder, _delete_all)


def rename_player(folder: Path, old: str, new: str) -> None:
    """To take another player's name is to merge with that player."""
    store = folder / schema.FILE_NAME
    make_whole(store)
    with open_reader(store) as reader:
        spellings = _spellings_of(old, [seated for _, seated in _seatings(reader.sql)])
    if not spellings:
        raise ChangedError
    rename = partial(_rename, dict.fromkeys(spellings, new))
    for copy in stores_set_aside(folder):
        _edit_if_whole(copy, rename)
    _edit_store(folder, rename)


def _start_of(reader: Reader, number: int) -> str | None:
    try:
        return StoredGames(reader).game(number).entries[0].at
    except DamagedError:
        return None


def _edit_store(folder: Path, edit: _Edit) -> None:
    drop_transfers(folder)
    for report in folder.glob(CRASH_REPORT_NAME.format("*")):
        report.unlink()
    drop_what_is_derived(folder)
    with _editing(folder / schema.FILE_NAME) as reader:
        edit(reader)


def _edit_if_whole(path: Path, edit: _Edit) -> bool:
    before = path.stat()
    try:
        with closing(schema.connect(path)) as sql, noticing_damage():
            check_whole(sql, path)
    except (DamagedError, StoreError):
        return False
    with _editing(path) as reader:
        edit(reader)
    os.utime(path, (before.st_atime, before.st_mtime))  # That says when it was set aside.
    return True


@contextmanager
def _editing(path: Path) -> Iterator[Reader]:
    with closing(schema.connect(path)) as sql:
        sql.create_function("checksum", 4, rows.checksum)
        sql.execute("BEGIN IMMEDIATE")
        yield Reader(sql, None)
        sql.commit()
        sql.execute("VACUUM")  # A page's unused room may hold a copy of a row that has moved.


def _holds(path: Path, text: str) -> bool:
    if not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return data.find(text.encode()) >= 0


def _delete_copies_of(entries: Sequence[Entry[Event]], reader: Reader) -> None:
    """Another store may have the game under another number, and shorter or played further."""
    query = "SELECT game FROM events WHERE number = 1 AND at = ? ORDER BY game DESC"
    for (number,) in reader.sql.execute(query, (entries[0].at,)).fetchall():
        if all(a == b for a, b in zip(entries, reader.game(number).entries, strict=False)):
            _delete(number, Reader(reader.sql, None))


def _delete(number: int, reader: Reader) -> None:
    sql, (last, current, revision) = reader.sql, reader.head
    memory, history = reader.memory(), reader.game(number).history
    if history[: len(memory.set_aside)] == memory.set_aside:
        memory = replace(memory, set_aside=())
    if number == current or number >= last - len(memory.series):
        memory = replace(memory, series=())
    if number == current:
        memory = replace(memory, evidence=None)
    later = rows.read_game_rows(sql, "game > ?", number)
    sql.execute("DELETE FROM events WHERE game = ?", (number,))
    sql.execute("DELETE FROM games WHERE game >= ?", (number,))
    for row in later:
        sql.execute(_RENUMBER, (row.game,))
        rows.write_game_row(sql, row._replace(game=row.game - 1))
    current = 0 if number == current else current - (number < current)
    rows.write_head(sql, Head(last - 1, current, revision))
    rows.write_memory(sql, memory)


def _delete_all(reader: Reader) -> None:
    for table in "events", "games":
        reader.sql.execute(f"DELETE FROM {table}")
    rows.write_head(reader.sql, Head(revision=reader.head.revision))
    rows.write_memory(reader.sql, replace(reader.memory(), set_aside=(), series=(), evidence=None))


def _seatings(sql: sqlite3.Connection) -> list[tuple[rows.Row, Seated]]:
    found = ((row, rows.entry_of(row)) for row in sql.execute(_SEATINGS))
    return [(row, e.event) for row, e in found if e and isinstance(e.event, Seated)]


def _spellings_of(name: str, seatings: Sequence[Seated]) -> set[str]:
    """A name is one person's however it is capitalised, unless two have sat down with it."""
    alike = [
        {each for each in seated.names.values() if each.casefold() == name.casefold()}
        for seated in seatings
    ]
    spellings = set[str]().union(*alike)
    return spellings & {name} if any(len(each) > 1 for each in alike) else spellings


def _rename(new_names: dict[str, str], reader: Reader) -> None:
    def renamed(event: Event) -> Event:
        if not isinstance(event, Seated):
            return event
        return replace(event, names={c: new_names.get(n, n) for c, n in event.names.items()})

    sql, memory = reader.sql, reader.memory()
    for (game, number, at, *_), seated in _seatings(sql):
        if renamed(seated) != seated:
            sql.execute("DELETE FROM events WHERE game = ? AND number = ?", (game, number))
            rows.write_event_rows(sql, [(game, number, at, msgspec.json.encode(renamed(seated)))])
    preferences = memory.preferences | {
        key: replace(preference, value=new_names[preference.value])
        for key, preference in memory.preferences.items()
        if key.startswith("names.") and preference.value in new_names
    }
    set_aside = tuple(map(renamed, memory.set_aside))
    guests = {c: replace(g, name=new_names.get(g.name, g.name)) for c, g in memory.guests.items()}
    memory = replace(memory, preferences=preferences, set_aside=set_aside, guests=guests)
    rows.write_memory(sql, memory)
