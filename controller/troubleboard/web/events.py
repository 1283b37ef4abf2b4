"""The notices as server-sent events."""

import asyncio
import re
import socket
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Final

from aiohttp import web

from troubleboard.api.notice_log import NoticeLog
from troubleboard.errors import InputError, quoted

# A watcher says nothing, so only a look at its connection shows that it has gone.
_GLANCE_SECONDS: Final = 0.5
_GLANCES_A_HEARTBEAT: Final = 10
_PATIENCE_SECONDS: Final = 30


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
