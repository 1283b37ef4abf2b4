"""What the rows of `events`, `games` and `head` hold, and the checksum that ends each."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Final, Generic, NamedTuple, TypeVar
from zlib import crc32

import msgspec

from troubleboard.game.events import Change, Event
from troubleboard.store.errors import DamagedError, noticing_damage

# Damage can put a value of any type in any column.
Row = tuple[Any, ...]

_Held_co = TypeVar("_Held_co", bound=Change, covariant=True)
_Given = TypeVar("_Given", bound=Change)

_decoder: Final[msgspec.json.Decoder[Event]] = msgspec.json.Decoder(Event)


class Entry(NamedTuple, Generic[_Held_co]):
    """An event, and the wall clock's time. A Pi has no battery clock, so that is only a label."""

    at: str
    event: _Held_co

    @staticmethod
    def now(event: _Given) -> "Entry[_Given]":
        return Entry(datetime.now(UTC).isoformat(timespec="seconds"), event)


class GameRow(NamedTuple):
    """`damaged_from` is 0 unless the game was once cut back. `revision` is its last write's."""

    game: int
    events: int = 0
    damaged_from: int = 0
    revision: int = 0


class Head(NamedTuple):
    """`revision` grows with every write. `change_counter` is SQLite's own, after the last one."""

    last_game: int = 0
    current_game: int = 0
    revision: int = 0
    change_counter: int = 1


def checksum(*values: object) -> int:
    return crc32(b" ".join([v if isinstance(v, bytes) else str(v).encode() for v in values]))


def is_intact(row: Row) -> bool:
    return bool(checksum(*row[:-1]) == row[-1])


def entry_of(row: Row) -> Entry[Event] | None:
    try:
        return Entry(row[2].decode(), _decoder.decode(row[3]))
    except (ValueError, TypeError, AttributeError, msgspec.DecodeError):
        return None


def readable_rows(sql: sqlite3.Connection, query: str, *values: object) -> tuple[list[Row], bool]:
    """The rows up to any damage, and whether that is all of them."""
    rows: list[Row] = []
    with suppress(DamagedError), noticing_damage():
        rows.extend(sql.execute(query, values))
        return rows, True
    # Python reads one row ahead, and drops the row in hand when that fails.
    with suppress(DamagedError), noticing_damage():
        rows = sql.execute(f"SELECT * FROM ({query}) LIMIT {len(rows) + 1}", values).fetchall()
    return rows, False


def intact_rows(sql: sqlite3.Connection, query: str, *values: object) -> list[Row]:
    """Without their checksums."""
    return [row[:-1] for row in readable_rows(sql, query, *values)[0] if is_intact(row)]


def read_head(sql: sqlite3.Connection) -> Head | None:
    rows = intact_rows(sql, "SELECT * FROM head")
    return Head(*rows[0]) if rows and len(rows[0]) == len(Head._fields) else None


def read_game_row(sql: sqlite3.Connection, game: int) -> GameRow | None:
    rows = intact_rows(sql, "SELECT * FROM games WHERE game = ?", game)
    return GameRow(*rows[0]) if rows else None


def write_head(sql: sqlite3.Connection, head: Head) -> None:
    sql.execute("DELETE FROM head")
    sql.execute("INSERT INTO head VALUES (?, ?, ?, ?, ?)", (*head, checksum(*head)))


def write_game_row(sql: sqlite3.Connection, row: GameRow) -> None:
    sql.execute("REPLACE INTO games VALUES (?, ?, ?, ?, ?)", (*row, checksum(*row)))


def write_events(
    sql: sqlite3.Connection, game: int, first: int, entries: Iterable[Entry[Event]]
) -> None:
    rows = (
        (game, number, at, msgspec.json.encode(event).decode())
        for number, (at, event) in enumerate(entries, first)
    )
    sql.executemany(
        "INSERT INTO events VALUES (?, ?, ?, ?, ?)", ((*row, checksum(*row)) for row in rows)
    )
