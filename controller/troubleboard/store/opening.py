"""Opens a file for reading, however bad its first page, and refuses a newer version's.

The first page holds the header and the schema, and nothing that differs from store to store. So a
file with a damaged one is read through a scratch copy that has a new one.
"""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from troubleboard.store import schema
from troubleboard.store.database import Database
from troubleboard.store.errors import DamagedError, StoreError, noticing_damage
from troubleboard.store.header import MAGIC, PAGE_COUNT, Header
from troubleboard.store.reader import BACKWARDS, FORWARDS, Reader
from troubleboard.store.rows import read_head, readable_rows
from troubleboard.store.schema import APPLICATION_ID, FORMAT_VERSION, PAGE_SIZE, pragma

_HIGHEST_LIKELY_FORMAT: Final = 255


@contextmanager
def open_reader(path: Path) -> Iterator[Reader]:
    """Neither creates nor migrates. Raises StoreError, sqlite3.Error or OSError."""
    with closing(schema.connect(path if path.exists() else None)) as sql:
        try:
            reader = _reader_of_file(sql, path)
        except DamagedError as error:
            sql.rollback()
            _refuse_if_newer(sql, path)
            damage = str(error)
        else:
            with closing(Database(None)) as empty:
                yield reader or empty.reader()
            return
    with TemporaryDirectory() as scratch, closing(_mended(path, Path(scratch))) as sql:
        yield Reader(sql, _format_of_rows(sql), damage)


def _reader_of_file(sql: sqlite3.Connection, path: Path) -> Reader | None:
    with noticing_damage():
        sql.execute("BEGIN")
        if schema.is_blank(sql):
            sql.rollback()
            return None
        version = schema.format_of_tables(sql)
        if version is None:
            raise DamagedError("its tables are not a store's")
        labels = pragma(sql, "application_id"), pragma(sql, "user_version")
        damage = "" if labels == (APPLICATION_ID, version) else "its header is wrong"
        if pragma(sql, "page_count") * pragma(sql, "page_size") < path.stat().st_size:
            raise DamagedError("it is longer than its header says")
        # Another tool may have moved the tables, and then they account for every page.
        if not schema.tables_are_in_place(sql, version) and (
            sql.execute("PRAGMA quick_check(1)").fetchone() != (b"ok",)
        ):
            raise DamagedError("its tables are not where its schema says")
        sql.rollback()
    if damage:
        _refuse_if_newer(sql, path)
    return Reader(sql, version, damage)


def _refuse_if_newer(sql: sqlite3.Connection, path: Path) -> None:
    header = Header.read(path)
    is_ours = header.application_id in (APPLICATION_ID, 0) and header.magic == MAGIC
    is_higher = is_ours and header.user_version > FORMAT_VERSION
    if is_higher and not _is_version_damaged(sql, header):
        raise StoreError(
            f"{path} was written by a newer troubleboard (format {header.user_version}; this one "
            f"reads {FORMAT_VERSION}) and is left untouched",
            "Upgrade, or use another --state-dir.",
        )


def _is_version_damaged(sql: sqlite3.Connection, header: Header) -> bool:
    """Whatever sets the version is a write, and SQLite counts every write in the header."""
    head = read_head(sql)
    if head and head.change_counter == header.change_counter:
        return True
    with suppress(DamagedError), noticing_damage():
        version = schema.format_of_tables(sql)
        if version and (header.user_version ^ version).bit_count() == 1:
            # No later format has format 1's tables.
            return version == 1 or header.user_version > _HIGHEST_LIKELY_FORMAT
    return False


def _mended(path: Path, scratch: Path) -> sqlite3.Connection:
    blank, copy = scratch / "blank", scratch / "copy"
    with closing(schema.connect(blank, "rwc")) as sql:
        sql.execute("PRAGMA synchronous = OFF")
        schema.create_tables(sql)
        sql.commit()
    first_page = bytearray(blank.read_bytes()[:PAGE_SIZE])
    shutil.copyfile(path, copy)
    pages = -(-max(copy.stat().st_size, blank.stat().st_size) // PAGE_SIZE)
    first_page[PAGE_COUNT] = pages.to_bytes(4)
    with copy.open("r+b") as file:
        file.write(first_page)
        file.truncate(pages * PAGE_SIZE)
    return schema.connect(copy)


def _format_of_rows(sql: sqlite3.Connection) -> int:
    ends = (f"SELECT checksum FROM events {order} LIMIT 20" for order in (FORWARDS, BACKWARDS))
    checksums = {row[0] for query in ends for row in readable_rows(sql, query)[0]}
    return 1 if checksums == {None} else FORMAT_VERSION
