"""A backup: a copy of the store with one more table, which holds the calibration."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Final, Literal, NamedTuple

from msgspec.structs import replace

from troubleboard.config import calibration
from troubleboard.config.family import family_settings
from troubleboard.config.wiring import MOST_PIXELS
from troubleboard.errors import InputError
from troubleboard.files import replacing, save, sync_folder
from troubleboard.store import rows, schema
from troubleboard.store.errors import DamagedError, StoreError, noticing_damage
from troubleboard.store.folder import drop_what_is_derived
from troubleboard.store.reader import Reader, check_whole, open_reader
from troubleboard.store.renewing import make_whole, salvage
from troubleboard.table.memory import Memory, Preference

LARGEST: Final = 2**30
CONTENT_TYPE: Final = "application/x-trouble-backup"

_REPLACED: Final = f"{schema.FILE_NAME}.replaced-"
_CALIBRATION_TABLE: Final = "CREATE TABLE calibration (file BLOB NOT NULL, checksum INTEGER)"
# What a replaced board had, if it had no calibration. To restore that removes the file.
_NO_CALIBRATION: Final = b""
_LONGEST_ROW: Final = 2**22
_PAGES_PER_STEP: Final = 256
_MOST_RESTARTS: Final = 3
_EACH_GAMES_EVENTS: Final = """SELECT game, count(*), min(number), max(number),
    total(is_event(at, event)) FROM events GROUP BY game"""

Flaw = Literal["foreign", "damaged", "newer", "oversized"]
_REFUSALS: Final[dict[Flaw, tuple[str, str]]] = {
    "foreign": ("that file is not a backup of a board", "choose one that the board has made"),
    "damaged": ("that backup is cut short or damaged", "fetch it again, or choose another"),
    "newer": ("that backup is from a newer troubleboard", "upgrade this board first"),
    "oversized": (f"that file is over {LARGEST // 2**30} GiB", "is it the right one?"),
}


class BackupError(InputError):
    """A file that cannot be restored. Nothing has changed."""

    def __init__(self, flaw: Flaw) -> None:
        super().__init__(*_REFUSALS[flaw])
        self.flaw = flaw


class Restored(NamedTuple):
    games: int
    calibration_left_out: bool  # It would have kept the board from starting.


class Replaced(NamedTuple):
    """What a board had before one restore."""

    number: int
    at: str
    games: int


def write_backup(folder: Path, target: Path, no_calibration: bytes | None = None) -> int:
    """Back a folder up, while its daemon may be playing. Returns the number of games.

    Raises StoreError, sqlite3.Error and OSError.
    """
    store = folder / schema.FILE_NAME
    with (
        open_reader(store) as reader,
        replacing(target) as draft,
        schema.connect_to_draft(draft, store) as copy,
    ):
        copy.execute("PRAGMA synchronous = OFF")  # It would sync while it has the store locked.
        try:
            with noticing_damage():
                _copy(reader.sql, copy)
                check_whole(copy, store)
        except DamagedError:
            with closing(schema.connect(None)) as empty:
                empty.backup(copy)
            salvage(reader, copy, (), reader.memory())
        copy.execute("DROP TABLE IF EXISTS calibration")  # A backup may have been copied in.
        copy.execute(_CALIBRATION_TABLE)
        if (file := _calibration_in(folder) or no_calibration) is not None:
            copy.execute("INSERT INTO calibration VALUES (?, ?)", (file, rows.checksum(file)))
        return Reader(copy, None).head.last_game


def _copy(store: sqlite3.Connection, copy: sqlite3.Connection) -> None:
    """Each write makes SQLite begin again. If that goes on, the game has to wait for the copy."""
    restarts, copied = count(1), 0

    def between_steps(status: int, pages_left: int, pages: int) -> None:
        nonlocal copied
        if pages - pages_left <= copied and next(restarts) > _MOST_RESTARTS:
            raise InterruptedError
        copied = pages - pages_left

    try:
        store.backup(copy, pages=_PAGES_PER_STEP, progress=between_steps)
    except InterruptedError:
        store.backup(copy)


def _calibration_in(folder: Path) -> bytes | None:
    """One that is damaged keeps the board from starting, and is not worth having back."""
    with suppress(FileNotFoundError, calibration.CalibrationError):
        calibration.decoded(file := (folder / calibration.FILE_NAME).read_bytes(), folder)
        return file
    return None


def check_beginning(path: Path) -> None:
    """Refuse at once what is plainly no backup. Raises BackupError."""
    if path.stat().st_size > LARGEST:
        raise BackupError("oversized")
    with path.open("rb") as file:
        if not schema.is_ours(file.read(100)):
            raise BackupError("foreign")


def copy_in(backup: Path, copy: Path) -> None:
    with backup.open("rb") as file, replacing(copy, synced=False) as draft:
        shutil.copyfileobj(file, draft)


def check_backup(path: Path) -> None:
    """Read all of a file, which must be a copy that is ours to change. Raises BackupError."""
    check_beginning(path)
    try:
        with _opened(path) as sql, noticing_damage():
            _check_tables(sql, path)
            check_whole(sql, path)
            _check_games(sql)
            if file_of_calibration := _calibration_of(sql):
                calibration.decoded(file_of_calibration, path)
    except (StoreError, calibration.NewerFormatError):
        raise BackupError("newer") from None
    except (DamagedError, calibration.CalibrationError):
        raise BackupError("damaged") from None


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(schema.connect(path)) as sql:
        sql.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_ROW)
        yield sql


def _check_tables(sql: sqlite3.Connection, path: Path) -> None:
    """A trigger or a view would be code for SQLite to run, so nothing but our tables is let in."""
    if damage := schema.check_format(sql, path):
        raise DamagedError(damage)
    known = {table.encode() for table in (*schema.TABLES, _CALIBRATION_TABLE)}
    if not known.issuperset(text for (text,) in sql.execute("SELECT sql FROM sqlite_master")):
        raise BackupError("foreign")
    size = sql.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
    if size.fetchone() != (path.stat().st_size,):
        raise DamagedError("it has another length")
    sql.execute("PRAGMA journal_mode = DELETE")


def _check_games(sql: sqlite3.Connection) -> None:
    head, listed = Reader(sql, None).head, rows.read_game_rows(sql, "true")
    sql.create_function("is_event", 2, rows.is_event)
    wanted = [(game, n, 1, n, n) for game, n, *_ in listed if n]
    is_numbered = all(row.game == number for number, row in enumerate(listed, 1))
    if not (is_numbered and head.last_game == len(listed)):
        raise DamagedError("its games are not all listed")
    if sql.execute(_EACH_GAMES_EVENTS).fetchall() != wanted:
        raise DamagedError("its games are not as they are listed")


def _calibration_of(sql: sqlite3.Connection) -> bytes | None:
    """A plain copy of a store has no such table."""
    if not sql.execute("SELECT 1 FROM sqlite_master WHERE name = 'calibration'").fetchone():
        return None
    row = sql.execute("SELECT * FROM calibration").fetchone()
    if row and not (isinstance(row[0], bytes) and rows.is_intact(row)):
        raise DamagedError("its calibration is not as it was written")
    return row[0] if row else None


def restore(folder: Path, checked: Path, most_pixels: int = MOST_PIXELS) -> Restored:
    """Make a checked file the store of a locked folder, whose board can drive so many pixels.

    Raises StoreError, sqlite3.Error and OSError.
    """
    store = folder / schema.FILE_NAME
    make_whole(store)
    with open_reader(store) as reader:
        own, has_games = reader.memory(), reader.head.last_game > 0
    with _opened(checked) as sql:
        backup, file = Reader(sql, None), _calibration_of(sql)
        sql.execute("BEGIN")
        rows.write_memory(sql, _memory_for_this_board(backup.memory(), own))
        sql.execute("DROP TABLE IF EXISTS calibration")
        sql.commit()
        games = backup.head.last_game
    if has_games or own.preferences or _calibration_in(folder):
        number = max((each.number for each in replaced_in(folder)), default=0) + 1
        write_backup(folder, replaced_path(folder, number), _NO_CALIBRATION)
    is_unfit = bool(file and len(calibration.decoded(file, checked).lights) > most_pixels)
    if file and not is_unfit:
        save(folder / calibration.FILE_NAME, file)
    elif file == _NO_CALIBRATION:
        (folder / calibration.FILE_NAME).unlink(missing_ok=True)
    drop_what_is_derived(folder)
    with checked.open("r+b") as whole:
        os.fsync(whole.fileno())
    checked.replace(store)
    sync_folder(folder)
    return Restored(games, is_unfit)


def _memory_for_this_board(backed_up: Memory, own: Memory) -> Memory:
    """The family's choices come from the backup, and what is known of the hardware stays."""
    chosen = {key: each for key, each in backed_up.preferences.items() if _is_familys(key, each)}
    return replace(
        own,
        preferences=chosen,
        set_aside=(),
        reseated=backed_up.reseated,
        series=backed_up.series,
        evidence=None,
    )


def _is_familys(key: str, preference: Preference) -> bool:
    with suppress(InputError):
        return bool(family_settings({key: preference.value}))
    return False


def replaced_path(folder: Path, number: int) -> Path:
    return folder / f"{_REPLACED}{number}"


def replaced_in(folder: Path) -> list[Replaced]:
    """What each restore has replaced, the latest first."""
    found = []
    for path in folder.glob(f"{_REPLACED}*"):
        with suppress(ValueError, sqlite3.Error), closing(schema.connect(path)) as sql:
            at = datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat(timespec="seconds")
            number = int(path.name.removeprefix(_REPLACED))
            found.append(Replaced(number, at, Reader(sql, None).head.last_game))
    return sorted(found, reverse=True)
