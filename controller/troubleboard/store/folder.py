"""The state folder: its lock, and the files in it that repeat what the store holds."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Final

from troubleboard.files import give_to_the_folders_owner
from troubleboard.store.errors import StoreError
from troubleboard.store.schema import FILE_NAME, SNAPSHOT_NAME

if TYPE_CHECKING:
    from filelock import BaseFileLock

LOCK_NAME: Final = "daemon.lock"
STATISTICS_NAME: Final = "statistics.json"
CRASH_REPORT_NAME: Final = "crash-{}.txt"

_TRANSFER_NAME: Final = ".transfer.sqlite3"


def take_lock(folder: Path) -> "BaseFileLock":
    """Become the one writer of the folder's store. Raises StoreError and OSError."""
    from filelock import FileLock, Timeout  # A store with no folder does without it.

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK_NAME, thread_local=False)
    try:
        lock.acquire(timeout=0.2)
    except Timeout:
        raise StoreError(
            f"another troubleboard is using {folder}",
            "Stop it first, or give this one its own --state-dir.",
        ) from None
    give_to_the_folders_owner(folder / LOCK_NAME)
    for draft in folder.glob(f".{FILE_NAME}.*"):  # A kill leaves these behind.
        with suppress(OSError):
            draft.unlink()
    return lock


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    lock = take_lock(folder)
    try:
        yield
    finally:
        lock.release()


@contextmanager
def transfer_file(folder: Path) -> Iterator[Path]:
    """The place for one backup on its way in or out. It is here, since /tmp may be in memory."""
    drop_transfers(folder)
    try:
        yield folder / _TRANSFER_NAME
    finally:
        drop_transfers(folder)


def drop_transfers(folder: Path) -> None:
    for path in folder.glob(f"*{_TRANSFER_NAME}*"):
        path.unlink()


def drop_what_is_derived(folder: Path) -> None:
    """Before the store's past changes. The daemon and the page make these again."""
    for name in SNAPSHOT_NAME, STATISTICS_NAME:
        (folder / name).unlink(missing_ok=True)


def stores_set_aside(folder: Path) -> list[Path]:
    """Stores that were damaged or replaced, and the snapshots of such stores."""
    found = folder.glob(f"{FILE_NAME}.*")
    return [p for p in found if p.name != SNAPSHOT_NAME and not p.name.endswith("-journal")]
