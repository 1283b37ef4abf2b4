"""Running a table in real time until it is told to stop, with its page beside it."""

import logging
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from queue import SimpleQueue
from typing import Final

from troubleboard.api.remote import Remote, ScriptPlayer
from troubleboard.cli._common import pair_command
from troubleboard.config.settings import MqttSettings, WebSettings
from troubleboard.daemon.loop import Loop, Mailbox, monotonic_ms
from troubleboard.host.tls import import_aiohttp_without_tls
from troubleboard.web.addresses import address_left_in, reached_at

# How long a busy thread may keep a scan waiting, each time that the scan comes back from a device.
_THREAD_SWITCH_SECONDS: Final = 0.001
_MOST_LOG_LINES_WAITING: Final = 1000


def page_address(port_socket: socket.socket) -> str:
    host, port = port_socket.getsockname()[:2]
    host = reached_at(host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


@contextmanager
def page_served(
    port_socket: socket.socket, game: Remote, player: ScriptPlayer | None, folder: Path
) -> Iterator[None]:
    """The web server takes seconds to import on a small Pi, so play does not wait for it."""
    started = ExitStack()

    def start() -> None:
        started.enter_context(address_left_in(folder, WebSettings(*port_socket.getsockname()[:2])))
        import_aiohttp_without_tls()
        from troubleboard.web.server import WebServer
        from troubleboard.web.site import Site

        server = WebServer(port_socket, Site(game, player, folder, pair_command(folder)))
        server.start()
        started.callback(server.stop)

    starter = threading.Thread(target=start, name="web-start", daemon=True)
    starter.start()
    try:
        yield
    finally:
        starter.join()
        started.close()


def broker_told(settings: MqttSettings, game: Remote) -> AbstractContextManager[None]:
    if not settings.broker:
        return nullcontext()
    from troubleboard.mqtt.bridge import bridged

    return bridged(settings, game)


@contextmanager
def logging_in_the_background() -> Iterator[None]:
    """A terminal or a journal that stops reading would otherwise stop whoever logs next."""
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
