"""The web server's own thread, so that no browser can delay a scan."""

import asyncio
import logging
import socket
from concurrent.futures import Future
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from threading import Thread
from typing import Final

from aiohttp import web
from aiohttp.http import HttpProcessingError

from troubleboard.api.remote import Remote, ScriptPlayer
from troubleboard.web.heads import tidying
from troubleboard.web.limits import SILENCE_SECONDS, ConnectionLimit
from troubleboard.web.routes import make_app

_SHUTDOWN_GRACE_SECONDS: Final = 0.1
_VISITORS_ERRORS: Final = (HttpProcessingError, web.RequestPayloadError, ConnectionError)

_log = logging.getLogger(__name__)


class WebServer:
    """Serves the page and its interface, and with a `player` the simulator's route too.

    `folder` is the state folder. `needs_pairing` treats even loopback as the network.
    """

    def __init__(
        self,
        port_socket: socket.socket,
        game: Remote,
        player: ScriptPlayer | None,
        folder: Path,
        *,
        needs_pairing: bool = False,
        pair_command: str = "trouble pair",
    ) -> None:
        self._port_socket = port_socket
        on_network = needs_pairing or not ip_address(port_socket.getsockname()[0]).is_loopback
        self._make_app = partial(
            make_app, game, player, folder, on_network=on_network, pair_command=pair_command
        )
        self._started: Future[None] = Future()
        self._stop_asked: Future[None] = Future()
        self._thread = Thread(target=lambda: asyncio.run(self._serve()), name="web", daemon=True)

    def start(self) -> None:
        """Returns once requests are being answered."""
        self._thread.start()
        self._started.result()

    def stop(self) -> None:
        """Drops every connection and closes the socket. Safe to call at any time."""
        if not self._stop_asked.done():
            self._stop_asked.set_result(None)
        if self._thread.is_alive():
            self._thread.join()
        self._port_socket.close()

    async def _serve(self) -> None:
        try:
            runner, accepting = await self._open()
        except Exception as error:
            self._started.set_exception(error)
            return
        self._started.set_result(None)
        await asyncio.wrap_future(self._stop_asked)
        accepting.close()
        await runner.cleanup()

    async def _open(self) -> tuple[web.AppRunner, asyncio.Server]:
        limit = ConnectionLimit()
        app = self._make_app()
        app.middlewares.insert(0, limit.note_request)
        _log.addFilter(_is_our_fault)
        runner = web.AppRunner(
            app,
            logger=_log,
            access_log=None,
            auto_decompress=False,
            keepalive_timeout=SILENCE_SECONDS,
            shutdown_timeout=_SHUTDOWN_GRACE_SECONDS,
        )
        await runner.setup()
        server = runner.server
        assert server is not None
        server.request_factory = tidying(server.request_factory)
        accepting = await asyncio.get_running_loop().create_server(
            lambda: limit.protocol(server), sock=self._port_socket
        )
        return runner, accepting


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A request that is not HTTP, or whose sender has gone, is worth no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], _VISITORS_ERRORS))
