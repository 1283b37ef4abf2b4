"""The stored games, for reading: a summary of each, and its events as JSON."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec

from troubleboard.game import events
from troubleboard.game.game import Game
from troubleboard.game.people import Player, everyone_who_played, seating_after_each
from troubleboard.rules import COLOURS, Colour
from troubleboard.store.errors import DamagedError, StoreError
from troubleboard.store.reader import HEAD_IS_DAMAGED, Reader, open_reader
from troubleboard.store.rows import Entry, read_game_rows
from troubleboard.store.schema import FILE_NAME


class StoredGame(NamedTuple):
    """One stored game. `games` has the game after each entry, and stays put at an Abandoned."""

    number: int
    entries: list[Entry[events.Event]]
    games: list[Game]
    is_current: bool = False
    # The number of the first event that damage took, or 0. Play may since have gone on from there.
    damaged_from: int = 0

    @property
    def history(self) -> tuple[events.Event, ...]:
        return tuple(entry.event for entry in self.entries)

    @property
    def rolls(self) -> int:
        return sum(isinstance(entry.event, events.Rolled) for entry in self.entries)

    @property
    def players(self) -> list[Colour]:
        ever = {colour for game in self.games for colour in game.position.colours}
        return [colour for colour in COLOURS if colour in ever]

    @property
    def played_by(self) -> list[Player]:
        return everyone_who_played(self.history, self.games)

    @property
    def is_on_the_board(self) -> bool:
        return self.is_current and not self.games[-1].is_put_away

    @property
    def outcome(self) -> Literal["won", "walkover", "playing", "abandoned"]:
        if self.games[-1].phase == "over" or self.games[-1].places:
            return "won" if self.games[-1].places else "walkover"
        return "playing" if self.is_on_the_board else "abandoned"

    @property
    def winners(self) -> list[Player]:
        """Who won. A seat that has finished keeps its player, as does a game that is over."""
        last = self.games[-1]
        return [seating_after_each([last])[0][colour] for colour in last.winners]

    def summary(self) -> dict[str, object]:
        last, winners = self.games[-1], [player._asdict() for player in self.winners]
        summary: dict[str, object] = {
            "game": self.number,
            "started": self.entries[0].at,
            "players": self.players,
            "names": last.seating.names,
            "computers": last.seating.computers,
            "in_light": [colour for colour in self.players if colour in last.in_light],
            "rules": last.rules.as_words(),
            "rolls": self.rolls,
            "places": list(last.places),
            "position": str(last.position),
            "unfinished": last.is_unfinished,
            "current": self.is_on_the_board,
            "outcome": self.outcome,
            "winner": winners[0] if winners else None,
            "winners": winners,
            "played_by": [player._asdict() for player in self.played_by],
        }
        return summary | ({"damaged_from": self.damaged_from} if self.damaged_from else {})

    def as_json(self) -> dict[str, object]:
        told = []
        for (at, event), game in zip(self.entries, self.games, strict=True):
            fields = {"at": at} | msgspec.to_builtins(event) | {"position": str(game.position)}
            if isinstance(event, events.Moved | events.Chose):
                fields["move"] = event.move.as_json()
            told.append(fields)
        return self.summary() | {"events": told}


class StoredGames:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def __len__(self) -> int:
        """How many games there are. They are numbered from 1 without gaps."""
        return self._reader.head.last_game

    @property
    def current(self) -> int:
        """The number of the game that the daemon would resume, or 0."""
        return self._reader.head.current_game

    @property
    def revision(self) -> int:
        return self._reader.head.revision

    @property
    def damage(self) -> str:
        """What is wrong with the file as a whole, if anything."""
        lacks_head = self._reader.stored_head is None
        return self._reader.damage or (HEAD_IS_DAMAGED if lacks_head else "")

    def written_since(self, revision: int) -> set[int]:
        return {row.game for row in read_game_rows(self._reader.sql, "revision > ?", revision)}

    def game(self, number: int) -> StoredGame:
        """Read a game as far as it can be trusted. Raises DamagedError if no play is left of it."""
        remains, games = self._reader.game(number).replayed()
        is_current = number == self.current
        if not games:
            raise DamagedError(f"game {number} is damaged from its start")
        saved = StoredGame(number, remains.entries, games, is_current, remains.damaged_from)
        if saved.damaged_from and not (saved.rolls or is_current) and games[-1].phase == "rolloff":
            raise DamagedError(f"game {number} is damaged from its first pop")
        return saved


@contextmanager
def open_stored_games(folder: Path) -> Iterator[StoredGames]:
    """Read a store, with or without its daemon running. Raises StoreError."""
    path = folder / FILE_NAME
    try:
        with ExitStack() as opened:
            try:
                stored = StoredGames(opened.enter_context(open_reader(path)))
            except OSError as error:  # Any later one is the caller's own, such as a broken pipe.
                raise _unreadable(path, error) from None
            if stored.damage and not stored:
                raise DamagedError(stored.damage)
            yield stored
    except DamagedError as error:
        raise StoreError(
            f"{path} is damaged ({error})", f"To salvage it: sqlite3 {FILE_NAME} .recover"
        ) from None
    except sqlite3.Error as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> StoreError:
    remedy = (
        "Try again, or run `trouble doctor`."
        if os.access(path, os.R_OK)
        else "Check its permissions."
    )
    return StoreError(f"cannot read {path}: {error}", remedy)
