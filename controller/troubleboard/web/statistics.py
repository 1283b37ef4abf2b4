"""Wins, captures and rolls over every stored game. Each game is counted once, and remembered."""

import copy
import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Final

import msgspec
from msgspec import Meta, Struct, field

from troubleboard.config.names import without_controls
from troubleboard.game import events
from troubleboard.rules import Colour
from troubleboard.store.errors import DamagedError
from troubleboard.store.games import StoredGame, StoredGames
from troubleboard.web.story import turns_that_stood

CACHE_FILE: Final = "statistics.json"

_WORK_SECONDS: Final = 0.5

_log = logging.getLogger(__name__)


class Player(Struct):
    """A person is known by name; a computer by its level; anyone else by the seat."""

    name: str | None = None
    computer: str | None = None
    colour: Colour | None = None
    games: int = 0
    wins: int = 0
    captures: int = 0
    captured: int = 0
    faces: Annotated[list[int], Meta(min_length=6, max_length=6)] = field(
        default_factory=lambda: [0] * 6
    )


class _Tally(Struct):
    """Games 1 to `counted` as of the store's `revision`, but for `left_out`: a resumed game.

    `mark` tells whether the store still holds those same games.
    """

    counted: Annotated[int, Meta(ge=0)] = 0
    mark: str = ""
    players: dict[str, Player] = {}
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

    def _add(self, saved: StoredGame) -> None:
        game = saved.games[-1]
        seats = {colour: self._player(colour, game.seating) for colour in saved.players}
        for player in {id(player): player for player in seats.values()}.values():
            player.games += 1
        if game.places:
            seats[game.places[0]].wins += 1
        for before, move in turns_that_stood(game):
            if move.captures:
                seats[before.turn].captures += 1
                seats[move.captures].captured += 1
        for _, event in saved.entries:
            if isinstance(event, events.Rolled):
                seats[event.colour].faces[event.die - 1] += 1

    def _player(self, colour: Colour, seating: events.Seated) -> Player:
        if level := seating.computers.get(colour):
            return self.players.setdefault(f"computer {level}", Player(computer=level))
        if name := without_controls(f"names.{colour}", seating.names.get(colour, "")):
            return self.players.setdefault(f"name {name.casefold()}", Player(name=name))
        return self.players.setdefault(f"seat {colour}", Player(colour=colour))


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
        players = sorted(tally.players.values(), key=lambda p: (-p.wins, -p.captures, -p.games))
        return {"games": games, "counted": tally.counted, "players": copy.deepcopy(players)}

    def _count_closed_games(self, stored: StoredGames, last: int) -> _Tally:
        tally, self._closed = self._closed or self._load(), None
        if tally.counted > last or not tally.still_holds(stored):
            tally = _Tally()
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
            return _Tally()

    def _save(self, tally: _Tally) -> None:
        try:
            self._file.write_bytes(msgspec.json.encode(tally))
        except OSError as error:
            _log.debug("Cannot keep the statistics: %s", error)


def _mark(stored: StoredGames, number: int) -> str:
    if number < 1:
        return ""
    try:
        saved = stored.game(number)
    except DamagedError:
        return ""
    return f"{saved.entries[0].at} {len(saved.entries)} {saved.games[-1].position}"
