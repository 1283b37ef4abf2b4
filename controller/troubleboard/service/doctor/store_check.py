"""The doctor's check of the saved games. It reads a copy: even opening a store can change it."""

import os
import re
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from troubleboard.boards import machine
from troubleboard.service import unit
from troubleboard.service.doctor import Verdict
from troubleboard.store.errors import StoreError, loss_in_words
from troubleboard.store.reader import Reader, Remains, open_reader
from troubleboard.store.schema import FILE_NAME, SNAPSHOT_NAME, check_pages

_LEAST_FREE: Final = 10 * 2**20
_GAMES_NAMED: Final = 3
# Every game's checksums are checked. The rules are far slower, and matter only for format 1's rows.
_GAMES_REPLAYED: Final = 100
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
            with open_reader(copy, folder / SNAPSHOT_NAME) as reader:
                damage = reader.check_at_start(reader.current()[0]) or check_pages(reader.sql)
                games, damaged = reader.head.last_game, _damaged_games(reader)
        except StoreError as error:
            return Verdict("fail", error.cause.replace(str(copy), str(path)), error.remedy)
    losses = _losses(damaged, already_told=damage)
    if damage:
        remedy = f"play carries what can be read into a new file if it must; {_SALVAGE}"
        return Verdict("fail", f"{path} is damaged ({damage}){losses}", remedy)
    if not all(remains.is_sound for remains in damaged):
        remedy = "suspect the card or the supply, and back the file up; play can go on"
        return Verdict("warn", f"{path} has damaged rows{losses}", remedy)
    if aside := sorted(folder.glob(f"{FILE_NAME}.damaged-*")):
        remedy = f"suspect the card or the supply, and remove the file; {_SALVAGE}"
        return Verdict("warn", f"{aside[0]} was set aside as damaged{losses}", remedy)
    return Verdict("ok", f"{games} {'game' if games == 1 else 'games'} in {folder}{losses}")


def _copied(path: Path, scratch: Path) -> Path:
    """Copy the file and its journal, and again if a daemon has written meanwhile."""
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


def _damaged_games(reader: Reader) -> list[Remains]:
    """The games that have lost events, or whose rows are wrong."""
    last, damaged = reader.head.last_game, []
    for number in range(1, last + 1):
        remains = reader.game(number)
        if number > last - _GAMES_REPLAYED:
            remains, _ = remains.replayed()
        if remains.damaged_from or not remains.is_sound:
            damaged.append(remains)
    return damaged


def _losses(damaged: list[Remains], already_told: str) -> str:
    cut = [loss_in_words(game.row.game, game.damaged_from) for game in damaged if game.damaged_from]
    told = [loss for loss in cut[:_GAMES_NAMED] if loss not in already_told]
    if len(cut) > _GAMES_NAMED:
        told.append(f"`trouble games` names {len(cut) - _GAMES_NAMED} more")
    return "".join(f"; {loss}" for loss in told)
