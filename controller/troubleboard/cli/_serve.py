"""Running a table in real time until it is told to stop, with its page beside it."""

import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from troubleboard.cli._common import reached_at
from troubleboard.daemon.loop import Loop, monotonic_ms
from troubleboard.daemon.mailbox import Mailbox
from troubleboard.daemon.table import ScriptPlayer, Table

# How long a busy thread may keep a scan waiting, each time that the scan comes back from a device.
_THREAD_SWITCH_SECONDS: Final = 0.001


def page_address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = reached_at(host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


@contextmanager
def page_served(
    listener: socket.socket, table: Table, player: ScriptPlayer | None, folder: Path
) -> Iterator[None]:
    """The web server takes seconds to import on a small Pi, so play does not wait for it."""
    stops: list[Callable[[], None]] = []

    def start() -> None:
        from troubleboard.web.server import WebServer

        server = WebServer(listener, table, player, folder)
        server.start()
        stops.append(server.stop)

    starter = threading.Thread(target=start, name="web-start", daemon=True)
    starter.start()
    try:
        yield
    finally:
        starter.join()
        for stop in stops:
            stop()


def started_loop(step: Callable[[int], int], mailbox: Mailbox) -> Loop:
    """A loop that has lit its first frame, and that SIGINT and SIGTERM end."""
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    loop = Loop(step, mailbox)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.stop())
    step(monotonic_ms())
    return loop
