"""One daemon to a folder."""

import sqlite3
from pathlib import Path
from typing import Final

from troubleboard.store.errors import StoreError

LOCK_NAME: Final = "daemon.lock"


def lock_folder(folder: Path) -> sqlite3.Connection:
    """SQLite's own file lock works on every platform, and dies with the process."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / LOCK_NAME
    if path.exists() and path.stat().st_size:
        path.write_bytes(b"")  # Nothing is ever written to it, so this is damage.
    lock = sqlite3.connect(path, timeout=0.2, check_same_thread=False)
    try:
        lock.execute("PRAGMA journal_mode = MEMORY")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise StoreError(
                f"another troubleboard is using {folder}",
                "Stop it first, or give this one its own --state-dir.",
            ) from None
        raise
    return lock
