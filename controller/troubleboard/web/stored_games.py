"""The routes for past games. The store is read in one thread of their own."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Final, TypeVar

import msgspec
from aiohttp import web

from troubleboard.store.errors import DamagedError, StoreError
from troubleboard.store.games import StoredGame, StoredGames, open_stored_games
from troubleboard.web.bodies import as_json
from troubleboard.web.statistics import Statistics
from troubleboard.web.story import tell, turns_that_stood

PAGE_SIZE: Final = 10

_MOST_WAITING: Final = 80
_LONGEST_NUMBER: Final = 9

_Result = TypeVar("_Result")


class StoredGameRoutes:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._statistics = Statistics(folder)
        self._reader = ThreadPoolExecutor(1, thread_name_prefix="history")
        self._waiting = 0
        self._last_told: tuple[object, msgspec.Raw] | None = None

    async def close(self, _: web.Application) -> None:
        self._reader.shutdown(wait=False, cancel_futures=True)

    async def games(self, request: web.Request) -> web.Response:
        before = _number(request.query["before"]) if "before" in request.query else None
        return as_json(await self._read(lambda stored: _page(stored, before)))

    async def game(self, request: web.Request) -> web.Response:
        number = _named_game(request)
        return as_json(await self._read(lambda stored: self._encoded(_game(stored, number))))

    async def stored_game(self, request: web.Request) -> StoredGame:
        """The game that the route's `number` names. It is refused just as `game` refuses it."""
        number = _named_game(request)
        return await self._read(lambda stored: _game(stored, number))

    async def statistics(self, _: web.Request) -> web.Response:
        return as_json(await self._read(self._statistics.count))

    async def _read(self, job: Callable[[StoredGames], _Result]) -> _Result:
        def read() -> _Result:
            with open_stored_games(self._folder) as stored:
                return job(stored)

        if self._waiting >= _MOST_WAITING:
            raise web.HTTPTooManyRequests(text="the history is busy; wait a moment\n")
        self._waiting += 1
        try:
            return await asyncio.wrap_future(self._reader.submit(read))
        except StoreError as error:
            raise web.HTTPServiceUnavailable(text=f"{error}\n") from None
        finally:
            self._waiting -= 1

    def _encoded(self, saved: StoredGame) -> msgspec.Raw:
        """Every page asks for a game as it ends, so the last answer is kept."""
        key = (saved.summary(), saved.entries)
        if self._last_told is None or self._last_told[0] != key:
            self._last_told = key, msgspec.Raw(msgspec.json.encode(_told(saved)))
        return self._last_told[1]


def _named_game(request: web.Request) -> int | None:
    word = request.match_info["number"]
    return None if word == "latest" else _number(word)


def _game(stored: StoredGames, number: int | None) -> StoredGame:
    number = stored.current if number is None else number
    if not 1 <= number <= len(stored):
        raise web.HTTPNotFound(text=f"there is no game {number}; the store has {len(stored)}\n")
    return stored.game(number)


def _number(word: str) -> int:
    if not (word.isascii() and word.isdecimal() and len(word) <= _LONGEST_NUMBER):
        raise web.HTTPBadRequest(text="name a game by its number, such as 12\n")
    return int(word)


def _page(stored: StoredGames, before: int | None) -> dict[str, object]:
    total = len(stored)
    newest = total if before is None else min(before - 1, total)
    numbers = range(newest, max(newest - PAGE_SIZE, 0), -1)
    return {"total": total, "games": [_summary(stored, number) for number in numbers]}


def _summary(stored: StoredGames, number: int) -> dict[str, object]:
    try:
        return stored.game(number).summary()
    except DamagedError:
        return {"game": number, "damaged": True}


def _told(saved: StoredGame) -> dict[str, object]:
    steps = tell([entry.event for entry in saved.entries], saved.games, pegs=True)
    mattered = _mattered(saved, list(steps)) if saved.games[-1].places else []
    return saved.summary() | {"steps": list(steps.values()), "mattered": mattered}


def _mattered(saved: StoredGame, step_events: list[int]) -> list[dict[str, object]]:
    from troubleboard.players.review import moves_that_mattered, why_better

    stood = turns_that_stood(saved.games[-1])
    turns = [(game.position, game.die or 0, move, game.rules) for game, move in stood]
    return [
        {
            "step": step_events.index(stood[item.index].before.event_count),
            "best": item.best.as_json(),
            "loss": round(item.loss, 4),
            "why": why_better(turns[item.index], item.best),
        }
        for item in moves_that_mattered(turns)
    ]
