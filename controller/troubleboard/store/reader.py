"""Reads a store, and gives of each game only what can be trusted.

An event is believed if its checksum holds, and it decodes, and every event before it is believed.
The game's row in `games` says how many there should be, so a lost ending is noticed too. What the
file has lost is taken from its snapshot.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple
from zlib import crc32

from msgspec.structs import replace

from troubleboard.game.events import Event
from troubleboard.game.game import Game, game_after_each
from troubleboard.store import rows, schema
from troubleboard.store.errors import DamagedError, loss_in_words
from troubleboard.store.migration import migrate
from troubleboard.store.rows import Entry, GameRow, Head, readable_rows
from troubleboard.table.memory import Memory

HEAD_IS_DAMAGED: Final = "its record of the current game cannot be read"

_COUNT_EVENTS: Final = """SELECT count(*),
    total(checksum = crc32(CAST(game || ' ' || number || ' ' || at || ' ' || event AS BLOB)))
    FROM events"""


class Remains(NamedTuple):
    """What is left of a game. `row` is what the file says of it, or should say."""

    row: GameRow
    entries: list[Entry[Event]]
    # Events are missing, or may be, and the file has yet to record that.
    is_cut: bool = False
    # Its rows are just as they were written, so more may be added.
    is_sound: bool = False

    @property
    def history(self) -> tuple[Event, ...]:
        return tuple(entry.event for entry in self.entries)

    @property
    def damaged_from(self) -> int:
        return len(self.entries) + 1 if self.is_cut else self.row.damaged_from

    def is_start_of(self, entries: Sequence[Entry[Event]]) -> bool:
        return self.history == tuple(entry.event for entry in entries[: len(self.entries)])

    def filled_from(self, copy: Sequence[Entry[Event]]) -> "Remains":
        """Add the events that only another copy has, if that is a copy of this game."""
        if len(copy) <= len(self.entries) or not self.is_start_of(copy):
            return self
        entries = [*self.entries, *copy[len(self.entries) :]]
        return Remains(self.row, entries, is_cut=len(entries) < self.row.events)

    def replayed(self) -> tuple["Remains", list[Game]]:
        """Cut it before any event that the rules forbid, and give the game after each event."""
        games: list[Game] = []
        with suppress(ValueError):
            for entry in self.entries:
                games.append(game_after_each([entry.event], games[-1:])[-1])
        if len(games) == len(self.entries):
            return self, games
        return Remains(self.row, self.entries[: len(games)], is_cut=True), games


class Reader:
    """Damage raises nothing here. A disk that will not serve raises sqlite3.Error."""

    def __init__(self, sql: sqlite3.Connection, snapshot: Path | None, damage: str = "") -> None:
        """`damage` says what is wrong with the file as a whole. Closing leaves `sql` open."""
        self.sql, self.damage, self._snapshot_path = sql, damage, snapshot
        self.stored_head = rows.read_head(sql)
        self._opened = ExitStack()

    def close(self) -> None:
        self._opened.close()

    @cached_property
    def snapshot(self) -> "Reader | None":
        """The snapshot, unless there is none or it is of another history than this file's."""
        if self._snapshot_path is None or not self._snapshot_path.is_file():
            return None
        sql = self._opened.enter_context(closing(schema.connect(self._snapshot_path)))
        snapshot = Reader(sql, None)
        return snapshot if self._may_follow(snapshot) else None

    @cached_property
    def head(self) -> Head:
        """The stored head, or else one worked out from the games that are left."""
        if self.stored_head:
            return self.stored_head
        older = self.snapshot.head if self.snapshot else Head()
        listed = rows.read_game_rows(self.sql, "true")
        last_listed = last = max([older.last_game, *(row.game for row in listed)])
        while self._in_file(last + 1).entries:
            last += 1
        revision, current = max(
            [(older.revision, older.current_game), *((row.revision, row.game) for row in listed)]
        )
        return Head(last, current if last == last_listed else last, revision)

    def memory(self) -> Memory:
        memory, damaged = rows.read_memory(self.sql)
        if damaged and self.snapshot:
            older = self.snapshot.memory()
            return replace(memory, **{key: getattr(older, key) for key in damaged})
        return memory

    def game(self, number: int) -> Remains:
        """What is left of a game. Game 0, the current one of an empty store, has no events."""
        if number == 0:
            return Remains(GameRow(0, revision=self.head.revision), [], is_sound=True)
        remains = self._in_file(number)
        if not remains.is_cut or self.snapshot is None:
            return remains
        older = self.snapshot.game(number)
        if remains.row.events or len(older.entries) < max(len(remains.entries), 1):
            return remains.filled_from(older.entries)
        # The file no longer says how long the game was, and one in progress may have gone on.
        was_current = number == self.snapshot.head.current_game
        games = older.replayed()[1] if was_current else []
        may_have_gone_on = bool(games) and not has_ended(games[-1])
        return older._replace(is_cut=older.is_cut or may_have_gone_on, is_sound=False)

    def check_current(self, current: Remains) -> str:
        """Say what is wrong with the file's head or its current game, if anything."""
        if current.is_cut:
            return loss_in_words(current.row.game, current.damaged_from)
        if self.stored_head is None:
            return HEAD_IS_DAMAGED
        if not current.is_sound or current.row.revision != self.stored_head.revision:
            return f"game {current.row.game} is not as it was written"
        return ""

    def current(self) -> tuple[Remains, list[Game]]:
        return self.game(self.head.current_game).replayed()

    def check_at_start(self, current: Remains) -> str:
        """Say what damage shows without reading any game but the current one, if any does."""
        keys = ", ".join(rows.read_memory(self.sql)[1])
        forgotten = f"its memory of {keys} cannot be read" if keys else ""
        return self.damage or self.check_current(current) or forgotten

    def _in_file(self, number: int) -> Remains:
        with self._one_reading():
            listed = rows.read_game_rows(self.sql, "game = ?", number)
            query = "SELECT * FROM events WHERE game = ? ORDER BY number"
            found, is_all = readable_rows(self.sql, query, number)
        intact = {row[1]: row for row in found if row[0] == number and rows.is_intact(row)}
        entries: list[Entry[Event]] = []
        while (row := intact.get(len(entries) + 1)) and (entry := rows.entry_of(row)):
            entries.append(entry)
        is_clean = is_all and len(entries) == len(found)
        if not listed:
            return Remains(GameRow(number), entries, is_cut=not (is_clean and entries))
        missing = listed[0].events - len(entries)
        return Remains(listed[0], entries, missing > 0, is_clean and not missing)

    @contextmanager
    def _one_reading(self) -> Iterator[None]:
        """Keep the daemon from committing between two queries."""
        with ExitStack() as undo:
            if not self.sql.in_transaction:
                self.sql.execute("BEGIN")
                undo.callback(self.sql.rollback)
            yield

    def _may_follow(self, snapshot: "Reader") -> bool:
        """Whether all that can be read of this file could have come of playing on from there."""
        head, older = self.stored_head, snapshot.head
        if head and (head.revision < older.revision or head.last_game < older.last_game):
            return False
        for number in {1, older.last_game, older.current_game}:
            game, copy = self._in_file(number), snapshot.game(number).entries
            shared = min(len(game.entries), len(copy))
            if game.entries[:shared] != copy[:shared] or (game.is_sound and shared < len(copy)):
                return False
        return older.last_game > 0


def check_whole(sql: sqlite3.Connection, path: Path) -> None:
    """Raise DamagedError unless every page and every row is as it was written."""
    reader = Reader(sql, None, schema.check_format(sql, path) or schema.check_pages(sql))
    if damage := reader.damage or reader.check_at_start(reader.current()[0]):
        raise DamagedError(damage)
    sql.create_function("crc32", 1, crc32)
    events, intact = sql.execute(_COUNT_EVENTS).fetchone()
    listed = rows.read_game_rows(sql, "true")
    if not events == intact == sum(row.events for row in listed):
        raise DamagedError("an earlier game is not as it was written")


def has_ended(game: Game) -> bool:
    return game.phase == "over" or game.is_put_away


@contextmanager
def open_reader(path: Path, snapshot: Path | None = None) -> Iterator[Reader]:
    """Read a file without changing it. Raises StoreError, sqlite3.Error or OSError.

    Format 1 is migrated in memory, and a missing file is an empty store, whatever its snapshot has.
    """
    with ExitStack() as opened:
        if not path.exists():
            sql, damage = opened.enter_context(closing(schema.connect(None))), ""
            schema.create_empty(sql)
        else:
            sql = opened.enter_context(closing(schema.connect(path)))
            if damage := schema.check_format(sql, path):
                sql.execute("PRAGMA writable_schema = ON")  # Read on past a bad schema or length.
                schema.check_format(sql, path)
            if damage and schema.is_format_1(sql):
                old, sql = sql, opened.enter_context(closing(schema.connect(None)))
                damage = migrate(old, sql)
        with closing(
            Reader(sql, snapshot or path.with_name(schema.SNAPSHOT_NAME), damage)
        ) as reader:
            yield reader
