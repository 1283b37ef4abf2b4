"""Stepping in real time."""

import time
from collections.abc import Callable

from troubleboard.daemon.mailbox import Mailbox
from troubleboard.daemon.scanner import SCAN_MS


def monotonic_ms() -> int:
    """The time on the scans' own grid, so that a recording replays on the same ticks."""
    return time.monotonic_ns() // (SCAN_MS * 1_000_000) * SCAN_MS


class Loop:
    """`step` takes the time, and returns how many milliseconds may pass before the next one."""

    def __init__(self, step: Callable[[int], int], mailbox: Mailbox) -> None:
        self._step = step
        self._mailbox = mailbox
        self._is_stopping = False

    def stop(self) -> None:
        """Safe from a signal handler, and from any thread."""
        self._is_stopping = True

    def run(self) -> None:
        while not self._is_stopping:
            now = monotonic_ms()
            self._mailbox.serve(until=(now + self._step(now)) / 1000)
