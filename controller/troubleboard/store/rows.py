"""What the rows of each table hold, and the checksum that guards each."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Final, Generic, NamedTuple, TypeVar
from zlib import crc32

import msgspec

from troubleboard.game.events import Change, Event
from troubleboard.store.errors import DamagedError, noticing_damage
from troubleboard.table.memory import Memory

# Damage can put a value of any type in any column.
Row = tuple[Any, ...]

_Held_co = TypeVar("_Held_co", bound=Change, covariant=True)
_Given = TypeVar("_Given", bound=Change)

_KEYS_ALWAYS_STORED: Final = ("faults", "preferences", "set_aside")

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
    """The store as a whole. `revision` grows with every write."""

    last_game: int = 0
    current_game: int = 0
    revision: int = 0


def checksum(*values: object) -> int:
    return crc32(b" ".join([v if isinstance(v, bytes) else str(v).encode() for v in values]))


def is_intact(row: Row) -> bool:
    return bool(checksum(*row[:-1]) == row[-1])


def entry_of(row: Row) -> Entry[Event] | None:
    try:
        return Entry(row[2].decode(), _decoder.decode(row[3]))
    except (ValueError, TypeError, AttributeError, msgspec.DecodeError):
        return None


def is_event(at: object, event: object) -> bool:
    """For SQLite to call on a row's two columns of text."""
    with suppress(TypeError, ValueError, msgspec.DecodeError):
        return isinstance(at, str) and isinstance(event, str) and bool(_decoder.decode(event))
    return False


def readable_rows(sql: sqlite3.Connection, query: str, *values: object) -> tuple[list[Row], bool]:
    """The rows up to any damage, and whether that is all of them."""
    for _ in range(2):  # SQLite reports one failed read as damage.
        rows: list[Row] = []
        with suppress(DamagedError), noticing_damage():
            rows.extend(sql.execute(query, values))
            return rows, True
    # Python reads one row ahead, and drops the row in hand when that fails.
    with suppress(DamagedError), noticing_damage():
        rows = sql.execute(f"SELECT * FROM ({query}) LIMIT {len(rows) + 1}", values).fetchall()
    return rows, False


def read_head(sql: sqlite3.Connection) -> Head | None:
    found, _ = readable_rows(sql, "SELECT * FROM head")
    return next((Head(*row[:3]) for row in found if is_intact(row)), None)


def write_head(sql: sqlite3.Connection, head: Head) -> None:
    sql.execute("DELETE FROM head")
    sql.execute("INSERT INTO head VALUES (?, ?, ?, 0, ?)", (*head, checksum(*head, 0)))


def read_game_rows(sql: sqlite3.Connection, condition: str, *values: int) -> list[GameRow]:
    found, _ = readable_rows(sql, f"SELECT * FROM games WHERE {condition}", *values)
    return [GameRow(*row[:4]) for row in found if is_intact(row)]


def write_game_row(sql: sqlite3.Connection, row: GameRow) -> None:
    sql.execute("REPLACE INTO games VALUES (?, ?, ?, ?, ?)", (*row, checksum(*row)))


def write_event_rows(sql: sqlite3.Connection, rows: Iterable[Row]) -> None:
    insert = "INSERT INTO events VALUES (?, ?, CAST(? AS TEXT), CAST(? AS TEXT), ?)"
    sql.executemany(insert, ((*row, checksum(*row)) for row in rows))


def write_events(
    sql: sqlite3.Connection, game: int, first: int, entries: Iterable[Entry[Event]]
) -> None:
    numbered = enumerate(entries, first)
    write_event_rows(sql, ((game, n, at, msgspec.json.encode(e)) for n, (at, e) in numbered))


def write_memory(sql: sqlite3.Connection, memory: Memory) -> None:
    """Write the keys that have changed. Each has a second row, for its checksum."""
    stored, _ = readable_rows(sql, "SELECT key, value FROM memory")
    for key, value in msgspec.structs.asdict(memory).items():
        text = msgspec.json.encode(value).decode()
        for row in (key, text), (f"{key}.checksum", str(checksum(key, text))):
            if (row[0].encode(), row[1].encode()) not in stored:
                sql.execute("REPLACE INTO memory VALUES (?, ?)", row)


def read_memory(sql: sqlite3.Connection) -> tuple[Memory, list[str]]:
    """The memory, and the keys that are left at their defaults because they are damaged."""
    found, is_all = readable_rows(sql, "SELECT key, value FROM memory")
    stored: dict[object, object] = dict(found)
    values, damaged = {}, []
    for key in Memory.__struct_fields__:
        text = stored.get(key.encode())
        is_guarded = stored.get(f"{key}.checksum".encode()) == b"%d" % checksum(key, text)
        if is_guarded and (memory := memory_of(key, text)):
            values[key] = getattr(memory, key)
        elif text is not None or not is_all or key in _KEYS_ALWAYS_STORED:
            damaged.append(key)
    return Memory(**values), damaged


def memory_of(key: str, text: Any) -> Memory | None:
    """A memory in which only this key is set, or None if the text is no value for it."""
    try:
        return msgspec.convert({key: msgspec.json.decode(text)}, Memory)
    except (ValueError, TypeError, msgspec.DecodeError):
        return None
