"""The routes for past games."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Final, TypeVar

import msgspec
from aiohttp import web

from troubleboard.store.errors import DamagedError
from troubleboard.store.games import StoredGame, StoredGames, open_stored_games
from troubleboard.web.site import as_json
from troubleboard.web.statistics import Statistics
from troubleboard.web.story import tell, turns_that_stood

PAGE_SIZE: Final = 10

_MOST_WAITING: Final = 80
_LONGEST_NUMBER: Final = 9

_Result = TypeVar("_Result")


routes = web.RouteTableDef()


class HistoryReader:
    """Reads the store in a thread of its own, so that no other route waits for the disk."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.statistics = Statistics(folder)
        self._reader = ThreadPoolExecutor(1, thread_name_prefix="history")
        self._waiting = 0
        self._last_told: tuple[object, msgspec.Raw] | None = None

    async def close(self, _: web.Application) -> None:
        self._reader.shutdown(wait=False, cancel_futures=True)

    async def read(self, job: Callable[[StoredGames], _Result]) -> _Result:
        def run() -> _Result:
            with open_stored_games(self._folder) as stored:
                return job(stored)

        if self._waiting >= _MOST_WAITING:
            raise web.HTTPTooManyRequests(text="the history is busy; wait a moment\n")
        self._waiting += 1
        try:
            return await asyncio.wrap_future(self._reader.submit(run))
        finally:
            self._waiting -= 1

    async def change(self, job: Callable[[], _Result]) -> _Result:
        """Do a job that alters the past, between two readings, and count the games afresh."""

        def run() -> _Result:
            self.statistics.forget()
            return job()

        return await asyncio.wrap_future(self._reader.submit(run))

    def encoded(self, saved: StoredGame) -> msgspec.Raw:
        """A game's whole story. Every page asks for it as the game ends, so the last is kept."""
        key = (saved.summary(), saved.entries)
        if self._last_told is None or self._last_told[0] != key:
            self._last_told = key, msgspec.Raw(msgspec.json.encode(_told(saved)))
        return self._last_told[1]


READER: Final = web.AppKey("history", HistoryReader)


@routes.get("/api/games")
async def send_games(request: web.Request) -> web.Response:
    before = _number(request.query["before"]) if "before" in request.query else None
    return as_json(await request.app[READER].read(lambda stored: _page(stored, before)))


@routes.get("/api/games/{number}")
async def send_game(request: web.Request) -> web.Response:
    reader, number = request.app[READER], _number_in_path(request)
    return as_json(await reader.read(lambda stored: reader.encoded(_game(stored, number))))


@routes.get("/api/statistics")
async def send_statistics(request: web.Request) -> web.Response:
    reader = request.app[READER]
    return as_json(await reader.read(reader.statistics.count))


async def named_game(request: web.Request) -> StoredGame:
    """The game that the route's `number` names. It is refused just as `send_game` refuses it."""
    number = _number_in_path(request)
    return await request.app[READER].read(lambda stored: _game(stored, number))


def _number_in_path(request: web.Request) -> int | None:
    return None if request.match_info["number"] == "latest" else number_in(request)


def number_in(request: web.Request) -> int:
    return _number(request.match_info["number"])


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
