"""Puts a new file in the store's place: an empty one, a migrated one, or a repaired one.

The old file is never written to, and one rename swaps the two, so a kill leaves one of them whole.
"""

import logging
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from troubleboard.files import replacing
from troubleboard.game.events import Event
from troubleboard.store import rows, schema
from troubleboard.store.errors import DamagedError, loss_in_words, noticing_damage
from troubleboard.store.migration import migrate
from troubleboard.store.reader import Reader, check_whole, open_reader
from troubleboard.store.rows import Entry, GameRow
from troubleboard.table.memory import Memory

_log = logging.getLogger(__name__)


def create_or_migrate(path: Path) -> None:
    """Make the file if it is missing, or migrate it if it is of format 1."""
    if not path.exists():
        with _new_file(path) as new:
            schema.create_empty(new)
        return
    with closing(schema.connect(path)) as old:
        if schema.check_format(old, path) and schema.is_format_1(old):
            with _new_file(path) as new:
                damage = migrate(old, new)
                old.close()  # Windows cannot replace a file that is open.
                if damage:
                    _log.warning("The store is damaged (%s).", damage)
                    _set_aside(path)


def make_whole(path: Path) -> None:
    """Read all of a store that no daemon is using, and create, migrate or repair it if need be."""
    create_or_migrate(path)
    with open_reader(path) as reader:
        memory = reader.memory()
        with suppress(DamagedError), noticing_damage():
            return check_whole(reader.sql, path)
    return repair(path, (), memory)


def repair(path: Path, current: Sequence[Entry[Event]], memory: Memory) -> None:
    """Replace the file with what can be salvaged of it, and set it aside."""
    with _new_file(path) as new, open_reader(path) as reader:
        salvage(reader, new, current, memory)
        _set_aside(path)


def salvage(
    reader: Reader, new: sqlite3.Connection, current: Sequence[Entry[Event]], memory: Memory
) -> None:
    """Fill an empty database with all that can be read of a file and its snapshot.

    `current` and `memory` are the daemon's own, and make good what both have lost.
    """
    schema.create_tables(new)
    head = reader.head
    for game in range(1, head.last_game + 1):
        remains = reader.game(game)
        revision = remains.row.revision
        if game == head.current_game:
            remains, revision = remains.replayed()[0].filled_from(current), head.revision
        if remains.is_cut:
            _log.warning("In the store, %s.", loss_in_words(game, remains.damaged_from))
        rows.write_events(new, game, 1, remains.entries)
        length = len(remains.entries)
        rows.write_game_row(new, GameRow(game, length, remains.damaged_from, revision))
    rows.write_head(new, head)
    rows.write_memory(new, memory)
    new.commit()
    if reader.stored_head is None and reader.snapshot:
        _log.warning("The snapshot's games are kept. Any played since may be lost.")


@contextmanager
def _new_file(path: Path) -> Iterator[sqlite3.Connection]:
    with replacing(path) as draft, schema.connect_to_draft(draft, path) as sql:
        yield sql
        # SQLite would take a journal that the old file has left for the new one's.
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)


def _set_aside(path: Path) -> None:
    schema.check_disk_answers(path)
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    aside = next(name for name in names if not name.exists() or name.samefile(path))
    try:
        aside.hardlink_to(path)
    except FileExistsError:
        pass  # An earlier try got this far.
    except OSError:
        with path.open("rb") as damaged, replacing(aside) as copy:
            shutil.copyfileobj(damaged, copy)
    _log.warning("The damaged store is kept as %s.", aside)
