"""What a watcher is sent: the state at each frame, or the notices as server-sent events."""

import asyncio
import logging
import re
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Final

import msgspec
from aiohttp import web

from troubleboard.api.notice_log import NoticeLog
from troubleboard.errors import InputError, quoted

_FRAME_SECONDS: Final = 1 / 30
# A board that loses power closes no socket, so a watcher can only tell by the silence.
_REPEAT_SECONDS: Final = 5
# A watcher says nothing, so only a look at its connection shows that it has gone.
_GLANCE_SECONDS: Final = 0.5
_GLANCES_A_HEARTBEAT: Final = 10
_PATIENCE_SECONDS: Final = 30
_LONGEST_WATCHER_MESSAGE: Final = 1024
_PAUSE_AFTER_MESSAGE_SECONDS: Final = 0.05
# Left alone, the kernel would queue megabytes of stale frames for a phone that has gone to sleep.
_SEND_BUFFER: Final = 32 * 1024

_log = logging.getLogger(__name__)


class Feed:
    """The state, made once for each frame and shared by everyone who watches.

    It holds only the newest frame, so a slow watcher misses frames and costs no memory.
    """

    def __init__(self, state: Callable[[], object]) -> None:
        self._state = state
        self._frame: str | None = None
        self._published_at = 0.0
        self._watchers: set[asyncio.Event] = set()
        self._poller: asyncio.Task[None] | None = None

    async def watch(self, send: Callable[[str], Awaitable[None]]) -> None:
        """Send the state as JSON, now and whenever it changes, until the game stops answering."""
        news = asyncio.Event()
        self._watchers.add(news)
        if self._poller is None or self._poller.done():
            self._frame = None
            self._poller = asyncio.create_task(self._poll())
        elif self._frame is not None:
            news.set()
        try:
            while await news.wait() and self._frame is not None:
                news.clear()
                await send(self._frame)
        finally:
            self._watchers.remove(news)

    async def _poll(self) -> None:
        try:
            while self._watchers:
                self._publish(msgspec.json.encode(self._state()).decode())
                await asyncio.sleep(_FRAME_SECONDS)
        except Exception as error:
            _log.error("the page cannot read the game: %r", error)
            self._frame = None
            self._wake_watchers()

    def _publish(self, frame: str) -> None:
        now = time.monotonic()
        if frame != self._frame or now >= self._published_at + _REPEAT_SECONDS:
            self._frame, self._published_at = frame, now
            self._wake_watchers()

    def _wake_watchers(self) -> None:
        for news in self._watchers:
            news.set()


def line_of(request: web.Request) -> asyncio.Transport:
    """The connection of a watcher, made ready for a stream."""
    transport = request.transport
    if transport is None:
        raise web.HTTPBadRequest(text="the connection has closed\n")
    line = transport.get_extra_info("socket")
    line.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
    return transport


async def send_frames(
    request: web.Request, transport: asyncio.Transport, feed: Feed, heartbeat: float
) -> web.WebSocketResponse:
    watcher = web.WebSocketResponse(
        heartbeat=heartbeat, compress=False, max_msg_size=_LONGEST_WATCHER_MESSAGE
    )
    if not watcher.can_prepare(request):
        raise web.HTTPBadRequest(text="that is no WebSocket handshake; see docs/http.md\n")
    await watcher.prepare(request)
    sender = asyncio.create_task(_pass_on(feed, watcher))
    try:
        async for _ in watcher:  # A watcher has nothing to say, but reading notices it leave.
            await asyncio.sleep(_PAUSE_AFTER_MESSAGE_SECONDS)
    finally:
        sender.cancel()
        if transport.get_write_buffer_size():  # A close would wait for it to be read.
            transport.abort()
    return watcher


async def _pass_on(feed: Feed, watcher: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        await feed.watch(watcher.send_str)
        await watcher.close()


async def stream_notices(
    request: web.Request, transport: asyncio.Transport, log: NoticeLog
) -> web.StreamResponse:
    last_seen = _last_seen(request, log)
    if option := getattr(socket, "TCP_USER_TIMEOUT", None):
        line = transport.get_extra_info("socket")
        line.setsockopt(socket.IPPROTO_TCP, option, _PATIENCE_SECONDS * 1000)
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    response.force_close()
    news = asyncio.Event()
    wake = partial(asyncio.get_running_loop().call_soon_threadsafe, news.set)
    log.on_news.add(wake)
    try:
        with suppress(ConnectionError, TimeoutError):
            await response.prepare(request)
            # So that a browser can resume even if the connection breaks before the first notice.
            await _write(response, b"id: %d\n\n" % last_seen)
            for glance in count(1):
                news.clear()
                for notice in log.after(last_seen):
                    await _write(response, b"id: %d\ndata: %b\n\n" % (notice.id, notice.json))
                    last_seen = notice.id
                if transport.is_closing():
                    break
                if glance % _GLANCES_A_HEARTBEAT == 0:
                    await _write(response, b":\n\n")
                with suppress(TimeoutError):
                    await asyncio.wait_for(news.wait(), _GLANCE_SECONDS)
    finally:
        log.on_news.remove(wake)
        transport.abort()
    return response


def _last_seen(request: web.Request, log: NoticeLog) -> int:
    word = request.headers.get("Last-Event-ID", "")
    if not re.fullmatch("[0-9]{0,20}", word):
        raise InputError(f"Last-Event-ID cannot be {quoted(word)}", "send an id from this stream")
    return int(word) if word else log.last_id


async def _write(response: web.StreamResponse, data: bytes) -> None:
    async with asyncio.timeout(_PATIENCE_SECONDS):
        await response.write(data)
