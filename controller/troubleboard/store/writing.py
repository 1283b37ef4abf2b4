"""One write to a sound file, as a transaction that is read back before it commits."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from troubleboard.game import events
from troubleboard.game.events import Change, Event
from troubleboard.store import rows, schema
from troubleboard.store.errors import DamagedError, noticing_damage
from troubleboard.store.reader import Reader
from troubleboard.store.rows import Entry, GameRow, Head
from troubleboard.table.memory import Memory


@contextmanager
def transaction(path: Path) -> Iterator[Reader]:
    """Commit what the block writes. Raises DamagedError unless the file is of today's format.

    Each has a connection of its own, so it sees a file that was replaced, or became writable.
    """
    if not path.exists():
        raise DamagedError("it is gone")
    try:
        with noticing_damage(), closing(schema.connect(path)) as sql:
            # EXTRA is FULL, and also syncs the folder once the journal is gone.
            sql.execute("PRAGMA synchronous = EXTRA")
            sql.execute("BEGIN IMMEDIATE")
            if damage := schema.check_format(sql, path):
                raise DamagedError(damage)
            schema.mark_format(sql)
            with closing(Reader(sql, path.with_name(schema.SNAPSHOT_NAME))) as reader:
                yield reader
            sql.execute("COMMIT")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_READONLY:
            raise
        path.open("r+b").close()  # This raises if the file really is read-only.
        raise DamagedError("its header forbids writing") from error


def append(reader: Reader, entries: Iterable[Entry[Change]], memory: Memory) -> Head:
    """Add events to the current game, or begin or reopen another. Returns the new head."""
    head = reader.head
    pending: list[Entry[Event]] = []
    for at, change in entries:
        if not isinstance(change, events.Started | events.Reopened):
            pending.append(Entry(at, change))
            continue
        if pending:
            head = _extend_current(reader, head, pending)
        game = None
        if isinstance(change, events.Started):
            opening: list[Event] = [change]
        else:
            game = _find(reader, change, head.last_game)
            opening = [events.Resumed()] if game else [*change.history, events.Resumed()]
        if game is None:
            game = head.last_game + 1
            rows.write_game_row(reader.sql, GameRow(game))
        head = head._replace(last_game=max(game, head.last_game), current_game=game)
        pending = [Entry(at, event) for event in opening]
    head = _extend_current(reader, head, pending)
    rows.write_head(reader.sql, head)
    rows.write_memory(reader.sql, memory)
    if rows.read_head(reader.sql) != head or rows.read_memory(reader.sql)[1]:
        raise DamagedError("a write did not read back")
    return head


def _find(reader: Reader, reopened: events.Reopened, last_game: int) -> int | None:
    """The game that is named, if it has this history, or else the newest that has."""
    named = [reopened.number] if reopened.number and 1 <= reopened.number <= last_game else []
    as_long = rows.read_game_rows(reader.sql, "events = ?", len(reopened.history))
    games = (*named, *(row.game for row in reversed(as_long)))
    return next((game for game in games if reader.game(game).history == reopened.history), None)


def _extend_current(reader: Reader, head: Head, entries: Sequence[Entry[Event]]) -> Head:
    game, revision = head.current_game, head.revision + 1
    if game or entries:
        listed = rows.read_game_rows(reader.sql, "game = ?", game)
        if not listed:
            raise DamagedError(f"game {game} is not listed")
        length = listed[0].events
        rows.write_events(reader.sql, game, length + 1, entries)
        row = listed[0]._replace(events=length + len(entries), revision=revision)
        rows.write_game_row(reader.sql, row)
        if not reader.game(game).is_sound:
            raise DamagedError(f"game {game} did not read back")
    return head._replace(revision=revision)
