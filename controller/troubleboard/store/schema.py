"""A store's file: its tables, how it is opened or begun, and what SQLite can say of it."""

import errno
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Final

from troubleboard.store.errors import StoreError
from troubleboard.store.rows import Head, readable_rows, write_head, write_memory
from troubleboard.table.memory import Memory

FILE_NAME: Final = "games.sqlite3"
SNAPSHOT_NAME: Final = f"{FILE_NAME}.snapshot"
FORMAT: Final = 3
# Format 3 only adds to the events, which an older release would take for damage.
_SAME_TABLES: Final = (2, FORMAT)

_APPLICATION_ID: Final = int.from_bytes(b"Trbl")
_ROOM_LEFT_FOR_PLAY: Final = 2**20

# A file is compared with this text, so even its spacing is part of the format.
TABLES: Final = (
    """CREATE TABLE events (
    game INTEGER NOT NULL,
    number INTEGER NOT NULL,
    at TEXT NOT NULL,
    event TEXT NOT NULL,
    checksum INTEGER,
    PRIMARY KEY (game, number)
) WITHOUT ROWID""",
    "CREATE TABLE memory (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
    """CREATE TABLE games (
    game INTEGER PRIMARY KEY,
    events INTEGER NOT NULL,
    damaged_from INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    checksum INTEGER NOT NULL
)""",
    """CREATE TABLE head (
    last_game INTEGER NOT NULL,
    current_game INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    change_counter INTEGER NOT NULL,
    checksum INTEGER NOT NULL
)""",
)


def connect(path: Path | None) -> sqlite3.Connection:
    """Open a file that exists, or a database in memory. Text comes as bytes: it may be damaged."""
    address = f"{path.resolve().as_uri()}?mode=rw" if path else ":memory:"
    sql = sqlite3.connect(address, uri=True, isolation_level=None)
    sql.text_factory = bytes
    # On macOS a plain fsync leaves the data in the drive's cache. Elsewhere this does nothing.
    sql.execute("PRAGMA fullfsync = ON")
    # Or else a damaged pointer could bring back an old row, with a checksum that holds.
    sql.execute("PRAGMA secure_delete = ON")
    return sql


@contextmanager
def connect_to_draft(draft: BinaryIO, original: Path) -> Iterator[sqlite3.Connection]:
    """Open an empty file that is to hold a copy of `original`, if the disk has room for one."""
    with suppress(FileNotFoundError):
        needed = 1.25 * original.stat().st_size + _ROOM_LEFT_FOR_PLAY
        if shutil.disk_usage(Path(draft.name).parent).free < needed:
            raise OSError(errno.ENOSPC, f"there is no room for a copy of {original}")
        with suppress(PermissionError):  # FAT has no modes.
            shutil.copymode(original, draft.name)
    with closing(connect(Path(draft.name))) as sql:
        sql.execute("PRAGMA journal_mode = OFF")
        yield sql


def create_tables(sql: sqlite3.Connection) -> None:
    """Create them in a transaction, which is left open."""
    sql.execute("BEGIN")
    for table in TABLES:
        sql.execute(table)
    sql.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    mark_format(sql)


def mark_format(sql: sqlite3.Connection) -> None:
    if _pragma(sql, "user_version") != FORMAT:
        sql.execute(f"PRAGMA user_version = {FORMAT}")


def create_empty(sql: sqlite3.Connection) -> None:
    create_tables(sql)
    write_head(sql, Head())
    write_memory(sql, Memory())
    sql.commit()


def is_ours(header: bytes) -> bool:
    """Whether a file begins as a store does, however it goes on."""
    return header.startswith(b"SQLite format 3\0") and header[68:72] == _APPLICATION_ID.to_bytes(4)


def is_format_1(sql: sqlite3.Connection) -> bool:
    """Whether it has format 1's tables, and does not say that it is of today's format."""
    tables = {name for (name,) in readable_rows(sql, "SELECT name FROM sqlite_master")[0]}
    is_today = b"head" in tables or _pragma(sql, "user_version") in _SAME_TABLES
    return b"events" in tables and not is_today


def check_format(sql: sqlite3.Connection, path: Path) -> str:
    """Say how a file differs from this format, if it does. Raises StoreError for a newer one."""
    owner, version = _pragma(sql, "application_id"), _pragma(sql, "user_version")
    if owner in (_APPLICATION_ID, 0) and version > FORMAT:
        raise StoreError(
            f"{path} was written by a newer troubleboard (format {version}; this one reads "
            f"{FORMAT}) and is left untouched",
            "Upgrade, or use another --state-dir.",
        )
    tables, is_all = readable_rows(sql, "SELECT sql FROM sqlite_master")
    if not (is_all and set(tables) >= {(table.encode(),) for table in TABLES}):
        return "its tables are not a store's"
    if owner != _APPLICATION_ID or version not in _SAME_TABLES or _pragma(sql, "auto_vacuum"):
        return "its header is wrong"
    return ""


def check_pages(sql: sqlite3.Connection) -> str:
    """Have SQLite read every page, and say what it finds wrong, if anything."""
    found, _ = readable_rows(sql, "PRAGMA quick_check(1)")
    report: bytes = found[0][0] if found else b"its pages cannot be read"
    return "" if report == b"ok" else report.decode(errors="replace").splitlines()[-1]


def check_disk_answers(path: Path) -> None:
    """Raise sqlite3.Error if the disk has stopped answering.

    In a query SQLite reports a failed read as damage, but in opening a file it does not.
    """
    connect(path).close()


def _pragma(sql: sqlite3.Connection, name: str) -> int:
    found, _ = readable_rows(sql, f"PRAGMA {name}")
    return int(found[0][0]) if found else 0
