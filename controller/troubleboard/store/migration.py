"""The migration from format 1, which has no checksums and no tables but `events` and `memory`."""

import sqlite3
from collections import Counter

from troubleboard.store import rows, schema
from troubleboard.store.rows import GameRow, Head, readable_rows
from troubleboard.table.memory import Memory


def migrate(old: sqlite3.Connection, new: sqlite3.Connection) -> str:
    """Fill an empty database from one of format 1. Returns the damage that it met, if any."""
    schema.create_tables(new)
    last = _last_game(old)
    for game in range(1, last + 1):
        query = "SELECT game, number, at, event FROM events WHERE game = ?"
        found, is_all = readable_rows(old, query, game)
        numbered = {row[1]: row for row in found if row[0] == game and None not in row}
        rows.write_event_rows(new, numbered.values())
        # A game that could not be read to its end is listed as longer, and so reads as cut back.
        length = len(found) + (not (found and is_all))
        rows.write_game_row(new, GameRow(game, length, revision=1))
    rows.write_head(new, Head(last, last, revision=1))
    rows.write_memory(new, _memory(old))
    new.commit()
    return schema.check_pages(old)


def _last_game(old: sqlite3.Connection) -> int:
    """Look from both ends, to pass a bad page. One row far beyond the others is a damaged key."""
    query = "SELECT game FROM events WHERE number <= 2 ORDER BY game"
    seen: Counter[object] = Counter()
    for order in ("ASC", "DESC"):
        seen |= Counter(game for (game,) in readable_rows(old, f"{query} {order}")[0])
    games = [game for game in seen if isinstance(game, int)]
    return max((n for n in games if n == 1 or seen[n] > 1 or n - 1 in seen), default=0)


def _memory(old: sqlite3.Connection) -> Memory:
    stored: dict[object, object] = dict(readable_rows(old, "SELECT key, value FROM memory")[0])
    values = {}
    for key in Memory.__struct_fields__:
        if memory := rows.memory_of(key, stored.get(key.encode())):
            values[key] = getattr(memory, key)
    return Memory(**values)
