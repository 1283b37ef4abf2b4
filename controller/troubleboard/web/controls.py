"""The routes that change the game. Each is answered with the state."""

import asyncio
import json
import re
import unicodedata
from collections.abc import Callable
from typing import Final

from aiohttp import web
from msgspec import Struct

from troubleboard.config.errors import SettingError
from troubleboard.daemon.daemon import Daemon
from troubleboard.daemon.table import ScriptPlayer, Table
from troubleboard.errors import InputError, quoted
from troubleboard.rules import COLOURS, DEFAULT
from troubleboard.rules.notation import parse_hole, parse_hole_or_home
from troubleboard.store.database import StoreError
from troubleboard.web.bodies import as_json, from_game, read_body, read_json

SCRIPT_TYPE: Final = "application/x-trouble-script"
LONGEST_SCRIPT: Final = 256 * 1024

# The rest describe the hardware, and a wrong one could overload the supply.
FAMILY_SETTINGS: Final = (
    "lights.brightness",
    "lights.hints",
    "lights.palette",
    *(f"rules.{option}" for option in DEFAULT.as_words()),
    *(f"{section}.{colour}" for section in ("names", "computers") for colour in COLOURS),
)

# Control characters, and those that turn the rest of a sentence round.
_NOT_IN_NAMES: Final = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class _Nothing(Struct, forbid_unknown_fields=True):
    pass


class _Sensor(Struct, forbid_unknown_fields=True):
    hole: str


class _PointlessError(Exception):
    """A request that the game, as it stands, gives no meaning."""


class Controls:
    def __init__(self, table: Table) -> None:
        self._table = table

    async def undo(self, request: web.Request) -> web.Response:
        await read_json(request, _Nothing)
        return await self._do(_undo)

    async def play_on(self, request: web.Request) -> web.Response:
        await read_json(request, _Nothing)
        return await self._do(_play_on)

    async def new_game(self, request: web.Request) -> web.Response:
        await read_json(request, _Nothing)
        return await self._do(Daemon.abandon)

    async def settings(self, request: web.Request) -> web.Response:
        asked = await read_json(request, dict[str, str | float | bool])
        return await self._do(lambda daemon: daemon.prefer(_family_words(asked)))

    async def trust(self, request: web.Request) -> web.Response:
        sensor = await read_json(request, _Sensor)
        return await self._do(lambda daemon: daemon.trust(parse_hole_or_home(sensor.hole)))

    async def ignore(self, request: web.Request) -> web.Response:
        sensor = await read_json(request, _Sensor)
        return await self._do(lambda daemon: daemon.ignore(parse_hole(sensor.hole)))

    async def _do(self, job: Callable[[Daemon], object]) -> web.Response:
        try:
            await from_game(self._table.ask(job))
        except InputError as error:
            raise web.HTTPBadRequest(text=f"{error}\n") from None
        except _PointlessError as error:
            raise web.HTTPConflict(text=f"{error}\n") from None
        return as_json(await from_game(self._table.state()))


def _undo(daemon: Daemon) -> None:
    if not daemon.state()["can_undo"]:
        raise _PointlessError("there is no move to undo")
    daemon.undo()


def _play_on(daemon: Daemon) -> None:
    state = daemon.state()
    if not state["can_play_on"] or state["ready"]:
        raise _PointlessError("nobody can play on: that needs a winner, and two still playing")
    if state["celebrating"]:
        raise _PointlessError("the win is still being celebrated; ask again in a moment")
    daemon.play_on()


def _family_words(asked: dict[str, str | float | bool]) -> dict[str, str]:
    words = {}
    for key, value in asked.items():
        if key not in FAMILY_SETTINGS:
            raise SettingError.unknown("setting for the page", key, FAMILY_SETTINGS)
        word = value if isinstance(value, str) else json.dumps(value).removesuffix(".0")
        words[key] = unicodedata.normalize("NFC", " ".join(word.split()))
        if _NOT_IN_NAMES.search(words[key]):
            raise SettingError(f"{key} cannot be {quoted(word)}: leave out control characters")
    return words


class Scripts:
    def __init__(self, player: ScriptPlayer) -> None:
        self._player = player

    async def play(self, request: web.Request) -> web.Response:
        script = await read_body(request, SCRIPT_TYPE, LONGEST_SCRIPT)
        try:
            # Shielded: a script that has been handed over is played, whoever stops waiting.
            return as_json(await asyncio.shield(asyncio.wrap_future(self._player.play(script))))
        except InputError as error:
            raise web.HTTPBadRequest(text=f"{error}\n") from None
        except AssertionError as error:
            raise web.HTTPConflict(text=f"{error}\n") from None
        except StoreError as error:
            raise web.HTTPServiceUnavailable(text=f"{error}\n") from None
