"""The routes by which a watcher follows the game on the board."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from aiohttp import web

from troubleboard.api.remote import PATIENCE_SECONDS, Remote, UnavailableError
from troubleboard.api.report import write_report
from troubleboard.build import failed_upgrade, this_build, this_version
from troubleboard.web.access import may_watch
from troubleboard.web.limits import cheap
from troubleboard.web.site import SITE, as_json, from_game, until_saved
from troubleboard.web.story import RunningStory
from troubleboard.web.streams import Feed, line_of, send_frames, stream_notices

MOST_WATCHERS: Final = 64

_REPORT_ATTEMPTS: Final = 5
_HEARTBEAT_SECONDS: Final = 20
_RECHECK_SECONDS: Final = 1


routes = web.RouteTableDef()


class Audience:
    """What those who follow the game share, and how many of them are connected."""

    def __init__(self, game: Remote) -> None:
        self.feed = Feed(game.state)
        self.story = RunningStory()
        self._watchers = 0

    @contextmanager
    def admitted(self, request: web.Request) -> Iterator[asyncio.Transport]:
        if self._watchers >= MOST_WATCHERS:
            raise web.HTTPTooManyRequests(text=f"{MOST_WATCHERS} pages are open; close one\n")
        transport = line_of(request)
        self._watchers += 1
        doorman = asyncio.create_task(_cut_off_once_unpaired(request, transport))
        try:
            yield transport
        finally:
            doorman.cancel()
            self._watchers -= 1


async def _cut_off_once_unpaired(request: web.Request, transport: asyncio.Transport) -> None:
    if request.app[SITE].is_private:
        while may_watch(request):
            await asyncio.sleep(_RECHECK_SECONDS)
        transport.abort()


AUDIENCE: Final = web.AppKey("audience", Audience)


@routes.get("/api/state")
@cheap
async def send_state(request: web.Request) -> web.Response:
    return as_json(request.app[SITE].game.state())


@routes.get("/api/moves")
@cheap
async def send_moves(request: web.Request) -> web.Response:
    history = request.app[SITE].game.view().history
    return as_json({"steps": request.app[AUDIENCE].story.told(history)})


@routes.get("/api/version")
async def send_version(request: web.Request) -> web.Response:
    build = await asyncio.to_thread(this_build)
    failed = failed_upgrade(request.app[SITE].folder)
    return as_json({"version": this_version(), "build": build, "failed_upgrade": failed})


@routes.get("/api/report")
async def send_report(request: web.Request) -> web.Response:
    game = request.app[SITE].game
    for _attempt in range(_REPORT_ATTEMPTS):
        if recorded := await from_game(game.recording()):
            return web.Response(text=write_report(*recorded))
        await until_saved(game, PATIENCE_SECONDS / _REPORT_ATTEMPTS)
    raise UnavailableError("a roll is on its way to the disk, and may not be seen", "ask again")


@routes.get("/api/events", allow_head=False)
@cheap
async def send_events(request: web.Request) -> web.StreamResponse:
    with request.app[AUDIENCE].admitted(request) as transport:
        return await stream_notices(request, transport, request.app[SITE].game.notices)


@routes.get("/api/watch")
@cheap
async def watch(request: web.Request) -> web.WebSocketResponse:
    audience = request.app[AUDIENCE]
    with audience.admitted(request) as transport:
        return await send_frames(request, transport, audience.feed, _HEARTBEAT_SECONDS)
