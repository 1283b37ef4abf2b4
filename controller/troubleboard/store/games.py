"""The stored games, for reading: a summary of each, and its events as JSON."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from troubleboard.game import events
from troubleboard.game.game import Game, game_after_each
from troubleboard.rules import COLOURS, Colour
from troubleboard.store.database import FILE_NAME, DamagedError, Database, Entry, StoreError


class StoredGame(NamedTuple):
    """One stored game. `games` has the game after each entry, and stays put at an Abandoned."""

    number: int
    entries: list[Entry]
    games: list[Game]

    @property
    def players(self) -> list[Colour]:
        ever = {colour for game in self.games for colour in game.position.colours}
        return [colour for colour in COLOURS if colour in ever]

    def summary(self) -> dict[str, object]:
        last = self.games[-1]
        return {
            "game": self.number,
            "started": self.entries[0].at,
            "players": self.players,
            "names": last.seating.names,
            "computers": last.seating.computers,
            "rules": last.rules.as_words(),
            "rolls": sum(isinstance(entry.event, events.Rolled) for entry in self.entries),
            "places": list(last.places),
            "position": str(last.position),
        }

    def as_json(self) -> dict[str, object]:
        told = []
        for (at, event), game in zip(self.entries, self.games, strict=True):
            fields = {"at": at} | msgspec.to_builtins(event) | {"position": str(game.position)}
            if isinstance(event, events.Moved | events.Chose):
                fields["move"] = event.move.as_json()
            told.append(fields)
        return self.summary() | {"events": told}


class StoredGames:
    def __init__(self, database: Database) -> None:
        self._database = database

    def __len__(self) -> int:
        return self._database.last_game()

    def game(self, number: int) -> StoredGame:
        """Raises DamagedError if this one game cannot be read."""
        entries = self._database.entries(number)
        try:
            games = game_after_each(entry.event for entry in entries)
        except ValueError as error:
            raise DamagedError(error) from error
        if not games:
            raise DamagedError("it has no events")
        return StoredGame(number, entries, games)


@contextmanager
def open_stored_games(folder: Path) -> Iterator[StoredGames]:
    """Read a store, with or without its daemon running. Raises StoreError."""
    path = folder / FILE_NAME
    try:
        with closing(Database(path, create=False) if path.exists() else Database(None)) as database:
            yield StoredGames(database)
    except DamagedError as error:
        raise StoreError(
            f"{path} is damaged ({error})", f"To salvage it: sqlite3 {FILE_NAME} .recover"
        ) from None
    except (sqlite3.Error, OSError) as error:
        raise StoreError(f"cannot read {path}: {error}", "Check its permissions.") from None
