"""Reads a store of either format, and gives of each game only what can be trusted.

An event is believed if its checksum holds, and it decodes, and every event before it is believed.
The game's row in `games` says how many there should be, so a lost ending is noticed too. Format 1
has neither checksums nor that table.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Final, NamedTuple

from troubleboard.game.events import Event
from troubleboard.game.game import Game, game_after_each
from troubleboard.store import rows
from troubleboard.store.memory_rows import read_memory
from troubleboard.store.rows import Entry, GameRow, Head, Row, readable_rows
from troubleboard.store.schema import FORMAT_VERSION
from troubleboard.table.memory import Memory

FORWARDS: Final = "ORDER BY game, number"
BACKWARDS: Final = "ORDER BY game DESC, number DESC"

_GAMES_PER_SCAN: Final = 64


class Remains(NamedTuple):
    """What is left of a game. `row` is what the file says of it, or should say."""

    row: GameRow
    entries: list[Entry[Event]]
    # Events are missing, or may be, and the file has yet to record that.
    is_cut: bool
    # Its rows are just as they were written, so more may be added.
    is_sound: bool

    @property
    def history(self) -> tuple[Event, ...]:
        return tuple(entry.event for entry in self.entries)

    @property
    def damaged_from(self) -> int:
        return len(self.entries) + 1 if self.is_cut else self.row.damaged_from

    def replayed(self) -> tuple["Remains", list[Game]]:
        """Cut before any event that the rules forbid, and with the game after each event."""
        games: list[Game] = []
        with suppress(ValueError):
            for entry in self.entries:
                games.append(game_after_each([entry.event], games[-1:])[-1])
        if len(games) == len(self.entries):
            return self, games
        return Remains(self.row, self.entries[: len(games)], True, False), games


class Reader:
    """Damage raises nothing here. A disk that will not serve raises sqlite3.Error."""

    def __init__(
        self, sql: sqlite3.Connection, version: int = FORMAT_VERSION, damage: str = ""
    ) -> None:
        """`damage` says what is wrong with the file's first page, if anything."""
        self._sql, self.version, self.damage = sql, version, damage
        self._has_checksums = version > 1
        self._last_scan: tuple[int, list[Row]] | None = None

    @cached_property
    def stored_head(self) -> Head | None:
        return rows.read_head(self._sql) if self._has_checksums else self._head_of_format_1()

    @cached_property
    def head(self) -> Head:
        return self.stored_head or self._head_worked_out()

    def memory(self) -> tuple[Memory, list[str]]:
        return read_memory(self._sql, self._has_checksums)

    def game(self, number: int) -> Remains:
        with self._snapshot():
            row = rows.read_game_row(self._sql, number) if self._has_checksums else None
            query = "SELECT * FROM events WHERE game = ? ORDER BY number"
            found, is_all = readable_rows(self._sql, query, number)
            entries = self._believed(number, found)
            is_clean = is_all and len(entries) == len(found)
            if row is None:
                is_clean = is_clean and bool(entries) and self._ends_at(number, len(entries))
                is_sound = is_clean and not self._has_checksums
            else:
                is_sound = is_clean and len(entries) == row.events
            if not is_sound:
                entries = self._salvaged(number, found, row)
            if row:
                return Remains(row, entries, len(entries) < row.events, is_sound)
            is_whole = is_sound or (is_clean and self.is_well_formed)
            return Remains(GameRow(number, len(entries), 0, 0), entries, not is_whole, is_sound)

    def event(self, game: int, number: int) -> Event | None:
        """Unchecked: a quick way to rule a game out."""
        entries = map(rows.entry_of, self._looked_up(game, number))
        return next((entry.event for entry in entries if entry), None)

    def games_written_since(self, revision: int) -> set[int]:
        found, _ = readable_rows(self._sql, "SELECT game FROM games WHERE revision > ?", revision)
        return {game for (game,) in found}

    def count_events(self) -> int | None:
        found, _ = readable_rows(self._sql, "SELECT count(*) FROM events")
        return found[0][0] if found else None

    @cached_property
    def is_well_formed(self) -> bool:
        """Reads every page of `events`."""
        return readable_rows(self._sql, "PRAGMA quick_check(events)")[0] == [(b"ok",)]

    @contextmanager
    def _snapshot(self) -> Iterator[None]:
        """The daemon may commit between two queries."""
        if self._sql.in_transaction:
            yield
            return
        self._sql.execute("BEGIN")
        try:
            yield
        finally:
            self._sql.rollback()

    def _believed(self, game: int, found: Iterable[Row]) -> list[Entry[Event]]:
        by_number = {row[1]: row for row in found if row[0] == game and self._is_intact(row)}
        entries: list[Entry[Event]] = []
        while (row := by_number.get(len(entries) + 1)) and (entry := rows.entry_of(row)):
            entries.append(entry)
        return entries

    def _is_intact(self, row: Row) -> bool:
        return not self._has_checksums or rows.is_intact(row)

    def _looked_up(self, game: int, number: int) -> list[Row]:
        query = "SELECT * FROM events WHERE game = ? AND number = ?"
        return readable_rows(self._sql, query, game, number)[0]

    def _ends_at(self, game: int, number: int) -> bool:
        query = "SELECT number FROM events WHERE game = ? ORDER BY number DESC LIMIT 1"
        return readable_rows(self._sql, query, game)[0] == [(number,)]

    def _salvaged(self, game: int, found: list[Row], row: GameRow | None) -> list[Entry[Event]]:
        """One bad key misleads the search for its neighbours, which a scan still reaches."""
        entries = self._believed(game, found)
        is_complete = row is not None and len(entries) >= row.events
        if is_complete or any(other[:2] == (game, len(entries) + 1) for other in found):
            return entries
        found = [*self._scanned(game), *found]
        number = len(self._believed(game, found)) + 1
        while more := [r for r in self._looked_up(game, number) if r[:2] == (game, number)]:
            found, number = found + more, number + 1
        return self._believed(game, found)

    def _scanned(self, game: int) -> list[Row]:
        first = game - game % _GAMES_PER_SCAN
        if self._last_scan is None or self._last_scan[0] != first:
            last = first + _GAMES_PER_SCAN - 1
            self._last_scan = first, self._scan(f"+game BETWEEN {first} AND {last}")
        return self._last_scan[1]

    def _scan(self, condition: str) -> list[Row]:
        """From both ends, to pass a bad page. A `+` before a column keeps SQLite from seeking."""
        query = f"SELECT * FROM events WHERE {condition}"
        found, is_all = readable_rows(self._sql, f"{query} {FORWARDS}")
        return found if is_all else found + readable_rows(self._sql, f"{query} {BACKWARDS}")[0]

    def _head_of_format_1(self) -> Head | None:
        query = f"SELECT game, number FROM events {BACKWARDS} LIMIT 2"
        match readable_rows(self._sql, query):
            case [], True:
                return Head()
            case [(1, 1)], True:
                return Head(1, 1)
            case [(int(game), int(number)), before], True if before == (game, number - 1) or (
                (before[0], number) == (game - 1, 1)
            ):
                return Head(game, game)
        return None

    def _head_worked_out(self) -> Head:
        listed = [GameRow(*row) for row in rows.intact_rows(self._sql, "SELECT * FROM games")]
        beginnings = filter(self._is_intact, self._scan("+number <= 3"))
        seen = Counter(row[0] for row in beginnings if isinstance(row[0], int))
        # With no checksum, one row far beyond the others is a damaged key and not a game.
        likely = [n for n in seen if self._has_checksums or n == 1 or seen[n] > 1 or n - 1 in seen]
        last = max([0, *likely, *(row.game for row in listed)])
        while self.event(last + 1, 1):
            last += 1
        newest = max(listed, key=lambda row: (row.revision, row.game), default=GameRow(last))
        is_last_listed = any(row.game == last for row in listed)
        return Head(last, newest.game if is_last_listed else last, newest.revision)
