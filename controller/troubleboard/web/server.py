"""The web server: its routes put together, and its thread."""

import asyncio
import logging
import socket
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AsyncExitStack
from threading import Thread
from typing import Final

from aiohttp import web
from aiohttp.http import HttpProcessingError
from msgspec.structs import replace

from troubleboard.web import (
    access,
    calibrating,
    controls,
    guests,
    invitations,
    keeping,
    phones,
    sounds,
    stored_games,
    tools,
    watching,
)
from troubleboard.web.addresses import is_loopback
from troubleboard.web.assets import asset_routes
from troubleboard.web.guard import RequestFactory, add_safety_headers, refuse_foreigners, tidying
from troubleboard.web.guest_list import GUEST_LIST, GuestList
from troubleboard.web.limits import SILENCE_SECONDS, ConnectionLimit, limit_rate
from troubleboard.web.site import GUESTS_AT_HOME, SITE, Site, explain_errors

_SHUTDOWN_GRACE_SECONDS: Final = 0.1
_VISITORS_ERRORS: Final = (HttpProcessingError, web.RequestPayloadError, ConnectionError)

_log = logging.getLogger(__name__)


def make_app(site: Site) -> web.Application:
    app = web.Application(
        middlewares=[refuse_foreigners, limit_rate(), explain_errors, access.require_pairing]
    )
    app[SITE] = site
    app[watching.AUDIENCE] = watching.Audience(site.game)
    app[stored_games.READER] = reader = stored_games.HistoryReader(site.folder)
    app[tools.ATTENDANCE] = tools.Attendance()
    app[access.PHONES_LOCK], app[keeping.TRANSFER_LOCK] = asyncio.Lock(), asyncio.Lock()
    app.add_routes(asset_routes(simulator=site.player is not None))
    for part in phones, watching, stored_games, controls, keeping, calibrating, tools, sounds:
        app.add_routes(part.routes)
    if site.player:
        app.add_routes([controls.simulator_route(site.player), *phones.simulator_routes])
    if site.can_shut_down:
        app.add_routes(controls.pi_routes)
    app[GUEST_LIST] = guest_list = GuestList(site)
    app.add_routes(invitations.routes)
    app.add_subapp(GUESTS_AT_HOME, guests.make_guest_app(site, guest_list))
    app.on_startup.append(guest_list.open)
    app.on_response_prepare.append(add_safety_headers)
    app.on_cleanup.append(reader.close)
    return app


class WebServer:
    """Serves a site in a thread of its own, so that no browser can delay a scan.

    On any address but loopback, the site needs pairing.
    """

    def __init__(
        self, port_socket: socket.socket, site: Site, guest_socket: socket.socket | None = None
    ) -> None:
        self._port_socket, self._guest_socket = port_socket, guest_socket
        is_local = is_loopback(port_socket.getsockname()[0])
        self._site = site if is_local else replace(site, needs_pairing=True)
        self._started: Future[None] = Future()
        self._stop_asked: Future[None] = Future()
        self._thread = Thread(target=lambda: asyncio.run(self._serve()), name="web", daemon=True)

    def start(self) -> None:
        """Returns once requests are being answered."""
        self._thread.start()
        self._started.result()

    def stop(self) -> None:
        """Drops every connection and closes the sockets. Safe to call at any time."""
        if not self._stop_asked.done():
            self._stop_asked.set_result(None)
        if self._thread.is_alive():
            self._thread.join()
        for each in filter(None, (self._port_socket, self._guest_socket)):
            each.close()

    async def _serve(self) -> None:
        async with AsyncExitStack() as opened:
            try:
                app = make_app(self._site)
                await _open(app, self._port_socket, opened, guests.sending_guests_home)
                if self._guest_socket:
                    site = replace(self._site, needs_pairing=True)
                    outside = guests.make_outside_app(site, app[GUEST_LIST])
                    await _open(outside, self._guest_socket, opened)
            except Exception as error:
                self._started.set_exception(error)
                return
            self._started.set_result(None)
            await asyncio.wrap_future(self._stop_asked)


async def _open(
    app: web.Application,
    port_socket: socket.socket,
    opened: AsyncExitStack,
    routing: Callable[[RequestFactory], RequestFactory] = lambda factory: factory,
) -> None:
    limit = ConnectionLimit()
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
    opened.push_async_callback(runner.cleanup)
    server = runner.server
    assert server is not None
    server.request_factory = routing(tidying(server.request_factory))
    opened.callback(asyncio.create_task(limit.accept(port_socket, server)).cancel)


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A request that is not HTTP, or whose sender has gone, is worth no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], _VISITORS_ERRORS))
