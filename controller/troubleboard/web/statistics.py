"""Wins, captures and rolls over every stored game. Each game is counted once, and remembered."""

import copy
import logging
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Final, Literal

import msgspec
from msgspec import Meta, Struct, field

from troubleboard.config.keys import without_controls
from troubleboard.files import save
from troubleboard.game import events
from troubleboard.game.people import Player, seating_after_each
from troubleboard.rules import Colour
from troubleboard.store.errors import DamagedError
from troubleboard.store.folder import STATISTICS_NAME
from troubleboard.store.games import StoredGame, StoredGames
from troubleboard.web.story import turns_that_stood

_WORK_SECONDS: Final = 0.5

_log = logging.getLogger(__name__)


class Record(Struct):
    """A person is known by name; a computer by its level; anyone else by the seat.

    `called` has the names that a computer has played under.
    """

    name: str | None = None
    computer: str | None = None
    colour: Colour | None = None
    called: list[str] = []
    games: int = 0
    wins: int = 0
    captures: int = 0
    captured: int = 0
    faces: Annotated[list[int], Meta(min_length=6, max_length=6)] = field(
        default_factory=lambda: [0] * 6
    )

    def add(self, other: "Record") -> None:
        self.games += other.games
        self.wins += other.wins
        self.captures += other.captures
        self.captured += other.captured
        self.faces = [mine + theirs for mine, theirs in zip(self.faces, other.faces, strict=True)]


class _Tally(Struct):
    """The first games of the store, as of its `revision`. `lengths` has the events of each.

    `mark` tells whether the store still holds those same games. A file that was counted by
    another `method` does not load, and is counted again.
    """

    method: Literal[3]
    lengths: list[Annotated[int, Meta(ge=0)]] = []
    mark: list[str] = []
    players: dict[str, Record] = {}
    shared_names: set[str] = set()
    revision: Annotated[int, Meta(ge=0)] = 0

    def catch_up(self, stored: StoredGames) -> bool:
        """Count again each game that has gone on. False if these are not the store's games."""
        counted = len(self.lengths)
        if self.revision > stored.revision or counted > len(stored):
            return False
        if self.mark != self.mark_in(stored):
            return False
        for number in stored.written_since(self.revision) & set(range(1, counted + 1)):
            saved, length = _game(stored, number), self.lengths[number - 1]
            if saved is None or len(saved.entries) < length:
                return False
            # A game only ever gains events, so its beginning is what was counted before.
            if length:
                before = saved._replace(entries=saved.entries[:length], games=saved.games[:length])
                self._add(before, -1)
            self._count(number, saved)
        self.players = {key: record for key, record in self.players.items() if record.games}
        return True

    def mark_in(self, stored: StoredGames) -> list[str]:
        """The last two games as they were counted. A restored backup gains the very last."""
        numbers = range(1, len(self.lengths) + 1)[-2:]
        return [_mark(_game(stored, number), self.lengths[number - 1]) for number in numbers]

    def count_next(self, stored: StoredGames) -> None:
        self.lengths.append(0)
        self._count(len(self.lengths), _game(stored, len(self.lengths)))

    def records(self) -> list[Record]:
        """A name is one person's however it is capitalised, unless two have played with it."""
        merged: dict[str, Record] = {}
        for key, record in copy.deepcopy(self.players).items():
            is_shared = record.name and record.name.casefold() in self.shared_names
            first = merged.setdefault(key if is_shared else key.casefold(), record)
            if first is not record:
                first.add(record)
        return sorted(merged.values(), key=lambda r: (-r.wins, -r.captures, -r.games))

    def _count(self, number: int, saved: StoredGame | None) -> None:
        if saved:
            self._add(saved, 1)
            self.lengths[number - 1] = len(saved.entries)

    def _add(self, saved: StoredGame, times: Literal[1, -1]) -> None:
        seatings = seating_after_each(saved.games)
        records = {player: self._record(player) for player in saved.played_by}
        for record in _distinct(records.values()):
            record.games += times
        names = Counter(name.casefold() for name in {r.name for r in records.values()} if name)
        self.shared_names |= {name for name, spellings in names.items() if spellings > 1}
        if saved.outcome == "won":
            for record in _distinct(map(self._record, saved.winners)):
                record.wins += times
        for before, move in turns_that_stood(saved.games[-1]):
            if move.captures:
                seating = seatings[before.event_count]
                records[seating[before.turn]].captures += times
                records[seating[move.captures]].captured += times
        for event, seating in zip(saved.history, seatings, strict=True):
            if isinstance(event, events.Rolled):
                records[seating[event.colour]].faces[event.die - 1] += times

    def _record(self, player: Player) -> Record:
        colour, level = player.colour, player.computer
        name = without_controls(f"names.{colour}", player.name or "")
        if level:
            record = self.players.setdefault(f"computer {level}", Record(computer=level))
            if name and name not in record.called:
                record.called.append(name)
            return record
        if name:
            return self.players.setdefault(f"name {name}", Record(name=name))
        return self.players.setdefault(f"seat {colour}", Record(colour=colour))


class Statistics:
    """The tally, kept in the state folder between runs. It is for one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / STATISTICS_NAME
        self._tally: _Tally | None = None

    def forget(self) -> None:
        self._tally = None

    def count(self, stored: StoredGames) -> dict[str, object]:
        """Count for half a second at most. Ask again while `counted` is less than `games`."""
        tally, self._tally = self._tally or self._load(), None
        if not tally.catch_up(stored):
            tally = _Tally(method=3)
        has_new_games = len(tally.lengths) < len(stored)
        if has_new_games or tally.revision != stored.revision:
            self._count_new_games(tally, stored)
            tally.revision, tally.mark = stored.revision, tally.mark_in(stored)
        if has_new_games:
            self._save(tally)
        self._tally = tally
        return {"games": len(stored), "counted": len(tally.lengths), "players": tally.records()}

    def _count_new_games(self, tally: _Tally, stored: StoredGames) -> None:
        deadline = time.monotonic() + _WORK_SECONDS
        while len(tally.lengths) < len(stored):
            began = time.thread_time()
            tally.count_next(stored)
            # Counting holds the interpreter's lock, so it leaves the scans half of the time.
            time.sleep(time.thread_time() - began)
            if time.monotonic() >= deadline:
                break

    def _load(self) -> _Tally:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=_Tally)
        except (OSError, ValueError, msgspec.DecodeError):
            return _Tally(method=3)

    def _save(self, tally: _Tally) -> None:
        try:
            save(self._file, msgspec.json.encode(tally))
        except OSError as error:
            _log.debug("Cannot keep the statistics: %s", error)


def _distinct(records: Iterable[Record]) -> Iterable[Record]:
    """Each record once, though one player may have two colours."""
    return {id(record): record for record in records}.values()


def _game(stored: StoredGames, number: int) -> StoredGame | None:
    try:
        return stored.game(number)
    except DamagedError:
        return None


def _mark(saved: StoredGame | None, length: int) -> str:
    if saved is None or not 0 < length <= len(saved.games):
        return ""
    return f"{saved.entries[0].at} {saved.games[length - 1].position}"
