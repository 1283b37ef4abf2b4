"""The state, made once for each frame and shared by everyone who watches."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Final

import msgspec

from troubleboard.api.remote import Remote

_FRAME_SECONDS: Final = 1 / 30
# A board that loses power closes no socket, so a watcher can only tell by the silence.
_REPEAT_SECONDS: Final = 5

_log = logging.getLogger(__name__)


class Feed:
    """Holds only the newest frame, so a slow watcher misses frames and costs no memory."""

    def __init__(self, game: Remote) -> None:
        self._game = game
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
                self._publish(msgspec.json.encode(self._game.state()).decode())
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
