"""Telling systemd that the loop has started, and that it still turns: see sd_notify(3)."""

import os
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Final

_FEEDS_A_TIMEOUT: Final = 4


class Notifier:
    """Sends systemd its messages, if it is there. It never blocks or raises."""

    def __init__(self) -> None:
        # Taken out of the environment, so that a child such as systemctl does not speak for us.
        self._address = os.environ.pop("NOTIFY_SOCKET", "")
        timeout = os.environ.pop("WATCHDOG_USEC", "")
        self._period = int(timeout) // (1000 * _FEEDS_A_TIMEOUT) if timeout.isdecimal() else None
        self._next_feed: int | None = None

    def watching(self, step: Callable[[int], int]) -> Callable[[int], int]:
        """Wrap a loop's step: the first to end means ready, and later ones feed the watchdog."""
        if not self._address:
            return step

        def watched_step(now: int) -> int:
            pause = step(now)
            if self._next_feed is None:
                self._next_feed = now if self._send("READY=1") else None
            elif self._period is not None and now >= self._next_feed:
                self._send("WATCHDOG=1")
                self._next_feed = now + self._period
            return pause

        return watched_step

    def stopping(self) -> None:
        if self._address:
            self._send("STOPPING=1")

    def _send(self, message: str) -> bool:
        address = "\0" + self._address[1:] if self._address[0] == "@" else self._address
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.setblocking(False)
            sender.sendto(message.encode(), address)
            return True
        return False
