"""The routes by which anyone may follow the game on the board."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final

from aiohttp import web

from troubleboard.api.remote import PATIENCE_SECONDS, Remote, UnavailableError
from troubleboard.api.report import write_report
from troubleboard.web.bodies import as_json, from_game, until_saved
from troubleboard.web.events import stream_notices
from troubleboard.web.feed import Feed
from troubleboard.web.story import RunningStory

MOST_WATCHERS: Final = 64

_REPORT_ATTEMPTS: Final = 5
_HEARTBEAT_SECONDS: Final = 20
_LONGEST_WATCHER_MESSAGE: Final = 1024
_PAUSE_AFTER_MESSAGE_SECONDS: Final = 0.05
# Left alone, the kernel would queue megabytes of stale frames for a phone that has gone to sleep.
_SEND_BUFFER: Final = 32 * 1024


class Watching:
    def __init__(self, game: Remote) -> None:
        self._game = game
        self._feed = Feed(game)
        self._story = RunningStory()
        self._watchers = 0

    async def state(self, _: web.Request) -> web.Response:
        return as_json(self._game.state())

    async def moves(self, _: web.Request) -> web.Response:
        return as_json({"steps": self._story.told(self._game.view().history)})

    async def report(self, _: web.Request) -> web.Response:
        for _attempt in range(_REPORT_ATTEMPTS):
            if recorded := await from_game(self._game.recording()):
                return web.Response(text=write_report(*recorded))
            await until_saved(self._game, PATIENCE_SECONDS / _REPORT_ATTEMPTS)
        raise UnavailableError("a roll is on its way to the disk, and may not be seen", "ask again")

    async def watch(self, request: web.Request) -> web.WebSocketResponse:
        with self._admitted(request) as transport:
            return await self._serve_watcher(request, transport)

    async def events(self, request: web.Request) -> web.StreamResponse:
        with self._admitted(request) as transport:
            return await stream_notices(request, transport, self._game.notices)

    @contextmanager
    def _admitted(self, request: web.Request) -> Iterator[asyncio.Transport]:
        if self._watchers >= MOST_WATCHERS:
            raise web.HTTPTooManyRequests(text=f"{MOST_WATCHERS} pages are open; close one\n")
        transport = request.transport
        if transport is None:
            raise web.HTTPBadRequest(text="the connection has closed\n")
        line = transport.get_extra_info("socket")
        line.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
        self._watchers += 1
        try:
            yield transport
        finally:
            self._watchers -= 1

    async def _serve_watcher(
        self, request: web.Request, transport: asyncio.Transport
    ) -> web.WebSocketResponse:
        watcher = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_SECONDS, compress=False, max_msg_size=_LONGEST_WATCHER_MESSAGE
        )
        if not watcher.can_prepare(request):
            raise web.HTTPBadRequest(text="that is no WebSocket handshake; see docs/http.md\n")
        await watcher.prepare(request)
        sender = asyncio.create_task(self._send_frames(watcher))
        try:
            async for _ in watcher:  # A watcher has nothing to say, but reading notices it leave.
                await asyncio.sleep(_PAUSE_AFTER_MESSAGE_SECONDS)
        finally:
            sender.cancel()
            if transport.get_write_buffer_size():  # A close would wait for it to be read.
                transport.abort()
        return watcher

    async def _send_frames(self, watcher: web.WebSocketResponse) -> None:
        with suppress(ConnectionError):
            await self._feed.watch(watcher.send_str)
            await watcher.close()
