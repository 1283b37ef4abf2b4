"""Wins, captures and rolls over every stored game. Each game is counted once, and remembered."""

import copy
import logging
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Final, Literal

import msgspec
from msgspec import Meta, Struct, field

from troubleboard.config.names import without_controls
from troubleboard.game import events
from troubleboard.game.people import Player, seating_after_each
from troubleboard.rules import Colour
from troubleboard.store.errors import DamagedError
from troubleboard.store.games import StoredGame, StoredGames
from troubleboard.web.story import turns_that_stood

CACHE_FILE: Final = "statistics.json"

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
    """Games 1 to `counted` as of the store's `revision`, but for `left_out`: a resumed game.

    `mark` tells whether the store still holds those same games. A file that was counted by
    another `method` does not load, and is counted again.
    """

    method: Literal[2]
    counted: Annotated[int, Meta(ge=0)] = 0
    mark: str = ""
    players: dict[str, Record] = {}
    shared_names: set[str] = set()
    left_out: Annotated[int, Meta(ge=0)] = 0
    revision: Annotated[int, Meta(ge=0)] = 0

    @property
    def newest(self) -> int:
        return self.counted - 1 if self.counted == self.left_out else self.counted

    def still_holds(self, stored: StoredGames) -> bool:
        if self.revision > stored.revision or self.left_out > self.counted:
            return False
        written = stored.written_since(self.revision) - {self.left_out}
        has_gone_on = any(game <= self.counted for game in written)
        return not has_gone_on and self.mark == _mark(stored, self.newest)

    def add(self, stored: StoredGames, number: int) -> None:
        with suppress(DamagedError):
            self._add(stored.game(number))

    def records(self) -> list[Record]:
        """A name is one person's however it is capitalised, unless two have played with it."""
        merged: dict[str, Record] = {}
        for key, record in copy.deepcopy(self.players).items():
            is_shared = record.name and record.name.casefold() in self.shared_names
            first = merged.setdefault(key if is_shared else key.casefold(), record)
            if first is not record:
                first.add(record)
        return sorted(merged.values(), key=lambda r: (-r.wins, -r.captures, -r.games))

    def _add(self, saved: StoredGame) -> None:
        seatings = seating_after_each(saved.games)
        records = {player: self._record(player) for player in saved.played_by}
        for record in _distinct(records.values()):
            record.games += 1
        names = Counter(name.casefold() for name in {r.name for r in records.values()} if name)
        self.shared_names |= {name for name, spellings in names.items() if spellings > 1}
        if saved.outcome == "won":
            for record in _distinct(map(self._record, saved.winners)):
                record.wins += 1
        for before, move in turns_that_stood(saved.games[-1]):
            if move.captures:
                seating = seatings[before.events]
                records[seating[before.turn]].captures += 1
                records[seating[move.captures]].captured += 1
        for event, seating in zip(saved.history, seatings, strict=True):
            if isinstance(event, events.Rolled):
                records[seating[event.colour]].faces[event.die - 1] += 1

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
    """For one thread at a time."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / CACHE_FILE
        self._closed: _Tally | None = None

    def count(self, stored: StoredGames) -> dict[str, object]:
        """Works for half a second at most. Ask again while `counted` is less than `games`."""
        games = len(stored)
        tally = self._count_closed_games(stored, games - 1)
        if tally.counted == games - 1:  # The last and the current game are never remembered.
            tally = copy.deepcopy(tally)
            if tally.left_out:
                tally.add(stored, tally.left_out)
            tally.add(stored, games)
            tally.counted = games
        return {"games": games, "counted": tally.counted, "players": tally.records()}

    def _count_closed_games(self, stored: StoredGames, last: int) -> _Tally:
        tally, self._closed = self._closed or self._load(), None
        if tally.counted > last or not tally.still_holds(stored):
            tally = _Tally(method=2)
        tally.revision = stored.revision
        is_left_out_closed = tally.left_out not in (0, stored.current)
        if is_left_out_closed:
            tally.add(stored, tally.left_out)
            tally.left_out = 0
        if tally.counted < last or is_left_out_closed:
            deadline = time.monotonic() + _WORK_SECONDS
            for number in range(tally.counted + 1, last + 1):
                began, tally.counted = time.thread_time(), number
                if number == stored.current:
                    tally.left_out = number
                else:
                    tally.add(stored, number)
                # Counting holds the interpreter's lock, so it leaves the scans half of the time.
                time.sleep(time.thread_time() - began)
                if time.monotonic() >= deadline:
                    break
            tally.mark = _mark(stored, tally.newest)
            self._save(tally)
        self._closed = tally
        return tally

    def _load(self) -> _Tally:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=_Tally)
        except (OSError, ValueError, msgspec.DecodeError):
            return _Tally(method=2)

    def _save(self, tally: _Tally) -> None:
        try:
            self._file.write_bytes(msgspec.json.encode(tally))
        except OSError as error:
            _log.debug("Cannot keep the statistics: %s", error)


def _distinct(records: Iterable[Record]) -> Iterable[Record]:
    """One player may have two colours."""
    return {id(record): record for record in records}.values()


def _mark(stored: StoredGames, number: int) -> str:
    if number < 1:
        return ""
    try:
        saved = stored.game(number)
    except DamagedError:
        return ""
    return f"{saved.entries[0].at} {len(saved.entries)} {saved.games[-1].position}"
