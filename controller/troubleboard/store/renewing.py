"""Puts a new file in the store's place: an empty one, a migrated one, or a repaired one.

The old file is never written to, and one rename swaps the two, so a kill leaves one of them whole.
"""

import logging
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from troubleboard.files import replacing
from troubleboard.game.events import Event
from troubleboard.store import rows, schema
from troubleboard.store.errors import loss_in_words
from troubleboard.store.migration import migrate
from troubleboard.store.reader import open_reader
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


def repair(path: Path, current: Sequence[Entry[Event]], memory: Memory) -> None:
    """Keep all that can be read of the file and its snapshot, and set the file aside.

    `current` and `memory` are the daemon's own, and make good what both have lost.
    """
    with _new_file(path) as new, open_reader(path) as reader:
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
        _set_aside(path)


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
