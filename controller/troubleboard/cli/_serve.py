"""Running a table in real time until it is told to stop, with its page beside it."""

import gc
import logging
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from troubleboard.api.remote import Remote, ScriptPlayer
from troubleboard.cli._common import pair_command
from troubleboard.config.settings import Config, WebSettings
from troubleboard.daemon.loop import Loop, Mailbox, monotonic_ms
from troubleboard.host.backstage import Backstage
from troubleboard.web.addresses import ListenError, address_left_in, listen, reached_at
from troubleboard.web.tls import import_aiohttp_without_tls

if TYPE_CHECKING:
    from troubleboard.service.bench.instruction import Tool

# How long a busy thread may keep a scan waiting, each time that the scan comes back from a device.
_THREAD_SWITCH_SECONDS: Final = 0.001
_MOST_LOG_LINES_WAITING: Final = 1000

_log = logging.getLogger(__name__)


def page_address(port_socket: socket.socket) -> str:
    host, port = port_socket.getsockname()[:2]
    host = reached_at(host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


@contextmanager
def served(
    game: Remote,
    backstage: Backstage,
    port_socket: socket.socket | None,
    folder: Path,
    config: Config,
    player: ScriptPlayer | None = None,
    tools: "Mapping[str, Tool] | None" = None,
) -> Iterator[None]:
    """Serve the page, if it has a socket, and tell any broker.

    They take seconds to import on a small Pi, so a thread starts them while play goes on. The
    broker comes second, as it needs the `ssl` that is hidden while the page's server loads.
    """
    started = ExitStack()

    def start() -> None:
        if port_socket:
            (host, port, *_), is_private = port_socket.getsockname(), config.web.private
            started.enter_context(address_left_in(folder, WebSettings(host, port, is_private)))
            import_aiohttp_without_tls()
            from troubleboard.web.server import WebServer
            from troubleboard.web.site import Site

            site = Site(
                game, player, folder, pair_command(folder), backstage, tools or {}, is_private
            )
            if guest_socket := _guests_port(config.web):
                site = replace(site, guest_url=config.web.guest_url)
            server = WebServer(port_socket, site, guest_socket)
            server.start()
            started.callback(server.stop)
        if config.mqtt.broker:
            from troubleboard.mqtt.bridge import bridged

            started.enter_context(bridged(config.mqtt, game))
        # A full collection stops the scans, and need not search all that has been loaded.
        gc.freeze()

    starter = threading.Thread(target=start, name="starter", daemon=True)
    starter.start()
    try:
        yield
    finally:
        starter.join()
        started.close()


def _guests_port(web: WebSettings) -> socket.socket | None:
    if bool(web.guest_port) != bool(web.guest_url):
        _log.warning("A link for a guest outside needs both web.guest_port and web.guest_url.")
    try:
        return listen("127.0.0.1", web.guest_port) if web.guest_port else None
    except ListenError as error:
        _log.warning("No guest can come from outside: %s; change web.guest_port", error.cause)
        return None


@contextmanager
def logging_in_the_background() -> Iterator[None]:
    """Have a thread write the log, so that a journal that stops reading stops nobody."""
    from logging.handlers import QueueHandler, QueueListener

    root, waiting = logging.getLogger(), SimpleQueue[logging.LogRecord]()
    handlers, queued = root.handlers, QueueHandler(waiting)
    queued.addFilter(lambda _: waiting.qsize() < _MOST_LOG_LINES_WAITING)
    writer = QueueListener(waiting, *handlers)
    root.handlers = [queued]
    writer.start()
    try:
        yield
    finally:
        root.handlers = handlers
        writer.stop()


def started_loop(step: Callable[[int], int], mailbox: Mailbox) -> Loop:
    """A loop that has lit its first frame, and that SIGINT and SIGTERM end."""
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    loop = Loop(step, mailbox)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.stop())
    step(monotonic_ms())
    return loop
