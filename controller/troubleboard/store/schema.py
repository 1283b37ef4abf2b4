"""The tables of each format, and how every connection is set up."""

import sqlite3
from pathlib import Path
from typing import Final

FILE_NAME: Final = "games.sqlite3"
FORMAT_VERSION: Final = 2
APPLICATION_ID: Final = int.from_bytes(b"Trbl")
PAGE_SIZE: Final = 4096

_MEMORY: Final = "CREATE TABLE memory (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID"

# A file is compared with this text, so even its spacing is part of the format.
TABLES: Final = {
    1: (
        """CREATE TABLE events (
    game INTEGER NOT NULL,
    number INTEGER NOT NULL,
    at TEXT NOT NULL,
    event TEXT NOT NULL,
    PRIMARY KEY (game, number)
) WITHOUT ROWID""",
        _MEMORY,
    ),
    2: (
        """CREATE TABLE events (
    game INTEGER NOT NULL,
    number INTEGER NOT NULL,
    at TEXT NOT NULL,
    event TEXT NOT NULL,
    checksum INTEGER,
    PRIMARY KEY (game, number)
) WITHOUT ROWID""",
        _MEMORY,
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
    ),
}
FIRST_ROOT_PAGE: Final = 2


def connect(path: Path | None, mode: str = "rw") -> sqlite3.Connection:
    """With no path it is in memory. Text comes as bytes, since damage need not be UTF-8."""
    address = f"{path.resolve().as_uri()}?mode={mode}" if path else ":memory:"
    sql = sqlite3.connect(address, uri=True, check_same_thread=False, isolation_level=None)
    sql.text_factory = bytes
    # On macOS a plain fsync leaves the data in the drive's cache. Elsewhere this does nothing.
    sql.execute("PRAGMA fullfsync = ON")
    return sql


def pragma(sql: sqlite3.Connection, name: str) -> int:
    return int(sql.execute(f"PRAGMA {name}").fetchone()[0])


def is_blank(sql: sqlite3.Connection) -> bool:
    is_marked = pragma(sql, "schema_version") or pragma(sql, "user_version")
    return pragma(sql, "page_count") <= 1 and not is_marked


def create_tables(sql: sqlite3.Connection) -> None:
    """Begins a transaction, and leaves it open."""
    sql.execute(f"PRAGMA page_size = {PAGE_SIZE}")
    sql.execute("BEGIN IMMEDIATE")
    for table in TABLES[FORMAT_VERSION]:
        sql.execute(table)
    sql.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    sql.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def format_of_tables(sql: sqlite3.Connection) -> int | None:
    """Which format's tables these are. A user's own tables and indexes do not count."""
    found = {text for (text,) in sql.execute("SELECT sql FROM sqlite_master")}
    formats = (n for n, tables in TABLES.items() if found >= {t.encode() for t in tables})
    return next(formats, None)


def tables_are_in_place(sql: sqlite3.Connection, version: int) -> bool:
    roots = dict(sql.execute("SELECT sql, rootpage FROM sqlite_master"))
    tables = enumerate(TABLES[version], FIRST_ROOT_PAGE)
    return all(roots.get(table.encode()) == page for page, table in tables)
