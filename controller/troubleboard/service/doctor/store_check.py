"""The doctor's check of the saved games. It reads a copy: even opening a store can change it."""

import os
import re
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from troubleboard.boards import machine
from troubleboard.service import unit
from troubleboard.service.doctor.verdict import Verdict
from troubleboard.store.database import FILE_NAME, DamagedError, Database, StoreError
from troubleboard.store.games import StoredGames

_LEAST_FREE: Final = 10 * 2**20
_SALVAGE: Final = f"to salvage its games: sqlite3 {FILE_NAME} .recover"


def check_store(folder: Path, is_services: bool) -> Verdict:
    try:
        return _folder_fault(folder, is_services) or _contents(folder)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        return Verdict("fail", f"{folder} cannot be read ({cause})", "run this with sudo")


def _folder_fault(folder: Path, is_services: bool) -> Verdict | None:
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    owner = re.search(rf"^{unit.USER}:[^:]*:(\d+):", machine.read_text("etc/passwd"), re.M)
    if is_services and owner and nearest == folder:
        for path in (folder, *folder.iterdir()):
            if path.lstat().st_uid != int(owner[1]):
                remedy = f"run `sudo chown -R {unit.USER}: {folder}`"
                return Verdict("fail", f"{path} does not belong to the service", remedy)
    if (machine.is_root() or not is_services) and not (
        nearest.is_dir() and os.access(nearest, os.W_OK)
    ):
        remedy = "check its owner, and that the card is not read-only; or use --state-dir"
        return Verdict("fail", f"games cannot be saved in {folder}", remedy)
    if shutil.disk_usage(nearest).free < _LEAST_FREE:
        return Verdict("fail", f"the disk under {folder} is full", "free some space")
    return None


def _contents(folder: Path) -> Verdict:
    path = folder / FILE_NAME
    if not path.exists():
        return Verdict("ok", f"no games yet in {folder}")
    with TemporaryDirectory() as scratch:
        copy = _copied(path, Path(scratch))
        try:
            games = _count_games(copy)
        except StoreError as error:
            return Verdict("fail", error.cause.replace(str(copy), str(path)), error.remedy)
        except DamagedError as error:
            remedy = f"play sets it aside if it must, and begins a new one; {_SALVAGE}"
            return Verdict("fail", f"{path} is damaged ({error})", remedy)
    if aside := sorted(folder.glob(f"{FILE_NAME}.damaged-*")):
        remedy = f"suspect the card or the supply, and remove the file; {_SALVAGE}"
        return Verdict("warn", f"{aside[0]} was set aside as damaged", remedy)
    return Verdict("ok", f"{games} {'game' if games == 1 else 'games'} in {folder}")


def _copied(path: Path, scratch: Path) -> Path:
    """A daemon may be writing, so it is copied again if it has changed meanwhile."""
    journal = f"{FILE_NAME}-journal"
    for _ in range(5):
        before = path.stat().st_mtime_ns
        (scratch / journal).unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.copyfile(path.with_name(journal), scratch / journal)
        shutil.copyfile(path, scratch / FILE_NAME)
        if path.stat().st_mtime_ns == before:
            break
    return scratch / FILE_NAME


def _count_games(copy: Path) -> int:
    with closing(Database(copy, create=False)) as database:
        stored = StoredGames(database)
        if games := len(stored):
            stored.game(games)
    with closing(sqlite3.connect(copy)) as sql:
        try:
            (report,) = sql.execute("PRAGMA quick_check(1)").fetchone()
        except sqlite3.DatabaseError as error:
            raise DamagedError(error) from error
    if report != "ok":
        raise DamagedError(report.splitlines()[-1])
    return games
