"""The routes by which a watcher follows the game on the board."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final

from aiohttp import web

from troubleboard.api.remote import PATIENCE_SECONDS, Remote, UnavailableError
from troubleboard.api.report import write_report
from troubleboard.build import failed_upgrade, this_build, this_version
from troubleboard.web.access import may_watch
from troubleboard.web.limits import cheap
from troubleboard.web.site import SITE, as_json, from_game, until_saved
from troubleboard.web.story import RunningStory
from troubleboard.web.streams import Feed, stream_notices

MOST_WATCHERS: Final = 64

_REPORT_ATTEMPTS: Final = 5
_HEARTBEAT_SECONDS: Final = 20
_RECHECK_SECONDS: Final = 1
_LONGEST_WATCHER_MESSAGE: Final = 1024
_PAUSE_AFTER_MESSAGE_SECONDS: Final = 0.05
# Left alone, the kernel would queue megabytes of stale frames for a phone that has gone to sleep.
_SEND_BUFFER: Final = 32 * 1024


routes = web.RouteTableDef()


class Audience:
    """What those who follow the game share, and how many of them are connected."""

    def __init__(self, game: Remote) -> None:
        self.feed = Feed(game)
        self.story = RunningStory()
        self._watchers = 0

    @contextmanager
    def admitted(self, request: web.Request) -> Iterator[asyncio.Transport]:
        if self._watchers >= MOST_WATCHERS:
            raise web.HTTPTooManyRequests(text=f"{MOST_WATCHERS} pages are open; close one\n")
        transport = request.transport
        if transport is None:
            raise web.HTTPBadRequest(text="the connection has closed\n")
        line = transport.get_extra_info("socket")
        line.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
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
        watcher = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_SECONDS, compress=False, max_msg_size=_LONGEST_WATCHER_MESSAGE
        )
        if not watcher.can_prepare(request):
            raise web.HTTPBadRequest(text="that is no WebSocket handshake; see docs/http.md\n")
        await watcher.prepare(request)
        sender = asyncio.create_task(_send_frames(audience.feed, watcher))
        try:
            async for _ in watcher:  # A watcher has nothing to say, but reading notices it leave.
                await asyncio.sleep(_PAUSE_AFTER_MESSAGE_SECONDS)
        finally:
            sender.cancel()
            if transport.get_write_buffer_size():  # A close would wait for it to be read.
                transport.abort()
        return watcher


async def _send_frames(feed: Feed, watcher: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        await feed.watch(watcher.send_str)
        await watcher.close()
