"""The routes that change the game, and the one that shuts the Pi down."""

import asyncio
import json
import unicodedata
from typing import Final

from aiohttp import web
from msgspec import Struct, field

from troubleboard.api.remote import Remote, ScriptPlayer
from troubleboard.config.family import (
    FAMILY_SETTINGS,
    GAME_SETTINGS,
    SEAT_SETTINGS,
    family_settings,
)
from troubleboard.config.keys import Setting
from troubleboard.host.power import power_off
from troubleboard.referee.faults import Outage
from troubleboard.rules.notation import parse_hole, parse_hole_or_home
from troubleboard.table import commands
from troubleboard.table.notices import Refusal
from troubleboard.table.table import Command
from troubleboard.web.limits import cheap
from troubleboard.web.site import (
    SITE,
    Nothing,
    as_json,
    from_game,
    read_body,
    read_json,
    refused,
    until_saved,
)
from troubleboard.web.stored_games import named_game

SCRIPT_TYPE: Final = "application/x-trouble-script"
LONGEST_SCRIPT: Final = 256 * 1024

_REFUSALS: Final = {
    Refusal.NO_MOVE_TO_UNDO: "there is no move to undo",
    Refusal.NOBODY_TO_PLAY_ON: "nobody can play on: that needs a winner, and two still playing",
    Refusal.STILL_CELEBRATING: "the win is still being celebrated; ask again in a moment",
    Refusal.BOARD_NOT_ANSWERING: "the board does not answer; check its cable, or see the log",
    Refusal.NOTHING_TO_TAKE_BACK: "there is nothing to take back",
    Refusal.GAME_IS_FINISHED: "that game is finished; only an unfinished one can be resumed",
    Refusal.NOT_SAVED: "the game on the board is not saved yet; check the disk, and ask again",
    Refusal.SEAT_NOT_PLAYING: "that colour is not playing; for the next game use /api/next-game",
    Refusal.GAME_HAS_MOVED_ON: "the game has changed since that state; look at it, and ask again",
    Refusal.NO_SUCH_CHOICE: "no guest or person in light can move from there; see `moves`",
    Refusal.NOT_YOUR_TURN: "that is not this guest's to do now; wait for the state's `may_play`",
    Refusal.TABLE_IS_BUSY: "the table is not ready; wait for the state's `may_play`",
    Refusal.BOARD_IS_ASLEEP: "the board is asleep; somebody at the table must wake it",
    Refusal.JUST_CHEERED: "the last cheer is still news; wait for the state's `may_cheer`",
}

# An answer waits this long for its change to reach the disk, and is otherwise 202 and not 200.
SAVING_SECONDS: Final = 3

routes = web.RouteTableDef()
pi_routes = web.RouteTableDef()


class Seen(Struct, forbid_unknown_fields=True):
    events: commands.Count | None = None


class _Sensor(Struct, forbid_unknown_fields=True):
    hole: str


class _Choice(Struct, forbid_unknown_fields=True):
    source: str = field(name="from")


class _Shutdown(Struct, forbid_unknown_fields=True):
    confirm: bool = False


@routes.post("/api/undo")
async def undo(request: web.Request) -> web.Response:
    return await _send(request, commands.Undo((await read_json(request, Seen)).events))


@routes.post("/api/takeback")
async def takeback(request: web.Request) -> web.Response:
    return await _send(request, commands.Takeback((await read_json(request, Seen)).events))


@routes.post("/api/games/{number}/resume")
async def resume(request: web.Request) -> web.Response:
    await read_json(request, Nothing)
    game = request.app[SITE].game
    await until_saved(game, SAVING_SECONDS)
    saved = await named_game(request)
    is_on_the_board = saved.is_current and game.view().history == saved.history
    if is_on_the_board and saved.games[-1].phase != "over":
        return as_json(game.state())
    return await _send(request, commands.Resume(saved.number, saved.history))


@routes.post("/api/pop")
async def pop(request: web.Request) -> web.Response:
    await read_json(request, Nothing)
    return await _send(request, commands.Pop())


@routes.post("/api/choose")
async def choose(request: web.Request) -> web.Response:
    choice = await read_json(request, _Choice)
    return await _send(request, commands.Choose(parse_hole_or_home(choice.source)))


@routes.post("/api/play-on")
async def play_on(request: web.Request) -> web.Response:
    await read_json(request, Nothing)
    return await _send(request, commands.PlayOn())


@routes.post("/api/new-game")
async def new_game(request: web.Request) -> web.Response:
    await read_json(request, Nothing)
    return await _send(request, commands.Abandon())


@routes.post("/api/settings")
async def change_settings(request: web.Request) -> web.Response:
    return await _send(request, commands.Prefer(await _read_settings(request, FAMILY_SETTINGS)))


@routes.post("/api/next-game")
async def next_game(request: web.Request) -> web.Response:
    settings = await _read_settings(request, GAME_SETTINGS)
    return await _send(request, commands.Prefer(settings, seats_now=False))


@routes.post("/api/seats")
async def seats(request: web.Request) -> web.Response:
    return await _send(request, commands.Reseat(await _read_settings(request, SEAT_SETTINGS)))


@routes.post("/api/trust")
async def trust(request: web.Request) -> web.Response:
    sensor = await read_json(request, _Sensor)
    return await _send(request, commands.Trust(parse_hole_or_home(sensor.hole)))


@routes.post("/api/ignore")
async def ignore(request: web.Request) -> web.Response:
    sensor = await read_json(request, _Sensor)
    return await _send(request, commands.Ignore(parse_hole(sensor.hole)))


@pi_routes.post("/api/shutdown")
async def shut_down(request: web.Request) -> web.Response:
    if not (await read_json(request, _Shutdown)).confirm:
        raise web.HTTPBadRequest(text='this switches the Pi off; send {"confirm": true}\n')
    if failure := await asyncio.to_thread(power_off, "the page"):
        raise web.HTTPInternalServerError(text=f"{failure}\n")
    return as_json({})


def simulator_route(player: ScriptPlayer) -> web.RouteDef:
    @cheap
    async def play(request: web.Request) -> web.Response:
        script = await read_body(request, SCRIPT_TYPE, LONGEST_SCRIPT)
        try:
            # Shielded: a script that has been handed over is played, whoever stops waiting.
            return as_json(await asyncio.shield(asyncio.wrap_future(player.play(script))))
        except AssertionError as error:
            raise web.HTTPConflict(text=f"{error}\n") from None

    return web.post("/api/sim", play)


async def _send(request: web.Request, command: Command) -> web.Response:
    game = request.app[SITE].game
    status = await carry_out(game, command)
    return as_json(game.state(), status)


async def carry_out(game: Remote, command: Command) -> int:
    """Give the game a command, and wait until the change is on disk. Gives the answer's status."""
    if refusal := await from_game(game.send(command)):
        raise refused(refusal.name.lower(), _REFUSALS[refusal])
    await until_saved(game, SAVING_SECONDS)
    view = game.view()
    return 202 if view.awaits_store or Outage.STORAGE in view.faults else 200


async def _read_settings(request: web.Request, allowed: tuple[str, ...]) -> tuple[Setting, ...]:
    words = {}
    for key, value in (await read_json(request, dict[str, str | float | bool])).items():
        word = value if isinstance(value, str) else json.dumps(value).removesuffix(".0")
        words[key] = tidied(word)
    return family_settings(words, allowed)


def tidied(typed: str) -> str:
    return unicodedata.normalize("NFC", " ".join(typed.split()))
