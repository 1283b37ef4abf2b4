"""Writes to a sound file of the newest format, and reads each write back before it commits."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Final

from troubleboard.game import events
from troubleboard.game.events import Change, Event
from troubleboard.store import rows, schema
from troubleboard.store.errors import DamagedError, StoreError, noticing_damage
from troubleboard.store.header import Header
from troubleboard.store.memory_rows import as_rows, rows_that_differ, write_memory
from troubleboard.store.reader import BACKWARDS, FORWARDS, Reader
from troubleboard.store.rows import Entry, GameRow, Head, Row
from troubleboard.store.schema import FILE_NAME
from troubleboard.table.memory import Memory

__all__ = ["FILE_NAME", "DamagedError", "Database", "Entry", "StoreError"]

# More than the three pages among which SQLite may move rows to make room for one.
_NEIGHBOURS: Final = 250


class Database:
    """Raises DamagedError for a bad file, and sqlite3.Error or OSError for a bad disk."""

    def __init__(self, path: Path | None) -> None:
        """With no path, the store is in memory."""
        self._path, self._sql = path, schema.connect(path, "rwc")
        try:
            with noticing_damage():
                self._set_up()
                self._left_as = self._fingerprint()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._sql.close()

    def reader(self) -> Reader:
        return Reader(self._sql)

    def is_as_left(self) -> bool:
        """False once anything else has replaced the file, or changed its current game."""
        # SQLite trusts its cache while the change counter is the same, as another file's may be.
        self._sql.execute("PRAGMA shrink_memory")
        return self._fingerprint() == self._left_as

    def write(self, entries: Iterable[Entry[Change]], memory: Mapping[str, str]) -> int:
        """One transaction. Returns the new revision. After an error it may yet have committed."""
        change_counter = self._next_change_counter()
        with noticing_damage(), self._sql:
            self._sql.execute("BEGIN IMMEDIATE")
            head = rows.read_head(self._sql)
            if head is None:
                raise DamagedError("its head cannot be read")
            head = self._write_games(head, entries)._replace(change_counter=change_counter)
            rows.write_head(self._sql, head)
            if changed := rows_that_differ(self._sql, memory):
                write_memory(self._sql, changed)
            if rows.read_head(self._sql) != head or rows_that_differ(self._sql, memory):
                raise DamagedError("a write did not read back")
            self._left_as = self._fingerprint()
        return head.revision

    def _fingerprint(self) -> object:
        if self._path is None:
            return None
        head = rows.read_head(self._sql)
        query = "SELECT checksum FROM events WHERE game = ?"
        checksums = rows.readable_rows(self._sql, query, head.current_game if head else 0)
        return self._path.exists() and self._path.stat().st_ino, head, checksums

    def _set_up(self) -> None:
        # EXTRA is FULL, and also syncs the folder once the journal is gone.
        self._sql.execute("PRAGMA synchronous = EXTRA")
        # Or else a damaged pointer could bring back an old row, with a checksum that holds.
        self._sql.execute("PRAGMA secure_delete = ON")
        if schema.is_blank(self._sql):
            schema.create_tables(self._sql)
            rows.write_head(self._sql, Head())
            write_memory(self._sql, as_rows(Memory()))
            self._sql.commit()

    def _next_change_counter(self) -> int:
        if self._path is None:
            return 0
        header = Header.read(self._path)
        if not header.is_sound():
            raise DamagedError("its header is wrong")
        return header.next_change_counter

    def _write_games(self, head: Head, entries: Iterable[Entry[Change]]) -> Head:
        pending: list[Entry[Event]] = []
        for at, change in entries:
            if not isinstance(change, events.Started | events.Reopened):
                pending.append(Entry(at, change))
                continue
            if pending:
                head = self._append(head, pending)
            game = None
            if isinstance(change, events.Started):
                opening: list[Event] = [change]
            else:
                game = self._find(change, head.last_game)
                opening = [events.Resumed()] if game else [*change.history, events.Resumed()]
            if game is None:
                game = head.last_game + 1
                rows.write_game_row(self._sql, GameRow(game))
            head = head._replace(last_game=max(game, head.last_game), current_game=game)
            pending = [Entry(at, event) for event in opening]
        return self._append(head, pending)

    def _find(self, reopened: events.Reopened, last_game: int) -> int | None:
        reader, history = self.reader(), reopened.history
        named = [reopened.number] if reopened.number and 1 <= reopened.number <= last_game else []
        for game in (*named, *range(last_game, 0, -1)):
            if game in named or reader.event(game, len(history)) == history[-1]:
                remains, _ = reader.game(game).replayed()
                if remains.history == history:
                    if not remains.is_sound:
                        raise DamagedError(f"game {game} is not as it was written", game)
                    return game
        return None

    def _append(self, head: Head, entries: Sequence[Entry[Event]]) -> Head:
        game, revision = head.current_game, head.revision + 1
        if game or entries:
            row = rows.read_game_row(self._sql, game)
            if row is None:
                raise DamagedError(f"game {game} is not listed")
            length = row.events + len(entries)
            neighbours = self._rows_around(game, row.events, length)
            rows.write_events(self._sql, game, row.events + 1, entries)
            rows.write_game_row(self._sql, row._replace(events=length, revision=revision))
            # In a page whose free space is misrecorded, SQLite writes over rows without a word.
            if self._path and not (
                neighbours == self._rows_around(game, row.events, length)
                and self.reader().game(game).is_sound
            ):
                raise DamagedError(f"game {game} did not read back")
        return head._replace(revision=revision)

    def _rows_around(self, game: int, before: int, after: int) -> list[Row]:
        if self._path is None:
            return []
        query = "SELECT * FROM events WHERE (game, number) {} (?, ?) {} LIMIT ?"
        return [
            *self._sql.execute(query.format("<=", BACKWARDS), (game, before, _NEIGHBOURS)),
            *self._sql.execute(query.format(">", FORWARDS), (game, after, _NEIGHBOURS)),
        ]
