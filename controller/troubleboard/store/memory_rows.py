"""The memory as rows: one for each key, and from format 2 one more for that key's checksum."""

import sqlite3
from collections.abc import Mapping
from typing import Final

import msgspec

from troubleboard.store.rows import checksum, readable_rows
from troubleboard.table.memory import Memory

_ALWAYS_IN_FORMAT_2: Final = ("faults", "preferences", "set_aside")


def as_rows(memory: Memory) -> dict[str, str]:
    rows = {}
    for key, value in msgspec.structs.asdict(memory).items():
        rows[key] = msgspec.json.encode(value).decode()
        rows[f"{key}.checksum"] = str(checksum(key, rows[key]))
    return rows


def write_memory(sql: sqlite3.Connection, rows: Mapping[str, str]) -> None:
    sql.executemany("REPLACE INTO memory VALUES (?, ?)", rows.items())


def rows_that_differ(sql: sqlite3.Connection, rows: Mapping[str, str]) -> dict[str, str]:
    stored = _stored_rows(sql)[0]
    return {key: text for key, text in rows.items() if stored.get(key.encode()) != text.encode()}


def read_memory(sql: sqlite3.Connection, has_checksums: bool) -> tuple[Memory, list[str]]:
    """The memory, and the keys that are left out of it as damaged."""
    (stored, is_all), fields, damaged = _stored_rows(sql), {}, []
    for key in Memory.__struct_fields__:
        text = stored.get(key.encode())
        if text is None and is_all and not (has_checksums and key in _ALWAYS_IN_FORMAT_2):
            continue
        is_intact = stored.get(f"{key}.checksum".encode()) == b"%d" % checksum(key, text)
        value = _decoded(key, text) if is_intact or not has_checksums else None
        if value is None:
            damaged.append(key)
        else:
            fields[key] = getattr(value, key)
    return Memory(**fields), damaged


def _stored_rows(sql: sqlite3.Connection) -> tuple[dict[object, object], bool]:
    rows, is_all = readable_rows(sql, "SELECT key, value FROM memory")
    return dict(rows), is_all


def _decoded(key: str, text: object) -> Memory | None:
    if not isinstance(text, bytes):
        return None
    try:
        return msgspec.convert({key: msgspec.json.decode(text)}, Memory)
    except (ValueError, TypeError, msgspec.DecodeError):
        return None
